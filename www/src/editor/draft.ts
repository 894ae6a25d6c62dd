/** A project with its settings: what the editor stores, and what a link carries. It is plain JSON. */
import type { Format } from '../storage.ts';

export const languages = { js: 'JavaScript', c: 'C', cpp: 'C++', py: 'Python' };
export type Language = keyof typeof languages;

/** A file that is binary, or too long to edit. `attachments.ts` keeps its bytes. */
export interface Attachment {
  sha256: string;
  size: number;
}

export type Content = string | Attachment;

export interface Draft {
  language: Language;
  /** Sources, headers and input files, by paths such as `src/grid.c`. A path that ends in `/` is an empty folder. */
  files: Record<string, Content>;
  /** The file in which the program starts. */
  main: string;
  /** The compiler's, written as `args` are. */
  flags: string;
  ranks: number;
  /** The size of each rank's OpenMP teams. */
  threads: number;
  /** Separated by spaces; quotes keep words together. */
  args: string;
  stdin: string;
  /** A file that takes the place of `stdin`. */
  stdinFile?: string | undefined;
  check: boolean;
}

export const MAX_RANKS = 64;
export const MAX_THREADS = 16;
export const MAX_FILES = 500;
const MAX_PATH_LENGTH = 255;

export const isLanguage = (value: unknown): value is Language =>
  typeof value === 'string' && Object.hasOwn(languages, value);

export const isCompiled = (language: Language) => language === 'c' || language === 'cpp';

/** Whether it names a file or a folder inside the project's folder, in the one way of doing so. */
export const isPath = (path: string) =>
  path.length <= MAX_PATH_LENGTH &&
  !/[\p{Cc}\\]/u.test(path) &&
  path
    .replace(/\/$/, '')
    .split('/')
    .every((part) => !['', '.', '..', '__proto__'].includes(part));

const isCount = (value: unknown, most: number) =>
  Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most;

function isContent(value: unknown): value is Content {
  const { sha256, size } = Object(value);
  return typeof value === 'string' || (/^[0-9a-f]{64}$/.test(sha256) && Number.isInteger(size));
}

function isDraft(value: unknown): value is Draft {
  const { language, files, main, flags, ranks, threads, args, stdin, stdinFile = '', check } = Object(value);
  const entries = Object.entries(Object(files));
  return (
    isLanguage(language) &&
    [main, flags, args, stdin, stdinFile].every((text) => typeof text === 'string') &&
    entries.length <= MAX_FILES &&
    entries.every(([path, content]) => isPath(path) && isContent(content)) &&
    entries.some(([path]) => path === main) &&
    isCount(ranks, MAX_RANKS) &&
    isCount(threads, MAX_THREADS) &&
    typeof check === 'boolean'
  );
}

/** A project of one file. */
export function newDraft(language: Language, source: string, main = `program.${language}`): Draft {
  const files = { [main]: source };
  return { language, files, main, flags: '', ranks: 4, threads: 2, args: '', stdin: '', check: false };
}

/** Version 1 had one text, `source`, in place of files, and no flags or threads. */
function fromVersion1(value: unknown): unknown {
  const { language, source, ranks, args, stdin, check } = Object(value);
  return { ...newDraft(language, source), ranks, args, stdin, check };
}

export const draftFormat: Format<Draft> = {
  version: 2,
  read(value, version) {
    const draft = version === 1 ? fromVersion1(value) : value;
    return isDraft(draft) ? draft : undefined;
  },
};

/** Empty for an attachment. */
export function textOf({ files }: Draft, path: string): string {
  const content = files[path];
  return typeof content === 'string' ? content : '';
}

export const withFiles = (draft: Draft, files: Draft['files']): Draft => ({
  ...draft,
  files: { ...draft.files, ...files },
});

export function splitArguments(args: string): string[] {
  return (args.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
}
