/** A lane for each rank or thread, and an arrow for each message. This part handles zooming, panning and selecting. */
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { flag, useSettings } from '../shell/settings.ts';
import { useTheme } from '../shell/theme.tsx';
import { IconButton, Toggle } from '../ui/controls.tsx';
import { clamp, plural, whole } from '../ui/format.ts';
import { useSize } from '../ui/use-size.ts';
import { Details } from './details.tsx';
import type { Arrangement, Arrow, Selection, Stretch } from './lanes.ts';
import { AXIS, type DrawnArrow, draw, GUTTER, plotWidth, type Scene, type Window } from './scene.ts';
import { neighbour, nextOf, pick } from './selection.ts';
import type { Sources } from './words.ts';

/** In pixels: by how much a pointer may miss, which is also how far it may move before a press becomes a drag. */
const SLACK = { mouse: 4, finger: 12 };
const slackOf = ({ pointerType }: PointerEvent) => SLACK[pointerType === 'mouse' ? 'mouse' : 'finger'];

/** Finer than any browser's clock. */
const LEAST_SPAN = 2e-6;

/** A canvas cannot use CSS variables, so an element resolves them. */
function themeColours(): Scene['colours'] {
  const probe = document.body.appendChild(document.createElement('i'));
  const entries = ['ink', 'muted', 'line', 'edge', 'sunken', 'bad', 'accent', 'on-rank'].map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(entries);
}

