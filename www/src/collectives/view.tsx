/** The collective explorer: one call, or the four reductions side by side, round by round. */
import './collectives.css';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { currentRoute, type Route } from '../shell/route.ts';
import { choice, integer, text, useSettings } from '../shell/settings.ts';
import { Counter, Select, Stepper, Tabs } from '../ui/controls.tsx';
import { bytes, plural } from '../ui/format.ts';
import { Failure } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { useWorld } from '../ui/use-world.ts';
import { type CallName, calls, captionOf } from './catalogue.ts';
import { Diagram } from './diagram.tsx';
import { MAX_RANKS, type Recording, record } from './record.ts';
import { operations } from './reductions.ts';
import { lastStep, stepOf } from './steps.ts';

const REDUCTIONS: CallName[] = ['reduce', 'allreduce', 'reduce_scatter', 'scan'];
/** What fits a phone, or half of a wide screen. */
const FEW_RANKS = 4;
const NARROW_SCREEN = 700;
const MOST_SIDE_BY_SIDE = 8;

const named = (table: object) => Object.fromEntries(Object.keys(table).map((name) => [name, name]));
const operationNames = Object.fromEntries(Object.entries(operations).map(([op, { name }]) => [op, name]));

function Cost({ rounds }: Recording) {
  const messages = rounds.flatMap((round) => round.messages);
  const total = messages.reduce((sum, message) => sum + message.bytes, 0);
  return (
    <b class="cost">
      {plural(rounds.length, 'round')}, {plural(messages.length, 'message')}, {bytes(total)}.
    </b>
  );
}

/** Among other cards, it has a `picker` of its own. */
function Card({
  recording,
  index,
  picker,
}: {
  recording: Recording;
  index: number;
  picker: ComponentChildren;
}) {
  const { call, algorithm, op, send } = recording;
  const { about, reduces } = calls[call];
  const step = stepOf(recording, index);
  return (
    <section class="card" aria-label={call} data-algorithm={algorithm}>
      <header>
        <h2>
          <code>{call}</code>
        </h2>
        {reduces && <code class="operation">{operations[op].name}</code>}
        {picker ? <div class="push">{picker}</div> : <span class="muted">{about}</span>}
      </header>
      <div class="padded stack">
        {picker && <p>{about}</p>}
        <Diagram call={call} step={step} compact={Boolean(picker)} />
        {step.note && <p class="working">{step.note}</p>}
      </div>
      <footer>
        <Cost {...recording} /> {captionOf(call, algorithm, send.length)}
      </footer>
    </section>
  );
}

function Explorer({ compare }: { compare: boolean }) {
  const [settings, change] = useSettings({
    call: choice('allreduce', calls),
    ranks: integer(compare ? FEW_RANKS : 8, 2, MAX_RANKS),
    root: integer(0, 0, MAX_RANKS - 1),
    op: choice('sum', operations),
    round: integer(compare ? 0 : 1, 0, Infinity),
  });
  const { call, ranks, op } = settings;
  const shown = compare ? REDUCTIONS : [call];
  const keyOf = (name: CallName) => (compare ? name : 'algorithm');
  const [picked, pick] = useSettings(Object.fromEntries(shown.map((name) => [keyOf(name), text('')])));
  // Not as a default, since an address must mean the same on every screen.
  useLayoutEffect(() => {
    if (innerWidth < NARROW_SCREEN && currentRoute().query.size === 0) change({ ranks: FEW_RANKS });
  }, []);
  const world = useWorld(ranks);

  const root = Math.min(settings.root, ranks - 1);
  function algorithmOf(name: CallName) {
    const { algorithms } = calls[name];
    return choice(Object.keys(algorithms)[0] as string, algorithms)(picked[keyOf(name)] ?? null);
  }
  const { value, error, busy } = useAsync(async () => {
    const warm = await world();
    return Promise.all(shown.map((call) => record(warm, { call, algorithm: algorithmOf(call), root, op })));
  }, [world, call, String(shown.map(algorithmOf)), root, op]);
  const recordings = (error === undefined && value) || [];

  const last = Math.max(0, ...recordings.map(lastStep));
  const step = Math.min(settings.round, last);
  const picker = (name: CallName) => (
    <Select
      label="Algorithm"
      value={algorithmOf(name)}
      options={named(calls[name].algorithms)}
      onChange={(algorithm) => pick({ [keyOf(name)]: algorithm })}
    />
  );
  function chooseCall(call: CallName) {
    change({ call });
    pick({ algorithm: undefined });
  }
  return (
    <>
      <div class="row choices">
        {!compare && <Select label="Call" value={call} options={named(calls)} onChange={chooseCall} />}
        {!compare && picker(call)}
        {shown.some((name) => calls[name].reduces) && (
          <Select label="Operation" value={op} options={operationNames} onChange={(op) => change({ op })} />
        )}
        <Counter
          label="Ranks"
          value={ranks}
          min={2}
          max={MAX_RANKS}
          onChange={(ranks) => change({ ranks })}
        />
        {shown.some((name) => calls[name].rooted) && (
          <Counter label="Root" value={root} min={0} max={ranks - 1} onChange={(root) => change({ root })} />
        )}
      </div>
      <div class="rounds">
        <Stepper label="Round" value={step} last={last} onChange={(round) => change({ round })}>
          <b>
            {step === 0 ? 'The whole call' : step === last ? 'The result' : `Round ${step} of ${last - 1}`}
          </b>
        </Stepper>
      </div>
      <Failure error={error} />
      <div
        class={`recordings fades ${compare && ranks <= MOST_SIDE_BY_SIDE ? 'compared' : ''}`}
        aria-busy={busy}
      >
        {recordings.map((recording) => (
          <Card
            key={recording.call}
            recording={recording}
            index={step}
            picker={compare && picker(recording.call)}
          />
        ))}
      </div>
      <p class="muted legend">
        A cell is one element, in the colour of the rank that it came from. In a reduction it shows its value,
        and the bar under a combined value marks the ranks that are in it, with rank 0 at the left. A round
        shows all that a rank holds, in its buffers or in the algorithm’s own memory, and what is sent or
        changed stands out. The last step shows what the call leaves in the receive buffers.
      </p>
    </>
  );
}

export function View({ item }: Route) {
  const compare = item === 'reductions';
  return (
    <div class="page">
      <Tabs
        label="Explorers"
        view="collectives"
        value={compare ? item : ''}
        options={{ '': 'One call', reductions: 'Reductions side by side' }}
      />
      <div>
        <h1>{compare ? 'Four ways to reduce' : 'Inside a collective'}</h1>
        <p class="lead">
          {compare
            ? 'The same input and the same operation. The calls differ in who gets which part of the result.'
            : 'Each change runs the call on real ranks. The rounds, the arrows and what they carry are read from its trace.'}
        </p>
      </div>
      <Explorer key={compare} compare={compare} />
    </div>
  );
}
