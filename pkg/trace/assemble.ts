/** Makes one trace of the ranks' records: it joins the two ends of each message, and sums up. */

import { criticalPath } from './critical-path.ts';
import type { RankLog } from './layout.ts';
import { type End, type Recording, readLog, startOf } from './log.ts';
import { assignRounds, type Transfer } from './rounds.ts';
import { readThreads } from './threads.ts';
import { type RankSummary, TRACE_VERSION, type Trace, type TraceCall, type TraceMessage } from './types.ts';

/**
 * `failedAfter` is how many seconds the job ran, if it did not end by itself. A rank with no log, as on a machine that
 * was lost, is shown as having done nothing.
 */
export function assemble(logs: RankLog[], failedAfter = 0): Trace {
  const begun = logs.filter((log) => startOf(log) !== undefined);
  const first = begun.reduce<RankLog | undefined>(
    (best, log) => (best && Number(startOf(best)) <= Number(startOf(log)) ? best : log),
    undefined,
  );
  // A time since 1970 resolves only a quarter of a microsecond, so the origins are subtracted first.
  const zero = first ? readStart(first) : 0;
  const shiftOf = (log: RankLog) => log.origin - (first ?? log).origin - zero;
  const recordings = logs.map((log) => readLog(log, shiftOf(log)));
  const ranks = recordings[0]?.bytes.length ?? 0;
  const byRank = Array.from({ length: ranks }, (_, rank) => recordings.find((each) => each.rank === rank));

  const calls = recordings.flatMap((each) => [...each.calls.values()]).sort((a, b) => a.start - b.start);
  const { messages, announced } = join(recordings, byRank, calls);
  const lastEnds = byRank.map((each) => each?.finished ?? each?.started ?? 0);
  const inCall = new Set<number>();
  for (const call of calls) {
    lastEnds[call.rank] = Math.max(lastEnds[call.rank] ?? 0, call.end);
    // One that failed, and whose error the program caught, is over.
    if (byRank[call.rank]?.finished !== undefined) delete call.unfinished;
    if (call.unfinished) inCall.add(call.rank);
  }
  // A rank that computes leaves no sign of how long it has done so.
  const running = begun.flatMap(({ rank }) => byRank[rank] ?? []);
  const anyComputes = running.some(({ rank, finished }) => finished === undefined && !inCall.has(rank));
  const failedAt = anyComputes ? Math.min(...running.map(({ entered }) => entered)) + failedAfter : 0;
  const duration = Math.max(failedAt, ...lastEnds);
  for (const call of calls) if (call.unfinished) call.end = duration;

  const spans = byRank.map((each) => ({
    start: each?.started ?? 0,
    end: each ? (each.finished ?? duration) : 0,
  }));
  const nothing = () => new Array<number>(ranks).fill(0);
  const summary = {
    duration,
    bytes: byRank.map((each) => each?.bytes ?? nothing()),
    messages: byRank.map((each) => each?.messages ?? nothing()),
    ranks: spans.map(({ start, end }, rank): RankSummary => {
      const recording = byRank[rank];
      const waiting = (recording?.waiting ?? 0) + (inCall.has(rank) ? duration - (lastEnds[rank] ?? 0) : 0);
      return {
        ...{ start, end, computing: Math.max(0, end - start - waiting), waiting },
        ...(recording?.dropped ? { completeAfter: recording.completeAfter } : {}),
        ...(recording?.finished === undefined && { unfinished: true }),
      };
    }),
    criticalPath: criticalPath(
      // Nothing is known of what a rank did before the oldest event that it kept.
      spans.map((span, rank) => {
        const oldest = byRank[rank]?.dropped ? byRank[rank]?.calls.values().next().value : undefined;
        return { ...span, start: oldest?.start ?? span.start };
      }),
      calls,
      messages,
      announced,
    ),
  };
  const threaded = logs.map((log) =>
    readThreads(log.rank, log.threads, shiftOf(log), spans[log.rank] ?? { start: 0, end: 0 }),
  );
  const threads = threaded.flatMap(({ threads }) => threads);
  const dropped = [...recordings, ...threaded].reduce((sum, each) => sum + each.dropped, 0);
  return { version: TRACE_VERSION, ranks, calls, messages, ...(threads[0] && { threads }), dropped, summary };
}

function readStart(log: RankLog): number {
  return Number(startOf({ ...log, origin: 0 }));
}

const MAX_TAG = 2 ** 31 - 1;

function join(recordings: Recording[], byRank: (Recording | undefined)[], calls: TraceCall[]) {
  const indices = new Map(calls.map((call, index) => [call, index]));
  const arrivals = new Map<string, [End, Recording]>();
  for (const receiver of recordings)
    for (const end of receiver.received) arrivals.set(end.key, [end, receiver]);

  const messages: TraceMessage[] = [];
  const announced = new Set<TraceMessage>();
  const collectives = new Map<string, Transfer[]>();
  for (const sender of recordings) {
    for (const end of sender.sent) {
      const { peer: to, communicator, bytes, time: sent, tag } = end;
      const message: TraceMessage = { from: sender.rank, to, communicator, bytes, sent };
      const link = (field: 'sendCall' | 'receiveCall' | 'completeCall', call: TraceCall | undefined) => {
        if (call) message[field] = indices.get(call) as number;
      };
      const [arrival, receiver] = arrivals.get(end.key) ?? [];
      link('sendCall', sender.calls.get(end.call));
      if (arrival && receiver) {
        // Workers' clocks may differ by a tick, and machines' by more.
        message.received = Math.max(sent, arrival.time);
        link('receiveCall', receiver.calls.get(arrival.call));
        const during = receiver.calls.get(arrival.during);
        link(
          'completeCall',
          during && (during.unfinished || arrival.time <= during.end) ? during : undefined,
        );
      }
      if (end.payload) message.payload = end.payload;
      if (end.announced) announced.add(message);
      messages.push(message);
      if (end.oneSided) {
        Object.assign(message, { oneSided: true }, end.direct && { direct: true, received: sent });
        continue;
      }
      if (end.step === undefined) {
        // The engine numbers the partitions of a send with tags that no program can give.
        if (tag <= MAX_TAG) message.tag = tag;
        if (!arrival && sent > (byRank[to]?.completeAfter ?? Infinity)) message.unreceived = true;
        continue;
      }
      const step = {
        sequence: tag,
        round: 0,
        ...(end.place && { source: end.place }),
        ...(arrival?.place && { target: arrival.place }),
      };
      message.step = step;
      const key = `${communicator} ${tag}`;
      if (!collectives.has(key)) collectives.set(key, []);
      collectives.get(key)?.push({
        from: sender.rank,
        to,
        sentAt: end.step,
        receivedAt: arrival?.step,
        direct: end.direct,
        step,
      });
    }
  }
  for (const transfers of collectives.values()) assignRounds(transfers);
  return { messages: messages.sort((a, b) => a.sent - b.sent), announced };
}
