/** From what a student handed in to the text files that the judge builds. */
import {
  isBuildFile,
  isCode,
  isLitter,
  isPython,
  isSubmitted,
  listed,
  NO_PYTHON,
  ownWork,
  properName,
} from '../../judge/build/names.ts';
import { isScript, type Problem } from '../../judge/problem/index.ts';
import type { TextFiles } from '../../judge/types.ts';
import { Allowance, isArchive, unpack } from './archive.ts';
import { type Entry, MAX_FILES, Unacceptable } from './entry.ts';

/** What the archives of one submission may expand to. */
const MAX_EXPANDED_MIB = 128;
/** How many archives deep a file may lie. */
const MAX_DEPTH = 3;
const MAX_BUILD_FILE_BYTES = 256 * 1024;
/** A line's end counts as one byte towards the limit on code. */
const MAX_LINE_END_BYTES = 2;
const OTHER_ARCHIVE = /\.(rar|7z|xz|bz2|zst)$/i;

export interface Gathered {
  files: TextFiles;
  /** What was passed over that might have mattered. */
  notes: string[];
}

type Wanted = Pick<Problem, 'codeBytes' | 'languages'>;

const codeIn = (entries: Entry[]) =>
  entries.filter(({ path, isLink }) => !isLink && isCode(properName(path)));
const hasCode = (entries: Entry[]) => codeIn(entries).length > 0;
/** In a source, bytes that are not UTF-8 are nearly always in a comment. */
const decode = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
const pathsOf = (entries: Entry[]) => listed(entries.map(({ path }) => path));
const sizeOf = (entries: Entry[]) => entries.reduce((sum, { size }) => sum + size, 0);

function checkCount(entries: Entry[]): void {
  if (entries.length > MAX_FILES) throw new Unacceptable(`it has more than ${MAX_FILES} files`);
}

/** Without the folder that holds them all, which would lengthen every message. A build file may name `src/`. */
function unwrapped(entries: Entry[]): Entry[] {
  const [top] = /^(?!src\/)[^/]*\//.exec(entries[0]?.path ?? '') ?? [];
  if (!top || !entries.every(({ path }) => path.startsWith(top))) return entries;
  return unwrapped(entries.map((entry) => ({ ...entry, path: entry.path.slice(top.length) })));
}

/** Whether they could be the submission. JavaScript that exports nothing cannot: it is a script for plots or tests. */
async function maySubmit(code: Entry[], { languages, codeBytes }: Wanted): Promise<boolean> {
  if (code.some(({ path }) => !isScript(properName(path)))) return true;
  if (!languages.includes('js')) return false;
  for (const { size, read } of code)
    if (size <= MAX_LINE_END_BYTES * codeBytes && /\bexport\b/.test(decode(await read()))) return true;
  return false;
}

/** With archives replaced by their files. One that lies beside a submission's sources is taken for data or a backup. */
async function opened(
  given: Entry[],
  wanted: Wanted,
  allowance: Allowance,
  notes: string[],
  depth = 0,
): Promise<Entry[]> {
  const entries = given.filter(({ path }) => !isLitter(path));
  checkCount(entries);
  const escaping = entries.find(({ path }) => path.split('/').includes('..'));
  if (escaping) throw new Unacceptable(`the path ${escaping.path} leads out of its folder`);
  const archives = entries.filter(({ path, isLink }) => !isLink && isArchive(path));
  if (archives.length === 0) return entries;
  const loose = codeIn(entries);
  if (await maySubmit(loose, wanted)) {
    notes.push(`did not open ${pathsOf(archives)}, as there are sources beside it`);
    return entries;
  }
  if (depth === MAX_DEPTH) throw new Unacceptable(`its archives are nested more than ${MAX_DEPTH} deep`);
  let all = entries.filter(({ path, isLink }) => isLink || !(isArchive(path) || isCode(properName(path))));
  const faults: Unacceptable[] = [];
  for (const archive of archives) {
    try {
      const inside = await opened(await unpack(archive, allowance), wanted, allowance, notes, depth + 1);
      const folder = archives.length > 1 ? `${archive.path}/` : archive.path.replace(/[^/]*$/, '');
      all = all.concat(unwrapped(inside).map((entry) => ({ ...entry, path: folder + entry.path })));
    } catch (error) {
      if (!(error instanceof Unacceptable)) throw error;
      faults.push(error);
    }
    checkCount(all);
  }
  if (faults[0] && !hasCode(all)) throw faults[0];
  if (faults.length > 0) notes.push(listed(faults.map(({ message }) => message)));
  if (!hasCode(all)) return all.concat(loose);
  if (loose.length > 0) notes.push(`left out ${pathsOf(loose)}, as the program is in ${pathsOf(archives)}`);
  return all;
}

function whyNoCode(entries: Entry[]): string {
  const link = entries.find(({ isLink }) => isLink);
  if (link) return `${link.path} is a symbolic link`;
  const packed = entries.find(({ path }) => OTHER_ARCHIVE.test(path));
  if (packed) return `the judge opens only zip, tar and tar.gz files, and not ${packed.path}`;
  if (entries.some(({ path }) => isPython(path))) return NO_PYTHON;
  return entries.length === 0
    ? 'it is empty'
    : `it has no C, C++ or JavaScript file, only ${pathsOf(entries)}`;
}

/** Throws {@link Unacceptable} if the student is at fault. */
export async function gather(given: Entry[], wanted: Wanted): Promise<Gathered> {
  const { codeBytes } = wanted;
  const notes: string[] = [];
  const entries = await opened(given, wanted, new Allowance(MAX_EXPANDED_MIB), notes);
  if (!hasCode(entries)) throw new Unacceptable(whyNoCode(entries));
  const submitted = entries.filter(({ path }) => isSubmitted(path));
  const links = submitted.filter(({ isLink }) => isLink);
  if (links.length > 0) notes.push(`did not follow the link ${pathsOf(links)}`);
  const all = submitted.filter(({ isLink }) => !isLink);
  const own = ownWork(all, ({ path }) => path);
  const describesBuild = ({ path }: Entry) => isBuildFile(properName(path));
  const buildFiles = own.filter(describesBuild);
  // What a tool seems to have written goes along if it fits, since format 1 may need it.
  const code = [all, own]
    .map((some) => some.filter((entry) => !describesBuild(entry)))
    .find((some) => sizeOf(some) <= MAX_LINE_END_BYTES * codeBytes);
  if (!code) throw new Unacceptable(`it is larger than ${codeBytes / 1024} KiB`);
  const tooLarge = sizeOf(buildFiles) > MAX_BUILD_FILE_BYTES;
  if (tooLarge)
    notes.push(`did not read ${pathsOf(buildFiles)}: more than ${MAX_BUILD_FILE_BYTES / 1024} KiB`);
  const texts: [string, string][] = [];
  for (const { path, read } of tooLarge ? code : [...code, ...buildFiles])
    texts.push([path, decode(await read())]);
  return { files: Object.fromEntries(texts), notes };
}
