import { useMemo, useState } from 'preact/hooks';

/**
 * State that belongs to one set of `inputs`, such as the results of some settings. It starts afresh in the very render
 * in which they change, and what an earlier render's `set` is given later never shows.
 */
export function useStateFor<T>(initial: T, inputs: unknown[]): [value: T, set: (value: T) => void] {
  const slot = useMemo(() => ({ value: initial }), inputs);
  const [, redraw] = useState({});
  function set(value: T) {
    slot.value = value;
    redraw({});
  }
  return [slot.value, set];
}
