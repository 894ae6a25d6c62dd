import './dialog.css';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. Closing it gives the focus back. */
export function Dialog({ title, wide, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector('input')?.select();
    element?.querySelector('input')?.focus();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={wide ? 'card wide' : 'card'} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <button type="button" class="button small push" onClick={onClose}>
          Close
        </button>
      </header>
      {children}
    </dialog>
  );
}
