/** Earlier versions of a project. Whatever replaces or deletes work sets the whole draft aside first. */
import { type Format, load, type Place, update, useStored } from '../storage.ts';
import { type Draft, draftFormat } from './draft.ts';
import { fingerprint } from './files.ts';

/** Where a draft is stored. */
export interface Slot {
  key: string;
  place: Place;
  /** What it holds until it is changed: a starter, an example or a link's program. */
  original: Draft;
}

export interface Earlier {
  draft: Draft;
  /** What then happened, as in `Deleted grid.h.` */
  event: string;
  /** The files that were lost, if nothing else was. */
  paths?: string[] | undefined;
  time: number;
}

const MAX_VERSIONS = 20;
/** Of their JSON. They must leave room for the drafts themselves, but the newest always stays. */
const MAX_CHARACTERS = 512 << 10;

/** Its version is that of the drafts in it. */
const format: Format<Earlier[]> = {
  version: draftFormat.version,
  read(value, version) {
    const all = (value as Earlier[]).map((each) => ({
      ...each,
      draft: draftFormat.read(each.draft, version),
    }));
    return all.every((each): each is Earlier => each.draft !== undefined) ? all : undefined;
  },
};

const UNSAVED =
  'Earlier versions cannot be stored in this browser, so a reload will lose the newest. To keep it, go back to it and save a zip.';

const keyOf = ({ key }: Slot) => `earlier:${key}`;

function withNewest(versions: Earlier[], newest: Earlier): Earlier[] {
  const print = fingerprint(newest.draft);
  let room = MAX_CHARACTERS;
  const fits = (each: Earlier) => {
    room -= JSON.stringify(each).length;
    return room >= 0;
  };
  return [newest, ...versions.filter(({ draft }) => fingerprint(draft) !== print).filter(fits)].slice(
    0,
    MAX_VERSIONS,
  );
}

/** The newest first. */
export function useEarlier(slot: Slot): [versions: Earlier[], problem: string | undefined] {
  const [versions, , problem] = useStored(keyOf(slot), [], format, slot.place);
  return [versions, problem && UNSAVED];
}

/** The last replacement in this tab, which the editor offers to undo. */
interface Undoable {
  key: string;
  time: number;
}

const isUndoable = (value: unknown): value is Undoable => typeof Object(value).key === 'string';
const NOTHING: Undoable = { key: '', time: 0 };

export function useUndoable(slot: Slot): [version: Earlier | undefined, dismiss: () => void] {
  const [{ key, time }, set] = useStored('undoable', NOTHING, isUndoable, 'sessionStorage');
  const [versions] = useEarlier(slot);
  return [key === slot.key ? versions.find((each) => each.time === time) : undefined, () => set(NOTHING)];
}

/** Changes the slot's draft in a way that can be undone. `event` says what happened. */
export function replace(slot: Slot, event: string, change: (latest: Draft) => Draft, paths?: string[]): void {
  const { key, place, original } = slot;
  const time = Date.now();
  const draft = load(key, draftFormat, place).value ?? original;
  const changed = change(draft);
  const setAside = () =>
    update(keyOf(slot), [], format, (versions) => withNewest(versions, { draft, event, paths, time }), place);
  const problem = setAside();
  update(key, original, draftFormat, changed, place);
  // A smaller draft may have freed the room.
  if (problem) setAside();
  update('undoable', NOTHING, isUndoable, { key, time }, 'sessionStorage');
}
