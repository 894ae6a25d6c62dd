/** Compiles the program that starts in a draft's main file. A project may hold others. */
import type { Compiled, Progress } from 'tutti-mpi/cc';
import type { FoundProgram } from 'tutti-mpi/judge';
import type { Files } from './attachments.ts';
import { type Draft, splitArguments } from './draft.ts';
import { isSourceOf, syntaxOf } from './files.ts';
import { clangUrl } from './progress.tsx';

export interface Compilation extends Compiled {
  /** Says which sources were compiled, if others were left out. */
  note?: string | undefined;
}

export interface CompileOptions {
  signal?: AbortSignal;
  /** Hears nothing if the program was compiled before. */
  onProgress?(progress: Progress): void;
}

const isBuildFile = (path: string) =>
  /(^|\/)((GNU)?makefile[^/]*|make\.\w+|CMakeLists\.txt)$|\.mk$/i.test(path);

/** The likeliest comes first. */
export async function programsAmong(files: Files): Promise<FoundProgram[]> {
  const { findPrograms } = await import('tutti-mpi/judge');
  const texts = Object.entries(files)
    .filter(([path]) => syntaxOf(path) || isBuildFile(path))
    .map(([path, content]) => [
      path,
      typeof content === 'string' ? content : new TextDecoder().decode(content),
    ]);
  return findPrograms(Object.fromEntries(texts));
}

type Recipe = Omit<FoundProgram, 'main'>;

const plain = (sources: string[]): Recipe => ({ sources, asCpp: [], flags: [] });

/** To try in turn while the linker misses something. */
async function recipesFor(main: string, all: string[], files: Files): Promise<Recipe[]> {
  if (Object.keys(files).length === 1) return [plain([main])];
  const programs = await programsAmong(files);
  const own = programs.find((program) => program.main === main);
  // A build file may predate a source, and reading the text does not find every use.
  const wide = all.filter((path) => path === main || programs.every((other) => other.main !== path));
  if (!own) return [plain(wide)];
  const isWider = wide.some((path) => !own.sources.includes(path));
  return isWider ? [own, { sources: wide, asCpp: own.asCpp, flags: own.flags }] : [own];
}

function noteOn({ sources, buildFile }: Recipe, all: string[]): string | undefined {
  if (all.every((path) => sources.includes(path))) return undefined;
  return `Compiled only ${sources.join(', ')}${buildFile ? `, as ${buildFile} says` : ''}.`;
}

async function compileDraft(draft: Draft, files: Files, options: CompileOptions): Promise<Compilation> {
  const { compile } = await import('tutti-mpi/cc');
  const all = Object.keys(files).filter((path) => isSourceOf('c', path));
  const words = splitArguments(draft.flags);
  // As on a command line, sources among the flags are the ones to compile.
  const named = words.filter((word) => all.includes(word));
  const own = [
    '-Wall',
    ...(draft.check ? ['--check'] : []),
    ...words.filter((word) => !named.includes(word)),
  ];
  const recipes =
    named.length > 0
      ? [plain([...new Set([draft.main, ...named])])]
      : await recipesFor(draft.main, all, files);
  let first: unknown;
  for (const recipe of recipes) {
    const { asCpp } = recipe;
    const sources = recipe.sources.filter((path) => !asCpp.includes(path));
    const cpp = asCpp.flatMap((path) => ['-xc++', `./${path}`, '-xnone']);
    try {
      const flags = [...cpp, ...recipe.flags, ...own];
      return {
        ...(await compile(files, { ...options, sources, flags, clangUrl })),
        note: noteOn(recipe, all),
      };
    } catch (error) {
      first ??= error;
      if (!/undefined (symbol|reference)/.test(String(error))) break;
    }
  }
  throw first;
}

/** The last program that was compiled, so that running it again costs nothing. */
let last: { key: string; compilation: Compilation } | undefined;

export async function compiled(
  draft: Draft,
  files: Files,
  { signal, onProgress }: CompileOptions,
): Promise<Compilation> {
  const key = JSON.stringify([draft.files, draft.main, draft.flags, draft.check]);
  if (last?.key !== key) {
    onProgress?.({ phase: 'compile', file: draft.main });
    last = { key, compilation: await compileDraft(draft, files, { signal, onProgress }) };
  }
  return last.compilation;
}
