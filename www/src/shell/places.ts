/** The address at which the reader last was in each view, and in each of its items, for as long as the tab lasts. */
import { load, save } from '../storage.ts';

type Places = Record<string, string>;

const isPlaces = (value: unknown): value is Places =>
  value instanceof Object && Object.values(value).every((hash) => String(hash).startsWith('#/'));

const stored = load('places', isPlaces, 'sessionStorage');
const places = new Map(Object.entries(stored.value ?? {}));

export function rememberPlace(view: string, item: string, hash: string): void {
  places.set(view, hash).set(`${view}/${item}`, hash);
  // Without storage, they last until a reload.
  if (!stored.problem) save('places', Object.fromEntries(places), 'sessionStorage');
}

/** The `href` that returns to a view, or to one of its items. */
export function lastPlace(view: string, item?: string): string {
  return places.get(item === undefined ? view : `${view}/${item}`) ?? `#/${view}${item ? `/${item}` : ''}`;
}
