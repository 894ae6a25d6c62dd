/**
 * The critical path: from the last rank to finish, back through whatever each moment had to wait for.
 *
 * Outside a call that is the rank's own work. Inside one it is the last thing that another rank did for it
 * meanwhile: sending a message that it took, or coming to receive one that it could not leave behind.
 */
import type { PathSegment, TraceCall, TraceMessage } from './types.ts';

/** Something that `rank` did at `time`, whose effect reached another rank at `effect`. */
interface Cause {
  rank: number;
  time: number;
  effect: number;
  message?: number;
}

export function criticalPath(
  spans: { start: number; end: number }[],
  calls: TraceCall[],
  messages: TraceMessage[],
  announced: Set<TraceMessage>,
): PathSegment[] {
  // The walk only goes back in time, so each list is used up from its end.
  const callsOf = spans.map((): number[] => []);
  for (const [index, { rank }] of calls.entries()) callsOf[rank]?.push(index);
  const causesOf = spans.map((): Cause[] => []);
  for (const [index, message] of messages.entries()) {
    const { from, to, sent, received, completeCall } = message;
    // An access that its origin made by itself has held nobody up.
    if (received === undefined || from === to || message.direct) continue;
    causesOf[to]?.push({ rank: from, time: sent, effect: received, message: index });
    const taken = announced.has(message) ? calls[completeCall ?? -1]?.start : undefined;
    if (taken !== undefined && taken > sent) causesOf[from]?.push({ rank: to, time: taken, effect: taken });
  }
  for (const causes of causesOf) causes.sort((a, b) => a.time - b.time);

  const path: PathSegment[] = [];
  let now = Math.max(0, ...spans.map(({ end }) => end));
  let rank = spans.findIndex(({ end }) => end === now);
  const stepBack = (kind: PathSegment['kind'], start: number, of: Pick<PathSegment, 'call' | 'message'>) => {
    if (start < now) path.push({ kind, rank, start, end: now, ...of });
    now = Math.min(now, start);
  };
  for (let following = {}; ; ) {
    const [own = [], causes = []] = [callsOf[rank], causesOf[rank]];
    while (Number(calls[own.at(-1) ?? -1]?.start) >= now) following = { call: own.pop() };
    const index = own.at(-1);
    const call = calls[index ?? -1];
    stepBack('computing', call?.end ?? spans[rank]?.start ?? now, following);
    if (!call || index === undefined) return path.reverse();
    let cause: Cause | undefined;
    while (!cause && Number(causes.at(-1)?.time) > call.start) {
      cause = causes.pop();
      if (cause && (cause.effect > now || cause.time >= now)) cause = undefined;
    }
    stepBack('call', cause?.effect ?? call.start, { call: index });
    if (!cause) continue;
    if (cause.message !== undefined) stepBack('message', cause.time, { message: cause.message });
    [rank, following] = [cause.rank, {}];
  }
}
