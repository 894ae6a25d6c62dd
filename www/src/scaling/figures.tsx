/** A study's figures: as curves, as a table, and as files to save. */
import type { ComponentChildren, ComponentProps } from 'preact';
import { NETWORKS, type ScalingFigures, scalingChart } from 'tutti-mpi/scale';
import { choice, useSettings } from '../shell/settings.ts';
import { Segments } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { bytes, duration, plural, whole } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { type Curve, counts, decades, doublings, Legend, Plot, shares, sizes } from './plot.tsx';
import type { Plan, Point } from './use-study.ts';

const NANOSECONDS = 1e9;
const MEASURES = { messages: 'Messages', bytes: 'Bytes' };

const percent = (share: number) => `${Math.round(100 * share)}%`;
const factor = (value: number) => `${Number(value.toPrecision(3))}×`;
const compact = (count: number) => count.toLocaleString('en', { notation: 'compact' });

/** A saved table has exact values, under the names and in the units of `tutti scale --json`. */
const COLUMNS: [name: keyof ScalingFigures, heading: string, show: (value: number) => string][] = [
  ['ranks', 'Ranks', whole],
  ['time', 'Time', (time) => duration(time / NANOSECONDS)],
  ['speedup', 'Speed-up', (speedup) => speedup.toFixed(2)],
  ['efficiency', 'Efficiency', percent],
  ['waiting', 'Waiting', percent],
  ['messages', 'Messages', whole],
  ['bytes', 'Bytes', bytes],
];

interface Props {
  plan: Plan;
  /** At least one. */
  points: Point[];
}

function Chart({
  caption,
  controls,
  ...plot
}: ComponentProps<typeof Plot> & { caption: string; controls?: ComponentChildren }) {
  return (
    <figure class="card">
      <header>
        <h2>{plot.label}</h2>
        {controls ? <div class="push field">{controls}</div> : <Legend curves={plot.curves} />}
      </header>
      <Plot {...plot} />
      <footer>{caption}</footer>
    </figure>
  );
}

function Charts({ plan: { ranks, weak }, points }: Props) {
  const [{ traffic }, change] = useSettings({ traffic: choice('messages', MEASURES) });
  const [base] = points as [Point];
  const curve = (name: string, look: Curve['look'], of: (point: Point) => number) => ({
    name,
    look,
    values: points.map(of),
  });
  const ideal = (of: (count: number) => number): Curve => ({
    name: 'ideal',
    look: 'ideal',
    values: ranks.map(of),
  });
  const seconds = ({ time }: Point) => time / NANOSECONDS;
  const first = `the time on ${plural(base.ranks, 'rank')}`;
  const ratio = `${first} divided by this time`;
  return (
    <div class="charts">
      <Chart
        label={weak ? 'Scaled speed-up' : 'Speed-up'}
        ranks={ranks}
        curves={[curve('speed-up', 'main', ({ speedup }) => speedup), ideal((count) => count)]}
        scale={doublings}
        show={factor}
        caption={
          weak
            ? `How many times as much work is done in a second: ${ratio}, times the ranks.`
            : `How many times as fast it runs: ${ratio}${base.ranks > 1 ? `, times ${base.ranks}` : ''}.`
        }
      />
      <Chart
        label="Time"
        ranks={ranks}
        curves={[
          curve('time', 'main', seconds),
          ideal((count) => seconds(base) * (weak ? 1 : base.ranks / count)),
        ]}
        scale={decades}
        show={duration}
        caption={`The whole run on the model machine. Ideally it ${weak ? 'stays the same' : 'halves when the ranks double'}.`}
      />
      <Chart
        label="Efficiency and waiting"
        ranks={ranks}
        curves={[
          curve('efficiency', 'main', ({ efficiency }) => efficiency),
          curve('waiting', 'second', ({ waiting }) => waiting),
        ]}
        scale={shares}
        show={percent}
        caption="Efficiency is the speed-up divided by the ranks. Waiting is the share of the time in which a rank does not compute. If efficiency falls while waiting stays low, the ranks repeat each other’s work."
      />
      <Chart
        label="Traffic"
        controls={
          <Segments
            label="Measure"
            value={traffic}
            options={MEASURES}
            onChange={(traffic) => change({ traffic })}
          />
        }
        ranks={ranks}
        curves={[curve(traffic, 'main', (point) => point[traffic])]}
        scale={traffic === 'bytes' ? sizes : counts}
        show={traffic === 'bytes' ? bytes : compact}
        caption="All that passes between different ranks, inside collectives too."
      />
    </div>
  );
}

function Saving({ plan, points }: Props) {
  const { draft, weak, network, speed, threads } = plan;
  const name = `${draft.main.replace(/.*\/|\.\w+$/g, '')}-${weak ? 'weak' : 'strong'}-${network}`;
  function saveTable() {
    const names = COLUMNS.map(([name]) => name);
    const rows = [
      names.map((name) => (name === 'time' ? 'time_ns' : name)),
      ...points.map((point) => names.map((name) => point[name])),
    ];
    download(
      `${name}.csv`,
      new Blob([rows.map((row) => `${row.join(',')}\r\n`).join('')], { type: 'text/csv' }),
    );
  }
  function saveChart() {
    const svg = scalingChart(
      { weak, network: NETWORKS[network], speed, threads, points },
      `${draft.main} ${draft.args}`.trim(),
    );
    download(`${name}.svg`, new Blob([svg], { type: 'image/svg+xml' }));
  }
  return (
    <div class="push field">
      <button type="button" class="button small" onClick={saveTable}>
        <Icon name="save" />
        Save table
      </button>
      <button type="button" class="button small" onClick={saveChart}>
        <Icon name="save" />
        Save chart
      </button>
    </div>
  );
}

export function Figures({ plan, points }: Props) {
  return (
    <>
      <Charts plan={plan} points={points} />
      <div class="card">
        <header>
          <h2>Figures</h2>
          <Saving plan={plan} points={points} />
        </header>
        <Scroller label="Figures">
          <table class="table">
            <thead>
              <tr>
                {COLUMNS.map(([name, heading]) => (
                  <th key={name} scope="col">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {points.map((point) => (
                <tr key={point.ranks}>
                  {COLUMNS.map(([name, , show]) => (
                    <td key={name}>{show(point[name])}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      </div>
      <details class="card">
        <summary>What each run printed</summary>
        <div class="stack printed">
          {points.map(({ ranks, output }) => (
            <section key={ranks}>
              <h3>{plural(ranks, 'rank')}</h3>
              <pre>{output || 'Nothing.'}</pre>
            </section>
          ))}
        </div>
      </details>
    </>
  );
}
