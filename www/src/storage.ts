/**
 * What the playground keeps in the browser. Every entry carries a format version. One that cannot be read is
 * reported and left as it is, never overwritten. Tabs share entries: each shows what another has stored, and
 * applies its own change to that.
 */
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

/** `sessionStorage` lasts as long as the tab. */
export type Place = 'localStorage' | 'sessionStorage';

/** A kind of entry that has changed since version 1. */
export interface Format<T> {
  /** The one that is written. */
  version: number;
  /** Brings a value of this or an earlier version up to date. `undefined` if it is damaged. */
  read(value: unknown, version: number): T | undefined;
}

/** A plain test of values stands for a format that is still at version 1. */
type Kind<T> = Format<T> | ((value: unknown) => value is T);

export const isText = (value: unknown): value is string => typeof value === 'string';

/** A new value, or a function that makes it from the latest. Only a function keeps what another tab has added. */
export type Change<T> = T | ((latest: T) => T);

interface Entry<T> {
  /** What the storage held when it was last read or written. `undefined` if it is blocked. */
  text: string | null | undefined;
  value?: T;
  problem?: string;
  unreadable?: true;
}

const UNSAVED = 'Changes here will not survive a reload.';

/** They also hold what could not be written, for as long as the page is open. */
const entries = new Map<string, Entry<unknown>>();
/** Tells the hooks of this tab what the `storage` event tells those of others. */
const changes = new EventTarget();

const nameOf = (key: string) => `tutti:${key}`;

const formatOf = <T>(kind: Kind<T>): Format<T> =>
  typeof kind === 'function' ? { version: 1, read: (value) => (kind(value) ? value : undefined) } : kind;

function storedText(key: string, place: Place): string | null | undefined {
  try {
    return window[place].getItem(nameOf(key));
  } catch {
    return undefined;
  }
}

function parse<T>(text: string | null | undefined, format: Format<T>): Entry<T> {
  if (text === null) return { text };
  const refusal = (why: string): Entry<T> => ({ text, problem: `${why} ${UNSAVED}`, unreadable: true });
  try {
    const stored = JSON.parse(text ?? '');
    if (stored.version > format.version)
      return refusal('Your saved work is from a newer playground, and stays untouched.');
    const value = format.read(stored.value, stored.version);
    if (value !== undefined) return { text, value };
  } catch {
    // Storage is blocked, or the entry is not JSON.
  }
  return refusal('Saved work cannot be read in this browser.');
}

function latest<T>(key: string, kind: Kind<T>, place: Place): Entry<T> {
  const text = storedText(key, place);
  const known = entries.get(`${place} ${key}`) as Entry<T> | undefined;
  if (known && known.text === text) return known;
  const entry = parse(text, formatOf(kind));
  entries.set(`${place} ${key}`, entry);
  return entry;
}

export function load<T>(
  key: string,
  kind: Kind<T>,
  place: Place = 'localStorage',
): { value?: T; problem?: string } {
  return latest(key, kind, place);
}

/** Writes whatever the entry holds, so it is for a setting. Gives a problem to report, if there is one. */
export function save(
  key: string,
  value: unknown,
  place: Place = 'localStorage',
  version = 1,
): string | undefined {
  try {
    window[place].setItem(nameOf(key), JSON.stringify({ version, value }));
    return undefined;
  } catch {
    return `This browser's storage is full or blocked. ${UNSAVED}`;
  }
}

/** Changes the latest value of an entry, or else `initial`. Gives a problem to report, if there is one. */
export function update<T>(
  key: string,
  initial: T,
  kind: Kind<T>,
  change: Change<T>,
  place: Place = 'localStorage',
): string | undefined {
  const entry = latest(key, kind, place);
  entry.value = change instanceof Function ? change(entry.value ?? initial) : change;
  if (!entry.unreadable) {
    entry.problem = save(key, entry.value, place, formatOf(kind).version);
    entry.text = storedText(key, place);
  }
  changes.dispatchEvent(new Event(key));
  return entry.problem;
}

type State<T> = [value: T, set: (change: Change<T>) => void, problem: string | undefined];

/** The reader's work: state that survives a reload, and is the same in every tab. */
export function useStored<T>(
  key: string,
  initial: T,
  kind: Kind<T>,
  place: Place = 'localStorage',
): State<T> {
  const fallback = useMemo(() => initial, [key]);
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const unmounted = new AbortController();
    const { signal } = unmounted;
    changes.addEventListener(key, () => redraw({}), { signal });
    addEventListener('storage', (event) => event.key === nameOf(key) && redraw({}), { signal });
    return () => unmounted.abort();
  }, [key]);
  const { value = fallback, problem } = latest(key, kind, place);
  return [value, (change) => void update(key, fallback, kind, change, place), problem];
}

/** A choice such as the language. A view starts with the last one made, and other tabs do not change it after that. */
export function usePreference<T>(
  key: string,
  initial: T,
  kind: Kind<T>,
): [value: T, set: (value: T) => void] {
  const [value, setValue] = useState(() => load(key, kind).value ?? initial);
  function set(value: T) {
    setValue(value);
    update(key, initial, kind, value);
  }
  return [value, set];
}
