/** The page that opens a room for the editor's program, and says when it runs. */
import { useRef, useState } from 'preact/hooks';
import { newRoom } from 'tutti-mpi/webrtc';
import { useRunKeys } from '../editor/keys.ts';
import { useShown } from '../editor/shown.ts';
import { integer, text, useSettings } from '../shell/settings.ts';
import { CopyField, Counter, once, RunButton, TextField } from '../ui/controls.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import { iceServersIn, invitationLink } from './invitation.ts';
import { Room } from './room.tsx';
import { useMembership } from './use-membership.ts';

const MAX_MACHINES = 16;
const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

const SETTINGS = {
  machines: integer(2, 2, MAX_MACHINES),
  server: text(location.origin),
  ice: text(''),
};

type Addresses = { server: string; ice: string };

function Connection({ server, ice, onChange }: Addresses & { onChange(changes: Partial<Addresses>): void }) {
  const [startsOpen] = useState(server !== location.origin || ice !== '');
  const field = (name: keyof Addresses, label: string, value: string, help: string) => (
    <TextField
      label={label}
      caption={<b>{label}</b>}
      help={help}
      value={value}
      onChange={(text) => onChange({ [name]: text })}
    />
  );
  return (
    <details class="card connection" open={startsOpen}>
      <summary>Connection</summary>
      <div>
        {field(
          'server',
          'Server',
          server,
          'Any tutti serve. The machines meet there, and then talk directly.',
        )}
        {field(
          'ice',
          'STUN or TURN server',
          ice,
          'For machines on different networks: stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT. The link passes it on.',
        )}
      </div>
    </details>
  );
}

export function Owner() {
  const shown = useShown();
  const [{ machines, server, ice }, change] = useSettings(SETTINGS);
  const state = useMembership('');
  const { inside, enter } = state;
  const [link, setLink] = useState('');
  const [refusal, setRefusal] = useState<unknown>();
  const last = useRef<{ settings: string; room: string }>(null);

  /** A room that is opened again keeps its address, unless the links that are out would no longer fit it. */
  function roomAddress(): string {
    const settings = JSON.stringify([server, ice, shown.draft]);
    if (last.current?.settings !== settings) last.current = { settings, room: newRoom(server) };
    return last.current.room;
  }

  async function open() {
    setRefusal(undefined);
    try {
      const { draft } = shown;
      const [room, iceServers] = [roomAddress(), iceServersIn(ice)];
      setLink(await invitationLink(room, draft, ice.trim()));
      enter({ room, draft, iceServers, hosts: machines });
    } catch (error) {
      setRefusal(error);
    }
  }

  const run = () => inside?.network && inside.requestRun();
  useRunKeys(run);
  return (
    <Room
      isOwner
      state={state}
      draft={inside?.entry.draft ?? shown.draft}
      title={shown.title}
      introduction={
        <>
          Open a room with the program that <a href={shown.href}>the editor</a> shows, and pass its link on.
          When all machines have joined, you can run it on them as one job.
        </>
      }
      action={
        <>
          {!inside && (
            <button type="button" class="button primary" onClick={once(open)}>
              Open a room
            </button>
          )}
          {inside?.network && (
            <RunButton
              label="Run"
              running={inside.run !== undefined}
              onRun={run}
              onStop={() => inside.stop()}
            />
          )}
        </>
      }
      settings={
        !inside && (
          <Counter
            label="Machines"
            value={machines}
            min={2}
            max={MAX_MACHINES}
            onChange={(machines) => change({ machines })}
          />
        )
      }
    >
      <Failure error={refusal} />
      {!inside && <Connection server={server} ice={ice} onChange={change} />}
      {inside?.count && !inside.network && (
        <Notice>
          <p>
            Open this link on the other machines.
            {isLocal &&
              ' As it stands, only other tabs of this machine can follow it. For others, serve the playground over HTTPS.'}
          </p>
          <CopyField label="Link" text={link} />
        </Notice>
      )}
    </Room>
  );
}
