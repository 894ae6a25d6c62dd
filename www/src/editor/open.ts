/** Brings the reader's files into a project: a few of them, a folder or a zip. */
import { bytes as inBytes } from '../ui/format.ts';
import { attach, type Bytes, contentOf, type Incoming, sizeOf } from './attachments.ts';
import { type Draft, draftFormat, newDraft } from './draft.ts';
import { checkPaths, sourceLanguage, syntaxOf } from './files.ts';
import { guessMain } from './guess.ts';

const MAX_PROJECT_BYTES = 64 << 20;
/** A draft is stored at every keystroke. Files beyond this much text become attachments, data before code. */
const MAX_EDITED_BYTES = 1 << 20;

/** In a saved project, it holds all but the files. */
export const SETTINGS_FILE = 'tutti-project.json';

/** Hidden files, and what archivers and tools leave behind. */
const LITTER =
  /(^|\/)(\.(?!\.?(\/|$))|(__MACOSX|node_modules|__pycache__|CMakeFiles)\/|(Thumbs\.db|desktop\.ini)$)/;
/** Git keeps no empty folder, so people put one of these in it. */
const PLACEHOLDER = /(?<=\/)\.(gitkeep|keep|gitignore)$/;

export const incoming = (file: File): Incoming => ({
  path: file.webkitRelativePath || file.name,
  size: file.size,
  read: async () => new Uint8Array(await file.arrayBuffer()),
});

function checkSize(size: number): void {
  if (size > MAX_PROJECT_BYTES)
    throw new Error(
      `A project holds at most ${inBytes(MAX_PROJECT_BYTES)}, and this is ${inBytes(size)}. Leave out what the program does not read.`,
    );
}

const total = (sizes: number[]) => sizes.reduce((sum, size) => sum + size, 0);

/** Refuses, before reading any, files that do not fit beside those `kept`. */
async function readAll(entries: Incoming[], kept: Draft['files'] = {}): Promise<Record<string, Bytes>> {
  const sizes = new Map([
    ...Object.entries(kept).map(([path, content]) => [path, sizeOf(content)] as const),
    ...entries.map(({ path, size }) => [path, size] as const),
  ]);
  checkPaths([...sizes.keys()]);
  checkSize(total([...sizes.values()]));
  const files: Record<string, Bytes> = {};
  for (const { path, read } of entries) files[path] = await read();
  return files;
}

async function contentsOf(files: Record<string, Bytes>, kept: Draft['files'] = {}): Promise<Draft['files']> {
  let room =
    MAX_EDITED_BYTES - total(Object.values(kept).map((each) => (typeof each === 'string' ? each.length : 0)));
  const inOrder = Object.entries(files).sort(
    ([a, first], [b, second]) => Number(!syntaxOf(a)) - Number(!syntaxOf(b)) || first.length - second.length,
  );
  const contents: Draft['files'] = {};
  for (const [path, bytes] of inOrder) {
    const content = await (bytes.length > Math.max(room, 0) ? attach(bytes) : contentOf(bytes));
    if (typeof content === 'string') room -= bytes.length;
    contents[path] = content;
  }
  return contents;
}

/** What to add to the draft's files. It may take the place of some. */
export async function filesToAdd(draft: Draft, entries: Incoming[]): Promise<Draft['files']> {
  return contentsOf(await readAll(entries, draft.files), draft.files);
}

/** Without litter, the folders around the project, and entries for folders that have files. */
function tidied(all: Incoming[]): Incoming[] {
  const emptied = (entry: Incoming) => ({
    path: entry.path.replace(PLACEHOLDER, ''),
    size: 0,
    read: async () => new Uint8Array(),
  });
  const entries = all
    .map((entry) => (PLACEHOLDER.test(entry.path) ? emptied(entry) : entry))
    .filter(({ path }) => path !== '' && !LITTER.test(path));
  const parents = new Set(
    entries.flatMap(({ path }) =>
      [...path.matchAll(/\/(?!$)/g)].map(({ index }) => path.slice(0, index + 1)),
    ),
  );
  let leaves = entries.filter(({ path }) => !parents.has(path));
  for (;;) {
    const [around] = leaves[0]?.path.match(/^[^/]*\/(?!$)/) ?? [];
    if (!around || !leaves.every(({ path }) => path.startsWith(around))) return leaves;
    leaves = leaves.map((entry) => ({ ...entry, path: entry.path.slice(around.length) }));
  }
}

function withSettings(bytes: Bytes, files: Draft['files'], guessed: Draft): Draft {
  const refusal = (why: string) => new Error(`${SETTINGS_FILE} ${why}. Delete it to open the other files.`);
  let stored: { version: number; main: string };
  try {
    stored = Object(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    throw refusal('is damaged');
  }
  const { version, ...settings } = stored;
  if (version > draftFormat.version) throw refusal('is from a newer playground');
  // The main file may have been renamed since.
  const start = Object.hasOwn(files, settings.main) ? {} : { main: guessed.main, language: guessed.language };
  const draft = draftFormat.read({ ...guessed, ...settings, ...start, files }, version);
  if (!draft) throw refusal('is damaged');
  return draft;
}

/** The contents of a folder or a zip as a project. */
export async function projectOf(entries: Incoming[]): Promise<Draft> {
  const all = tidied(entries);
  const settings = all.find(({ path }) => path === SETTINGS_FILE);
  const bytes = await readAll(all.filter((entry) => entry !== settings));
  const main = await guessMain(bytes);
  const files = await contentsOf(bytes);
  const guessed = { ...newDraft(sourceLanguage(main) ?? 'c', ''), main, files };
  if (!settings) return guessed;
  checkSize(settings.size);
  return withSettings(await settings.read(), files, guessed);
}

export async function projectOfZip(zip: File): Promise<Draft> {
  checkSize(zip.size);
  const { readZip } = await import('./zip.ts');
  return projectOf(await readZip(zip));
}
