/** What the text of a program suggests: its language, and the file in which it starts. The reader has the last word. */
import type { Bytes } from './attachments.ts';
import { programsAmong } from './compile.ts';
import { type Draft, isCompiled, type Language, textOf } from './draft.ts';
import { baseName, isSourceOf, sourceLanguage } from './files.ts';

/** Lines that only a program in that language has. */
const SIGNS = {
  js: /^\s*export\s+default\b/m,
  py: /^\s*(from|import)\s+mpi4py\b/m,
  c: /^\s*#\s*include\s*[<"]/m,
  cpp: /^\s*(#\s*include\s*<(\w+|bits\/stdc\+\+\.h)>|using\s+namespace\b)/m,
};

/** The language that the main file is written in, if that is plainly not the draft's. */
export function otherLanguage(draft: Draft): Language | undefined {
  const { language, main, files } = draft;
  const text = textOf(draft, main);
  const shows = (each: Language) => SIGNS[each].test(text);
  if (isCompiled(language) && shows('c')) {
    // In a larger project, a Makefile may say that this is C++.
    const isAlone = Object.keys(files).length === 1 && !text.includes('__cplusplus');
    return language === 'c' && sourceLanguage(main) === 'c' && isAlone && shows('cpp') ? 'cpp' : undefined;
  }
  return shows(language) ? undefined : (['js', 'py', 'cpp', 'c'] as const).find(shows);
}

export async function guessMain(files: Record<string, Bytes>): Promise<string> {
  const text = (path: string) => new TextDecoder().decode(files[path]);
  const paths = Object.keys(files).filter(sourceLanguage);
  const [program] = paths.some((path) => isSourceOf('c', path)) ? await programsAmong(files) : [];
  if (program?.sources.some((path) => text(path).includes('MPI_Init'))) return program.main;

  const scripts = paths.filter((path) => !isSourceOf('c', path));
  const withMpi = scripts.filter((path) => SIGNS.py.test(text(path)) || SIGNS.js.test(text(path)));
  const main =
    withMpi.find((path) => /^(main|program|index)\./.test(baseName(path))) ??
    withMpi.find((path) => /__name__\s*==\s*.__main__/.test(text(path))) ??
    withMpi[0] ??
    program?.main ??
    paths[0];
  if (main === undefined)
    throw new Error('There is no program among these files: no name ends in .c, .cpp, .js or .py.');
  return main;
}
