/** While it is shown, the page goes nowhere else until its reader has agreed. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { holdRoute } from '../shell/route.ts';

/** Not `confirm()`, which would halt this thread, and with it the job's messages on every machine. */
export function LeaveWarning({ consequence, onLeave }: { consequence: string; onLeave(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [destination, setDestination] = useState('');

  useLayoutEffect(() => {
    holdRoute((destination) => {
      setDestination(destination);
      if (!dialog.current?.open) dialog.current?.showModal();
    });
    const warn = (event: Event) => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => {
      holdRoute(undefined);
      removeEventListener('beforeunload', warn);
    };
  }, []);

  function leave() {
    onLeave();
    holdRoute(undefined);
    location.replace(destination);
  }
  return (
    <dialog ref={dialog} class="leave-warning" aria-label="Leave the room?">
      <div class="stack">
        <h2>Leave the room?</h2>
        <p>{consequence} To look at something else meanwhile, open it in a new tab.</p>
        <div class="row">
          <button type="button" class="button primary" onClick={() => dialog.current?.close()}>
            Stay
          </button>
          <button type="button" class="button" onClick={leave}>
            Leave the room
          </button>
        </div>
      </div>
    </dialog>
  );
}
