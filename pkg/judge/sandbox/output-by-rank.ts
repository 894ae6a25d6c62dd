/**
 * The start of what each rank printed, in memory that the ranks share. Each has room of its own, so a rank that prints
 * much hides nothing of another's. Ranks take turns, and never print at once.
 */
import type { RankOutput } from '../types.ts';

type Stream = 'stdout' | 'stderr';

/** For one stream of one rank: the count of all its bytes, and then the first of them. */
const [COUNT_BYTES, KEPT_BYTES] = [4, 2000];
const STREAM_BYTES = COUNT_BYTES + KEPT_BYTES;
const RANK_BYTES = 2 * STREAM_BYTES;

export class OutputByRank {
  readonly #buffer: SharedArrayBuffer;

  static allocate(ranks: number): SharedArrayBuffer {
    return new SharedArrayBuffer(ranks * RANK_BYTES);
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#buffer = buffer;
  }

  #part(rank: number, stream: Stream) {
    const start = rank * RANK_BYTES + (stream === 'stdout' ? 0 : STREAM_BYTES);
    return {
      count: new Int32Array(this.#buffer, start, 1),
      kept: new Uint8Array(this.#buffer, start + COUNT_BYTES, KEPT_BYTES),
    };
  }

  write(rank: number, stream: Stream, bytes: Uint8Array): void {
    const { count, kept } = this.#part(rank, stream);
    const room = kept.subarray(Atomics.add(count, 0, bytes.length));
    room.set(bytes.subarray(0, room.length));
  }

  #text(rank: number, stream: Stream): string {
    const { count, kept } = this.#part(rank, stream);
    const length = Atomics.load(count, 0);
    return new TextDecoder().decode(kept.slice(0, length)) + (length > KEPT_BYTES ? '…' : '');
  }

  /** Of the ranks that printed. */
  read(): RankOutput[] {
    return Array.from({ length: this.#buffer.byteLength / RANK_BYTES }, (_, rank) => ({
      rank,
      stdout: this.#text(rank, 'stdout'),
      stderr: this.#text(rank, 'stderr'),
    })).filter(({ stdout, stderr }) => stdout || stderr);
  }
}
