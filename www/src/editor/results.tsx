/** The two panes beside a program: what it printed and how it ended, and what its trace shows. */
import './results.css';
import inspect from 'loupe';
import type { ComponentChildren } from 'preact';
import { TuttiError } from 'tutti-mpi';
import { choice, useSettings } from '../shell/settings.ts';
import { Deadlock } from '../trace/deadlock.tsx';
import { TracePane } from '../trace/pane.tsx';
import { Whereabouts } from '../trace/whereabouts.tsx';
import { Segments } from '../ui/controls.tsx';
import { duration } from '../ui/format.ts';
import { Failure } from '../ui/notice.tsx';
import { Rank } from '../ui/rank.tsx';
import { useReveal } from '../ui/use-reveal.ts';
import { Missing } from './missing.tsx';
import { Cuts, Output } from './output.tsx';
import { CompilerProgress, RunProgress } from './progress.tsx';
import type { Job, JobState } from './use-job.ts';
import { Warnings } from './warnings.tsx';
import { type OnKeep, Written } from './written.tsx';

const ORDERS = { merged: 'Merged', ranks: 'Per rank' };
/** Drawn during a flood of output. All that is kept would take so long to draw that Stop had to wait. */
const FLOOD_LINES = 40;

function Status({ phase, progress, python, seconds = 0 }: JobState) {
  const texts = {
    idle: '',
    compiling: progress ? <CompilerProgress progress={progress} /> : 'Compiling…',
    running: <RunProgress python={python} />,
    finished: `Done in ${duration(seconds)}`,
    failed: 'Failed',
    stopped: 'Stopped',
  };
  return <output class={`status ${phase}`}>{texts[phase]}</output>;
}

function glimpse(value: unknown): string {
  const text = inspect(value, { truncate: 1000 });
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

function Ending({ phase, error, result, draft, trace, failure }: JobState & { failure: ComponentChildren }) {
  const deadlock = error instanceof TuttiError && error.report?.deadlock;
  return (
    <>
      {failure || <Failure error={error}>{deadlock && <Deadlock {...deadlock} />}</Failure>}
      {phase === 'stopped' && trace && draft && <Whereabouts trace={trace} sources={draft} />}
      <div>
        {draft?.language === 'js' &&
          result?.results.map(
            (value, rank) =>
              value !== undefined && (
                <div key={rank} class="line">
                  <Rank rank={rank} />
                  <pre class="muted">returned {glimpse(value)}</pre>
                </div>
              ),
          )}
      </div>
    </>
  );
}

interface Props {
  job: Job;
  /** Stands in for the output before the first run. */
  hint: string;
  /** Stands in for the output of a run that printed nothing. */
  silence?: string | undefined;
  /** Stands in for the error. */
  failure?: ComponentChildren;
  /** Takes a file that the run wrote into the project. */
  onKeep?: OnKeep;
  /** On a machine whose trace goes to another. */
  withoutTrace?: boolean;
}

export function Results({
  job,
  hint,
  silence = 'Nothing was printed.',
  failure,
  onKeep,
  withoutTrace,
}: Props) {
  const [{ order }, change] = useSettings({ order: choice('merged', ORDERS) });
  // Each run has a log of its own.
  const results = useReveal<HTMLDivElement>(job.phase !== 'idle' && job.log);
  const { log, written = {} } = job;
  const { lines, cut } = log.excerpt(job.busy && log.isCut ? FLOOD_LINES : undefined);
  return (
    <div class={job.phase === 'idle' ? 'results' : 'results started'} ref={results}>
      <div class="card">
        <header>
          <h2>Output</h2>
          <Status {...job} />
          <div class="push field">
            <Segments
              label="Order of the output"
              value={order}
              options={ORDERS}
              onChange={(order) => change({ order })}
            />
          </div>
        </header>
        <Warnings {...job} />
        <Missing {...job} />
        {job.phase === 'idle' ? (
          <p class="empty">{hint}</p>
        ) : (
          <Output lines={lines} merged={order === 'merged'}>
            {job.result && lines.length === 0 && <p class="muted">{silence}</p>}
            <Ending {...job} failure={failure} />
          </Output>
        )}
        <Cuts cut={cut} />
        {job.note && <footer>{job.note}</footer>}
        {Object.keys(written).length > 0 && <Written files={written} onKeep={onKeep} />}
      </div>
      {!withoutTrace && (
        <TracePane trace={job.trace} sources={job.draft} tracing={job.tracing} onTracing={job.setTracing} />
      )}
    </div>
  );
}
