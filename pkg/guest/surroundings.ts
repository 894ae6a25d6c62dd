// What a rank in any wasm language takes from its job: files, input, its machine's name and a place for warnings.

import type { Runtime } from '../worker/runtime.ts';
import { Count } from './counts.ts';
import { connectFiles } from './files/remote.ts';
import type { InputFile } from './files/streams.ts';
import type { System } from './wasi.ts';

export const filesOf = (runtime: Runtime): ReturnType<typeof connectFiles> =>
  connectFiles(
    (call) => runtime.notify(call),
    (ready) => runtime.waitUntil(ready),
  );

/** Reads standard input: from `file` if a position is given, and otherwise as it comes. */
export function inputOf(runtime: Runtime, file: InputFile): System['read'] {
  let piece: Uint8Array = new Uint8Array();
  return (length, at) => {
    if (at !== undefined) return file.read(at, length);
    if (piece.length === 0) piece = runtime.read();
    const part = piece.subarray(0, length);
    piece = piece.subarray(part.length);
    return part;
  };
}

export const hostnameOf = (runtime: Runtime): string => `tutti-${runtime.host}`;

/** Prints a warning, unless a rank of this machine has printed one. */
export function warnOnce(runtime: Runtime, counts: Int32Array, text: string): void {
  if (Atomics.add(counts, Count.warned, 1) === 0) runtime.write('stderr', new TextEncoder().encode(text));
}
