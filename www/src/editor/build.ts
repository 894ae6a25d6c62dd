/** Makes a draft into what `run` takes. */
import type { Program, PythonProgress } from 'tutti-mpi';
import type { Compiled, Progress } from 'tutti-mpi/cc';
import { type Bytes, readFiles } from './attachments.ts';
import { type Draft, splitArguments, textOf } from './draft.ts';
import { clangUrl } from './progress.tsx';

type Files = Record<string, string | Bytes>;

export interface BuildOptions {
  signal?: AbortSignal;
  /** Hears nothing if the program was compiled before. */
  onProgress?(progress: Progress): void;
  /** Python loads when the program runs, not when it is built. */
  onPythonProgress?(progress: PythonProgress): void;
  /** At the end of a run: the files that it wrote, and those that it sought in vain. */
  onFiles?(written: Record<string, Uint8Array>, missing?: string[]): void;
}

export interface Built {
  /** It holds its files and its environment. */
  program: Program;
  /** For `run`. */
  options: { ranks: number; args: string[]; stdin: string; check: boolean; extended: boolean };
  /** What the program's folder starts with. */
  files: Files;
  /** The compiler's warnings. */
  diagnostics: string;
}

/** The last program that was compiled, so that running it again costs nothing. */
let last: { key: string; compiled: Compiled } | undefined;

async function compiled(draft: Draft, files: Files, { signal, onProgress }: BuildOptions): Promise<Compiled> {
  const flags = ['-Wall', ...(draft.check ? ['--check'] : []), ...splitArguments(draft.flags)];
  const key = JSON.stringify([draft.files, draft.main, flags]);
  if (last?.key !== key) {
    onProgress?.({ phase: 'compile', file: draft.main });
    const { compile } = await import('tutti-mpi/cc');
    last = { key, compiled: await compile(files, { flags, clangUrl, signal, onProgress }) };
  }
  return last.compiled;
}

export async function buildDraft(draft: Draft, options: BuildOptions = {}): Promise<Built> {
  const { language, main, ranks, threads, stdin, check } = draft;
  const { onFiles, onPythonProgress } = options;
  const files = await readFiles(draft);
  const built = (program: Program, diagnostics = ''): Built => ({
    program,
    options: { ranks, args: splitArguments(draft.args), stdin, check, extended: language === 'js' },
    files,
    diagnostics,
  });
  if (language === 'js') return built({ source: textOf(draft, main) });
  if (language === 'py')
    return built({ python: files[main] ?? '', name: main, files, onFiles, onProgress: onPythonProgress });
  const { wasm, diagnostics } = await compiled(draft, files, options);
  return built({ wasm, files, env: { OMP_NUM_THREADS: String(threads) }, onFiles }, diagnostics);
}
