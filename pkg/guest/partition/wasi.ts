// WASI for a program in a partition. The calls work on the whole memory, so their addresses are checked and moved.

import { wasi } from '@bjorn3/browser_wasi_shim';
import type { Process, System } from '../wasi.ts';
import type { Partition } from './rank.ts';

/**
 * A letter for each parameter, up to the last that is an address:
 * `s` a structure, which at worst overhangs into the page between two partitions; `b` a buffer, before its length;
 * `v` an array of iovecs, before their count; `t` the array in which the call leaves the addresses of texts.
 */
const PARAMETERS: Record<string, string> = {
  args_get: 'ts',
  args_sizes_get: 'ss',
  clock_res_get: '-s',
  clock_time_get: '--s',
  environ_get: 'ts',
  environ_sizes_get: 'ss',
  fd_fdstat_get: '-s',
  fd_filestat_get: '-s',
  fd_pread: '-v--s',
  fd_prestat_dir_name: '-b',
  fd_prestat_get: '-s',
  fd_pwrite: '-v--s',
  fd_read: '-v-s',
  fd_readdir: '-b--s',
  fd_seek: '---s',
  fd_tell: '-s',
  fd_write: '-v-s',
  path_create_directory: '-b',
  path_filestat_get: '--b-s',
  path_filestat_set_times: '--b',
  path_link: '--b--b',
  path_open: '--b-----s',
  path_readlink: '-b-b-s',
  path_remove_directory: '-b',
  path_rename: '-b--b',
  path_symlink: 'b--b',
  path_unlink_file: '-b',
  poll_oneoff: 'ss-s',
  random_get: 'b',
};

const WORD_BYTES = 4;
const IOVEC_BYTES = 8;

type Imports = Process['imports'];

/** `size` gives the bytes that the program has at present. */
export function relocateCalls(
  imports: Imports,
  { memory, base, limit }: Partition,
  size: () => number,
  { args, env }: System,
): Imports {
  const view = new DataView(memory.buffer, base, limit);
  const isInside = (at: number, length: number) => at + length <= size();
  const move = (words: number[], by: number) => {
    for (const at of words) view.setUint32(at, view.getUint32(at, true) + by, true);
  };
  const every = (start: number, count: number, step: number) =>
    Array.from({ length: count }, (_, index) => start + index * step);

  const relocated = { ...imports };
  for (const [name, kinds] of Object.entries(PARAMETERS)) {
    const texts = name === 'args_get' ? args.length : Object.keys(env).length;
    relocated[name] = (...values) => {
      // The words in memory that hold addresses: those which the call reads, and those which it writes.
      let [read, written]: [number[], number[]] = [[], []];
      for (const [index, kind] of [...kinds].entries()) {
        if (kind === '-') continue;
        const [at, count] = [Number(values[index]) >>> 0, Number(values[index + 1] ?? 0) >>> 0];
        const length = { b: count, v: count * IOVEC_BYTES, t: texts * WORD_BYTES }[kind] ?? 1;
        if (!isInside(at, length)) return wasi.ERRNO_FAULT;
        if (kind === 'v') read = every(at, count, IOVEC_BYTES);
        if (kind === 't') written = every(at, texts, WORD_BYTES);
        values[index] = base + at;
      }
      if (!read.every((at) => isInside(view.getUint32(at, true), view.getUint32(at + WORD_BYTES, true))))
        return wasi.ERRNO_FAULT;
      move(read, base);
      const result = imports[name]?.(...values);
      move([...read, ...written], -base);
      return result;
    };
  }
  return relocated;
}
