import type { ComponentChildren, Ref } from 'preact';

interface Props {
  label: string;
  class?: string;
  frame?: Ref<HTMLDivElement>;
  children: ComponentChildren;
}

/** A box for content that may not fit. It takes the focus, so that the arrow keys can scroll it. */
export function Scroller({ label, class: name = '', frame, children }: Props) {
  return (
    // biome-ignore lint/a11y: a box that scrolls must take the focus, and no element stands for a plain group
    <div ref={frame} class={`scroll ${name}`} role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
