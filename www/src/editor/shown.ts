/** What the editor last showed in this tab, for the views that take its program. */
import { useLayoutEffect, useState } from 'preact/hooks';
import { type Format, load, update, useStored } from '../storage.ts';
import { type Draft, draftFormat, isLanguage, type Language, languages } from './draft.ts';
import { ownAddress, ownSlot, usualLanguage } from './own.ts';

export interface Shown {
  /** With the reader's changes. */
  draft: Draft;
  /** As in `My C draft`, `pi.c` or `Shared C program`. */
  title: string;
  /** Of the editor with this program. */
  href: string;
}

/** An own draft is named by its language, since another tab may change it. */
const format: Format<Shown | Language> = {
  version: draftFormat.version,
  read(value, version) {
    if (isLanguage(value)) return value;
    const draft = draftFormat.read((value as Shown).draft, version);
    return draft && { ...(value as Shown), draft };
  },
};

export const ownTitle = (language: Language) => `My ${languages[language]} draft`;

/** The editor's side. */
export function useShowing(shown: Shown | Language): void {
  useLayoutEffect(
    () => void update('shown', shown, format, shown, 'sessionStorage'),
    [JSON.stringify(shown)],
  );
}

export function useShown(): Shown {
  const [shown] = useState(() => load('shown', format, 'sessionStorage').value ?? usualLanguage());
  const language = isLanguage(shown) ? shown : shown.draft.language;
  const { key, original } = ownSlot(language);
  const [draft] = useStored(key, original, draftFormat);
  return isLanguage(shown) ? { draft, title: ownTitle(language), href: ownAddress(language) } : shown;
}
