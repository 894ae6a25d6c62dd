// A rank's view of its partition: the part of a shared memory that its program takes for all of its memory.

import { PAGE_BYTES } from '../binary.ts';

export interface Partition {
  memory: WebAssembly.Memory;
  /** Where in the memory the program's address 0 lies. */
  base: number;
  /** The bytes to which the program may grow. */
  limit: number;
  /** Of the rewriting, for `originalOffset`. */
  moves: Uint32Array;
}

/** binutils/postlink/src/relocate.rs describes them. */
const globalOf = ({ exports }: WebAssembly.Instance, name: 'base' | 'size' | 'limit' | 'starved') =>
  exports[`partition.${name}`] as WebAssembly.Global;

/** Loads the data of a new instance, which starts with so many pages. */
export function enter(instance: WebAssembly.Instance, { base, limit }: Partition, pages: number): void {
  globalOf(instance, 'base').value = base;
  globalOf(instance, 'size').value = BigInt(pages * PAGE_BYTES);
  globalOf(instance, 'limit').value = BigInt(limit);
  (instance.exports['partition.load'] as () => void)();
}

/** The size that the program believes its memory to have. */
export function sizeOf(instance: WebAssembly.Instance): number {
  return Number(globalOf(instance, 'size').value);
}

/** A line to add to a failure's message, if the program has run into its limit. */
export function limitNote(instance: WebAssembly.Instance, { limit }: Partition): string {
  if (!globalOf(instance, 'starved').value) return '';
  const has = `the ranks share memories, and each has ${Math.floor(limit / 2 ** 20)} MiB with its stack`;
  return `\nAn allocation had failed: ${has}. Raise memoryBytes, or use fewer ranks.`;
}
