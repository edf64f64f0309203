import type { JSX } from 'preact';

interface Props<T> {
  readonly names: readonly T[];
  readonly current: T;
  onChoose(name: T): void;
}

export function Tabs<T extends string>({ names, current, onChoose }: Props<T>): JSX.Element {
  return (
    <div class="joined tabs">
      {names.map((name) => (
        <button key={name} type="button" aria-pressed={name === current} onClick={() => onChoose(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}
