/**
 * Draws a timeline. A frame looks at each event at most once and paints at most a few things per pixel, so its cost
 * hardly depends on the trace: short calls are summed by column, and arrows are thinned once they would blot.
 */
import { rankColour } from '../ui/rank.tsx';
import {
  type Arrangement,
  type Arrow,
  firstAfter,
  type Lane,
  type Selection,
  type Stretch,
} from './lanes.ts';

export const GUTTER = 40;
export const AXIS = 24;
const MARGIN = 12;
const MAX_ARROWS = 400;
/** In pixels. Calls narrower than this are summed. */
const COLUMN = 2;
/** In pixels: the height of a thread's bar while it is asleep. */
const THIN = 2;
/** In pixels: how far to the right a message that was never received is drawn, and how high one to the rank itself. */
const [LOST_REACH, LOOP_HEIGHT] = [14, 7];

/** The stretch of time in view, in seconds. */
export interface Window {
  start: number;
  span: number;
}

export interface Frame extends Window {
  width: number;
  laneHeight: number;
}

export interface Scene extends Frame, Arrangement {
  colours: Record<'ink' | 'muted' | 'line' | 'edge' | 'sunken' | 'bad' | 'accent' | 'on-rank', string>;
  selected: Selection | undefined;
  criticalPath: boolean;
}

type Point = [x: number, y: number];

export interface DrawnArrow {
  arrow: Arrow;
  from: Point;
  to: Point;
}

export const plotWidth = (width: number) => width - GUTTER - MARGIN;
export const barHeight = ({ laneHeight }: Frame) => Math.min(22, Math.round(0.6 * laneHeight));
export const timeAt = ({ start, span, width }: Frame, x: number) =>
  start + ((x - GUTTER) / plotWidth(width)) * span;

/** At most `MAX_ARROWS`. The golden ratio's jitter keeps the sample from falling in step with a loop of the program. */
function sample(arrows: Arrow[]): Arrow[] {
  if (arrows.length <= MAX_ARROWS) return arrows;
  const place = (i: number) => Math.floor(((i + ((i * 0.618034) % 1)) * arrows.length) / MAX_ARROWS);
  return Array.from({ length: MAX_ARROWS }, (_, i) => arrows[place(i)] as Arrow);
}

