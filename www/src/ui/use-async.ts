import { useEffect, useMemo, useState } from 'preact/hooks';

export interface Outcome<T> {
  /** The latest result. It stays while the next is on its way, so that nothing flickers. */
  value?: T;
  error?: unknown;
  busy: boolean;
}

/** Does `work` whenever `inputs` change. Work that has been overtaken is signalled, and its outcome dropped. */
export function useAsync<T>(work: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Outcome<T> {
  const [outcome, setOutcome] = useState<Omit<Outcome<T>, 'busy'> & { of?: object }>({});
  const asked = useMemo(() => ({}), inputs);
  useEffect(() => {
    const overtaken = new AbortController();
    const { signal } = overtaken;
    work(signal).then(
      (value) => signal.aborted || setOutcome({ value, of: asked }),
      (error) => signal.aborted || setOutcome(({ value }) => ({ value, error, of: asked })),
    );
    return () => overtaken.abort();
  }, [asked]);
  return { value: outcome.value, error: outcome.error, busy: outcome.of !== asked };
}
