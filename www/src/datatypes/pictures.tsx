/** The explorer's two kinds of picture: bytes along a ruler, and the root's buffer as an array. */
import { clamp, range } from '../ui/format.ts';
import { rankColour } from '../ui/rank.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { useSize } from '../ui/use-size.ts';
import { CLASH, type Gather, type Run } from './gather.ts';

export interface Strip {
  label: string;
  colour: string;
  /** Where the runs and the bounds count from. */
  origin: number;
  runs: Run[];
  lb: number;
  /** From `lb` to where the next item would start. */
  extent: number;
  note: string;
}

const LABEL = 62;
const TOP = 26;
const PITCH = 46;
/** The width of a character in a ruler's text. */
const GLYPH = 6.2;

export const MOST_CELLS_ACROSS = 100;

/** With `buffer`, its bytes are shaded, and data outside it is red. */
export function Ruler({ label, strips, buffer }: { label: string; strips: Strip[]; buffer?: number }) {
  const [frame, width] = useSize<HTMLDivElement>();
  const edges = strips.flatMap(({ origin, runs, lb, extent }) =>
    [lb, lb + extent, ...runs.flatMap(({ offset, length }) => [offset, offset + length])].map(
      (at) => origin + at,
    ),
  );
  const [first, last] = [Math.min(0, ...edges), Math.max(buffer ?? 1, ...edges)];
  const numeral = 1.2 * GLYPH * Math.max(String(first).length, String(last).length);
  const scale = Math.max(1, width - LABEL - numeral / 2 - 3) / (last - first);
  const x = (byte: number) => LABEL + (byte - first) * scale;
  const tick = 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(48, numeral + 12) / scale)));
  const ticks = range(Math.floor(last / tick) - Math.ceil(first / tick) + 1).map(
    (i) => (i + Math.ceil(first / tick)) * tick,
  );
  const height = TOP + strips.length * PITCH;
  return (
    <div ref={frame} class="ruler">
      <svg width={width} height={height} role="img" aria-label={label}>
        {buffer !== undefined && (
          <rect class="buffer" x={x(0)} y={TOP - 8} width={buffer * scale} height={height - TOP + 8} rx="3" />
        )}
        <text class="muted" y="11">
          byte
        </text>
        {ticks.map((byte) => (
          <g key={byte} transform={`translate(${x(byte)})`}>
            <text class="muted" y="11" text-anchor="middle">
              {byte}
            </text>
            <line class="tick" y1="15" y2={height} />
          </g>
        ))}
        {strips.map(({ label, colour, origin, runs, lb, extent, note }, i) => {
          const [from, to] = [x(origin + lb), x(origin + lb + extent)];
          const [left, right] = [Math.min(from, to), Math.max(from, to)];
          const room = GLYPH * note.length;
          // Beside the bracket where there is room, and otherwise on it.
          const [noteX, anchor] =
            right + room < width
              ? ([right + 6, 'start'] as const)
              : left - room > LABEL
                ? ([left - 6, 'end'] as const)
                : ([(left + right) / 2, 'middle'] as const);
          return (
            <g key={label} transform={`translate(0 ${TOP + i * PITCH})`}>
              <text y="12">{label}</text>
              {runs.map(({ offset, length }, k) => {
                const start = origin + offset;
                const outside = buffer !== undefined && (start < 0 || start + length > buffer);
                return (
                  <rect
                    key={k}
                    x={x(start)}
                    width={Math.max(1.5, length * scale)}
                    height="16"
                    rx={length * scale > 5 ? 2 : 0}
                    style={{ fill: outside ? 'var(--bad)' : colour }}
                  >
                    <title>{`Bytes ${start} to ${start + length - 1}`}</title>
                  </rect>
                );
              })}
              <path class="bounds" d={`M${from},20v7H${to}v-7`} />
              <text class="note" x={noteX} y="30" text-anchor={anchor}>
                {note}
              </text>
            </g>
          );
        })}
      </svg>
    </div>
  );
}

export function Grid({ array: { rows, columns, byColumns, cell }, owners }: Gather) {
  const [frame, room] = useSize<HTMLDivElement>();
  const pitch = clamp(Math.floor(room / columns), 3, 38);
  const seam = pitch > 8 ? 2 : 1;
  const cells = range(rows * columns).map((index) => {
    const marks = new Set(owners.subarray(index * cell, (index + 1) * cell));
    marks.delete(0);
    const [row, column] = byColumns
      ? [index % rows, Math.floor(index / rows)]
      : [Math.floor(index / columns), index % columns];
    return { index, row, column, mark: marks.size > 1 ? CLASH : ([...marks][0] ?? 0) };
  });
  return (
    <Scroller label="The cells of the root’s array" class="grid" frame={frame}>
      <svg width={pitch * columns} height={pitch * rows} role="img" aria-label="The root’s buffer">
        {cells.map(({ index, row, column, mark }) => (
          <g
            key={index}
            class={mark === 0 ? 'untouched' : mark === CLASH ? 'clash' : 'owned'}
            transform={`translate(${column * pitch} ${row * pitch})`}
          >
            <title>{`Byte ${index * cell}: ${mark === 0 ? 'untouched' : mark === CLASH ? 'several ranks' : `rank ${mark - 1}`}`}</title>
            <rect
              width={pitch - seam}
              height={pitch - seam}
              rx={pitch > 12 ? 3 : 0}
              fill={rankColour(Math.max(0, mark - 1))}
            />
            {pitch >= Math.max(26, GLYPH * String(owners.length).length + 4) && (
              <text x={pitch / 2 - 1} y={pitch / 2 - 1} dy="0.35em">
                {index * cell}
              </text>
            )}
          </g>
        ))}
      </svg>
    </Scroller>
  );
}
