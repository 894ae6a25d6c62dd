import { choice, integer, useSettings } from '../shell/settings.ts';
import { Counter, Segments, Stepper } from '../ui/controls.tsx';
import { clamp, plural, range } from '../ui/format.ts';
import { Failure } from '../ui/notice.tsx';
import { Rank, RankBars, rankColour } from '../ui/rank.tsx';
import { useAsync } from '../ui/use-async.ts';
import { useSize } from '../ui/use-size.ts';
import { useWorld } from '../ui/use-world.ts';

const COUNT = 60;
const MAX_RANKS = 8;
const MAX_SEED = 1e6;
const spreads = { even: 'Even keys', skewed: 'Skewed keys' };

type Stage = 'made' | 'sorted' | 'received' | 'merged';
type Report = Record<Stage | 'samples', { id: number; value: number }[]> & { splitters: number[] };

const steps: [stage: Stage, title: string, text: string][] = [
  ['made', 'Unsorted', `Each rank makes ${COUNT} random keys.`],
  ['sorted', 'Sort locally', 'Each rank sorts its own keys. Nothing has been sent yet.'],
  [
    'sorted',
    'Agree on splitters',
    'An allgather gives everyone the ringed samples, and all pick the same splitters from them.',
  ],
  ['received', 'Exchange', 'One alltoall sends each key to the rank that owns its range.'],
  [
    'merged',
    'Sort again',
    'Each rank sorts what it received. Read from left to right, all keys are now in order.',
  ],
];
const SAMPLING = 2;

function Keys({ reports, step, stage }: { reports: Report[]; step: number; stage: Stage }) {
  const [frame, width] = useSize<HTMLDivElement>();
  const height = clamp(0.5 * width, 260, 400);
  const column = width / reports.length;
  const y = (value: number) => 12 + (1 - value) * (height - 24);
  const samples = new Set(reports.flatMap((report) => report.samples.map(({ id }) => id)));
  // In the order of their ids, so that each dot keeps its element and glides to its next place.
  const dots = reports
    .flatMap((report, rank) =>
      report[stage].map((key, i, keys) => ({
        ...key,
        x: column * rank + 7 + ((column - 14) * (i + 0.5)) / keys.length,
      })),
    )
    .sort((a, b) => a.id - b.id);
  return (
    <div ref={frame} class="plot keys">
      <svg key={width} width={width} height={height} role="img" aria-label="Each rank’s keys">
        {range(reports.length)
          .slice(1)
          .map((rank) => (
            <line key={rank} class="rule" x1={rank * column} x2={rank * column} y2={height} />
          ))}
        {step >= SAMPLING &&
          reports[0]?.splitters.map((value) => (
            <line key={value} class="ideal" x2={width} y1={y(value)} y2={y(value)} />
          ))}
        {dots.map(({ id, value, x }) => (
          <circle
            key={id}
            class={step === SAMPLING && samples.has(id) ? 'sample' : undefined}
            r={(width < 500 ? 2.5 : 3.5) * (step === SAMPLING && samples.has(id) ? 1.8 : 1)}
            style={{
              fill: rankColour(Math.floor(id / COUNT)),
              transform: `translate(${x}px, ${y(value)}px)`,
            }}
          />
        ))}
      </svg>
      <div class="owners">
        {reports.map((_, rank) => (
          <Rank key={rank} rank={rank} />
        ))}
      </div>
    </div>
  );
}

export function Sort({ source }: { source: string }) {
  const [{ ranks, keys: spread, seed, stage: step }, change] = useSettings({
    ranks: integer(4, 2, MAX_RANKS),
    keys: choice('even', spreads),
    seed: integer(0, 0, MAX_SEED),
    stage: integer(0, 0, steps.length - 1),
  });
  const world = useWorld(ranks);
  const { value, error, busy } = useAsync(async () => {
    const args = { count: COUNT, seed, skew: spread === 'even' ? 1 : 3 };
    return (await (await world()).run<Report>({ source }, { args })).results;
  }, [world, spread, seed]);
  const reports = error === undefined ? value : undefined;

  const [stage, title, text] = steps[step] as (typeof steps)[number];
  const held = reports?.map((report) => report[stage].length) ?? [];
  return (
    <>
      <div class="row">
        <Segments label="Keys" value={spread} options={spreads} onChange={(keys) => change({ keys })} />
        <Counter
          label="Ranks"
          value={ranks}
          min={2}
          max={MAX_RANKS}
          onChange={(ranks) => change({ ranks })}
        />
        <button type="button" class="button" onClick={() => change({ seed: (seed + 1) % MAX_SEED })}>
          New keys
        </button>
      </div>
      <Failure error={error} />
      <div class="with-aside fades" aria-busy={busy}>
        <figure class="card">
          <div class="padded">
            <Stepper
              label="Stage"
              value={step}
              last={steps.length - 1}
              onChange={(stage) => change({ stage })}
            >
              <b>{title}</b>
            </Stepper>
          </div>
          {reports && <Keys reports={reports} step={step} stage={stage} />}
          <footer>{text}</footer>
        </figure>
        <aside class="card padded stack">
          <h2>Keys held</h2>
          <RankBars
            bars={held.map((count, rank) => ({
              rank,
              share: count / Math.max(2 * COUNT, ...held),
              label: plural(count, 'key'),
            }))}
          />
        </aside>
      </div>
    </>
  );
}
