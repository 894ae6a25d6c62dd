import { useState } from 'preact/hooks';
import { run } from 'tutti-mpi';
import { choice, integer, useSettings } from '../shell/settings.ts';
import { Counter, Figures, RunButton, Select } from '../ui/controls.tsx';
import { clamp, duration, plural, range } from '../ui/format.ts';
import { Failure } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { useSize } from '../ui/use-size.ts';
import { useStateFor } from '../ui/use-state-for.ts';

const PASSES = 3;
const MAX_RANKS = 32;
const cores = navigator.hardwareConcurrency;
const sizes = { '1e7': '10 million', '1e8': '100 million', '1e9': '1 billion' };

interface Timing {
  ranks: number;
  pi: number;
  seconds: number;
}

function Plot({ most, speedUps }: { most: number; speedUps: number[] }) {
  const [frame, width] = useSize<HTMLDivElement>();
  const height = clamp(0.55 * width, 260, 420);
  const highest = Math.max(most, ...speedUps.map(Math.ceil));
  const x = (ranks: number) => 44 + ((ranks - 1) / (most - 1)) * (width - 70);
  const y = (speedUp: number) => height - 44 - (speedUp / highest) * (height - 66);
  const ticks = (last: number) => range(last + 1).filter((n) => n % Math.ceil(last / 8) === 0);
  return (
    <div ref={frame} class="plot">
      <svg
        width={width}
        height={height}
        role="img"
        aria-label="Speed-up against ranks. The table has the figures."
      >
        {cores < most && (
          <>
            <rect
              class="beyond"
              x={x(cores)}
              y={y(highest)}
              width={Math.max(0, x(most) - x(cores))}
              height={y(0) - y(highest)}
            />
            <text x={x(most) - 8} y={y(0) - 8} text-anchor="end">
              more ranks than cores
            </text>
          </>
        )}
        {ticks(highest).map((n) => (
          <g key={n}>
            <line class="rule" x1={x(1)} x2={x(most)} y1={y(n)} y2={y(n)} />
            <text x={x(1) - 12} y={y(n) + 4} text-anchor="end">
              {n}×
            </text>
          </g>
        ))}
        {ticks(most)
          .slice(1)
          .map((n) => (
            <text key={n} x={x(n)} y={y(0) + 18} text-anchor="middle">
              {n}
            </text>
          ))}
        <text x={x((most + 1) / 2)} y={height - 8} text-anchor="middle">
          ranks
        </text>
        <line class="ideal" x1={x(1)} y1={y(1)} x2={x(most)} y2={y(most)} />
        <text x={x(most)} y={y(most) - 7} text-anchor="end">
          ideal
        </text>
        <polyline
          class="measured"
          points={speedUps.map((speedUp, i) => `${x(i + 1)},${y(speedUp)}`).join(' ')}
        />
        {speedUps.map((speedUp, i) => (
          <circle key={i} cx={x(i + 1)} cy={y(speedUp)} r="5" />
        ))}
      </svg>
    </div>
  );
}

export function Pi({ source }: { source: string }) {
  const [{ ranks, strips }, change] = useSettings({
    ranks: integer(clamp(cores + 2, 4, 16), 2, MAX_RANKS),
    strips: choice('1e8', sizes),
  });
  /** A new object starts a measurement, and `undefined` stops it. */
  const [asked, setAsked] = useState<object | undefined>({});
  const [timings, setTimings] = useStateFor<Timing[]>([], [ranks, strips]);

  const { error, busy } = useAsync(
    async (signal) => {
      if (!asked) return;
      const taken: Timing[] = [];
      setTimings([]);
      function onEmit(timing: Timing) {
        taken.push(timing);
        if (!signal.aborted) setTimings([...taken]);
      }
      await run({ source }, { ranks, args: { strips: Number(strips), passes: PASSES }, signal, onEmit });
    },
    [asked, ranks, strips],
  );

  const best: Timing[] = [];
  for (const timing of timings) {
    if (timing.seconds < (best[timing.ranks - 1]?.seconds ?? Infinity)) best[timing.ranks - 1] = timing;
  }
  const planned = PASSES * ranks;
  const basis =
    timings.length === planned
      ? `Speed-up over one rank, from the best of ${PASSES} timings each.`
      : busy && asked
        ? `Measuring: ${timings.length} of ${planned} timings are done.`
        : timings.length > 0
          ? `Stopped after ${timings.length} of ${planned} timings.`
          : 'Nothing is measured with these settings yet. Press Measure.';
  const speedUps = best.map(({ seconds }) => (best[0] as Timing).seconds / seconds);
  return (
    <>
      <div class="row">
        <RunButton
          label="Measure"
          running={busy && asked !== undefined}
          onRun={() => setAsked({})}
          onStop={() => setAsked(undefined)}
        />
        <Counter
          label="Most ranks"
          value={ranks}
          min={2}
          max={MAX_RANKS}
          onChange={(ranks) => change({ ranks })}
        />
        <Select label="Strips" value={strips} options={sizes} onChange={(strips) => change({ strips })} />
      </div>
      <Failure error={error} />
      <div class="with-aside" aria-busy={busy}>
        <figure class="card">
          <Plot most={ranks} speedUps={speedUps} />
          <footer>
            {basis} This browser reports {plural(cores, 'core')}.
          </footer>
        </figure>
        <aside class="card">
          <div class="padded">
            <Figures figures={{ 'π is about': best.at(-1)?.pi.toFixed(10) ?? '…' }} />
          </div>
          <table class="table">
            <thead>
              <tr>
                <th>Ranks</th>
                <th>Time</th>
                <th>Speed-up</th>
              </tr>
            </thead>
            <tbody>
              {best.map(({ ranks, seconds }, i) => (
                <tr key={ranks}>
                  <td>{ranks}</td>
                  <td>{duration(seconds)}</td>
                  <td>{speedUps[i]?.toFixed(2)}×</td>
                </tr>
              ))}
            </tbody>
          </table>
        </aside>
      </div>
    </>
  );
}
