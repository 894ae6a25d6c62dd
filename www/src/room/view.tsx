/**
 * A room: several machines as one job. One opens it with its draft, and the others follow a link, read the program
 * and agree to run it. From then on host 0 only says when.
 */
import { useState } from 'preact/hooks';
import { type Network, newRoom } from 'tutti-mpi/webrtc';
import { Code } from '../editor/code.tsx';
import { type Draft, languages, MAX_RANKS, textOf } from '../editor/draft.ts';
import { useOwnDraft } from '../editor/own.ts';
import { Results } from '../editor/results.tsx';
import { useJob } from '../editor/use-job.ts';
import type { Route } from '../shell/route.ts';
import { CopyField, Counter, RunButton } from '../ui/controls.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { invitationLink, readInvitation } from './invitation.ts';
import { announceRun, type Entry, useRoom } from './use-room.ts';
import './room.css';

const MAX_HOSTS = 16;
const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

/** Without `invitedTo`, this machine opens the room. */
function Room({ draft, invitedTo }: { draft: Draft; invitedTo?: string }) {
  const [ranks, setRanks] = useState(2);
  const [machines, setMachines] = useState(2);
  const [server, setServer] = useState(location.origin);
  const [entry, setEntry] = useState<Entry & { link?: string }>();
  const [refusal, setRefusal] = useState<unknown>();
  const job = useJob();
  const run = (network: Network) =>
    job.start({ ...draft, ranks }, { network, onStart: () => announceRun(network) });
  const { network, joined = 1, hosts = machines, error, inside } = useRoom(entry, run);

  async function enter() {
    setRefusal(undefined);
    if (invitedTo) return setEntry({ room: invitedTo });
    try {
      const room = newRoom(server);
      setEntry({ room, hosts: machines, link: await invitationLink({ room, draft }) });
    } catch (error) {
      setRefusal(error);
    }
  }

  const waiting = invitedTo && joined === 1 ? 'Joining…' : `${joined} of ${hosts} machines are here.`;
  return (
    <div class="workbench room">
      <div class="row">
        <h1>{invitedTo ? 'You are invited to a room' : 'One job on several machines'}</h1>
        {inside && (
          <output class={network ? 'status finished' : 'status'}>
            {network
              ? `All ${network.hosts} machines are here. This is machine ${network.hostIndex}.`
              : waiting}
          </output>
        )}
      </div>
      {!inside && (
        <p class="muted">
          {invitedTo ? (
            <>
              Read the program first. If you join, it runs here whenever the room’s owner presses Run.
              Machines meet through <code>{new URL(invitedTo).host}</code>.
            </>
          ) : (
            <>
              Open a room with the program from <a href="#/editor">the editor</a>, and pass its link on.
              Machines meet through any <code>tutti serve</code>, and then talk directly.
            </>
          )}
        </p>
      )}
      <div class="row">
        {!inside && (
          <button type="button" class="button primary" onClick={enter}>
            {invitedTo ? 'Join and run' : 'Open a room'}
          </button>
        )}
        {network && !invitedTo && (
          <RunButton label="Run" running={job.busy} onRun={() => run(network)} onStop={job.stop} />
        )}
        <Counter label="Ranks here" value={ranks} min={1} max={MAX_RANKS} onChange={setRanks} />
        {!inside && !invitedTo && (
          <>
            <Counter label="Machines" value={machines} min={2} max={MAX_HOSTS} onChange={setMachines} />
            <label class="field server">
              <span>Server</span>
              <input
                type="text"
                spellcheck={false}
                value={server}
                onInput={(event) => setServer(event.currentTarget.value)}
              />
            </label>
          </>
        )}
        {inside && (
          <button type="button" class="button push" onClick={() => setEntry(undefined)}>
            Leave
          </button>
        )}
      </div>
      <Failure error={refusal ?? error} />
      {inside && !network && entry?.link && (
        <Notice>
          <p>
            Open this link on the other machines.
            {isLocal &&
              ' It names localhost, so as it stands only other tabs of this machine can follow it. For others, serve the playground over HTTPS.'}
          </p>
          <CopyField label="Link" text={entry.link} />
        </Notice>
      )}
      <div class="panes">
        <div class="card">
          <header>
            <h2>{languages[draft.language]} program</h2>
          </header>
          <Code label="Program" language={draft.language} source={textOf(draft, draft.main)} />
        </div>
        <Results
          job={job}
          hint="Machine 0 opens the room. It gets the output and the trace of all ranks."
          silence={invitedTo && 'Machine 0 has the output.'}
        />
      </div>
    </div>
  );
}

function Invited({ query }: { query: URLSearchParams }) {
  const { value, error } = useAsync(() => readInvitation(query), []);
  if (value) return <Room draft={value.draft} invitedTo={value.room} />;
  return (
    <div class="page narrow">
      <Failure error={error} />
    </div>
  );
}

function Opening() {
  return <Room draft={useOwnDraft().draft} />;
}

export function View({ query }: Route) {
  return query.size > 0 ? <Invited key={String(query)} query={query} /> : <Opening />;
}
