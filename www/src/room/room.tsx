/** What a room's owner and its guests both see. */
import type { ComponentChildren } from 'preact';
import { type Draft, MAX_RANKS } from '../editor/draft.ts';
import { Results } from '../editor/results.tsx';
import { ProjectViewer } from '../editor/viewer.tsx';
import { Counter } from '../ui/controls.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import { LeaveWarning } from './leave-warning.tsx';
import { Machines } from './machines.tsx';
import type { Membership } from './membership.ts';
import { Trouble } from './trouble.tsx';
import type { RoomState } from './use-membership.ts';

interface Props {
  isOwner: boolean;
  state: RoomState;
  draft: Draft;
  /** Names the program. */
  title: string;
  /** Shown until this machine is in the room. */
  introduction: ComponentChildren;
  /** The main button, and the controls that follow the number of ranks. */
  action: ComponentChildren;
  settings: ComponentChildren;
  children: ComponentChildren;
}

function Status({ membership: { network, count, run } }: { membership: Membership }) {
  if (run === 'waiting') return <output class="status">The run starts when every machine is ready…</output>;
  if (!network)
    return (
      <output class="status">
        {count ? `${count.joined} of ${count.hosts} machines are here.` : 'Joining…'}
      </output>
    );
  return (
    <output class="status finished">
      All {network.hosts} machines are here. This is machine {network.hostIndex}.
    </output>
  );
}

export function Room({ isOwner, state, draft, title, introduction, action, settings, children }: Props) {
  const { membership, inside, job, wasStopped, ranks, setRanks } = state;
  const consequence =
    isOwner || inside?.network ? 'Leaving ends the room for everyone.' : 'Leaving gives up your place.';
  return (
    <div class="workbench room">
      <div class="row">
        <h1>{isOwner ? 'One job on several machines' : 'You are invited to a room'}</h1>
        {inside && <Status membership={inside} />}
      </div>
      {!inside && <p class="muted">{introduction}</p>}
      <div class="row">
        {action}
        <Counter label="Ranks here" value={ranks} min={1} max={MAX_RANKS} onChange={setRanks} />
        {settings}
        {inside && (
          <div class="field push">
            <span>{consequence}</span>
            <button type="button" class="button" onClick={() => inside.leave()}>
              Leave
            </button>
          </div>
        )}
      </div>
      {inside && <LeaveWarning consequence={consequence} onLeave={() => inside.leave()} />}
      {membership && <Trouble membership={membership} />}
      {children}
      <Failure error={inside?.buildError} />
      {inside?.network && <Machines reports={inside.reports} />}
      <div class="panes">
        <div class="card">
          <header>
            <h2>{title}</h2>
          </header>
          <ProjectViewer draft={draft} />
        </div>
        <Results
          job={job}
          withoutTrace={!isOwner}
          failure={wasStopped && <Notice>The room’s owner stopped the run.</Notice>}
          hint="The room’s owner gets the output and the trace of all ranks."
          silence={isOwner ? undefined : 'The room’s owner has the output.'}
        />
      </div>
    </div>
  );
}
