/** Finds an extent and displacements with which a gather's parts lie in the array and do not overlap. */
import type { Described, Gather } from './gather.ts';

export interface Placement {
  /** The byte at which each rank's part starts. */
  origins: number[];
  extent: number;
  displs: number[];
}

/** The search runs on the page's thread, and may try each run of an item at each byte of the array. */
const MOST_TRIES = 2 ** 22;

const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));

export const overlapsItself = ({ runs = [] }: Described) =>
  [...runs]
    .sort((a, b) => a.offset - b.offset)
    .some(({ offset, length }, i, sorted) => offset + length > (sorted[i + 1]?.offset ?? Infinity));

/** Where each of `items` starts if it takes the first free place, among those that are `step` bytes apart. */
function firstFit(
  { runs = [] }: Described,
  items: number,
  step: number,
  bytes: number,
): number[] | undefined {
  const taken = new Uint8Array(bytes);
  const starts: number[] = [];
  for (let at = 0; at < bytes && starts.length < items; at += step) {
    const isFree = runs.every(({ offset, length }) => {
      const from = at + offset;
      return from >= 0 && from + length <= bytes && !taken.subarray(from, from + length).includes(1);
    });
    if (!isFree) continue;
    for (const { offset, length } of runs) taken.fill(1, at + offset, at + offset + length);
    starts.push(at);
  }
  return starts.length === items ? starts : undefined;
}

/** It keeps the type's own extent where that will do. */
export function findPlacement(declared: Described, { array, counts, owners }: Gather): Placement | undefined {
  if (!declared.runs?.length || owners.length * declared.runs.length > MOST_TRIES) return undefined;
  const items = counts.reduce((a, b) => a + b);
  const plain = declared.extent > 0 ? firstFit(declared, items, declared.extent, owners.length) : undefined;
  const starts = plain ?? firstFit(declared, items, array.cell, owners.length);
  if (!starts) return undefined;

  const extent = plain ? declared.extent : starts.reduce(gcd, 0) || array.cell;
  const parts = counts.map((count) => starts.splice(0, count));
  // Within a part, items always follow each other one extent apart.
  if (!parts.every((part) => part.every((start, i) => start === Number(part[0]) + i * extent)))
    return undefined;
  const origins = parts.map(([first = 0]) => first);
  return { origins, extent, displs: origins.map((origin) => origin / extent) };
}
