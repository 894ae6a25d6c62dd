/** Arranges a trace for the timeline: a lane for each rank, or for each of its threads, and arrows between them. */
import type { Trace, TraceCall, TraceMessage, TraceThread } from 'tutti-mpi';
import { clamp } from '../ui/format.ts';

export interface Span {
  start: number;
  end: number;
}

/** A time in which one thread did one thing. */
export interface Stretch extends Span {
  kind: 'call' | 'computing' | 'asleep';
  lane: number;
  rank: number;
  /** Unless the rank had only one. */
  thread: number | undefined;
  /** Its call, or else the thread's latest call before it. */
  call: TraceCall | undefined;
  /** It was still going on when the job was stopped or failed. */
  unfinished: boolean;
  /** The messages that a call sent or received, in order of sending. */
  arrows: Arrow[];
}

export interface Arrow {
  kind: 'message';
  message: TraceMessage;
  /** Lanes, in the direction of the data. A get's points at the rank that made it. */
  tail: number;
  head: number;
  /** The call that sent it, and the one that was to receive it. */
  sender: Stretch | undefined;
  receiver: Stretch | undefined;
}

export type Selection = Stretch | Arrow;

export interface Lane {
  rank: number;
  /** Threads that never lived at the same time share a lane. */
  threads: TraceThread[];
  /** In order, without overlap. */
  stretches: Stretch[];
}

/** From the end of a lock to the start of its unlock. */
export interface Hold extends Span {
  lane: number;
  /** Unless it is a lock on all ranks. */
  target: number | undefined;
}

export interface Arrangement {
  trace: Trace;
  lanes: Lane[];
  /** By rank, the lane of its main thread. */
  mainLanes: number[];
  /** As `trace.messages`. */
  arrows: Arrow[];
  unreceived: Arrow[];
  holds: Hold[];
}

const keyOf = ({ rank, thread = 0 }: { rank: number; thread?: number }) => `${rank} ${thread}`;

/** A rank without threads counts as one that has only its main thread. Each begins where the trace knows all of it. */
function threadsOf({ threads = [], summary }: Trace): TraceThread[][] {
  const byRank = Map.groupBy(threads, ({ rank }) => rank);
  return summary.ranks.map(({ start, end, completeAfter = 0 }, rank) => {
    const own = byRank.get(rank) ?? [{ rank, thread: 0, start, end, asleep: [] }];
    return own.map((each) => ({ ...each, start: clamp(completeAfter, each.start, each.end) }));
  });
}

function shareLanes(threads: TraceThread[]): TraceThread[][] {
  const rows: TraceThread[][] = [];
  for (const thread of threads) {
    const free = rows.find((row) => Number(row.at(-1)?.end) <= thread.start);
    if (free) free.push(thread);
    else rows.push([thread]);
  }
  return rows;
}

type Owner = Pick<Stretch, 'lane' | 'rank' | 'thread'>;

/** `isCut` says that the thread did not end by itself. */
function stretchesOf(owner: Owner, thread: TraceThread, calls: TraceCall[], isCut: boolean): Stretch[] {
  const stretches: Stretch[] = [];
  let [now, call] = [0, undefined as TraceCall | undefined];
  function add(kind: Stretch['kind'], end: number) {
    const { lane, rank } = owner;
    const start = kind === 'call' ? now : Math.max(now, thread.start);
    if (kind === 'call' || end > start)
      stretches.push({
        kind,
        lane,
        rank,
        thread: owner.thread,
        start,
        end,
        call,
        unfinished: false,
        arrows: [],
      });
    now = Math.max(now, end);
  }
  const pauses: (Span | TraceCall)[] = [...calls, ...thread.asleep].sort((a, b) => a.start - b.start);
  for (const pause of pauses) {
    add('computing', pause.start);
    if ('call' in pause) call = pause;
    add('call' in pause ? 'call' : 'asleep', Math.max(now, pause.end));
  }
  add('computing', thread.end);
  const last = stretches.at(-1);
  if (last && isCut) last.unfinished = last.kind !== 'call' || call?.unfinished === true;
  return stretches;
}

/** The trace has no access for a lock on all ranks, but its call's name tells. */
const lockingOf = ({ access, call }: TraceCall) =>
  (access?.kind.match(/(un)?lock$/) ?? call.match(/(un)?lock(?=_all$|All$)/))?.[0];

function holdsOf({ calls, summary }: Trace, stretches: Map<TraceCall | undefined, Stretch>): Hold[] {
  const holds: Hold[] = [];
  const open = new Map<string, Hold[]>();
  for (const call of calls) {
    const { access, rank, start, end, unfinished } = call;
    const [locking, lane] = [lockingOf(call), stretches.get(call)?.lane];
    if (!locking || lane === undefined) continue;
    const key = `${rank} ${access?.target}`;
    const held = open.get(key) ?? [];
    open.set(key, held);
    if (locking === 'unlock') Object.assign(held.pop() ?? {}, { end: start });
    else if (!unfinished) {
      const hold = { lane, target: access?.target, start: end, end: summary.ranks[rank]?.end ?? end };
      holds.push(hold);
      held.push(hold);
    }
  }
  return holds;
}

function arrange(trace: Trace): Arrangement {
  const callsOf = Map.groupBy(trace.calls, keyOf);
  const lanes: Lane[] = [];
  const mainLanes: number[] = [];
  for (const [rank, all] of threadsOf(trace).entries()) {
    const { end, unfinished = false } = trace.summary.ranks[rank] ?? {};
    mainLanes.push(lanes.length);
    for (const threads of shareLanes(all)) {
      const stretches = threads.flatMap((each) => {
        const owner = { lane: lanes.length, rank, thread: all.length > 1 ? each.thread : undefined };
        return stretchesOf(owner, each, callsOf.get(keyOf(each)) ?? [], unfinished && each.end === end);
      });
      lanes.push({ rank, threads, stretches });
    }
  }

  const ofCall = new Map<TraceCall | undefined, Stretch>();
  for (const { stretches } of lanes)
    for (const stretch of stretches) if (stretch.kind === 'call') ofCall.set(stretch.call, stretch);
  const arrows = trace.messages.map((message): Arrow => {
    const { from, to, sendCall, receiveCall, completeCall, direct } = message;
    const [sender, receiver, completer] = [sendCall, receiveCall, completeCall].map((index = -1) =>
      ofCall.get(trace.calls[index]),
    );
    const [origin, target] = [sender?.lane ?? mainLanes[from] ?? 0, receiver?.lane ?? mainLanes[to] ?? 0];
    const isFetched = direct && sender?.call?.access?.kind === 'get';
    const [tail, head] = isFetched ? [target, origin] : [origin, target];
    const arrow: Arrow = { kind: 'message', message, tail, head, sender, receiver };
    // A thread also takes in messages for its siblings.
    for (const stretch of new Set([sender, receiver, completer?.lane === target ? completer : undefined]))
      stretch?.arrows.push(arrow);
    return arrow;
  });
  const unreceived = arrows.filter(({ message }) => message.unreceived);
  return { trace, lanes, mainLanes, arrows, unreceived, holds: holdsOf(trace, ofCall) };
}

const arranged = new WeakMap<Trace, Arrangement>();

/** A long trace takes a while, so that is done once. */
export function arrangementOf(trace: Trace): Arrangement {
  const arrangement = arranged.get(trace) ?? arrange(trace);
  arranged.set(trace, arrangement);
  return arrangement;
}

/** The index of the first stretch that ends at `time` or later. */
export function firstAfter(stretches: Stretch[], time: number): number {
  let [low, high] = [0, stretches.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((stretches[middle] as Stretch).end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
