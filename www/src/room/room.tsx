/** What a room's owner and its guests both see. */
import type { ComponentChildren } from 'preact';
import type { Draft } from '../editor/draft.ts';
import { Results } from '../editor/results.tsx';
import { ProjectViewer } from '../editor/viewer.tsx';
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
  controls: ComponentChildren;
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

export function Room({ isOwner, state, draft, title, introduction, controls, children }: Props) {
  const { membership, inside, job, wasStopped } = state;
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
        {controls}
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
