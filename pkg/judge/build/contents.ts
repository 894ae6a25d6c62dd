/** The files of a submission that count, its language, and where a JavaScript program starts. */
import { isScript, isSource, type Problem, startModuleOf } from '../problem/index.ts';
import { Rejection } from '../sandbox/runnable.ts';
import { cleanFiles, isUnreadable, UNREADABLE } from '../text.ts';
import type { Language, TextFiles } from '../types.ts';
import {
  baseOf,
  cheapest,
  depthOf,
  isBuildFile,
  isCode,
  isLitter,
  isPython,
  leftoverWords,
  listed,
  NO_PYTHON,
  ownWork,
  properName,
  stemOf,
} from './names.ts';
import { outline } from './outline.ts';

const MAX_FILES = 256;

type File = [name: string, text: string];

export const isProgram = ([name, text]: File) =>
  isScript(name) || (isSource(name) && outline(text).defines.has('main'));

/** `life.c.txt` becomes `life.c`, unless it is only a copy beside the program itself. */
function renamed(files: File[], notes: string[]): File[] {
  return files.flatMap(([name, text]): File[] => {
    const proper = properName(name);
    if (proper === name) return [[name, text]];
    const isCopy =
      files.some(([other]) => other === proper) || (isProgram([proper, text]) && files.some(isProgram));
    notes.push(isCopy ? `left out ${name}` : `took ${name} as ${baseOf(proper)}`);
    return isCopy ? [] : [[proper, text]];
  });
}

/** Throws a {@link Rejection} if they are too many, too large or not text. */
export function filesOf(
  given: TextFiles,
  { codeBytes, takesAllSources }: Problem,
  notes: string[],
): TextFiles {
  const visible = [...cleanFiles(given, 'the submission')].filter(([name]) => !isLitter(name));
  const own = (takesAllSources ? visible : ownWork(visible, ([name]) => name)).sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  const generated = visible.filter((file) => isCode(file[0]) && !own.includes(file)).map(([name]) => name);
  if (generated.length > 0) notes.push(`left out ${listed(generated)}, as the output of a tool`);
  const bytes = own.reduce((sum, [name, text]) => sum + (isBuildFile(properName(name)) ? 0 : text.length), 0);
  if (own.length > MAX_FILES) throw new Rejection(`the submission has more than ${MAX_FILES} files`);
  if (bytes > codeBytes) throw new Rejection(`the submission is larger than ${codeBytes / 1024} KiB`);
  const all = takesAllSources ? own : renamed(own, notes);
  for (const [name, text] of all) {
    if (isCode(name) && isUnreadable(text)) throw new Rejection(`${name}: ${UNREADABLE}`);
    if (all.some(([other]) => other.startsWith(`${name}/`)))
      throw new Rejection(`${name} is both a file and a folder`);
  }
  return Object.fromEntries(all);
}

/** Where there are both, a build file or the problem's only language decides. */
export function languageOf(files: TextFiles, { languages }: Problem, notes: string[]): Language {
  const names = Object.keys(files);
  const [sources, scripts] = [names.filter(isSource), names.filter(isScript)];
  const kinds = 'a submission is C (.c), C++ (.cpp) or JavaScript (.js), but this has';
  if (sources.length + scripts.length === 0)
    throw new Rejection(names.some(isPython) ? NO_PYTHON : `${kinds} no such file`);
  if (sources.length === 0 || scripts.length === 0) return sources.length > 0 ? 'c' : 'js';
  const language = languages.length === 1 ? languages[0] : names.some(isBuildFile) && 'c';
  if (!language) throw new Rejection(`${kinds} a mix: ${listed([...sources, ...scripts])}`);
  notes.push(`left out ${listed(language === 'c' ? scripts : sources)}`);
  return language;
}

/** `main.js`, or else the one module that no other names and that does not look like a leftover. */
export function startOf(modules: TextFiles, notes: string[]): string {
  const plain = startModuleOf(modules, 'main');
  if (plain) return plain;
  const names = Object.keys(modules);
  const mains = names.filter((name) => stemOf(name) === 'main');
  const isImported = (name: string) =>
    names.some((other) => other !== name && modules[other]?.includes(`/${baseOf(name)}`));
  const [start, ...rivals] =
    mains.length > 0 ? cheapest(mains, leftoverWords, depthOf) : cheapest(names, isImported, leftoverWords);
  if (!start || rivals.length > 0)
    throw new Rejection(
      `there are several JavaScript files, so one of them must be main.js: ${listed(names)}`,
    );
  if (mains.length !== 1) notes.push(`started at ${start}`);
  return start;
}
