/** The reader's own drafts: one for each language, kept in the browser. */
import ringC from '../../programs/editor/ring.c?raw';
import ringCpp from '../../programs/editor/ring.cpp?raw';
import ringJs from '../../programs/editor/ring.js?raw';
import ringPy from '../../programs/editor/ring.py?raw';
import { currentRoute, rewriteRoute } from '../shell/route.ts';
import { load, update } from '../storage.ts';
import { type Draft, isLanguage, type Language, newDraft } from './draft.ts';
import { replace, type Slot } from './earlier.ts';

const starters: Record<Language, string> = { js: ringJs, c: ringC, cpp: ringCpp, py: ringPy };

export const ownSlot = (language: Language): Slot => ({
  key: `draft:${language}`,
  place: 'localStorage',
  original: newDraft(language, starters[language]),
});

/** The one last chosen, in any tab. */
export const usualLanguage = (): Language => load('language', isLanguage).value ?? 'js';

export const ownAddress = (language: Language) => `#/editor?language=${language}`;

/** Shows the draft of a language. From an example or a link, Back then returns there. */
export function showOwn(language: Language): void {
  update('language', language, isLanguage, language);
  const { item, query } = currentRoute();
  if (item || query.has('program')) location.hash = ownAddress(language);
  else rewriteRoute({ query: new URLSearchParams({ language }) });
}

/** Makes it the draft of its language, and shows it. `event` says where it came from. */
export function adopt(draft: Draft, event: string): void {
  replace(ownSlot(draft.language), event, () => draft);
  showOwn(draft.language);
}
