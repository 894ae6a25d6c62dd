/** The project that the editor shows, with the changes that the reader has made to it. */
import { useLayoutEffect } from 'preact/hooks';
import { flag, integer, text, useSettings } from '../shell/settings.ts';
import { type Change, useStored } from '../storage.ts';
import { unstoredIn } from './attachments.ts';
import { type Draft, draftFormat, MAX_RANKS, MAX_THREADS } from './draft.ts';
import { replace, type Slot, useEarlier } from './earlier.ts';
import { useShowing } from './shown.ts';

/** Changes to an example or a link's program last as long as the tab, and never touch the reader's own drafts. */
export interface Origin extends Slot {
  kind: 'own' | 'example' | 'link';
  /** An example's is its name. */
  title: string;
}

/** The settings that an example's or a link's address also holds, where they differ from the original's. */
const ADDRESSED = ['ranks', 'threads', 'check', 'args'] as const;

export function useProject(origin: Origin) {
  const { key, place, original, kind, title } = origin;
  const [stored, store, problem] = useStored(key, original, draftFormat, place);
  const [versions, earlierProblem] = useEarlier(origin);
  const [{ file, ...addressed }, changeAddress] = useSettings({
    file: text(''),
    ranks: integer(stored.ranks, 1, MAX_RANKS),
    threads: integer(stored.threads, 1, MAX_THREADS),
    check: flag(stored.check),
    args: text(stored.args),
  });
  const isOwn = kind === 'own';
  const draft = isOwn ? stored : { ...stored, ...addressed };

  function address(shown: Draft) {
    const differing = ADDRESSED.map((name) => [
      name,
      shown[name] === original[name] ? undefined : shown[name],
    ]);
    if (!isOwn) changeAddress(Object.fromEntries(differing));
  }
  // The tab may have changed this example before.
  useLayoutEffect(() => address(draft), [key]);

  /** The address rules, so it must follow what is stored. */
  function withAddress(change: Change<Draft>) {
    return (latest: Draft): Draft => {
      const before = isOwn ? latest : { ...latest, ...addressed };
      const after = change instanceof Function ? change(before) : change;
      if (ADDRESSED.some((name) => after[name] !== before[name])) address(after);
      return after;
    };
  }

  useShowing(isOwn ? draft.language : { draft, title, href: location.hash });
  const unstored = unstoredIn(draft);
  return {
    ...origin,
    draft,
    /** When all of it was last replaced. */
    replacedAt: versions.find(({ paths }) => !paths)?.time,
    /** The file that is open. */
    path: Object.hasOwn(draft.files, file) ? file : draft.main,
    open: (path: string) => changeAddress({ file: path === draft.main ? undefined : path }),
    set: (change: Change<Draft>) => store(withAddress(change)),
    /** For a change that loses something, or only the files `paths`. `event` says what happened, beside an offer to undo it. */
    replace: (event: string, change: Change<Draft>, paths?: string[]) =>
      replace(origin, event, withAddress(change), paths),
    problem:
      problem ??
      earlierProblem ??
      (unstored.length > 0
        ? `This browser has no room for ${unstored.join(', ')}, which a reload will lose.`
        : undefined),
  };
}

export type Project = ReturnType<typeof useProject>;
