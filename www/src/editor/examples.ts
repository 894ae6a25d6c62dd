/** The programs that the editor offers: its own few, and the repository's examples. */
import { type Draft, languages, newDraft } from './draft.ts';
import { sourceLanguage } from './files.ts';

const texts = import.meta.glob<string>(
  [
    '../../programs/editor/**',
    '../../../examples/*.js',
    '../../../examples/c/*.{c,cpp}',
    '../../../examples/mistakes/*.{wrong,right}.*',
  ],
  { query: '?raw', import: 'default', eager: true },
);

/** The files of each, by its name. A folder in www/programs/editor is one project, which starts in `main.*`. */
const projects = new Map<string, Record<string, string>>();
for (const [path, text] of Object.entries(texts)) {
  const [, folder, file = ''] = path.match(/(?:programs\/editor\/([^/]+))?\/([^/]+)$/) ?? [];
  const name = folder ?? file;
  projects.set(name, { ...projects.get(name), [file]: text });
}

export const isMistake = (name: string) => name.includes('.wrong.');
const isCorrection = (name: string) => name.includes('.right.');

/** A mistake's correction, or a correction's mistake. */
export function twinOf(name: string): string | undefined {
  const twin = isMistake(name) ? name.replace('.wrong.', '.right.') : name.replace('.right.', '.wrong.');
  return twin !== name && projects.has(twin) ? twin : undefined;
}

export function example(name: string): Draft | undefined {
  const files = projects.get(name);
  if (!files) return undefined;
  const main = Object.keys(files).find((path) => path.startsWith('main.')) ?? name;
  const draft = { ...newDraft(sourceLanguage(main) ?? 'c', '', main), files };
  // A mistake says in a comment when it shows, and its correction runs the same way.
  const mistake = isCorrection(name) ? (twinOf(name) ?? '') : name;
  const [, ranks = draft.ranks, check] =
    projects.get(mistake)?.[mistake]?.match(/^\/\/ .*] on (\d+) ranks(, under check)?$/m) ?? [];
  return { ...draft, ranks: Number(ranks), check: check !== undefined };
}

const MISTAKES = 'Mistakes, and their corrections';

const groupOf = (name: string) => (twinOf(name) ? MISTAKES : languages[example(name)?.language ?? 'c']);

/** Each correction follows its mistake. */
const sortKey = (name: string) => (isCorrection(name) ? `${twinOf(name)} corrected` : name);
const inOrder = [...projects.keys()].sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));

export const exampleGroups = [...Object.values(languages), MISTAKES].map((title) => ({
  title,
  names: inOrder.filter((name) => groupOf(name) === title),
}));
