/** What a file's path says about its part in a submission. */
import { isHeader, isScript, isSource } from '../problem/index.ts';

export const baseOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
/** With its last slash, or empty. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
export const stemOf = (path: string): string => baseOf(path).replace(/\.[^.]*$/, '');
export const depthOf = (path: string): number => path.split('/').length;

export const isCode = (path: string): boolean => isSource(path) || isScript(path);
export const isPython = (path: string): boolean => /\.(py|ipynb)(\.txt)?$/i.test(path);
export const NO_PYTHON =
  'the judge refuses Python, since Pyodide, which runs it, is no sandbox: a program could reach the machine that judges it';
export const isMakefile = (path: string): boolean => /^(GNU)?makefile$/i.test(baseOf(path));
export const isCMakeLists = (path: string): boolean => /^CMakeLists\.txt$/i.test(baseOf(path));
/** It says how to build the program, or is included by a file that does. */
export const isBuildFile = (path: string): boolean =>
  isMakefile(path) || isCMakeLists(path) || /(\.mk|(^|\/)make(file)?\.(inc|def|config|common))$/i.test(path);

const isPart = (path: string) =>
  isCode(path) || isHeader(path) || /\.(tpp|ipp|inl)$/.test(path) || isBuildFile(path);

/** Without the `.txt` that Notepad adds, and that gets a source past a site which takes only documents. */
export function properName(path: string): string {
  const bare = path.replace(/\.txt$/i, '');
  return isPart(bare) ? bare : path;
}

/** What editors, archivers and build tools leave behind. */
export const isLitter = (path: string): boolean =>
  /(^|\/)(\.(?!\.?(\/|$))|(__MACOSX|node_modules|CMakeFiles)(\/|$))/.test(path);

/** Whether building a submission could need the file. */
export const isSubmitted = (path: string): boolean => !isLitter(path) && isPart(properName(path));

/** What a tool wrote: a build folder's sources and Makefile, and the scripts of generated documentation. */
function isGenerated(path: string): boolean {
  const built = /(^|\/)(build|cmake-build-[^/]*)\//i.test(path);
  return isScript(path) ? built || /(^|\/)(html|docs?)\//i.test(path) : built && !isHeader(path);
}

/** Those that are the student's own work. If all the code is in a folder such as `build/`, that is. */
export function ownWork<T>(files: T[], pathOf: (file: T) => string): T[] {
  const own = files.filter((file) => !isGenerated(properName(pathOf(file))));
  return own.some((file) => isCode(properName(pathOf(file)))) ? own : files;
}

const LEFTOVER_WORD =
  /^(old|backups?|bak|copy|orig|original|tmp|temp|draft|unused|tests?|starter|template|skeleton|serial|seq|sequential)$/i;

/** How many of its words suggest an earlier version or a test, as in `backup/life_old.c`. */
export const leftoverWords = (path: string): number =>
  path.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).filter((word) => LEFTOVER_WORD.test(word)).length;

/** The items that cost least by the first measure, then among those by the second, and so on. */
export function cheapest<T>(items: T[], ...measures: ((item: T) => number | boolean)[]): T[] {
  return measures.reduce((rest, measure) => {
    const costs = rest.map((item) => Number(measure(item)));
    const least = Math.min(...costs);
    return rest.filter((_, index) => costs[index] === least);
  }, items);
}

const MOST_LISTED = 6;

export function listed(names: string[]): string {
  const more = names.length - MOST_LISTED;
  const shown = more > 0 ? [...names.slice(0, MOST_LISTED), `${more} more`] : names;
  return new Intl.ListFormat('en-GB').format(shown);
}
