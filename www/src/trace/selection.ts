/** Finds what a pointer points at on the timeline, and what a key moves to. */
import { clamp } from '../ui/format.ts';
import { type Arrangement, firstAfter, type Lane, type Selection, type Stretch } from './lanes.ts';
import { AXIS, barHeight, type DrawnArrow, type Frame, timeAt } from './scene.ts';
import { arrowsOf } from './words.ts';

function distance(x: number, y: number, { from: [x0, y0], to: [x1, y1] }: DrawnArrow): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

/** A call may be narrower than a pixel, so one that lies between `from` and `to` wins over the time around it. */
function stretchAt({ stretches }: Lane, from: number, to: number): Stretch | undefined {
  const middle = (from + to) / 2;
  const gap = ({ start, end }: Stretch) => Math.max(0, start - middle, middle - end);
  const near = stretches.slice(firstAfter(stretches, from), firstAfter(stretches, to) + 1);
  const within = near.filter(({ start }) => start <= to).sort((a, b) => gap(a) - gap(b));
  const [nearest] = within;
  if (nearest && nearest.end - nearest.start > to - from && nearest.kind === 'call') return nearest;
  return within.find(({ kind, start, end }) => kind === 'call' && end - start < to - from) ?? nearest;
}

/** `slack` is how many pixels the pointer may miss by. Inside a bar it means the bar, and elsewhere first an arrow. */
export function pick(
  { lanes }: Arrangement,
  frame: Frame,
  drawn: DrawnArrow[],
  [x, y]: [number, number],
  slack: number,
): Selection | undefined {
  const row = (y - AXIS) / frame.laneHeight;
  const lane = lanes[Math.floor(row)];
  const stretch = lane && stretchAt(lane, timeAt(frame, x - slack), timeAt(frame, x + slack));
  const offCentre = Math.abs((row % 1) - 0.5) * frame.laneHeight;
  if (stretch && offCentre <= barHeight(frame) / 2) return stretch;
  const [nearest] = drawn.toSorted((a, b) => distance(x, y, a) - distance(x, y, b));
  if (nearest && distance(x, y, nearest) <= slack) return nearest.arrow;
  return offCentre <= barHeight(frame) / 2 + slack ? stretch : undefined;
}

/** Where the keys stop: at calls and at what the job's end cut off. A thread that made no calls has only the rest. */
function stopsOf({ stretches }: Lane): Stretch[] {
  if (!stretches.some(({ kind }) => kind === 'call')) return stretches;
  return stretches.filter(({ kind, unfinished }) => kind === 'call' || unfinished);
}

/** The neighbour along a lane or across the lanes. A message's are its two calls. With no selection it is at `time`. */
export function neighbour(
  { lanes }: Arrangement,
  from: Selection | undefined,
  [along, across]: [number, number],
  time: number,
): Selection | undefined {
  if (from?.kind === 'message')
    return (along + across < 0 ? from.sender : from.receiver) ?? from.sender ?? from;
  const lane = lanes[from ? clamp(from.lane + across, 0, lanes.length - 1) : 0];
  const stops = lane ? stopsOf(lane) : [];
  const next = firstAfter(stops, from?.start ?? time);
  if (!from || !along) return stops[Math.min(next, stops.length - 1)] ?? from;
  const own = stops.indexOf(from);
  // Between two stops, the one after is the first that ends later than this does.
  const index = own >= 0 ? own + along : firstAfter(stops, from.end) + Math.min(along, 0);
  return stops[clamp(index, 0, stops.length - 1)];
}

/** Goes round a call's messages and back to the call. */
export function nextOf(call: Stretch, current: Selection, arrangement: Arrangement): Selection {
  const round: Selection[] = [call, ...arrowsOf(call, arrangement)];
  return round[round.indexOf(current) + 1] ?? call;
}
