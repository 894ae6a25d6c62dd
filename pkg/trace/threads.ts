/**
 * The record of when a rank's threads run and sleep. Most threads never enter the engine, so they write it themselves,
 * into a buffer of numbers: a header, the latest change in each thread's slot, and a ring of the latest changes of all.
 * A change is a time on the engine's clock, and a code for the thread's number and its new state.
 */
import { MAX_THREADS } from '../guest/threads/state.ts';
import type { TraceThread } from './types.ts';

const STATES = ['running', 'asleep', 'ended'] as const;
export type ThreadState = (typeof STATES)[number];

/** The first number's place holds the count of changes, as an integer. The second is the clock's origin. */
const ORIGIN = 1;
const HEADER = 2;
const RING = HEADER + 2 * (MAX_THREADS + 1);
/** A power of two, so that the count may wrap. */
const CAPACITY = 1 << 14;
const BYTES = (RING + 2 * CAPACITY) * Float64Array.BYTES_PER_ELEMENT;

/** `origin` is the moment at which the engine's clock read 0, in seconds since 1970. */
export function allocateThreadLog(origin: number): SharedArrayBuffer {
  const buffer = new SharedArrayBuffer(BYTES);
  new Float64Array(buffer)[ORIGIN] = origin;
  return buffer;
}

export class ThreadLog {
  readonly #count: Uint32Array;
  readonly #numbers: Float64Array;

  constructor(buffer: SharedArrayBuffer) {
    this.#count = new Uint32Array(buffer, 0, 1);
    this.#numbers = new Float64Array(buffer);
  }

  record(slot: number, thread: number, state: ThreadState): void {
    const origin = this.#numbers[ORIGIN] as number;
    const time = performance.timeOrigin / 1000 - origin + performance.now() / 1000;
    const change = [time, thread * STATES.length + STATES.indexOf(state)];
    this.#numbers.set(change, RING + 2 * (Atomics.add(this.#count, 0, 1) % CAPACITY));
    // A thread may sleep for longer than the ring remembers.
    this.#numbers.set(change, HEADER + 2 * slot);
  }
}

/** The changes that a record still has, in order of time, and how many it has forgotten. */
function readChanges(bytes: Uint8Array) {
  const buffer = new Uint8Array(bytes).buffer;
  const [numbers, [count = 0]] = [new Float64Array(buffer), new Uint32Array(buffer, 0, 1)];
  const dropped = Math.max(0, count - CAPACITY);
  const places = [
    ...Array.from({ length: count - dropped }, (_, index) => RING + 2 * ((dropped + index) % CAPACITY)),
    ...Array.from({ length: MAX_THREADS + 1 }, (_, slot) => HEADER + 2 * slot),
  ];
  const changes = places.flatMap((at) => {
    const [time = 0, code = 0] = numbers.subarray(at, at + 2);
    const state = STATES[code % STATES.length];
    return time > 0 ? { time, thread: Math.floor(code / STATES.length), state } : [];
  });
  return { changes: changes.sort((a, b) => a.time - b.time), dropped };
}

/** A rank's threads, unless it had only one. `shift` is added to the record's times, and `span` is the rank's own. */
export function readThreads(
  rank: number,
  bytes: Uint8Array | undefined,
  shift: number,
  span: { start: number; end: number },
): { threads: TraceThread[]; dropped: number } {
  if (bytes?.length !== BYTES) return { threads: [], dropped: 0 };
  const { changes, dropped } = readChanges(bytes);
  const threads = new Map<number, TraceThread>();
  for (const change of changes) {
    const time = Math.max(span.start, change.time + shift);
    if (time > span.end) break;
    const { thread, state } = change;
    const own = threads.get(thread) ?? { rank, thread, start: time, end: span.end, asleep: [] };
    threads.set(thread, own);
    // A sleep lasts to the rank's end until a later change says otherwise.
    const open = own.asleep.at(-1)?.end === span.end ? own.asleep.pop() : undefined;
    if (state === 'asleep') own.asleep.push(open ?? { start: time, end: span.end });
    else if (open && open.start < time) own.asleep.push({ start: open.start, end: time });
    if (state === 'ended') own.end = time;
  }
  const all = [...threads.values()].sort((a, b) => a.thread - b.thread);
  return all.length > 1 ? { threads: all, dropped } : { threads: [], dropped: 0 };
}
