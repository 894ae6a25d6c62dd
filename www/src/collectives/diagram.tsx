/** One step of a collective: a row for each rank, before on the left and after on the right, with the messages between. */
import { useId } from 'preact/hooks';
import { clamp } from '../ui/format.ts';
import { rankColour } from '../ui/rank.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { useSize } from '../ui/use-size.ts';
import { type CallName, calls } from './catalogue.ts';
import { CellPicture } from './cell.tsx';
import type { Step } from './steps.ts';

const LABEL = 30;
const TOP = 26;
/** With more ranks, rows are lower, so that all fit a screen. */
const MOST_TALL_ROWS = 10;

export function Diagram({ call, step, compact }: { call: CallName; step: Step; compact: boolean }) {
  const [frame, room] = useSize<HTMLDivElement>();
  const head = useId();
  const { description, before, messages, after } = step;
  const size = before.rows.length;
  const columns = Math.max(call === 'barrier' ? 1 : size, ...after.rows.map((row) => row.length));

  const pitch = clamp(
    Math.floor((room - LABEL - clamp(0.2 * room, 44, 180)) / (2 * columns)),
    16,
    columns === 1 ? 110 : 64,
  );
  const rowPitch = compact || size > MOST_TALL_ROWS ? 34 : 42;
  const height = rowPitch - (rowPitch > 40 ? 8 : 5);
  const side = columns * pitch;
  const gap = clamp(room - LABEL - 2 * side, 40, 260);
  const right = LABEL + side + gap;
  const y = (rank: number) => TOP + rank * rowPitch + height / 2;

  const sides = [
    { ...before, name: 'before', x: LABEL },
    { ...after, name: 'after', x: right },
  ];
  return (
    <Scroller label={`The picture of ${call}`} class="diagram" frame={frame}>
      <svg width={right + side} height={TOP + size * rowPitch - 4} role="img" aria-label={description}>
        <marker
          id={head}
          viewBox="0 0 8 8"
          refX="6"
          refY="4"
          markerWidth="4.5"
          markerHeight="4.5"
          orient="auto"
        >
          <polygon points="0,0 8,4 0,8" fill="context-stroke" />
        </marker>
        {before.rows.map((_, rank) => (
          <g key={rank} transform={`translate(0 ${y(rank)})`}>
            <rect y="-9" width="20" height="18" rx="5" fill={rankColour(rank)} />
            <text class="number" x="10" dy="0.35em">
              {rank}
            </text>
          </g>
        ))}
        {sides.map(({ name, x, heading, rows }) => (
          <g key={name} class={name}>
            <text class="muted" x={x} y="12">
              {heading}
            </text>
            {rows.map((row, rank) => (
              <g key={rank} class="buffer">
                {row.map((cell, place) => (
                  <g key={place} transform={`translate(${x + place * pitch} ${TOP + rank * rowPitch})`}>
                    <CellPicture
                      cell={cell}
                      striped={calls[call].reduces ?? call === 'barrier'}
                      numbered={call !== 'barrier'}
                      size={size}
                      width={pitch - (pitch > 40 ? 6 : pitch > 20 ? 3 : 2)}
                      height={height}
                    />
                  </g>
                ))}
              </g>
            ))}
          </g>
        ))}
        {messages.map(({ from, to, bytes }, i) => (
          <path
            key={i}
            class="message"
            stroke={rankColour(from)}
            marker-end={`url(#${head})`}
            d={`M${LABEL + side + 2},${y(from)}C${right - 0.55 * gap},${y(from)} ${right - 0.55 * gap},${y(to)} ${right - 12},${y(to)}h6`}
          >
            <title>{`${from} → ${to}: ${bytes} bytes`}</title>
          </path>
        ))}
        {messages.length === 0 && (
          <path
            class="message whole"
            d={`M${right - gap / 2 - 12},${y((size - 1) / 2)}h20`}
            marker-end={`url(#${head})`}
          />
        )}
      </svg>
    </Scroller>
  );
}
