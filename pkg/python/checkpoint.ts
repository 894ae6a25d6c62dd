// Puts an interpreter back as it was before a job. Starting a new one takes seconds, and this some milliseconds.
// Nearly all of Python's state is in its memory. The rest is what Emscripten keeps in JavaScript.

import type { Emscripten, FsStream } from './emscripten.ts';

/** A memory cannot shrink, nor a library be unloaded. Past these, an idle interpreter holds too much. */
const MOST_BYTES = 512 << 20;
const MOST_NEW_FUNCTIONS = 200_000;

function heldValues(module: Emscripten): unknown[] {
  const values = [];
  try {
    for (;;) values.push(module.__hiwire_get(values.length));
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
  }
  return values;
}

function restoreEntries<Value>(record: Record<string, Value>, saved: Record<string, Value>): void {
  for (const key of Object.keys(record)) if (!Object.hasOwn(saved, key)) delete record[key];
  Object.assign(record, saved);
}

export class Checkpoint {
  readonly #module: Emscripten;
  readonly #memory: Uint8Array;
  readonly #values: unknown[];
  readonly #references: number;
  readonly #functions: number;
  readonly #symbols: Emscripten['GOT'];
  readonly #addresses: [WebAssembly.Global, unknown][];
  readonly #libraries: Emscripten['LDSO'];
  readonly #streams: (FsStream | null)[];

  /** No call into the interpreter may be under way, now or in `restore`. */
  constructor(module: Emscripten) {
    this.#module = module;
    this.#memory = new Uint8Array(module.memory.buffer).slice();
    this.#values = heldValues(module);
    this.#references = module._hiwire_num_refs();
    this.#functions = module.wasmTable.length;
    this.#symbols = { ...module.GOT };
    this.#addresses = Object.values(module.GOT).map((symbol) => [symbol, symbol.value]);
    const { loadedLibsByName, loadedLibsByHandle } = module.LDSO;
    this.#libraries = {
      loadedLibsByName: { ...loadedLibsByName },
      loadedLibsByHandle: { ...loadedLibsByHandle },
    };
    this.#streams = module.FS.streams.map((stream) => stream && copyOf(stream));
    module.enable_pyproxy_allocation_tracing();
    module.pyproxy_alloc_map.clear();
  }

  /** Not if Python and JavaScript now hold objects of each other's, or a library has published its symbols for good. */
  get canRestore(): boolean {
    const module = this.#module;
    const known = this.#libraries.loadedLibsByName;
    return (
      module.pyproxy_alloc_map.size === 0 &&
      module._hiwire_num_refs() === this.#references &&
      Object.entries(module.LDSO.loadedLibsByName).every(([name, { global }]) => !global || name in known) &&
      module.memory.buffer.byteLength <= MOST_BYTES &&
      module.wasmTable.length - this.#functions <= MOST_NEW_FUNCTIONS
    );
  }

  restore(): void {
    const module = this.#module;
    new Uint8Array(module.memory.buffer).fill(0, this.#memory.length).set(this.#memory);
    for (const [index, value] of this.#values.entries()) module.__hiwire_set(index, value);
    restoreEntries(module.GOT, this.#symbols);
    for (const [symbol, address] of this.#addresses) symbol.value = address;
    restoreEntries(module.LDSO.loadedLibsByName, this.#libraries.loadedLibsByName);
    restoreEntries(module.LDSO.loadedLibsByHandle, this.#libraries.loadedLibsByHandle);
    module.FS.streams = this.#streams.map((stream) => stream && copyOf(stream));
  }
}

const copyOf = (stream: FsStream): FsStream =>
  Object.assign(Object.create(Object.getPrototypeOf(stream)), stream, { shared: { ...stream.shared } });
