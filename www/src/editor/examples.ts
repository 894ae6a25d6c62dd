/** The programs that the editor offers: its own few, and the repository's examples, which load when picked. */
import ringC from '../../programs/editor/ring.c?raw';
import ringCpp from '../../programs/editor/ring.cpp?raw';
import ringJs from '../../programs/editor/ring.js?raw';
import ringPy from '../../programs/editor/ring.py?raw';
import { type Draft, type Language, languages, newDraft } from './draft.ts';

export const starters: Record<Language, string> = { js: ringJs, c: ringC, cpp: ringCpp, py: ringPy };

const files = import.meta.glob<string>(
  [
    '../../programs/editor/*',
    '../../../examples/*.js',
    '../../../examples/c/*.{c,cpp}',
    '../../../examples/mistakes/*.wrong.*',
  ],
  {
    query: '?raw',
    import: 'default',
  },
);

const loaders = new Map(Object.entries(files).map(([path, load]) => [path.replace(/.*\//, ''), load]));

const languageOf = (name: string) => name.replace(/.*\./, '') as Language;
const groupOf = (name: string) => (name.includes('.wrong.') ? 'Mistakes' : languages[languageOf(name)]);

export const exampleGroups = [...Object.values(languages), 'Mistakes'].map((title) => ({
  title,
  names: [...loaders.keys()].filter((name) => groupOf(name) === title).sort(),
}));

export async function loadExample(name: string): Promise<Draft> {
  const load = loaders.get(name);
  if (!load) throw new Error(`There is no example called ${name}.`);
  const source = await load();
  const draft = newDraft(languageOf(name), source);
  // A mistake says in a comment when it shows.
  const [, ranks = draft.ranks, check] = source.match(/^\/\/ .*] on (\d+) ranks(, under check)?$/m) ?? [];
  return { ...draft, ranks: Number(ranks), check: check !== undefined };
}
