/** Copies the ranks' records out of the heap. It needs no help from them, so it works however a job has ended. */
import { eventsAt, FIELD, type RankLog } from './layout.ts';
import type { Trace } from './types.ts';

export type { RankLog };

export interface LogExtent {
  address: number;
  bytes: number;
}

/** Where the engine keeps the records of a machine's ranks. */
export interface LogHandle {
  firstRank: number;
  /** Seconds since 1970 at which the engine's clock read 0. */
  origin: number;
  extents: LogExtent[];
  /** Whether the job can spawn. Its records then have room for more peers than it has. */
  spawns: boolean;
  /** By local rank, the records of threads. Whoever gives a rank threads adds one. */
  threads?: SharedArrayBuffer[];
}

export function copyLogs(
  heap: ArrayBufferLike,
  { firstRank, origin, extents, spawns, threads = [] }: LogHandle,
): RankLog[] {
  return extents.flatMap(({ address, bytes }, localRank) => {
    const field = (name: keyof typeof FIELD) =>
      new DataView(heap).getFloat64(address + 8 * FIELD[name], true);
    const used = Math.min(bytes, eventsAt(field('peers')) + field('written') * field('stride'));
    const log = {
      rank: firstRank + localRank,
      origin,
      bytes: new Uint8Array(heap, address, used).slice(),
      threads: threads[localRank] && new Uint8Array(threads[localRank]).slice(),
    };
    return spawns ? { ...log, peers: extents.length } : log;
  });
}

/** The code that makes sense of the records loads only now. */
export async function traceOf(logs: RankLog[], failedAfter?: number): Promise<Trace> {
  return (await import('./assemble.ts')).assemble(logs, failedAfter);
}
