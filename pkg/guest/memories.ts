// Shared memories for a machine's ranks, which their threads need, and which let them reach each other's long messages and windows.
//
// A memory that has been sent to other workers is collected late, and Chromium has room for only about 124. So a pool's
// memories serve job after job, and one that cannot is given up together with the workers.

import type { Workers } from '../worker/runtime.ts';
import { bytesOf, MAX_PEERS, shareForMessages } from './copy.ts';
import type { Manifest } from './format.ts';
import { createMemory } from './program.ts';

/** Clearing a larger memory would take longer than starting workers, and keeping it would waste what it holds. */
export const MAX_KEPT_BYTES = 256 << 20;

/** Chromium has room for about 124 memories in a tab, of which the heap and the compiler take a few. */
const CHROMIUM_MEMORIES = 120;

export const platformMemories = () =>
  /Chrome\//.test(globalThis.navigator?.userAgent ?? '') ? CHROMIUM_MEMORIES : Number.POSITIVE_INFINITY;

/** The part of the platform's memories that a pool may keep. Its next job, or another pool, may need as many again. */
const KEPT_SHARE = 1 / 3;

/** Whether the ranks should. A window's target then need not help, which is worth even a copier in JavaScript. */
export function reachEachOther(program: WebAssembly.Module, ranks: number, multiMemory = true): boolean {
  const hasWindows = WebAssembly.Module.imports(program).some(({ name }) => name.startsWith('MPI_Win_'));
  if (hasWindows) return ranks > 1 && ranks <= Math.min(MAX_PEERS, platformMemories() * KEPT_SHARE);
  return multiMemory && shareForMessages(ranks);
}

interface Kept {
  limit: number | undefined;
  memories: WebAssembly.Memory[];
}

const kept = new WeakMap<Workers, Kept>();

export class RankMemories {
  /** By local rank. */
  readonly each: WebAssembly.Memory[];
  /** Whether they hold what an earlier job left. */
  readonly areUsed: boolean;
  readonly #pool: Workers;
  /** Whether the workers hold memories that no job will use again. */
  readonly #hasGarbage: boolean;

  /** Whether a job with this limit can have them without making garbage of those that the pool keeps. */
  static areAtHand(pool: Workers, limit: number | undefined): boolean {
    return !kept.has(pool) || kept.get(pool)?.limit === limit;
  }

  /** Throws a `Fault` if there is no room for them. */
  constructor(pool: Workers, manifest: Manifest, limit: number | undefined) {
    const last = kept.get(pool);
    const used = last && last.limit === limit && grown(last.memories, manifest.pages) ? last : undefined;
    this.#pool = pool;
    this.#hasGarbage = last !== used;
    this.areUsed = used !== undefined;
    this.each =
      used?.memories ?? Array.from({ length: pool.plan.ranks }, () => createMemory(manifest, limit, true));
    kept.set(pool, { limit, memories: this.each });
  }

  /** When the job has ended, however it did. `areLeft` says that no thread may still be using them. */
  release(areLeft: boolean): void {
    if (areLeft && !this.#hasGarbage && this.each.every((memory) => bytesOf(memory) <= MAX_KEPT_BYTES))
      return;
    kept.delete(this.#pool);
    void this.#pool.terminate();
  }
}

/** Makes each memory at least so large, and tells whether that could be done. */
function grown(memories: WebAssembly.Memory[], pages: number): boolean {
  try {
    for (const memory of memories) memory.grow(Math.max(0, pages - memory.grow(0)));
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}
