/** A button that opens a list of actions. */
import './menu.css';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** By their labels. One that is `false` is left out. */
export type Actions = Record<string, (() => void) | false>;

interface Props {
  label: string;
  class?: string;
  actions: Actions;
  /** The button's face. */
  children: ComponentChildren;
}

export function Menu({ label, class: classes = '', actions, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const whole = useRef<HTMLDivElement>(null);
  const buttons = () => [...(whole.current?.querySelectorAll('button') ?? [])];
  function close() {
    setOpen(false);
    buttons()[0]?.focus();
  }
  useLayoutEffect(() => {
    if (!isOpen) return;
    const closed = new AbortController();
    const { signal } = closed;
    const leave = ({ target }: Event) => whole.current?.contains(target as Node) || setOpen(false);
    function onKeyDown(event: KeyboardEvent) {
      if (event.key === 'Escape') close();
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const all = buttons();
      all.at((all.indexOf(document.activeElement as HTMLButtonElement) + step) % all.length)?.focus();
    }
    addEventListener('pointerdown', leave, { signal });
    addEventListener('focusin', leave, { signal });
    addEventListener('keydown', onKeyDown, { signal });
    return () => closed.abort();
  }, [isOpen]);
  return (
    <div class="menu" ref={whole}>
      <button
        type="button"
        class={`button ${classes}`}
        aria-label={label}
        title={label}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {children}
      </button>
      {isOpen && (
        <div>
          {Object.entries(actions).map(
            ([name, action]) =>
              action && (
                <button
                  key={name}
                  type="button"
                  onClick={() => {
                    close();
                    action();
                  }}
                >
                  {name}
                </button>
              ),
          )}
        </div>
      )}
    </div>
  );
}
