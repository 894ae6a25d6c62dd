/** Reads the block in which a rank has recorded itself. `src/trace` writes it, and has the layout. */
import { eventsAt, FIELD, HEADER_BYTES, type RankLog } from './layout.ts';
import type { TraceAccess, TraceCall, TracePlace } from './types.ts';

const EVENT_BYTES = 64;
const FLAG = {
  sent: 1,
  received: 2,
  direct: 4,
  announced: 8,
  payload: 16,
  unfinished: 32,
  oneSided: 64,
  wants: 128,
};
const THREAD_SHIFT = 8;
const AREAS = [undefined, 'send', 'recv', 'temporary'] as const;

/** One end of a message. */
export interface End {
  /** The same at both ends, and for no other message. */
  key: string;
  peer: number;
  time: number;
  /** The rank's own numbers for the call that started this end, and for its latest call at `time`. */
  call: number;
  during: number;
  communicator: number;
  tag: number;
  bytes: number;
  /** Inside a collective, a number that grows whenever the rank has waited. */
  step: number | undefined;
  place: TracePlace | undefined;
  /** It was no message, but a posting in the heap. */
  direct: boolean;
  /** It belongs to a window. If it is also direct, it has no other end. */
  oneSided: boolean;
  /** Its sender waited for the receive. */
  announced: boolean;
  payload: Uint8Array | undefined;
}

export interface Recording {
  rank: number;
  /** When it entered the job, and when its program began. */
  entered: number;
  started: number;
  /** When its program ended, if it did. */
  finished: number | undefined;
  waiting: number;
  dropped: number;
  /** It has forgotten nothing that happened after this time. */
  completeAfter: number;
  /** Totals by peer. */
  bytes: number[];
  messages: number[];
  /** By the rank's own number. */
  calls: Map<number, TraceCall>;
  sent: End[];
  received: End[];
}

export function startOf({ bytes, origin }: RankLog): number | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const started = view.getFloat64(8 * FIELD.loaded, true) || view.getFloat64(8 * FIELD.started, true);
  return started === 0 ? undefined : origin + started;
}

/** `shift` is added to the engine's times. */
export function readLog({ rank, bytes, peers: known }: RankLog, shift: number): Recording {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const number = (at: number) => view.getFloat64(at, true);
  const field = (name: keyof typeof FIELD) => number(8 * FIELD[name]);
  const time = (at: number) => Math.max(0, number(at) + shift);
  const [written, capacity, stride, peers] = [
    field('written'),
    field('capacity'),
    field('stride'),
    field('peers'),
  ];
  const totals = (offset: number) =>
    Array.from({ length: known ?? peers }, (_, peer) => number(HEADER_BYTES + 16 * peer + offset));
  const names = new TextDecoder()
    .decode(bytes.subarray(HEADER_BYTES + 16 * peers, eventsAt(peers)))
    .split('\n');
  const recording: Recording = {
    rank,
    entered: field('started') + shift,
    started: time(8 * (field('loaded') ? FIELD.loaded : FIELD.started)),
    finished: field('finished') === 0 ? undefined : time(8 * FIELD.finished),
    waiting: field('waiting'),
    dropped: Math.max(0, written - capacity),
    completeAfter: -Infinity,
    bytes: totals(0),
    messages: totals(8),
    calls: new Map(),
    sent: [],
    received: [],
  };

  let at = 0;
  const word = (index: number) => view.getUint32(at + 16 + 4 * index, true);
  const name = (index: number) => names[word(index)] ?? '';
  const has = (flag: number) => (word(0) & flag) !== 0;
  const communicator = (index: number) => word(index + 1) * 2 ** 16 + word(index);

  const readCall = (): TraceCall => {
    const call: TraceCall = { rank, call: name(2), start: time(at), end: time(at + 8) };
    if (name(3) && word(4)) Object.assign(call, { file: name(3), line: word(4) });
    if (word(5)) call.polls = word(5);
    if (word(0) >>> THREAD_SHIFT) call.thread = word(0) >>> THREAD_SHIFT;
    if (has(FLAG.wants))
      call.wants = { ...(word(7) && { source: word(7) - 1 }), ...(word(8) && { tag: word(8) - 1 }) };
    if (has(FLAG.oneSided))
      call.access = { kind: name(7) as TraceAccess['kind'], target: word(8), bytes: word(9) };
    if (has(FLAG.unfinished)) call.unfinished = true;
    if (word(6)) {
      const [component, algorithm] = [name(10), name(11)];
      call.collective = {
        kind: name(6),
        communicator: communicator(7),
        sequence: word(9),
        component,
        algorithm,
      };
    }
    return call;
  };

  const readEnd = (): End => {
    const [peer, tag, length, step] = [word(3), word(5), word(6), word(9)];
    const [direct, area, payloadAt] = [has(FLAG.direct), AREAS[word(10) & 3], at + EVENT_BYTES];
    const pair = has(FLAG.sent) ? `${rank} ${peer}` : `${peer} ${rank}`;
    return {
      key: `${pair} ${direct ? `${communicator(7)} ${step}` : word(4)}`,
      peer,
      time: time(at),
      call: word(1),
      during: word(2),
      communicator: communicator(7),
      tag,
      bytes: length,
      step: step === 0 ? undefined : step,
      place: area && { area, part: word(10) >>> 2, offset: word(11) },
      direct,
      oneSided: has(FLAG.oneSided),
      announced: has(FLAG.announced),
      payload: has(FLAG.payload)
        ? bytes.slice(payloadAt, Math.min(payloadAt + length, at + stride))
        : undefined,
    };
  };

  for (let position = recording.dropped; position < written; position++) {
    at = eventsAt(peers) + (position % capacity) * stride;
    if (position > 0 && position === recording.dropped) recording.completeAfter = time(at + 8);
    if (has(FLAG.sent)) recording.sent.push(readEnd());
    else if (has(FLAG.received)) recording.received.push(readEnd());
    else recording.calls.set(word(1), readCall());
  }
  return recording;
}
