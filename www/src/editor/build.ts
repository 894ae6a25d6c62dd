/** Makes a draft into what `run` and `scale` take. */
import type { Program, PythonProgress } from 'tutti-mpi';
import type { ScaledProgram } from 'tutti-mpi/scale';
import { asText, type Bytes, type Files, readFiles } from './attachments.ts';
import { type CompileOptions, compiled } from './compile.ts';
import { type Draft, splitArguments } from './draft.ts';
import { isSourceOf } from './files.ts';
import { pythonPlaces } from './python.ts';

export interface BuildOptions extends CompileOptions {
  /** Python loads when the program runs, not when it is built. */
  onPythonProgress?(progress: PythonProgress): void;
  /** At the end of a run: the files that it wrote, and those that it sought in vain. */
  onFiles?(written: Record<string, Uint8Array>, missing: string[]): void;
}

export interface Built {
  /** It holds its files and its environment. */
  program: Program;
  /** A scaling study takes no Python. */
  scaled?: ScaledProgram;
  /** For `run`. */
  options: { ranks: number; args: string[]; stdin: string | Bytes; check: boolean; extended: boolean };
  /** What the program's folder starts with. */
  files: Files;
  /** The compiler's warnings. */
  diagnostics: string;
  /** Says which sources were compiled, if others were left out. */
  note?: string | undefined;
}

type Part = Pick<Built, 'program'> & Partial<Built>;

async function javascript({ main }: Draft, files: Files): Promise<Part> {
  const { joinModules } = await import('./modules.ts');
  const texts = Object.entries(files).flatMap(([path, content]) => {
    if (!isSourceOf('js', path)) return [];
    const text = typeof content === 'string' ? content : asText(content);
    if (text === undefined)
      throw new Error(`${path} is not UTF-8 text. Open it here, and choose its encoding.`);
    return [[path, text]];
  });
  const modules: Record<string, string> = Object.fromEntries(texts);
  return {
    program: { source: joinModules(modules, main) },
    scaled: { source: modules[main] ?? '', name: main, modules },
  };
}

async function python(
  { main }: Draft,
  files: Files,
  { onFiles, onPythonProgress }: BuildOptions,
): Promise<Part> {
  const program = { python: files[main] ?? '', name: main, files, ...(await pythonPlaces()) };
  // Every import seeks files in vain, and Python's own error names any that matters.
  return {
    program: {
      ...program,
      onFiles: (written: Record<string, Uint8Array>) => onFiles?.(written, []),
      onProgress: onPythonProgress,
    },
  };
}

async function c(draft: Draft, files: Files, options: BuildOptions): Promise<Part> {
  const { wasm, diagnostics, note } = await compiled(draft, files, options);
  const env = { OMP_NUM_THREADS: String(draft.threads) };
  return { program: { wasm, files, env, onFiles: options.onFiles }, scaled: { wasm }, diagnostics, note };
}

export async function buildDraft(draft: Draft, options: BuildOptions = {}): Promise<Built> {
  const { language, ranks, stdinFile, check } = draft;
  const files = await readFiles(draft);
  const stdin = (stdinFile ? files[stdinFile] : undefined) ?? draft.stdin;
  return {
    options: { ranks, args: splitArguments(draft.args), stdin, check, extended: language === 'js' },
    files,
    diagnostics: '',
    ...(await { js: javascript, c, cpp: c, py: python }[language](draft, files, options)),
  };
}
