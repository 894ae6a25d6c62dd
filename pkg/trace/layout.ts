/** The block of bytes in which a rank records itself. `src/trace` writes it. */

/** One rank's record, as plain data. To set another machine's clock right, add to `origin`. */
export interface RankLog {
  rank: number;
  origin: number;
  bytes: Uint8Array;
  /** How many ranks the job had, if that is fewer than the record has room for. */
  peers?: number;
  /** The record of its threads, which `threads.ts` reads. */
  threads: Uint8Array | undefined;
}

/** The header's numbers, in the order of `src/trace`. */
export const FIELD = {
  written: 0,
  capacity: 1,
  stride: 2,
  peers: 3,
  started: 4,
  finished: 5,
  waiting: 6,
  loaded: 7,
};
export const HEADER_BYTES = 64;
const NAMES_BYTES = 16 << 10;

export const eventsAt = (peers: number): number => HEADER_BYTES + 16 * peers + NAMES_BYTES;
