// What the compiler does to wasm binaries itself. The work is done by binutils/postlink.

import { MAX_PAGES, PAGE_BYTES } from '../guest/binary.ts';
import { callTool } from '../guest/binutils.ts';
import { postlink } from '../guest/postlink.ts';

/** A program that lacks this import cannot start a thread, so its memory is not shared. */
const SPAWN_IMPORT = 'tutti.thread_spawn';

/**
 * Makes a program of the linker's output, or gives the reason why it cannot. `ownOffsets` are where the user's
 * functions start in the code section.
 */
export async function finishProgram(
  linked: Uint8Array,
  ownOffsets: Iterable<number>,
): Promise<Uint8Array<ArrayBuffer> | string> {
  const own = new Uint8Array(Uint32Array.from(ownOffsets).buffer);
  const inputs = [linked, own, new TextEncoder().encode(SPAWN_IMPORT)];
  const outputs = callTool(await WebAssembly.instantiate(await postlink()), 'finish', inputs);
  return typeof outputs === 'string' ? outputs : outputs[0];
}

/** The compiler as instance.ts needs it, with a memory that cannot grow beyond `bytes`. */
export async function reusableCompiler(
  llvm: Uint8Array,
  bytes = Number.POSITIVE_INFINITY,
): Promise<Uint8Array<ArrayBuffer>> {
  const pages = Math.min(Math.floor(bytes / PAGE_BYTES), MAX_PAGES);
  const outputs = callTool(
    await WebAssembly.instantiate(await postlink()),
    'reusable_compiler',
    [llvm],
    pages,
  );
  if (typeof outputs === 'string') throw new Error(outputs);
  return outputs[0];
}
