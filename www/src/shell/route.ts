/** Addresses are `#/VIEW/ITEM?QUERY`, so any static host serves them, and no program in a link reaches a server. */
import { useLayoutEffect, useState } from 'preact/hooks';
import { rememberPlace } from './places.ts';

export interface Route {
  view: string;
  item: string;
  query: URLSearchParams;
}

/** Browsers refuse a page that rewrites its address very often, as under a held key, for some seconds. */
const REWRITE_AGAIN_MS = 1000;

const listeners = new Set<() => void>();
let route: Route;
let onHeld: ((destination: string) => void) | undefined;
let rewriting: ReturnType<typeof setTimeout> | undefined;

function arriveAt(hash: string): void {
  clearTimeout(rewriting);
  const [, view = '', item = '', query = ''] = hash.match(/^#\/([^/?]*)\/?([^?]*)\??(.*)/) ?? [];
  route = { view: view || 'editor', item, query: new URLSearchParams(query) };
  rememberPlace(route.view, item, hashOf(route));
  for (const listener of listeners) listener();
}

function hashOf({ view, item, query }: Route): string {
  // Commas need no escape here, and lists read better with them.
  const search = String(query).replaceAll('%2C', ',');
  return `#/${view}${item && `/${item}`}${search && `?${search}`}`;
}

arriveAt(location.hash);
addEventListener('hashchange', ({ oldURL, newURL }) => {
  if (!onHeld) return arriveAt(location.hash);
  // The address has changed already.
  history.pushState(null, '', oldURL);
  onHeld(newURL);
});

/** Until it is called with `undefined`, links and Back lead nowhere, and `listener` hears where they would have. */
export function holdRoute(listener: typeof onHeld): void {
  onHeld = listener;
}

export const currentRoute = () => route;

export function useRoute(): Route {
  const [, redraw] = useState(route);
  useLayoutEffect(() => {
    const update = () => redraw(route);
    listeners.add(update);
    update();
    return () => void listeners.delete(update);
  }, []);
  return route;
}

/** Changes the address in place, so that Back still leads to the page before. */
export function rewriteRoute(changes: Partial<Route>): void {
  const hash = hashOf({ ...route, ...changes });
  arriveAt(hash);
  const { href } = new URL(hash, location.href);
  (function write() {
    try {
      history.replaceState(history.state, '', href);
    } catch {
      // Some browsers refuse by throwing, and others in silence.
    }
    if (location.href !== href) rewriting = setTimeout(write, REWRITE_AGAIN_MS);
  })();
}

/** A whole URL, for other people. */
export function linkTo(path: string, query: Record<string, string>): string {
  return new URL(`#/${path}?${new URLSearchParams(query)}`, location.href).href;
}
