/** A scaling study of an example, of the editor's program, or of one that the address carries. */
import './scaling.css';
import '../editor/results.css';
import { useState } from 'preact/hooks';
import { TuttiError } from 'tutti-mpi';
import { NETWORKS, type NetworkName } from 'tutti-mpi/scale';
import { isCompiled, languages, MAX_THREADS } from '../editor/draft.ts';
import { useRunKeys } from '../editor/keys.ts';
import { CompilerProgress } from '../editor/progress.tsx';
import { decodeDraft, encodeDraft } from '../editor/share.ts';
import { useShown } from '../editor/shown.ts';
import { ProjectViewer } from '../editor/viewer.tsx';
import { linkTo, type Route, rewriteRoute, useRoute } from '../shell/route.ts';
import { choice, flag, integer, text, useSettings } from '../shell/settings.ts';
import { CopyField, Counter, RunButton, Segments, Select, ShareButton, TextField } from '../ui/controls.tsx';
import { duration, plural } from '../ui/format.ts';
import { Failure, Notice } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { useReveal } from '../ui/use-reveal.ts';
import { examples, type Subject } from './examples.ts';
import { Figures } from './figures.tsx';
import { doubtAbout, obstacleTo, parseRanks } from './plan.ts';
import { excerpt, type Plan, type StudyState, useStudy } from './use-study.ts';

const MAX_SPEED = 1000;

const NETWORK_NAMES: Record<NetworkName, string> = {
  default: 'Default',
  ethernet: 'Ethernet',
  infiniband: 'InfiniBand',
  'shared-memory': 'Shared memory',
};

const networks = Object.fromEntries(
  Object.entries(NETWORKS).map(([name, { latency, bytesPerSecond }]) => [
    name,
    `${NETWORK_NAMES[name as NetworkName]}: ${duration(latency / 1e9)}, ${bytesPerSecond / 1e9} GB/s`,
  ]),
) as Record<NetworkName, string>;

const labelOf = ({ title, draft }: Subject) => `${title} (${languages[draft.language]})`;

function Programs({ own }: { own: string }) {
  const { item, query } = useRoute();
  function choose(item: string) {
    const kept = new URLSearchParams(query);
    // These belong to the last program.
    for (const name of ['args', 'threads', 'program']) kept.delete(name);
    rewriteRoute({ item, query: kept });
  }
  const offered = [...examples].map(([name, subject]) => [name, labelOf(subject)]);
  return (
    <Select
      label="Program"
      value={item}
      options={{ '': own, ...Object.fromEntries(offered) }}
      onChange={choose}
    />
  );
}

function Status({ phase, progress, points, plan: { ranks } }: StudyState & { plan: Plan }) {
  const [done, next] = [points.length, ranks[points.length]];
  const texts = {
    idle: '',
    compiling: progress && <CompilerProgress progress={progress} />,
    running: next && (
      <span class="field">
        <progress aria-label="Runs that are done" value={done} max={ranks.length} />
        Run {done + 1} of {ranks.length}, on {plural(next, 'rank')}…
      </span>
    ),
    finished: 'Done',
    failed: 'Failed',
    stopped: `Stopped after ${done} of ${plural(ranks.length, 'run')}`,
  };
  return <output class={`status ${phase}`}>{texts[phase]}</output>;
}

function Failed({ error }: { error: unknown }) {
  const printed = error instanceof TuttiError ? excerpt(error.stdout + error.stderr) : '';
  return (
    <>
      <Failure error={error} />
      {printed && (
        <Notice title="What that run printed">
          <pre>{printed}</pre>
        </Notice>
      )}
    </>
  );
}

/** An address that names no example would show its reader's own program, so this one carries the program. */
function ShareLink({ subject: { draft } }: { subject: Subject }) {
  const { item, query } = useRoute();
  const { value: program, error, busy } = useAsync(async () => (item ? '' : encodeDraft(draft)), [draft]);
  if (error) return <Failure error={error} />;
  const link = linkTo(`scaling/${item}`, { ...Object.fromEntries(query), ...(program && { program }) });
  return (
    <Notice>
      <p>This link holds the program and these settings. Nothing is uploaded.</p>
      <CopyField label="Link" text={busy ? '' : link} />
    </Notice>
  );
}

