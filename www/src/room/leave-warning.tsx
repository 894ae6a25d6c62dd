/** While it is rendered, the page goes nowhere else until its reader has agreed. */
import { useLayoutEffect, useState } from 'preact/hooks';
import { holdRoute } from '../shell/route.ts';
import { Dialog } from '../ui/dialog.tsx';

/** Not `confirm()`, which would halt this thread, and with it the job's messages on every machine. */
export function LeaveWarning({ consequence, onLeave }: { consequence: string; onLeave(): void }) {
  const [destination, setDestination] = useState<string>();
  useLayoutEffect(() => {
    const warn = (event: Event) => event.preventDefault();
    holdRoute(setDestination);
    addEventListener('beforeunload', warn);
    return () => {
      holdRoute(undefined);
      removeEventListener('beforeunload', warn);
    };
  }, []);
  if (destination === undefined) return null;

  const stay = () => setDestination(undefined);
  const leave = () => {
    onLeave();
    holdRoute(undefined);
    location.replace(destination);
  };
  return (
    <Dialog title="Leave the room?" onClose={stay}>
      <div class="padded stack">
        <p>{consequence} To look at something else meanwhile, open it in a new tab.</p>
        <div class="row">
          <button type="button" class="button primary" onClick={stay}>
            Stay
          </button>
          <button type="button" class="button" onClick={leave}>
            Leave the room
          </button>
        </div>
      </div>
    </Dialog>
  );
}
