/** The reader's own drafts: one for each language, kept in the browser. */
import { save, update, usePreference, useStored } from '../storage.ts';
import { type Draft, draftFormat, isLanguage, type Language, newDraft } from './draft.ts';
import { starters } from './examples.ts';

export function useOwnDraft() {
  const [language, setLanguage] = usePreference<Language>('language', 'js', isLanguage);
  const [draft, setDraft, problem] = useStored(
    `draft:${language}`,
    newDraft(language, starters[language]),
    draftFormat,
  );
  return { draft, setDraft, setLanguage, problem };
}

/** Makes it the draft of its language. Gives a problem to report, if there is one. */
export function adopt(draft: Draft): string | undefined {
  const key = `draft:${draft.language}`;
  return update(key, draft, draftFormat, draft) ?? save('language', draft.language);
}