/** `own` names the program that is no example. */
function Study({ subject, own }: { subject: Subject; own: string }) {
  const { draft, weakArgs = draft.args, usage } = subject;
  const [{ ranks, args: typed, threads, ...model }, change] = useSettings({
    ranks: text('1, 2, 4, 8, 16'),
    weak: flag(false),
    network: choice('default', networks),
    speed: integer(1, 1, MAX_SPEED),
    threads: integer(1, 1, MAX_THREADS),
    args: (text) => text,
  });
  const args = typed ?? (model.weak ? weakArgs : draft.args);
  const plan: Plan = {
    ...model,
    // The checks' own instructions would count.
    draft: { ...draft, args, check: false },
    ranks: parseRanks(ranks),
    threads: isCompiled(draft.language) ? threads : 1,
  };
  const study = useStudy(plan);
  const obstacle = obstacleTo(plan);
  const doubt = obstacle ? undefined : doubtAbout(plan);
  const [sharing, setSharing] = useState(false);
  // On a wide screen the first curves are in sight already.
  const results = useReveal<HTMLDivElement>(study.busy && innerWidth < innerHeight);
  const start = () => obstacle || study.start();
  useRunKeys(start);
  return (
    <div class="page scaling">
      <div>
        <h1>Scaling</h1>
        <p class="lead">
          How much does a program gain from more ranks? This runs it on a model machine with a processor for
          each rank, and counts instructions and messages in place of timing them. So the figures do not
          depend on your computer.
        </p>
      </div>
      <div class="card padded stack">
        <div class="row">
          <Programs own={own} />
          <Segments
            label="Kind of scaling"
            value={model.weak ? 'weak' : 'strong'}
            options={{ strong: 'Strong', weak: 'Weak' }}
            onChange={(kind) => change({ weak: kind === 'weak' })}
          />
          <span class="muted">
            {model.weak ? 'Each rank gets the same work.' : 'The ranks share the same work.'}
          </span>
        </div>
        <div class="typed">
          <TextField label="Ranks" value={ranks} onChange={(ranks) => change({ ranks })} />
          <TextField
            label="Arguments"
            caption={<span>Arguments{usage && `: ${usage}`}</span>}
            value={args}
            onChange={(args) => change({ args })}
          />
        </div>
        <div class="row">
          <Select
            label="Network"
            value={model.network}
            options={networks}
            onChange={(network) => change({ network })}
          />
          <Counter
            label="Instructions per ns"
            value={model.speed}
            min={1}
            max={MAX_SPEED}
            onChange={(speed) => change({ speed })}
          />
          {isCompiled(draft.language) && (
            <Counter
              label="Threads per rank"
              value={threads}
              min={1}
              max={MAX_THREADS}
              onChange={(threads) => change({ threads })}
            />
          )}
        </div>
      </div>
      {obstacle && <Notice tone="bad">{obstacle}</Notice>}
      {doubt && <Notice tone="warn">{doubt}</Notice>}
      <div class="row" ref={results}>
        <RunButton label="Run" running={study.busy} onRun={start} onStop={study.stop} />
        <Status {...study} plan={plan} />
        <div class="field push">
          <ShareButton open={sharing} onChange={setSharing} />
        </div>
      </div>
      {sharing && <ShareLink subject={subject} />}
      <Failed error={study.error} />
      {study.points.length > 0 ? (
        <Figures plan={plan} points={study.points} />
      ) : (
        study.phase !== 'failed' && (
          <div class="card">
            <p class="empty">
              {study.busy
                ? 'The curves grow as each run ends.'
                : 'Press Run to draw the curves for these settings.'}
            </p>
          </div>
        )
      )}
      <details class="card source">
        <summary>The program</summary>
        <ProjectViewer key={draft.main} draft={draft} />
      </details>
    </div>
  );
}

function Unavailable({ error }: { error: unknown }) {
  return (
    <div class="page narrow">
      <Failure error={error} />
      {error !== undefined && <a href="#/scaling">Study the editor’s program</a>}
    </div>
  );
}

function Linked({ code }: { code: string }) {
  const { value: draft, error } = useAsync(() => decodeDraft(code), []);
  if (!draft) return <Unavailable error={error} />;
  const title = `Shared ${languages[draft.language]} program`;
  return <Study subject={{ title, draft }} own={title} />;
}

export function View({ item, query }: Route) {
  const shown = useShown();
  const [code, subject] = [query.get('program'), item ? examples.get(item) : shown];
  if (!item && code !== null) return <Linked key={code} code={code} />;
  if (!subject) return <Unavailable error={new Error(`There is no example called ${item}.`)} />;
  return <Study subject={subject} own={`In the editor: ${shown.title}`} />;
}
