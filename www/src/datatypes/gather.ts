/** Has the engine build the reader's type and gather with it. */
import { TuttiError, type World } from 'tutti-mpi';
import { Mistake, mistakeIn, programOf } from './declaration.ts';
import { readList } from './lists.ts';
import type { Setup } from './presets.ts';

const TIMEOUT_MS = 5000;

/** Of a type or a part that is drawn, and of an array that is gathered into. */
export const LIMITS = { runs: 1000, bytes: 2 ** 20 };

export interface Run {
  offset: number;
  length: number;
}

/** It has no `runs` if they are too many to draw. */
export type Described = Record<'size' | 'lb' | 'extent' | 'trueLb' | 'trueExtent', number> & { runs?: Run[] };

export interface Item {
  /** Before and after `resized`. */
  declared: Described;
  type: Described;
}

interface Layout {
  array: { rows: number; columns: number; byColumns: boolean; cell: number };
  /** For each rank, counted from its origin. */
  parts: Run[][];
}

/** Marks a byte that several ranks would write. */
export const CLASH = 255;

export interface Gather extends Layout {
  counts: number[];
  displs: number[];
  /** The byte at which each rank's part starts. */
  origins: number[];
  /** For each byte of the root's buffer: its rank plus one, or 0. After a refusal, as it would have been. */
  owners: Uint8Array;
  refusal: Mistake | undefined;
}

/** A type gets its figures even where there is no gather. */
export interface Exploration {
  setup: Setup;
  item: Item;
  gather?: Gather;
  tooLarge?: boolean;
  /** What is wrong with the array or the lists. */
  mistake?: unknown;
}

function plannedOwners({ array, parts }: Layout, origins: number[]): Uint8Array {
  const owners = new Uint8Array(array.rows * array.columns * array.cell);
  for (const [rank, origin] of origins.entries()) {
    for (const { offset, length } of parts[rank] ?? []) {
      const end = Math.min(owners.length, origin + offset + length);
      for (let at = Math.max(0, origin + offset); at < end; at++) owners[at] = owners[at] ? CLASH : rank + 1;
    }
  }
  return owners;
}

function listsOf({ counts, displs, ranks }: Setup) {
  try {
    return {
      lists: { counts: readList(counts, 'count', ranks, 0), displs: readList(displs, 'displacement', ranks) },
    };
  } catch (mistake) {
    return { mistake };
  }
}

export async function explore(world: World, setup: Setup, signal: AbortSignal): Promise<Exploration> {
  const { resize, extent } = setup;
  const { lists, mistake } = listsOf(setup);
  const source = await programOf(setup.source);
  const seen: { item?: Item; layout?: Layout; tooLarge?: true } = {};
  const { owners, error } = await world
    .run<Uint8Array>(
      { source },
      {
        args: { resize, extent, ...lists, limits: LIMITS },
        check: true,
        signal,
        timeoutMs: TIMEOUT_MS,
        onEmit: (stage) => Object.assign(seen, stage),
      },
    )
    .then(
      ({ results }) => ({ owners: results[0], error: undefined }),
      (error: unknown) => ({ owners: undefined, error }),
    );
  const { item, layout, tooLarge } = seen;
  if (!item) throw mistakeIn(setup.source, error);
  if (!layout || !lists) return { setup, item, tooLarge, mistake: mistake ?? mistakeIn(setup.source, error) };
  if (error !== undefined && !(error instanceof TuttiError)) throw error;

  const origins = lists.displs.map((displacement) => displacement * item.type.extent);
  const refusal = error && new Mistake((error.report?.summary ?? error.message).replace(/^gatherInto: /, ''));
  return {
    setup,
    item,
    gather: { ...layout, ...lists, origins, refusal, owners: owners ?? plannedOwners(layout, origins) },
  };
}
