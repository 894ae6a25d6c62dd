import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** For a row of links that scrolls sideways on a phone: brings the current one to its middle. */
export function useCurrentInSight(current: string): RefObject<HTMLElement | null> {
  const row = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const link = row.current?.querySelector('[aria-current]');
    if (!row.current || !link) return;
    const middle = ({ left, width }: DOMRect) => left + width / 2;
    row.current.scrollLeft +=
      middle(link.getBoundingClientRect()) - middle(row.current.getBoundingClientRect());
  }, [current]);
  return row;
}
