// Clang and LLD, loaded once and run many times.
// `@yowasp/clang` ships them as one WASI command, whose headers and libraries are not used. They run on the
// guests' WASI rather than through that package's wrapper, which knows no `..`, cannot read a disk
// on demand and cannot bound memory. Hence the package's version is pinned.

import { parseTar } from 'nanotar';
import { MemoryFiles } from '../guest/files/memory.ts';
import { type FileSystem, type Files, mount, readFile } from '../guest/files/system.ts';
import { isStackOverflow } from '../guest/overflow.ts';
import { Process, realClockAndRandom } from '../guest/wasi.ts';
import { ReusedInstance } from './instance.ts';
import { reusableCompiler } from './postlink.ts';

/** Where the toolchain's own files appear. Not `/usr`, under which a user's sources may lie. */
export const SYSROOT = '/.sysroot';
/** Tutti's own headers and library. */
export const KIT = `${SYSROOT}/tutti`;
/** Where a build keeps its temporary files, in memory. */
export const SCRATCH = '/.scratch';

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
}

/** More text than this from one tool is dropped. */
const MAX_DIAGNOSTICS = 2 ** 20;

export class Toolchain {
  readonly #module: WebAssembly.Module;
  readonly #sysroot: FileSystem;
  #instance: ReusedInstance | undefined;

  private constructor(module: WebAssembly.Module, sysroot: FileSystem) {
    this.#module = module;
    this.#sysroot = sysroot;
  }

  /** `library` and `kit` are the archives of what appears under `SYSROOT` and `KIT`. */
  static async load(
    llvm: Uint8Array<ArrayBuffer>,
    library: Uint8Array,
    kit: Uint8Array,
    memoryBytes?: number,
  ) {
    const compiling = WebAssembly.compile(await reusableCompiler(llvm, memoryBytes));
    const files: Files = {};
    // The parser reads a whole buffer, and Node may hand out a small file as a part of one.
    for (const [folder, archive] of Object.entries({ '': library, 'tutti/': kit })) {
      for (const { name, type, data } of parseTar(new Uint8Array(archive)))
        if (type === 'file') files[folder + name] = data ?? '';
    }
    // With no quota nothing can be written, so no build affects the next.
    return new Toolchain(await compiling, new MemoryFiles(files, 0));
  }

  /** A file of the sysroot. */
  readText(path: string): string {
    return new TextDecoder().decode(readFile(this.#sysroot, path));
  }

  /** Runs `clang`, `clang++`, `wasm-ld` or `ar` in a fresh process, which sees `files` and the sysroot. */
  async run(command: string[], files: FileSystem): Promise<Outcome> {
    const text = { stdout: '', stderr: '' };
    const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
    const process = new Process({
      ...realClockAndRandom(() => {}),
      args: ['llvm', ...command],
      env: {},
      files: mount(files, SYSROOT, this.#sysroot),
      read: () => new Uint8Array(),
      write(stream, data) {
        if (stream === 'stderr' && text.stderr.length > MAX_DIAGNOSTICS) return;
        text[stream] += decoders[stream].decode(data, { stream: true });
      },
    });
    const instance = this.#instance ?? new ReusedInstance(this.#module);
    try {
      return { status: instance.run(process), ...text };
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError || isStackOverflow(error))) throw error;
      const crash = `error: ${command[0]} ran out of memory or stack, or crashed (${(error as Error).message})\n`;
      return { status: 1, stdout: text.stdout, stderr: text.stderr + crash };
    } finally {
      process.close();
      this.#instance = instance.isWorthKeeping ? instance : undefined;
    }
  }
}
