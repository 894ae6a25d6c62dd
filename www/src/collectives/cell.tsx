/** One element of a buffer. */
import { rankColour } from '../ui/rank.tsx';
import type { Cell } from './steps.ts';

const INSET = 2;
/** The height of the stripes under a number. */
const BAND = 7;
/** The colours of narrower stripes would blur into grey. */
const LEAST_STRIPE = 2.5;
/** Two digits need a smaller font in a narrower cell. */
const ROOMY = 20;

interface Props {
  cell: Cell;
  /** Whether it can hold the data of several ranks, and whether it has a number. */
  striped: boolean;
  numbered: boolean;
  size: number;
  width: number;
  height: number;
}

export function CellPicture({ cell, striped, numbered, size, width, height }: Props) {
  const { ranks, number, description, idle } = cell;
  const [first] = ranks;
  if (first === undefined) return <rect class="blank" width={width} height={height} rx="3" />;
  const mixed = striped && (ranks.length > 1 || !numbered);
  const stripe = (width - 2 * INSET) / size;
  const band = numbered ? BAND : height - 2 * INSET;
  return (
    <g class={`cell ${mixed ? 'mixed' : ''} ${idle ? 'idle' : ''}`}>
      <title>{description}</title>
      <rect
        class={mixed ? 'frame' : undefined}
        width={width}
        height={height}
        rx="3"
        fill={rankColour(first)}
      />
      {mixed &&
        ranks.map((rank) => (
          <rect
            key={rank}
            x={INSET + rank * stripe}
            y={height - INSET - band}
            width={stripe}
            height={band}
            style={{ fill: stripe < LEAST_STRIPE ? 'var(--accent)' : rankColour(rank) }}
            shape-rendering="crispEdges"
          />
        ))}
      {numbered && (
        <text
          class={width < ROOMY ? 'number tight' : 'number'}
          x={width / 2}
          y={(height - (mixed ? BAND : 0)) / 2}
          dy="0.35em"
        >
          {number}
        </text>
      )}
    </g>
  );
}
