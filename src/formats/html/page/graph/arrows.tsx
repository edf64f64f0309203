import type { JSX } from 'preact';
import type { Picture } from './layout.js';
import { classes } from './look.js';

/** Those that start or end at the `opened` operator are drawn heavier, so that the eye can follow them. */
export function Arrows({ picture, opened }: { picture: Picture; opened: number | undefined }): JSX.Element {
  return (
    <svg
      class={classes(opened !== undefined && 'tracing')}
      width={picture.width}
      height={picture.height}
      aria-hidden="true"
    >
      {['plain', 'shared'].map((kind) => (
        <marker
          key={kind}
          id={`${kind}-head`}
          class={kind}
          refX="6"
          refY="4"
          markerWidth="7"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
        >
          <path d="M0,0L7,4L0,8z" />
        </marker>
      ))}
      {picture.arrows.map(([{ id, link }, path]) => {
        const isTraced = link.from.index === opened || link.to.index === opened;
        const isShared = link.from.readers.length > 1;
        return (
          <path
            key={id}
            class={classes('arrow', isShared && 'shared', link.isSubquery && 'subquery', isTraced && 'traced')}
            d={path}
          />
        );
      })}
    </svg>
  );
}
