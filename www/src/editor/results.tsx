/** The two panes beside a program: what it printed and how it ended, and what its trace shows. */
import './results.css';
import inspect from 'loupe';
import { useState } from 'preact/hooks';
import { TuttiError } from 'tutti-mpi';
import { Deadlock } from '../trace/deadlock.tsx';
import { TracePane } from '../trace/pane.tsx';
import { Whereabouts } from '../trace/whereabouts.tsx';
import { Segments } from '../ui/controls.tsx';
import { duration } from '../ui/format.ts';
import { Failure, Notice } from '../ui/notice.tsx';
import { Rank } from '../ui/rank.tsx';
import { Output } from './output.tsx';
import { CompilerProgress } from './progress.tsx';
import type { Job, JobState } from './use-job.ts';

function Status({ phase, progress, seconds = 0 }: JobState) {
  const texts = {
    idle: '',
    compiling: progress ? <CompilerProgress progress={progress} /> : 'Compiling…',
    running: 'Running…',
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

function Ending({ phase, error, diagnostics, result, draft, trace }: JobState) {
  const deadlock = error instanceof TuttiError && error.report?.deadlock;
  return (
    <>
      <Failure error={error}>{deadlock && <Deadlock {...deadlock} />}</Failure>
      {phase === 'stopped' && trace && draft && <Whereabouts trace={trace} sources={draft} />}
      {diagnostics && (
        <Notice tone="warn" title="The compiler warns">
          <pre>{diagnostics.trimEnd()}</pre>
        </Notice>
      )}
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

/** `hint` stands in for the output before the first run, and `silence` after one that printed nothing. */
export function Results({
  job,
  hint,
  silence = 'Nothing was printed.',
}: {
  job: Job;
  hint: string;
  silence?: string | undefined;
}) {
  const [order, setOrder] = useState<'merged' | 'ranks'>('merged');
  return (
    <div class="results">
      <div class="card">
        <header>
          <h2>Output</h2>
          <Status {...job} />
          <div class="push field">
            <Segments
              label="Order of the output"
              value={order}
              options={{ merged: 'Merged', ranks: 'Per rank' }}
              onChange={setOrder}
            />
          </div>
        </header>
        {job.phase === 'idle' ? (
          <p class="empty">{hint}</p>
        ) : (
          <Output log={job.log} merged={order === 'merged'}>
            {job.result && job.log.lines.length === 0 && <p class="muted">{silence}</p>}
            <Ending {...job} />
          </Output>
        )}
      </div>
      <TracePane trace={job.trace} sources={job.draft} tracing={job.tracing} onTracing={job.setTracing} />
    </div>
  );
}
