// The one instance in which Clang and LLD run. To make an instance of so large a module, and to collect it afterwards,
// takes longer than compiling a short source. So its memory and globals are put back as they were before each run.
// binutils/postlink/src/compiler.rs rewrites the module for that.

import { PAGE_BYTES } from '../guest/binary.ts';
import type { Process } from '../guest/wasi.ts';

/** A memory cannot shrink, so an instance that has grown past this is not kept. */
const MAX_KEPT_BYTES = 256 * 2 ** 20;

export class ReusedInstance {
  readonly #instance: WebAssembly.Instance;
  readonly #memory: WebAssembly.Memory;
  readonly #usedPages: WebAssembly.Global;
  readonly #firstBytes: Uint8Array;
  readonly #firstValues: [WebAssembly.Global, number][];
  #process: Process | undefined;

  constructor(module: WebAssembly.Module) {
    const calls = WebAssembly.Module.imports(module).map(({ name }) => [
      name,
      (...args: number[]) => this.#process?.imports[name]?.(...args),
    ]);
    this.#instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: Object.fromEntries(calls) });
    const { exports } = this.#instance;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#usedPages = exports.used_pages as WebAssembly.Global;
    this.#firstBytes = new Uint8Array(this.#memory.buffer.slice(0));
    const globals = Object.values(exports).filter((value) => value instanceof WebAssembly.Global);
    this.#firstValues = globals.map((global) => [global, global.value]);
  }

  get isWorthKeeping(): boolean {
    return this.#memory.buffer.byteLength <= MAX_KEPT_BYTES;
  }

  /** Gives the exit status. However the last run ended, this one finds nothing of it. */
  run(process: Process): number {
    const bytes = new Uint8Array(this.#memory.buffer);
    bytes.set(this.#firstBytes);
    bytes.fill(0, this.#firstBytes.length, this.#usedPages.value * PAGE_BYTES);
    // A constant cannot be set, even to its own value.
    for (const [global, value] of this.#firstValues) if (global.value !== value) global.value = value;
    this.#process = process;
    try {
      return process.run(this.#instance);
    } finally {
      this.#process = undefined;
    }
  }
}
