import { useRef } from 'preact/hooks';
import { choice, integer, number, useSettings } from '../shell/settings.ts';
import { Counter, Figures, IconButton, Segments } from '../ui/controls.tsx';
import { clamp, duration, range } from '../ui/format.ts';
import { Failure } from '../ui/notice.tsx';
import { RankBars, rankColour } from '../ui/rank.tsx';
import { useAsync } from '../ui/use-async.ts';
import { useStateFor } from '../ui/use-state-for.ts';
import { useWorld } from '../ui/use-world.ts';
import { arrows, dim, paint, pointOn, ramp } from './picture.ts';

const WIDTH = 840;
const HEIGHT = 520;
const HOME = { x: -0.7, y: 0, span: 3.8 };
/** Beyond this, a double cannot tell neighbouring pixels apart. */
const LEAST_SPAN = 1e-12;
/** The set lies well within this distance of 0. */
const FARTHEST = 4;
const MAX_WORKERS = 15;
const schedules = { dynamic: 'Strips on demand', blocks: 'Equal blocks' };

interface Strip {
  top: number;
  shades: Float32Array;
  seconds: number;
}

export function Mandelbrot({ source }: { source: string }) {
  const [settings, change] = useSettings({
    workers: integer(4, 1, MAX_WORKERS),
    schedule: choice('dynamic', schedules),
    x: number(HOME.x, -FARTHEST, FARTHEST),
    y: number(HOME.y, -FARTHEST, FARTHEST),
    span: number(HOME.span, LEAST_SPAN, HOME.span),
  });
  const { workers, schedule, ...view } = settings;
  const inputs = Object.values(settings);
  const idle = () => range(workers).map((i) => ({ rank: i + 1, rows: 0, seconds: 0 }));
  const [loads, setLoads] = useStateFor(idle(), inputs);
  const canvas = useRef<HTMLCanvasElement>(null);
  const world = useWorld(workers + 1);

  const {
    value: elapsed,
    error,
    busy,
  } = useAsync(async (signal) => {
    dim(canvas.current);
    const ranks = idle();
    const ramps = ranks.map(({ rank }) => ramp('#0e1015', rankColour(rank), '#fff6e0', '#ffffff'));
    const limit = Math.round(600 + 120 * Math.log2(HOME.span / view.span));
    const args = { ...view, width: WIDTH, height: HEIGHT, limit, dynamic: schedule === 'dynamic' };
    function onEmit({ top, shades, seconds }: Strip, rank: number) {
      if (signal.aborted) return;
      paint(canvas.current, shades, ramps[rank - 1] as Uint32Array, top);
      const load = ranks[rank - 1] as (typeof ranks)[number];
      load.rows += shades.length / WIDTH;
      load.seconds += seconds;
      setLoads([...ranks]);
    }
    const warm = await world();
    const start = performance.now();
    await warm.run({ source }, { args, signal, onEmit });
    return (performance.now() - start) / 1000;
  }, inputs);

  /** The offsets are in pixels from the centre. */
  function move(dx: number, dy: number, zoom: number) {
    const scale = view.span / WIDTH;
    change({
      x: view.x + dx * scale,
      y: view.y + dy * scale,
      span: clamp(view.span / zoom, LEAST_SPAN, HOME.span),
    });
  }
  function onKeyDown(event: KeyboardEvent) {
    const [dx, dy] = arrows[event.key] ?? [0, 0];
    const zoom = { '+': 2, '=': 2, '-': 0.5 }[event.key] ?? 1;
    if (event.ctrlKey || event.metaKey || (!dx && !dy && zoom === 1)) return;
    event.preventDefault();
    move(100 * dx, 100 * dy, zoom);
  }

  const finished = !busy && error === undefined;
  const longest = Math.max(...loads.map(({ seconds }) => seconds));
  const balance = loads.reduce((sum, { seconds }) => sum + seconds, 0) / loads.length / longest;
  return (
    <>
      <div class="row">
        <Segments
          label="Schedule"
          value={schedule}
          options={schedules}
          onChange={(schedule) => change({ schedule })}
        />
        <Counter
          label="Workers"
          value={workers}
          min={1}
          max={MAX_WORKERS}
          onChange={(workers) => change({ workers })}
        />
        <div class="field">
          <span>Zoom</span>
          <IconButton
            icon="minus"
            label="Zoom out"
            off={view.span >= HOME.span}
            onClick={() => move(0, 0, 0.5)}
          />
          <IconButton
            icon="plus"
            label="Zoom in"
            off={view.span <= LEAST_SPAN}
            onClick={() => move(0, 0, 2)}
          />
          <button
            type="button"
            class="button"
            onClick={() => change({ x: undefined, y: undefined, span: undefined })}
          >
            Reset
          </button>
        </div>
      </div>
      <Failure error={error} />
      <div class="with-aside" aria-busy={busy}>
        <figure class="card">
          <canvas
            ref={canvas}
            class="picture zoomable"
            width={WIDTH}
            height={HEIGHT}
            tabIndex={0}
            aria-label="The Mandelbrot set, coloured by rank"
            onKeyDown={onKeyDown}
            onClick={(event) => {
              const { x, y } = pointOn(event.currentTarget, event);
              move(x - WIDTH / 2, y - HEIGHT / 2, event.shiftKey ? 1 / 3 : 3);
            }}
          />
          <footer>Click to zoom in. The arrow keys move, and + and − zoom.</footer>
        </figure>
        <aside class="card padded stack">
          <Figures
            figures={{
              Time: finished && elapsed ? duration(elapsed) : '…',
              Balance: finished && balance ? `${Math.round(100 * balance)}%` : '…',
            }}
          />
          <h2>Time spent drawing</h2>
          <RankBars
            bars={loads.map(({ rank, rows, seconds }) => ({
              rank,
              share: seconds / longest,
              label: `${rows} rows, ${duration(seconds)}`,
            }))}
          />
          <p class="muted">
            Balance is the mean of these times over the longest. Rank 0 only hands out the work.
          </p>
        </aside>
      </div>
    </>
  );
}
