/** Finds each rank of a run a wasm memory, or a part of one where the browser has room for too few. */
import { TuttiError } from '../error.ts';
import { bytesIn } from '../guest/binary.ts';
import { type Manifest, manifestOf } from '../guest/format.ts';
import { platformMemories } from '../guest/memories.ts';
import { partition } from '../guest/partition/host.ts';
import type { Partition } from '../guest/partition/rank.ts';
import { meteredBytes } from '../judge/meter.ts';
import type { Runnable } from '../judge/sandbox/runnable.ts';
import { DEFAULT_MEMORY_BYTES } from './options.ts';
import type { ScaledProgram } from './types.ts';

export interface Placed {
  runnable: Runnable;
  /** The most that each rank may have. */
  memoryBytes: number;
  partitions?: Partition[];
}

/** Refuses a program whose ranks cannot share memories, if it has too many of them. */
export function checkRoom({ program }: Runnable, ranks: number): void {
  const room = platformMemories();
  const kind = 'quickjs' in program ? 'JavaScript' : program.threaded && 'a program with threads or OpenMP';
  if (!kind || ranks <= room) return;
  const why = `this browser has room for ${room} ranks of ${kind}, since each needs a wasm memory of its own`;
  const cure = `study at most ${room}, or use the command \`tutti scale\``;
  throw new TuttiError('out-of-memory', `scale: ${why}; ${cure}`);
}

/** A program is metered before it is moved into partitions, so that changes none of its figures. */
export async function place(
  given: ScaledProgram,
  runnable: Runnable,
  ranks: number,
  memoryBytes: number | undefined,
): Promise<Placed> {
  const [{ program }, memories] = [runnable, platformMemories()];
  const alone = { runnable, memoryBytes: memoryBytes ?? DEFAULT_MEMORY_BYTES };
  if (ranks <= memories || !('wasm' in given) || 'quickjs' in program) return alone;
  // Both have succeeded before, when the program was prepared.
  const [wasm] = (await meteredBytes(new Uint8Array(bytesIn(given.wasm)), false, true)) as [
    BufferSource,
    unknown,
  ];
  const manifest = manifestOf(program.module) as Manifest;
  const shared = await partition({ wasm, manifest, ranks, memoryBytes, memories });
  if (!shared) return alone;
  const { module, partitions } = shared;
  return {
    runnable: { ...runnable, program: { ...program, module } },
    memoryBytes: partitions[0]?.limit ?? alone.memoryBytes,
    partitions,
  };
}
