// The host's part in a job that has threads: it makes the ranks' memories, and starts the workers that they ask for.
//
// A memory that has been sent to other workers is collected late, and Chromium has room for only about 124. So a pool's
// memories serve job after job, and one that cannot is given up together with the workers.

import { TuttiError } from '../../error.ts';
import { cores } from '../../platform.ts';
import type { RunMessage } from '../../worker/protocol.ts';
import type { LaunchedJob, Workers } from '../../worker/runtime.ts';
import { PAGE_BYTES } from '../binary.ts';
import type { Manifest } from '../format.ts';
import { createMemory, Fault } from '../program.ts';
import { allocateAreas, allocateControl, type SharedRank, Word } from './state.ts';

/** Clearing a larger memory would take longer than starting workers, and keeping it would waste what it holds. */
const MAX_KEPT_BYTES = 256 << 20;
const MAX_PRESTARTED = 16;
/** Browsers queue workers past their limit without a word, so only a clock can tell. */
const STARTUP_MILLISECONDS = 60_000;

/** A worker's part in a rank that has threads. */
export interface ThreadRole {
  shared: SharedRank;
  isMain: boolean;
  /** Whether the memory holds what an earlier job left. */
  isUsed: boolean;
}

interface Kept {
  limit: number | undefined;
  ranks: Pick<SharedRank, 'memory' | 'areas'>[];
}

const kept = new WeakMap<Workers, Kept>();

export class ThreadHost {
  /** By local rank. */
  readonly #roles: ThreadRole[];
  readonly #job: LaunchedJob;
  readonly #programOf: (role: ThreadRole) => RunMessage['program'];
  /** By local rank: its words, and how many workers it has been given. */
  readonly #ranks: { words: Int32Array; given: number }[];
  /** Whether the workers hold memories that no job will use again. */
  readonly #hasGarbage: boolean;
  #workers = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    job: LaunchedJob,
    manifest: Manifest,
    limit: number | undefined,
    programOf: (role: ThreadRole) => RunMessage['program'],
  ) {
    const { pool } = job;
    this.#job = job;
    this.#programOf = programOf;
    const last = kept.get(pool);
    const used = last && last.limit === limit && grown(last, manifest.pages) ? last : undefined;
    this.#hasGarbage = last !== used;
    const { ranks } = used ?? {
      ranks: Array.from({ length: pool.plan.ranks }, () => allocate(manifest, limit)),
    };
    kept.set(pool, { limit, ranks });
    const machineWorkers = new Int32Array(new SharedArrayBuffer(4));
    this.#roles = ranks.map((rank) => ({
      shared: { ...rank, control: allocateControl(), machineWorkers },
      isMain: true,
      isUsed: used !== undefined,
    }));
    this.#ranks = this.#roles.map(({ shared }) => ({ words: new Int32Array(shared.control), given: 0 }));
  }

  /** Gives the program of each rank's main thread. */
  begin(): RunMessage['program'][] {
    const { pool } = this.#job;
    // One for each core that has no rank, so that the program's clock does not see them start.
    for (let nth = 0; nth < Math.min(cores() - pool.plan.ranks, MAX_PRESTARTED); nth++)
      pool.threadWorker(nth, 0);
    return this.#roles.map(this.#programOf);
  }

  /** Gives the ranks the workers that they have asked for. */
  supply(): void {
    const { pool, runOf } = this.#job;
    for (const [localRank, rank] of this.#ranks.entries()) {
      for (; rank.given < Atomics.load(rank.words, Word.requested) && pool.alive; rank.given++) {
        const run = runOf(this.#programOf({ ...(this.#roles[localRank] as ThreadRole), isMain: false }));
        pool.threadWorker(this.#workers++, localRank).post({ type: 'assist', localRank, run });
      }
    }
    this.#timer ??= this.#watch(this.#arrived);
  }

  /** When the job has ended, however it did. */
  close(): void {
    clearTimeout(this.#timer);
    const { pool } = this.#job;
    const allLeft = this.#ranks.every(({ words }) => Atomics.load(words, Word.clean));
    const allSmall = this.#roles.every(({ shared }) => bytesOf(shared.memory) <= MAX_KEPT_BYTES);
    if (allLeft && allSmall && !this.#hasGarbage) return;
    kept.delete(pool);
    void pool.terminate();
  }

  get #arrived(): number {
    return this.#ranks.reduce((sum, { words }) => sum + Atomics.load(words, Word.arrived), 0);
  }

  #watch(before: number): ReturnType<typeof setTimeout> {
    const awaited = this.#workers > before;
    return setTimeout(() => {
      const arrived = this.#arrived;
      this.#timer = arrived < this.#workers ? this.#watch(arrived) : undefined;
      if (!awaited || arrived > before) return;
      const problem = `only ${arrived} of ${this.#workers} threads have started, and no other for ${STARTUP_MILLISECONDS / 1000} s`;
      this.#job.fail(
        new TuttiError('startup-failed', `${problem}. Use fewer threads, or close other worlds.`),
      );
    }, STARTUP_MILLISECONDS);
  }
}

/** Its `buffer` may not yet show what another thread has grown. */
const bytesOf = (memory: WebAssembly.Memory) => memory.grow(0) * PAGE_BYTES;

/** Makes each memory at least so large, and tells whether that could be done. */
function grown({ ranks }: Kept, pages: number): boolean {
  try {
    for (const { memory } of ranks) memory.grow(Math.max(0, pages - memory.grow(0)));
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

function allocate(manifest: Manifest, limit: number | undefined): Kept['ranks'][number] {
  try {
    return { memory: createMemory(manifest, limit), areas: allocateAreas() };
  } catch (error) {
    throw error instanceof Fault ? new TuttiError('out-of-memory', error.message) : error;
  }
}
