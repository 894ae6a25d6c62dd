/** `tutti-mpi/cc`: compiles C and C++ MPI programs, in a worker, for `run({ wasm })`. */

import { TuttiError } from '../error.ts';
import type { Files } from '../guest/files/system.ts';
import { isBytes } from '../values/realm.ts';
import { languageOf, OPENMP_IF_INCLUDED } from './arguments.ts';
import { type BuildOptions, Client, type CompilerOptions } from './client.ts';

export type { Progress } from './protocol.ts';
export type { CompilerOptions, Files };

export interface CompileOptions extends BuildOptions {
  /** mpicc's options, such as `['-O3', '-DN=100', '-Iinclude']`. */
  flags?: readonly string[] | undefined;
  /** The names of the files to compile and link, if not every source. The others can be included. */
  sources?: readonly string[] | undefined;
}

export interface Compiled {
  /** The program. It can be stored: later releases run it too. */
  wasm: Uint8Array<ArrayBuffer>;
  /** The warnings, as clang prints them. */
  diagnostics: string;
}

export interface Compiler {
  /** As the function {@link compile}. Builds take turns, and none sees the files of another. */
  compile(files: Files, options?: CompileOptions): Promise<Compiled>;
  /** Ends the worker, and with it the builds that have not finished. */
  close(): Promise<void>;
}

function sourcesOf(files: Files, chosen: CompileOptions['sources']): string[] {
  const invalid = (problem: string) => new TuttiError('invalid-argument', `compile: ${problem}`);
  if (typeof files !== 'object' || files === null)
    throw invalid("files must map names to text, as in { 'main.c': source }");
  for (const [name, content] of Object.entries(files)) {
    if (typeof content !== 'string' && !isBytes(content))
      throw invalid(`${name} is neither text nor a Uint8Array`);
  }
  if (chosen !== undefined && !(Array.isArray(chosen) && chosen.every((name) => Object.hasOwn(files, name))))
    throw invalid("sources must be an array of names among the files, as in ['main.c']");
  const sources = chosen ?? Object.keys(files).filter(languageOf);
  if (!chosen && sources.length === 0)
    throw invalid(`no name ends in .c, .cpp, .cc or .cxx among [${Object.keys(files).join(', ')}]`);
  // A name is never an option or a response file.
  return sources.map((name) => (/^[-@]/.test(name) ? `./${name}` : name));
}

/** A compiler with a worker and limits of its own. It loads on first use, and does not keep Node running. */
export function createCompiler(options?: CompilerOptions): Compiler {
  const client = new Client(options);
  return {
    async compile(files, { flags = [], sources, ...rest } = {}) {
      if (!Array.isArray(flags))
        throw new TuttiError('invalid-argument', "compile: flags must be an array, as in ['-O3']");
      const args = [...sourcesOf(files, sources), OPENMP_IF_INCLUDED, ...flags];
      const { ok, wasm, diagnostics } = await client.build(args, { files }, rest);
      if (!ok) throw new TuttiError('compile-error', diagnostics.trimEnd());
      if (!wasm)
        throw new TuttiError(
          'invalid-argument',
          `compile: the flags ${flags.join(' ')} stop before a program is linked`,
        );
      return { wasm, diagnostics };
    },
    close: () => client.close(),
  };
}

const shared = new Map<string, Compiler>();

/**
 * Compiles and links every C and C++ source among `files`; the others can be included. The compiler loads
 * on first use and stays warm. Rejects with a `compile-error` whose message is clang's diagnostics.
 *
 * ```js
 * const { wasm } = await compile({ 'hello.c': source });
 * await run({ wasm }, { ranks: 4 });
 * ```
 */
export function compile(files: Files, options: CompileOptions & CompilerOptions = {}): Promise<Compiled> {
  const key = JSON.stringify([options.clangUrl, options.workerUrl, options.memoryBytes]);
  const compiler = shared.get(key) ?? createCompiler(options);
  shared.set(key, compiler);
  return compiler.compile(files, options);
}
