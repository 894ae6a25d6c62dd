import { useRef } from 'preact/hooks';
import { flag, integer, useSettings } from '../shell/settings.ts';
import { Counter, Figures, once } from '../ui/controls.tsx';
import { clamp, range, whole } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Failure } from '../ui/notice.tsx';
import { Rank } from '../ui/rank.tsx';
import { useAsync } from '../ui/use-async.ts';
import { useStateFor } from '../ui/use-state-for.ts';
import { useWorld } from '../ui/use-world.ts';
import { arrows, paint, pointOn, ramp } from './picture.ts';

const MAX_RANKS = 12;
const args = { width: 252, height: 156, steps: 12 };
const colours = ramp('#0e1015', '#45196b', '#a52c60', '#ed6925', '#f9c13a', '#fffbe0');

/** Where the flame goes until the reader takes it. */
const wander = (frame: number) => ({
  x: args.width * (0.5 + 0.36 * Math.sin(frame / 47)),
  y: args.height * (0.5 + 0.34 * Math.sin(frame / 29)),
});

export function Heat({ source }: { source: string }) {
  const [{ ranks, paused }, change] = useSettings({
    ranks: integer(4, 1, MAX_RANKS),
    paused: flag(matchMedia('(prefers-reduced-motion: reduce)').matches),
  });
  const [rate, setRate] = useStateFor<number | undefined>(undefined, [ranks]);
  const canvas = useRef<HTMLCanvasElement>(null);
  const flame = useRef<{ x: number; y: number }>(null);
  const isPaused = useRef(paused);
  isPaused.current = paused;
  const world = useWorld(ranks);

  const { error } = useAsync(
    async (signal) => {
      let frames = 0;
      let from = wander(0);
      let lap = { frames, time: performance.now() };
      // One frame is asked for at a time, so the ranks sleep while the page is paused or hidden.
      function ask(time: number) {
        if (signal.aborted) return;
        if (time - lap.time > 500) {
          setRate((1000 * (frames - lap.frames)) / (time - lap.time));
          lap = { frames, time };
        }
        if (isPaused.current && frames > 0) return void requestAnimationFrame(ask);
        const to = flame.current ?? wander(frames);
        job.post({ from, to });
        from = to;
      }
      function onEmit(plate: Float32Array) {
        if (signal.aborted) return;
        paint(canvas.current, plate, colours);
        frames++;
        requestAnimationFrame(ask);
      }
      const job = (await world()).run({ source }, { args, signal, onEmit });
      requestAnimationFrame(ask);
      await job;
    },
    [world],
  );

  function onKeyDown(event: KeyboardEvent) {
    const step = arrows[event.key];
    if (!step) return;
    event.preventDefault();
    const { x, y } = flame.current ?? wander(0);
    flame.current = { x: clamp(x + 6 * step[0], 0, args.width), y: clamp(y + 6 * step[1], 0, args.height) };
  }
  const follow = (event: PointerEvent) => {
    flame.current = pointOn(event.currentTarget as HTMLCanvasElement, event);
  };

  const perSecond = (each: number) =>
    rate === undefined || error !== undefined ? '…' : whole(Math.round(rate * each));
  return (
    <>
      <div class="row">
        <button type="button" class="button primary" onClick={once(() => change({ paused: !paused }))}>
          <Icon name={paused ? 'play' : 'pause'} />
          {paused ? 'Play' : 'Pause'}
        </button>
        <Counter
          label="Ranks"
          value={ranks}
          min={1}
          max={MAX_RANKS}
          onChange={(ranks) => change({ ranks })}
        />
      </div>
      <Failure error={error} />
      <div class="with-aside">
        <figure class="card">
          <div class="plate">
            <canvas
              ref={canvas}
              class="picture"
              width={args.width}
              height={args.height}
              tabIndex={0}
              aria-label="The temperature of the plate"
              onKeyDown={onKeyDown}
              onPointerMove={follow}
              onPointerDown={follow}
            />
            <div class="bands">
              {range(ranks).map((rank) => (
                <div key={rank}>
                  <Rank rank={rank} />
                </div>
              ))}
            </div>
          </div>
          <footer>The flame follows the pointer, or the arrow keys.</footer>
        </figure>
        <aside class="card padded stack">
          <h2>Each second</h2>
          <Figures
            figures={{
              Frames: perSecond(1),
              Steps: perSecond(args.steps),
              'Halo messages': perSecond(args.steps * 2 * (ranks - 1)),
            }}
          />
          <p class="muted">
            The plate has {args.width} × {args.height} cells. A frame is one broadcast of the flame’s
            position, {args.steps} steps, and one gather of the bands.
          </p>
        </aside>
      </div>
    </>
  );
}
