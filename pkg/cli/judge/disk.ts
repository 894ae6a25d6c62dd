/** Reads problems and submissions from the disk. */
import { type Dirent, lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { messageOf, TuttiError } from '../../error.ts';
import { isLitter } from '../../judge/build/names.ts';
import { isNeeded, type LoadOptions, loadProblem } from '../../judge/problem/index.ts';
import type { ProblemFiles } from '../../judge/types.ts';
import { byName, type Entry, MAX_FILES, Unacceptable } from './entry.ts';
import type { LoadedProblem } from './process.ts';
import type { Item } from './students.ts';

const MAX_PROBLEM_MIB = 256;
const SLASH = Buffer.from('/');

function stat(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw new TuttiError('invalid-argument', `cannot read ${path}: ${messageOf(error)}`);
  }
}

/** A name need not be UTF-8, as after unpacking a zip from Windows. So only `place`, its bytes, can find the file. */
interface Found {
  name: string;
  place: Buffer;
  kind: Dirent<Buffer>;
}

function entries(folder: Buffer): Found[] {
  return readdirSync(folder, { withFileTypes: true, encoding: 'buffer' })
    .map((kind) => ({ name: kind.name.toString(), place: Buffer.concat([folder, SLASH, kind.name]), kind }))
    .filter(({ name }) => !isLitter(name))
    .sort((a, b) => byName(a.name, b.name));
}

/** The files beneath a folder, named by their paths. A symbolic link that is not followed counts as a file. */
function walk(root: Buffer, followLinks: boolean): Found[] {
  const [files, folders] = [[] as Found[], [{ name: '', place: root }]];
  for (const folder of folders) {
    for (const entry of entries(folder.place)) {
      const name = folder.name + entry.name;
      const kind = followLinks && entry.kind.isSymbolicLink() ? statSync(entry.place) : entry.kind;
      if (kind.isFile() || kind.isSymbolicLink()) files.push({ ...entry, name });
      else if (kind.isDirectory()) folders.push({ name: `${name}/`, place: entry.place });
      if (files.length + folders.length > MAX_FILES)
        throw new Unacceptable(`it has more than ${MAX_FILES} files`);
    }
  }
  return files;
}

/** With `examples`, the solutions in `submissions/` too. */
export function readProblemFiles(folder: string, examples = false): ProblemFiles {
  if (!stat(folder).isDirectory()) {
    throw new TuttiError(
      'invalid-argument',
      `${folder} is not a folder. The problem comes first, then the submissions`,
    );
  }
  try {
    const files = walk(Buffer.from(folder), true).filter(
      ({ name }) => isNeeded(name) || (examples && name.startsWith('submissions/')),
    );
    if (files.reduce((sum, { place }) => sum + statSync(place).size, 0) > MAX_PROBLEM_MIB * 2 ** 20)
      throw new Error(`it is larger than ${MAX_PROBLEM_MIB} MiB`);
    return Object.fromEntries(files.map(({ name, place }) => [name, readFileSync(place)]));
  } catch (error) {
    throw new TuttiError('invalid-argument', `cannot read the problem ${folder}: ${messageOf(error)}`);
  }
}

/** Reads and loads it, and prints its warnings. */
export function openProblem(
  folder: string,
  options: LoadOptions & { examples?: boolean } = {},
): LoadedProblem {
  const files = readProblemFiles(folder, options.examples);
  const problem = loadProblem(files, options);
  for (const warning of problem.warnings) console.error(`warning: ${warning}`);
  return { files, problem };
}

function entryAt(place: Buffer, path: string, look: typeof statSync): Entry {
  const stats = look(place);
  return { path, size: stats.size, isLink: stats.isSymbolicLink(), read: () => readFile(place) };
}

function itemOf(
  path: string,
  { name, place, kind }: Omit<Found, 'kind'> & { kind: Stats | Found['kind'] },
  look: typeof statSync,
): Item {
  const isFolder = kind.isDirectory();
  const entries = async () => {
    if (!isFolder) return kind.isFile() || kind.isSymbolicLink() ? [entryAt(place, name, look)] : [];
    return walk(place, false).map((file) => entryAt(file.place, file.name, lstatSync));
  };
  return { path, name, isFolder, entries };
}

/** What the user named. Only here is a link followed. */
export const itemAt = (path: string): Item =>
  itemOf(path, { name: basename(resolve(path)), place: Buffer.from(path), kind: stat(path) }, statSync);

export const itemsIn = (folder: string): Item[] =>
  entries(Buffer.from(folder)).map((found) => itemOf(join(folder, found.name), found, lstatSync));
