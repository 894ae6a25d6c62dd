/** A view's settings live in its address's query, so that a reload, Back and a copied link all restore them. */
import { clamp } from '../ui/format.ts';
import { currentRoute, rewriteRoute, useRoute } from './route.ts';

/** Reads one setting, which is `null` if the address lacks it. `String(value)` must read back as that value. */
export type Setting<T> = (text: string | null) => T;

type Values<S> = { [Name in keyof S]: S[Name] extends Setting<infer T> ? T : never };

/** One outside the range moves to its nearest end. */
export const number =
  (usual: number, least: number, most: number): Setting<number> =>
  (text) =>
    text?.trim() && Number.isFinite(Number(text)) ? clamp(Number(text), least, most) : usual;

export const integer =
  (usual: number, least: number, most: number): Setting<number> =>
  (text) =>
    Math.round(number(usual, least, most)(text));

/** One of the keys of `options`. */
export const choice =
  <T extends string>(usual: NoInfer<T>, options: Record<T, unknown>): Setting<T> =>
  (text) =>
    text !== null && Object.hasOwn(options, text) ? (text as T) : usual;

export const flag =
  (usual: boolean): Setting<boolean> =>
  (text) =>
    text === String(!usual) ? !usual : usual;

export const text =
  (usual: string): Setting<string> =>
  (text) =>
    text ?? usual;

/** A change to `undefined` takes a setting out of the address. Other parts of the query stay as they are. */
export function useSettings<S extends Record<string, Setting<unknown>>>(
  settings: S,
): [values: Values<S>, change: (changes: Partial<Values<S>>) => void] {
  const { view, item, query } = useRoute();
  const values = Object.entries(settings).map(([name, read]) => [name, read(query.get(name))]);
  function change(changes: object) {
    const now = currentRoute();
    // A timer may fire after the reader has left.
    if (now.view !== view || now.item !== item) return;
    const query = new URLSearchParams(now.query);
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined) query.delete(name);
      else query.set(name, String(value));
    }
    rewriteRoute({ query });
  }
  return [Object.fromEntries(values), change];
}
