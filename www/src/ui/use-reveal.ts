import { useLayoutEffect, useRef } from 'preact/hooks';

/** Less of the window than this is too little to read results in. */
const ENOUGH = 0.5;

/**
 * Scrolls to the element with this ref when `cause` changes to something truthy, if it starts low in the window, as
 * results do on a phone. Its `scroll-margin-top` keeps it clear of a sticky bar.
 */
export function useReveal<E extends HTMLElement>(cause: unknown) {
  const element = useRef<E>(null);
  useLayoutEffect(() => {
    if (!cause || !element.current) return;
    if (element.current.getBoundingClientRect().top > (1 - ENOUGH) * innerHeight)
      element.current.scrollIntoView({ block: 'start' });
  }, [cause]);
  return element;
}