class Painter {
  readonly #scale: number;
  readonly #bar: number;
  readonly #end: number;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly scene: Scene,
  ) {
    this.#scale = plotWidth(scene.width) / scene.span;
    this.#bar = barHeight(scene);
    this.#end = scene.start + scene.span;
  }

  #x = (time: number) => GUTTER + (time - this.scene.start) * this.#scale;
  #y = (lane: number) => AXIS + (lane + 0.5) * this.scene.laneHeight;

  /** The visible part of a stretch of a lane, as a rectangle. */
  #box(lane: number, start: number, end: number): [x: number, y: number, width: number, height: number] {
    const left = Math.max(GUTTER - 2, this.#x(start));
    const right = Math.min(this.scene.width + 2, this.#x(end));
    return [left, Math.round(this.#y(lane) - this.#bar / 2), Math.max(0, right - left), this.#bar];
  }

  axis(): void {
    const { pen } = this;
    const { start, span, colours, lanes, laneHeight } = this.scene;
    const rough = 80 / this.#scale;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    const [unit, name] = this.#end >= 1 ? [1, 's'] : this.#end >= 1e-3 ? [1e-3, 'ms'] : [1e-6, 'µs'];
    const digits = Math.max(0, Math.ceil(-Math.log10(step / unit) - 1e-9));
    for (let tick = Math.ceil(start / step); tick * step <= start + span; tick++) {
      const x = Math.round(this.#x(tick * step));
      const text = `${((tick * step) / unit).toFixed(digits)} ${name}`;
      pen.fillStyle = colours.line;
      pen.fillRect(x, 6, 1, AXIS + lanes.length * laneHeight);
      pen.fillStyle = colours.muted;
      if (x + 5 + pen.measureText(text).width < this.#x(this.#end)) pen.fillText(text, x + 5, 13);
    }
  }

  lane({ rank, threads, stretches }: Lane, lane: number): void {
    const { pen } = this;
    const { colours, width } = this.scene;
    pen.fillStyle = rankColour(rank);
    for (const { start, end } of threads) pen.fillRect(...this.#box(lane, start, end));
    const columns = Math.ceil(width / COLUMN);
    const covered = { call: new Float32Array(columns), asleep: new Float32Array(columns) };
    for (let i = firstAfter(stretches, this.scene.start); i < stretches.length; i++) {
      const stretch = stretches[i] as Stretch;
      const { kind, start, end, unfinished } = stretch;
      if (start > this.#end) break;
      if (kind === 'computing') continue;
      const length = (end - start) * this.#scale;
      if (length >= COLUMN && kind === 'asleep') this.#sleep(stretch);
      else if (length >= COLUMN || (unfinished && kind === 'call')) this.#call(stretch);
      else {
        const column = Math.floor(this.#x(start) / COLUMN);
        covered[kind][column] = (covered[kind][column] ?? 0) + length / COLUMN;
      }
    }
    const top = Math.round(this.#y(lane) - this.#bar / 2);
    covered.asleep.forEach((share, column) => {
      const trimmed = (Math.min(1, share) * (this.#bar - THIN)) / 2;
      for (const y of share > 0 ? [top, top + this.#bar - trimmed] : [])
        pen.clearRect(column * COLUMN, y, COLUMN, trimmed);
    });
    pen.fillStyle = colours.edge;
    covered.call.forEach((share, column) => {
      if (share > 0) pen.fillRect(column * COLUMN, top, COLUMN, Math.ceil(Math.min(1, share) * this.#bar));
    });
  }

  /** The bar narrows to a line. */
  #sleep({ lane, rank, start, end }: Stretch): void {
    const [x, y, width, height] = this.#box(lane, start, end);
    this.pen.clearRect(x, y, width, height);
    this.pen.fillStyle = rankColour(rank);
    this.pen.fillRect(x, y + (height - THIN) / 2, width, THIN);
  }

  #call({ lane, start, end, unfinished, call }: Stretch): void {
    const { pen } = this;
    const { colours } = this.scene;
    const [x, y, width, height] = this.#box(lane, start, end);
    const name = call?.call ?? '';
    pen.fillStyle = unfinished ? colours.bad : colours.edge;
    pen.fillRect(x, y, Math.max(COLUMN, width), height);
    if (width < 6) return;
    pen.fillStyle = colours.sunken;
    pen.fillRect(x + 1, y + 1, width - 2, height - 2);
    if (height < 13 || width < 30 || pen.measureText(name).width + 12 > width) return;
    pen.fillStyle = unfinished ? colours.bad : colours.ink;
    pen.fillText(name, x + 7, y + height / 2 + 0.5);
  }

  /** Underlines the time in which a rank holds a lock, in the colour of the rank whose window it is. */
  holds(): void {
    const reached = this.scene.lanes.map(() => -Infinity);
    for (const { lane, target, start, end } of this.scene.holds) {
      const [x, y, width, height] = this.#box(lane, start, end);
      if (end < this.scene.start || start > this.#end || x + width < Number(reached[lane]) + 1) continue;
      reached[lane] = x + width;
      this.pen.fillStyle = target === undefined ? this.scene.colours.muted : rankColour(target);
      this.pen.fillRect(x, y + height + 2, Math.max(1, width), 3);
    }
  }

  /** Gives how many messages are in view, and those of them that it drew. */
  messages(): { visible: number; drawn: DrawnArrow[] } {
    const { pen } = this;
    const { arrows, start, colours, selected } = this.scene;
    const [visible, lost]: [Arrow[], Arrow[]] = [[], []];
    for (const arrow of arrows) {
      const { sent, received = -Infinity, unreceived } = arrow.message;
      if (sent > this.#end) break;
      if (received >= start) visible.push(arrow);
      else if (unreceived && sent >= start) lost.push(arrow);
    }
    const sparse = visible.length <= MAX_ARROWS / 2;
    const outshone = selected && (selected.kind === 'message' || selected.arrows.length > 0);
    pen.strokeStyle = pen.fillStyle = colours.ink;
    pen.globalAlpha = sparse && !outshone ? 0.8 : 0.3;
    const drawn = sample(visible).map((arrow) => this.#arrow(arrow, sparse));
    pen.globalAlpha = 1;
    pen.strokeStyle = colours.bad;
    pen.lineWidth = 1.5;
    drawn.push(...sample(lost).map((arrow) => this.#arrow(arrow, true)));
    return { visible: visible.length + lost.length, drawn };
  }

  /** From the edge of one bar to the edge of the other, which leaves their labels clear. */
  #ends({ message: { sent, received }, tail, head }: Arrow): [from: Point, to: Point] {
    const [x0, edge] = [this.#x(sent), (Math.sign(head - tail) * this.#bar) / 2];
    const x1 =
      received === undefined ? Math.min(x0 + LOST_REACH, this.scene.width - MARGIN - 2) : this.#x(received);
    if (tail === head) {
      const top = this.#y(tail) - this.#bar / 2;
      return [
        [x0, top - LOOP_HEIGHT],
        [x1, top],
      ];
    }
    const [y0, y1] = [this.#y(tail) + edge, this.#y(head) - edge];
    return [
      [x0, y0],
      [x1, received === undefined ? y1 - Math.sign(edge) * Math.min(6, Math.abs(y1 - y0) / 3) : y1],
    ];
  }

  #arrow(arrow: Arrow, headed: boolean): DrawnArrow {
    const { pen } = this;
    const { oneSided, direct, received } = arrow.message;
    const [from, to] = this.#ends(arrow);
    pen.setLineDash(oneSided ? [4, 3] : []);
    pen.beginPath();
    if (arrow.tail === arrow.head) pen.moveTo(from[0], to[1]);
    pen.lineTo(...from);
    pen.lineTo(...to);
    pen.stroke();
    pen.setLineDash([]);
    if (received === undefined) this.#cross(to);
    else if (headed) this.#head(from, to);
    if (headed && direct && arrow.sender?.call?.access?.kind === 'atomic') this.#head(to, from);
    return { arrow, from, to };
  }

  #head([x0, y0]: Point, [x1, y1]: Point): void {
    const { pen } = this;
    const [angle, length] = [Math.atan2(y1 - y0, x1 - x0), 5 + 2 * pen.lineWidth];
    pen.beginPath();
    pen.moveTo(x1, y1);
    for (const side of [-0.45, 0.45])
      pen.lineTo(x1 - length * Math.cos(angle + side), y1 - length * Math.sin(angle + side));
    pen.fill();
  }

  #cross([x, y]: Point): void {
    const { pen } = this;
    pen.beginPath();
    for (const side of [-4, 4]) {
      pen.moveTo(x - 4, y - side);
      pen.lineTo(x + 4, y + side);
    }
    pen.stroke();
  }

  criticalPath(): void {
    const { pen } = this;
    const { trace, start, colours, mainLanes } = this.scene;
    const y = (rank: number) => this.#y(mainLanes[rank] ?? 0);
    pen.beginPath();
    let reached = -Infinity;
    let segments = 0;
    for (const segment of trace.summary.criticalPath) {
      if (segment.end < start || segment.start > this.#end || this.#x(segment.end) < reached + COLUMN)
        continue;
      const from = segment.kind === 'message' ? trace.messages[segment.message ?? -1]?.from : undefined;
      reached = this.#x(segment.end);
      segments++;
      pen.lineTo(this.#x(segment.start), y(from ?? segment.rank));
      pen.lineTo(reached, y(segment.rank));
    }
    pen.strokeStyle = colours.bad;
    pen.lineWidth = segments > 60 ? 1 : 2.5;
    pen.lineJoin = 'bevel';
    pen.stroke();
  }

  /** A call with its messages, or a message with its calls. */
  selection(selected: Selection): void {
    const { pen } = this;
    const [stretches, arrows] =
      selected.kind === 'message'
        ? [[selected.sender, selected.receiver], [selected]]
        : [[selected], selected.arrows];
    pen.strokeStyle = pen.fillStyle = this.scene.colours.accent;
    pen.lineWidth = selected.kind === 'message' ? 1 : 2;
    for (const { lane, start, end } of stretches.flatMap((each) => each ?? [])) {
      const [x, y, width, height] = this.#box(lane, start, end);
      if (end >= this.scene.start) pen.strokeRect(x, y, Math.max(COLUMN, width), height);
    }
    pen.lineWidth = selected.kind === 'message' ? 2.5 : 1.5;
    const drawable = arrows.filter(({ message }) => message.received !== undefined || message.unreceived);
    for (const arrow of sample(drawable)) this.#arrow(arrow, true);
  }

  label({ rank, threads }: Lane, lane: number): void {
    const { pen } = this;
    const { colours, laneHeight, mainLanes } = this.scene;
    const height = Math.min(18, laneHeight - 2);
    if (mainLanes[rank] !== lane) {
      pen.fillStyle = colours.muted;
      pen.fillText(`t${threads[0]?.thread}${threads.length > 1 ? '…' : ''}`, 22.5, this.#y(lane) + 0.5);
      return;
    }
    pen.fillStyle = rankColour(rank);
    pen.beginPath();
    pen.roundRect(12, this.#y(lane) - height / 2, 21, height, 5);
    pen.fill();
    pen.fillStyle = colours['on-rank'];
    pen.fillText(String(rank), 22.5, this.#y(lane) + 0.5);
  }
}

export function draw(pen: CanvasRenderingContext2D, scene: Scene): { visible: number; drawn: DrawnArrow[] } {
  const { lanes, width, laneHeight, selected } = scene;
  const height = AXIS + lanes.length * laneHeight;
  const painter = new Painter(pen, scene);
  pen.reset();
  pen.scale(pen.canvas.width / width, pen.canvas.height / height);
  pen.textBaseline = 'middle';
  pen.save();
  pen.font = '600 11px "Inter Variable", sans-serif';
  pen.textAlign = 'center';
  for (const [index, lane] of lanes.entries()) painter.label(lane, index);
  pen.restore();

  pen.font = '11px "Inter Variable", sans-serif';
  pen.beginPath();
  pen.rect(GUTTER, 0, plotWidth(width) + 3, height);
  pen.clip();
  painter.axis();
  for (const [index, lane] of lanes.entries()) painter.lane(lane, index);
  painter.holds();
  const arrows = painter.messages();
  if (scene.criticalPath) painter.criticalPath();
  if (selected) painter.selection(selected);
  return arrows;
}
