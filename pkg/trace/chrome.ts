/** Chrome's trace event format, which Perfetto opens: a track for each rank, and an arrow for each message. */
import type { Trace, TraceMessage } from './types.ts';
import { checkTrace } from './version.ts';

/** The format counts microseconds, and viewers resolve nanoseconds. */
const toNanoseconds = (seconds: number) => Math.round(seconds * 1e9);
const stamp = (nanoseconds: number) => nanoseconds / 1000;

export interface ChromeTrace {
  traceEvents: Record<string, unknown>[];
  displayTimeUnit: 'ns';
  metadata: Record<string, unknown>;
}

const detailsOf = ({ bytes, tag, step }: TraceMessage) => ({ bytes, tag, round: step?.round });

/** By call, the messages that it sent and received. Perfetto shows the `args` of a slice, and drops an arrow's. */
function messagesByCall(messages: TraceMessage[], heads: (number | undefined)[]) {
  const byCall = new Map<number, { sent?: object[]; received?: object[] }>();
  const add = (call: number | undefined, list: 'sent' | 'received', entry: object) => {
    if (call === undefined) return;
    const lists = byCall.get(call) ?? {};
    lists[list] ??= [];
    lists[list].push(entry);
    byCall.set(call, lists);
  };
  for (const [index, message] of messages.entries()) {
    const { from, to, sendCall, receiveCall } = message;
    add(sendCall, 'sent', { to, ...detailsOf(message) });
    for (const call of new Set([receiveCall, heads[index]]))
      add(call, 'received', { from, ...detailsOf(message) });
  }
  return byCall;
}

/**
 * By message, the call at which its arrow ends. A rank may take in a message just before a call's record starts,
 * and then that call is the one.
 */
function arrivalCalls({ calls, messages }: Trace): (number | undefined)[] {
  const heads = messages.map(({ completeCall }) => completeCall);
  const arrivals = messages.flatMap(({ to, received, completeCall }, message) =>
    received !== undefined && completeCall === undefined ? [{ to, received, message }] : [],
  );
  // Backwards in time, so that this holds each rank's next call.
  const next = new Map<number, number>();
  let index = calls.length - 1;
  for (const { to, received, message } of arrivals.sort((a, b) => b.received - a.received)) {
    for (let call = calls[index]; call && call.start >= received; call = calls[--index])
      next.set(call.rank, index);
    heads[message] = next.get(to);
  }
  return heads;
}

/** Save it with `JSON.stringify`. */
export function toChromeTrace(trace: Trace): ChromeTrace {
  checkTrace('toChromeTrace', trace);
  const { version, ranks, calls, messages, dropped, summary } = trace;
  // After the ranks' tracks and the critical path's come those of other threads that have called MPI.
  const track = (rank: number, thread = 0) => ({ pid: 1, tid: thread * (ranks + 1) + rank + 1 });
  const others = new Map(
    calls.flatMap(({ rank, thread }) => (thread ? [[track(rank, thread).tid, { rank, thread }]] : [])),
  );
  const title = (name: string, rank: number, thread = 0) => ({
    ph: 'M',
    name: 'thread_name',
    ...track(rank, thread),
    args: { name },
  });
  const traceEvents: Record<string, unknown>[] = [
    {
      ph: 'M',
      name: 'process_name',
      pid: 1,
      args: { name: dropped ? `job (${dropped} events dropped)` : 'job' },
    },
    ...Array.from({ length: ranks }, (_, rank) => title(`rank ${rank}`, rank)),
    title('critical path', ranks),
    ...[...others.values()].map(({ rank, thread }) => title(`rank ${rank}, thread ${thread}`, rank, thread)),
  ];

  // An arrow binds to the slice around its time. A browser's clock gives many calls the same time and no
  // length, so each slice gets some nanoseconds of its own.
  const free = new Map<number, number>();
  const heads = arrivalCalls(trace);
  const messagesOf = messagesByCall(messages, heads);
  const slices = calls.map(({ rank, call, start, end, collective, thread, ...details }, index) => {
    const own = track(rank, thread);
    const from = Math.max(toNanoseconds(start), free.get(own.tid) ?? 0);
    const to = Math.max(toNanoseconds(end), from + 4);
    free.set(own.tid, to + 1);
    traceEvents.push({
      ph: 'X',
      name: call,
      cat: collective ? 'collective' : details.access ? 'one-sided' : 'point-to-point',
      ...own,
      ts: stamp(from),
      dur: stamp(to - from),
      args: { ...details, ...collective, ...messagesOf.get(index) },
    });
    return { from, to, own };
  });

  for (const [id, message] of messages.entries()) {
    const { from, to, sent, received, sendCall } = message;
    const [tail, head] = [slices[sendCall ?? -1], slices[heads[id] ?? -1]];
    if (!tail || !head || received === undefined) continue;
    const end = Math.min(Math.max(toNanoseconds(received), head.from + 2, tail.from + 2), head.to - 1);
    const start = Math.max(Math.min(toNanoseconds(sent), tail.to - 1, end - 1), tail.from + 1);
    const arrow = { name: 'message', cat: 'message', args: detailsOf(message) };
    const leaves = { ...arrow, ...tail.own, ts: stamp(start) };
    const arrives = { ...arrow, ...head.own, ts: stamp(Math.max(end, start + 1)) };
    // Perfetto points an arrow at whichever slice began later, and a receive often begins first. So each end
    // binds to an instant of its own inside the call.
    traceEvents.push(
      { ph: 'i', s: 't', ...leaves, name: `to rank ${to}` },
      { ph: 's', id, ...leaves },
      { ph: 'i', s: 't', ...arrives, name: `from rank ${from}` },
      { ph: 'f', bp: 'e', id, ...arrives },
    );
  }

  for (const { kind, rank, start, end, call } of summary.criticalPath) {
    const name = `rank ${rank}: ${kind === 'call' ? calls[call ?? -1]?.call : kind}`;
    const [from, to] = [toNanoseconds(start), toNanoseconds(end)];
    traceEvents.push({
      ph: 'X',
      name,
      cat: 'critical path',
      ...track(ranks),
      ts: stamp(from),
      dur: stamp(to - from),
    });
  }
  const { criticalPath: _, ...totals } = summary;
  return { traceEvents, displayTimeUnit: 'ns', metadata: { tutti: { version, dropped, ...totals } } };
}
