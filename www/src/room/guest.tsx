/** The page that a room's link opens. Nothing runs, and no server is contacted, until its reader agrees. */
import { useEffect, useState } from 'preact/hooks';
import { languages } from '../editor/draft.ts';
import { usePreference } from '../storage.ts';
import { Notice } from '../ui/notice.tsx';
import type { Invitation } from './invitation.ts';
import { MAX_NAME_LENGTH } from './messages.ts';
import { Room } from './room.tsx';
import { STUN_ADVICE } from './trouble.tsx';
import { useMembership } from './use-membership.ts';

/** Machines that can reach each other connect well within this. WebRTC may try for much longer. */
const USUAL_JOIN_MS = 10_000;

const isName = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= MAX_NAME_LENGTH;

function SlowJoin() {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), USUAL_JOIN_MS);
    return () => clearTimeout(timer);
  }, []);
  return isSlow ? (
    <Notice tone="warn" title="The owner’s machine has not answered yet">
      <p>{STUN_ADVICE}</p>
    </Notice>
  ) : null;
}

export function Guest({ room, draft, iceServers }: Invitation) {
  const [name, setName] = usePreference('room-name', '', isName);
  const state = useMembership(name.trim());
  const { inside, enter } = state;
  const helpers = iceServers.map(({ urls }) => urls).join(', ');
  return (
    <Room
      isOwner={false}
      state={state}
      draft={draft}
      title={`${languages[draft.language]} program`}
      introduction={
        <>
          Read the program first. If you join, it runs here whenever the room’s owner presses Run. Machines
          meet through <code>{new URL(room).host}</code>
          {helpers && (
            <>
              , and connect with the help of <code>{helpers}</code>
            </>
          )}
          . You can also <a href="#/room">open a room of your own</a>.
        </>
      }
      action={
        !inside && (
          <button type="button" class="button primary" onClick={() => enter({ room, draft, iceServers })}>
            Join and run
          </button>
        )
      }
      settings={
        <label class="field guest-name">
          <span>Your name</span>
          <input
            type="text"
            aria-label="Your name"
            placeholder="optional"
            maxLength={MAX_NAME_LENGTH}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
      }
    >
      {inside && !inside.count && <SlowJoin />}
    </Room>
  );
}
