// The format of a compiled program: a WASI command that imports its memory and MPI, and carries a
// manifest in a custom section. Users keep these files, so every format up to `FORMAT` must load.
// binutils/postlink writes them.

/** Raise it when a program starts to need something that earlier releases lack. */
export const FORMAT = 2;

/** From this format on, programs are 64-bit, and their memory's import has a maximum. */
export const FIRST_WIDE_FORMAT = 2;

/** The stack lies first in memory, so that overflowing it traps instead of damaging data. */
export const STACK_BYTES = 8 * 2 ** 20;

const SECTION_NAME = 'tutti';

/** From this offset in the code section on, the code lies so many bytes later than its line tables say. */
type Shift = [offset: number, bytes: number];

export interface Manifest {
  format: number;
  /** The memory that the stack and the static data need. */
  pages: number;
  /** Whether it can start threads, and so imports a shared memory. */
  threads?: boolean;
  /** Where the code section's content starts: stack traces count from the file's start, DWARF from here. */
  codeOffset: number;
  shifts: Shift[];
}

/** The manifest of a program that this release can run, or else the reason why it cannot. */
export function manifestOf(module: WebAssembly.Module): Manifest | string {
  // The last one, since C source can emit sections of its own, which come earlier.
  const section = WebAssembly.Module.customSections(module, SECTION_NAME).at(-1);
  if (!section)
    return 'this wasm is not a program linked by Tutti; build it with `tutti cc` or `compile()`, without -c';
  const manifest = JSON.parse(new TextDecoder().decode(section)) as Manifest;
  if (manifest.format <= FORMAT) return manifest;
  return `this program has format ${manifest.format}, and this release reads formats up to ${FORMAT}; update tutti-mpi or compile the program again`;
}

/** How a program's import of its memory begins, up to the flags of its limits. */
const MEMORY_IMPORT = new TextEncoder().encode('\x03env\x06memory\x02');
const [HAS_MAXIMUM, IS_SHARED] = [1, 2];

/** A copy of a program that imports a shared memory in place of its own, unless its format does not allow that. */
export function withSharedMemory(wasm: Uint8Array): Uint8Array<ArrayBuffer> | undefined {
  const start = wasm.findIndex((_, at) => MEMORY_IMPORT.every((byte, index) => wasm[at + index] === byte));
  const flags = start + MEMORY_IMPORT.length;
  return start >= 0 && wasm[flags] === HAS_MAXIMUM ? wasm.with(flags, HAS_MAXIMUM | IS_SHARED) : undefined;
}
