/** What a project's paths say, and changes to its set of files. */
import { type Content, type Draft, isCompiled, isPath, type Language, MAX_FILES } from './draft.ts';

export const baseName = (path: string) => path.replace(/.*\/(?!$)/, '');
export const isFolder = (path: string) => path.endsWith('/');

/** The first that matches holds. As for the compiler, `.c` is C and `.C` is C++. */
const SOURCES: [RegExp, Language][] = [
  [/\.c$/, 'c'],
  [/\.(cc?|cpp|cxx|c\+\+)$/i, 'cpp'],
  [/\.m?js$/i, 'js'],
  [/\.py$/i, 'py'],
];

/** `undefined` for a header, and for data. */
export const sourceLanguage = (path: string) => SOURCES.find(([pattern]) => pattern.test(path))?.[1];

/** The grammar in which to show it. */
export const syntaxOf = (path: string): Language | undefined =>
  sourceLanguage(path) ?? (/\.(h|hh|hpp|hxx|inc|inl|tpp)$/i.test(path) ? 'cpp' : undefined);

/** Whether it can be a source of a project in this language. C and C++ mix. */
export function isSourceOf(language: Language, path: string): boolean {
  const own = sourceLanguage(path);
  return own === language || (own !== undefined && isCompiled(own) && isCompiled(language));
}

/** The main file, then other code, then the rest. */
export function pathsOf({ files, main }: Draft): string[] {
  const group = (path: string) => (path === main ? 0 : syntaxOf(path) ? 1 : 2);
  return Object.keys(files).sort(
    (a, b) => group(a) - group(b) || a.localeCompare(b, 'en', { numeric: true }),
  );
}

/** Refuses paths that cannot be in one project. */
export function checkPaths(paths: string[]): void {
  if (paths.length > MAX_FILES) throw new Error(`A project holds at most ${MAX_FILES} files.`);
  for (const path of paths) {
    if (!isPath(path))
      throw new Error(
        `"${path}" cannot name a file in a project. Use a name such as grid.c or data/input.txt.`,
      );
    if (paths.some((other) => other.startsWith(`${path}/`)))
      throw new Error(`${path} cannot be both a file and a folder.`);
  }
}

export function withNewFile(draft: Draft, path: string, content: Content = ''): Draft {
  if (Object.hasOwn(draft.files, path)) throw new Error(`The project already has ${path}.`);
  checkPaths([...Object.keys(draft.files), path]);
  return { ...draft, files: { ...draft.files, [path]: content } };
}

/** It must not be the main file. */
export function without(draft: Draft, path: string): Draft {
  const { [path]: _, ...files } = draft.files;
  return { ...draft, files, stdinFile: draft.stdinFile === path ? undefined : draft.stdinFile };
}

/** With the files `paths` as they were in `old`. If they no longer fit beside the others, all is as it was. */
export function withFilesOf(draft: Draft, old: Draft, paths: string[]): Draft {
  const files = Object.fromEntries([
    ...Object.entries(draft.files).filter(([path]) => !paths.includes(path) || path === draft.main),
    ...Object.entries(old.files).filter(([path]) => paths.includes(path)),
  ]);
  try {
    checkPaths(Object.keys(files));
  } catch {
    return old;
  }
  const stdinFile = draft.stdinFile ?? paths.find((path) => path === old.stdinFile);
  return { ...draft, files, stdinFile: Object.hasOwn(files, stdinFile ?? '') ? stdinFile : undefined };
}

export function renamed(draft: Draft, from: string, to: string): Draft {
  if (isFolder(from) !== isFolder(to)) throw new Error("A folder's name ends in /, and a file's does not.");
  if (from === draft.main && !isSourceOf(draft.language, to))
    throw new Error(`The program starts in this file, so its name must end in .${draft.language}.`);
  const follow = <T>(path: T) => (path === from ? to : path);
  const moved = withNewFile(without(draft, from), to, draft.files[from]);
  return { ...moved, main: follow(draft.main), stdinFile: follow(draft.stdinFile) };
}

/** Equal for drafts with the same files and settings, in whatever order. */
export const fingerprint = ({ files, ...settings }: Draft) =>
  JSON.stringify(
    [files, settings].map((part) =>
      Object.entries(part)
        .filter(([, value]) => value !== undefined)
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    ),
  );
