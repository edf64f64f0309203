// The graph is one stop of the Tab key. Within it, arrow keys move to the nearest button that lies their way.
import type { Zoom } from './use-zoom.js';

export const ZOOM_STEP = 1.3;
const PAN_STEP = 120;

const DIRECTIONS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function nearest(
  from: Element,
  among: readonly HTMLElement[],
  [dx, dy]: readonly [number, number],
): HTMLElement | undefined {
  const centre = ({ left, top, width, height }: DOMRect): [number, number] => [left + width / 2, top + height / 2];
  const own = from.getBoundingClientRect();
  const [x, y] = centre(own);
  const distances = among.flatMap((element) => {
    const [otherX, otherY] = centre(element.getBoundingClientRect());
    const along = (otherX - x) * dx + (otherY - y) * dy;
    const aside = Math.abs((otherX - x) * dy + (otherY - y) * dx);
    return along > (dx === 0 ? own.height : own.width) / 2 ? { element, distance: along + 2 * aside } : [];
  });
  return distances.sort((a, b) => a.distance - b.distance)[0]?.element;
}

export function onGraphKey(event: KeyboardEvent, viewport: HTMLElement, zoom: Zoom, fit: () => void): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = DIRECTIONS[event.key];
  if (direction && event.shiftKey) zoom.pan(-direction[0] * PAN_STEP, -direction[1] * PAN_STEP);
  else if (direction) {
    const buttons = [...viewport.querySelectorAll('button')];
    const from = buttons.find((button) => button === event.target);
    const next = from ? nearest(from, buttons, direction) : viewport.querySelector<HTMLElement>('.box button');
    next?.focus({ preventScroll: true });
    if (next) zoom.reveal([next]);
  } else if (event.key === '+' || event.key === '=') zoom.by(ZOOM_STEP);
  else if (event.key === '-') zoom.by(1 / ZOOM_STEP);
  else if (event.key === '0') fit();
  else return;
  event.preventDefault();
}