function legend({ trace, arrows, holds }: Arrangement): string {
  return [
    'Colour is computing, and grey is time inside a call.',
    trace.threads && 'A thin line is a thread asleep.',
    arrows.some(({ message }) => message.oneSided) && 'Dashed arrows are one-sided.',
    holds.length > 0 && 'An underline is a lock that is held.',
    'Select a call or an arrow to see what it was.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function Timeline({ arrangement, sources }: { arrangement: Arrangement; sources: Sources }) {
  const { trace, lanes, unreceived } = arrangement;
  const all = useMemo((): Window => {
    const start = Math.min(
      ...lanes.map(({ threads, stretches }) => (stretches[0] ?? threads[0])?.start ?? 0),
    );
    return { start, span: Math.max(LEAST_SPAN, trace.summary.duration - start) };
  }, [trace]);
  const key = useMemo(() => legend(arrangement), [trace]);
  const [view, setView] = useState(all);
  const [chosen, setChosen] = useState<Selection>();
  /** What the mouse is over, which stands in for what was chosen. */
  const [hovered, setHovered] = useState<Selection>();
  const [{ criticalPath }, change] = useSettings({ criticalPath: flag(false) });
  const [thinned, setThinned] = useState('');
  const colours = useMemo(themeColours, [useTheme()]);
  const [scroller, width, room] = useSize<HTMLDivElement>();
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawn = useRef<DrawnArrow[]>([]);
  const press = useRef<{ x: number; isDrag: boolean }>(null);
  /** The call whose messages the Enter key goes through. */
  const anchor = useRef<Stretch>(undefined);

  const selected = hovered ?? chosen;
  const laneHeight = clamp(Math.floor((room - AXIS) / lanes.length), 15, 72);
  const height = AXIS + lanes.length * laneHeight;
  const frame = { ...view, width, laneHeight };

  useLayoutEffect(() => {
    const pen = canvas.current?.getContext('2d');
    if (!pen || width === 0) return;
    const arrows = draw(pen, { ...arrangement, ...frame, colours, selected, criticalPath });
    const [count, visible] = [arrows.drawn.length, arrows.visible];
    drawn.current = arrows.drawn;
    setThinned(count < visible ? `${count} of ${whole(visible)} arrows are drawn. Zoom in for all.` : '');
  }, [view, trace, width, laneHeight, colours, selected, criticalPath]);

  /** Zooms about a point and then pans. Both `about` and `pan` are shares of the width. */
  function move(zoom: number, pan = 0, about = 0.5) {
    setView((last) => {
      const span = clamp(last.span / zoom, LEAST_SPAN, all.span);
      const start = last.start + about * (last.span - span) + pan * span;
      return { span, start: clamp(start, all.start, all.start + all.span - span) };
    });
  }
  const shareAt = (x: number) => (x - GUTTER) / plotWidth(width);

  const pointedAt = (event: PointerEvent) =>
    pick(arrangement, frame, drawn.current, [event.offsetX, event.offsetY], slackOf(event));
  const timeOf = (selection: Selection) =>
    selection.kind === 'message' ? selection.message.sent : selection.start;

  function choose(selection: Selection | undefined) {
    if (selection?.kind !== 'message') anchor.current = selection;
    setChosen(selection);
    setHovered(undefined);
  }

  /** Chooses something that may be out of sight. */
  function goTo(selection: Selection | undefined) {
    choose(selection);
    if (!selection) return;
    const share = (timeOf(selection) - view.start) / view.span;
    if (share < 0 || share > 0.95) move(1, share - 0.5);
    const top = AXIS + (selection.kind === 'message' ? selection.tail : selection.lane) * laneHeight;
    if (scroller.current)
      scroller.current.scrollTop = clamp(scroller.current.scrollTop, top + laneHeight - room, top - AXIS);
  }

  const step = (along: number, across: number) =>
    goTo(neighbour(arrangement, selected, [along, across], view.start));

  function nextMessage() {
    const call = selected?.kind === 'message' ? (anchor.current ?? selected.sender) : selected;
    if (!call || !selected) return;
    goTo(nextOf(call, selected, arrangement));
    anchor.current = call;
  }

  function nextUnreceived() {
    anchor.current = undefined;
    goTo(unreceived[unreceived.indexOf(chosen as Arrow) + 1] ?? unreceived[0]);
  }

  function onKeyDown(event: KeyboardEvent) {
    const sideways = (by: number) => (event.shiftKey ? move(1, by / 5) : step(by, 0));
    const action = {
      ArrowLeft: () => sideways(-1),
      ArrowRight: () => sideways(1),
      ArrowUp: () => step(0, -1),
      ArrowDown: () => step(0, 1),
      Enter: nextMessage,
      Escape: () => choose(undefined),
      '+': () => zoom(2),
      '=': () => zoom(2),
      '-': () => zoom(0.5),
      '0': () => setView(all),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
  const zoom = (by: number) =>
    move(by, 0, selected ? clamp((timeOf(selected) - view.start) / view.span, 0, 1) : 0.5);

  function onWheel(event: WheelEvent) {
    const { deltaX, deltaY, ctrlKey, offsetX } = event;
    const sideways = Math.abs(deltaX) > Math.abs(deltaY);
    // Where there are more lanes than fit, the plain wheel scrolls them.
    if (height > room && !ctrlKey && !sideways) return;
    event.preventDefault();
    if (sideways) move(1, deltaX / plotWidth(width));
    else move(2 ** (-deltaY / (ctrlKey ? 60 : 200)), 0, clamp(shareAt(offsetX), 0, 1));
  }

  function onPointerMove(event: PointerEvent) {
    if (!press.current) return setHovered(event.pointerType === 'mouse' ? pointedAt(event) : undefined);
    const moved = press.current.x - event.clientX;
    if (!press.current.isDrag && Math.abs(moved) <= slackOf(event)) return;
    press.current = { x: event.clientX, isDrag: true };
    move(1, moved / plotWidth(width));
  }

  function onPointerUp(event: PointerEvent) {
    if (press.current?.isDrag !== false) return;
    anchor.current = undefined;
    choose(pointedAt(event));
  }

  return (
    <>
      <div ref={scroller} class="lanes scroll">
        <canvas
          ref={canvas}
          width={Math.round(width * devicePixelRatio)}
          height={Math.round(height * devicePixelRatio)}
          style={{ width: `${width}px`, height: `${height}px` }}
          tabIndex={0}
          aria-label="Timeline"
          aria-description="The arrow keys move from call to call, or pan with Shift. Enter goes through a call’s messages. Plus and minus zoom, and 0 shows all."
          onKeyDown={onKeyDown}
          onWheel={onWheel}
          onPointerMove={onPointerMove}
          onPointerUp={onPointerUp}
          onPointerLeave={() => setHovered(undefined)}
          onPointerDown={(event) => {
            press.current = { x: event.clientX, isDrag: false };
            event.currentTarget.setPointerCapture(event.pointerId);
          }}
          onLostPointerCapture={() => {
            press.current = null;
          }}
        />
      </div>
      <footer class="selection">
        <output>
          {selected ? (
            <Details
              selection={selected}
              arrangement={arrangement}
              sources={sources}
              onSelect={(other) => {
                goTo(other);
                // The button that was pressed is gone.
                canvas.current?.focus({ preventScroll: true });
              }}
            />
          ) : (
            thinned || key
          )}
        </output>
        <div class="tools">
          {unreceived.length > 0 && (
            <button type="button" class="link lost" onClick={nextUnreceived}>
              {plural(unreceived.length, 'message')} never received
            </button>
          )}
          <Toggle
            label="Critical path"
            value={criticalPath}
            onChange={(criticalPath) => change({ criticalPath })}
            hint="The chain of work and messages that decided how long the job took"
          />
          <div class="field">
            <IconButton
              class="small"
              icon="minus"
              label="Zoom out"
              off={view.span >= all.span}
              onClick={() => zoom(0.5)}
            />
            <IconButton
              class="small"
              icon="plus"
              label="Zoom in"
              off={view.span <= LEAST_SPAN}
              onClick={() => zoom(2)}
            />
            <button type="button" class="button small" onClick={() => setView(all)}>
              Fit
            </button>
          </div>
        </div>
      </footer>
    </>
  );
}
