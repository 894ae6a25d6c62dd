import type { ComponentChildren } from 'preact';
import { explain } from './explain.ts';

interface Props {
  title?: ComponentChildren;
  tone?: 'bad' | 'warn' | 'good';
  children?: ComponentChildren;
}

export function Notice({ title, tone, children }: Props) {
  return (
    <div class={tone ? `notice tone-${tone}` : 'notice'} role={tone === 'bad' ? 'alert' : 'note'}>
      {title && <h2>{title}</h2>}
      {children}
    </div>
  );
}

/** Whatever was thrown, in a student's words and under its code if it has one. Nothing if `error` is undefined. */
export function Failure({ error, children }: { error: unknown; children?: ComponentChildren }) {
  if (error === undefined) return null;
  const { code } = Object(error);
  return (
    <Notice tone="bad" title={typeof code === 'string' && <code>error[{code}]</code>}>
      {children}
      <pre>{explain(error)}</pre>
    </Notice>
  );
}
