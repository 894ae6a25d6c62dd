/** The reader's text for one exercise. There is one for each language, kept in the browser. */
import { useLayoutEffect } from 'preact/hooks';
import { isLanguage, type Language, languages } from '../editor/draft.ts';
import { choice, useSettings } from '../shell/settings.ts';
import { isText, usePreference, useStored } from '../storage.ts';
import type { Exercise } from './types.ts';

const CODES = { js: 'javascript', c: 'c', cpp: 'cpp' } as const;
export type JudgedLanguage = keyof typeof CODES;

const UNKEPT = 'Your earlier text cannot be stored in this browser. Bring it back before you reload.';

/** The language is in the address. Where that names none, it is the last one that was chosen. */
function useLanguage({ languageCodes, attachments }: Exercise) {
  const offered = (Object.keys(CODES) as JudgedLanguage[]).filter((name) =>
    languageCodes.includes(CODES[name]),
  );
  const options = Object.fromEntries(offered.map((name) => [name, languages[name]])) as Record<
    JudgedLanguage,
    string
  >;
  const [preferred, prefer] = usePreference<Language | undefined>('exercise-language', undefined, isLanguage);
  const usual =
    offered.find((name) => name === preferred) ??
    offered.find((name) => `starter.${name}` in attachments) ??
    offered[0] ??
    'c';
  const [{ language }, change] = useSettings({ language: choice(usual, options) });
  // So that a copied link shows the same language to someone who prefers another.
  useLayoutEffect(() => change({ language }), []);
  function setLanguage(language: JudgedLanguage) {
    prefer(language);
    change({ language });
  }
  return { language, options, setLanguage };
}

export function useSolution(exercise: Exercise) {
  const choosing = useLanguage(exercise);
  const { language } = choosing;
  const { attachments } = exercise;
  const starter =
    attachments[`starter.${language}`] ?? (language === 'cpp' ? attachments['starter.c'] : '') ?? '';
  const id = `solution:${exercise.name}:${language}`;
  const [source, setSource, problem] = useStored(id, starter, isText);
  /** What the starter has replaced. Unlike the editor's undo history, it outlasts a reload. */
  const [replaced, setReplaced, unkept] = useStored(`replaced:${id}`, '', isText);

  function startOver() {
    // In this order, the text has room even in a full storage.
    setSource(starter);
    setReplaced(source);
  }
  return {
    ...choosing,
    id,
    source,
    setSource,
    problem: problem ?? (unkept && source === starter ? UNKEPT : undefined),
    startOver: source === starter ? undefined : startOver,
    undoStartOver: source === starter && replaced !== '' ? () => setSource(replaced) : undefined,
  };
}
