/** Curves against the number of ranks, where each doubling is as wide as the next. */
import { useSize } from '../ui/use-size.ts';

const HEIGHT = 230;
const MARGIN = { left: 62, right: 22, top: 16, bottom: 42 };
/** In pixels, between two labels of the ranks. */
const LEAST_GAP = 28;
const MOST_TICKS = 6;

export interface Curve {
  name: string;
  look: 'main' | 'second' | 'ideal';
  /** For the first counts of ranks, as far as they are known. */
  values: number[];
}

interface Axis {
  ticks: number[];
  /** From 0 to 1. */
  place(value: number): number;
}

export type Scale = (values: number[]) => Axis;

const steps = (from: number, to: number, step: number) =>
  Array.from({ length: Math.round((to - from) / step) + 1 }, (_, index) => from + index * step);

/** Equal factors are equally far apart, so that ideal scaling is a straight line. */
function logarithmic(ticks: number[], values: number[]): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const first = Math.max(
    0,
    ticks.findLastIndex((tick) => tick <= least),
  );
  const last = Math.max(
    first + 1,
    ticks.findIndex((tick) => tick >= most),
  );
  const [low, high] = [Math.log(ticks[first] ?? 1), Math.log(ticks[last] ?? most)];
  const every = Math.ceil((last - first + 1) / MOST_TICKS);
  return {
    ticks: ticks.slice(first, last + 1).filter((_, index) => index % every === 0),
    place: (value) => (Math.log(value) - low) / (high - low),
  };
}

const POWERS_OF_TWO = steps(-40, 40, 1).map((power) => 2 ** power);
const ROUND_NUMBERS = steps(-9, 15, 1).flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));

export const doublings: Scale = (values) => logarithmic(POWERS_OF_TWO, values);
export const decades: Scale = (values) => logarithmic(ROUND_NUMBERS, values);

/** From 0, by the least of `units` that needs few enough ticks. */
const linear =
  (units: number[]): Scale =>
  (values) => {
    const most = Math.max(1, ...values);
    const step = units.find((unit) => unit * (MOST_TICKS - 1) >= most) ?? most;
    const top = Math.ceil(most / step) * step;
    return { ticks: steps(0, top, step), place: (value) => value / top };
  };

export const shares = linear([0.25, ...ROUND_NUMBERS.filter((unit) => unit > 0.25)]);
export const counts = linear(ROUND_NUMBERS.filter((unit) => unit >= 1));
export const sizes = linear(POWERS_OF_TWO.filter((unit) => unit >= 1));

interface Props {
  label: string;
  ranks: number[];
  curves: Curve[];
  scale: Scale;
  show(value: number): string;
}

export function Legend({ curves }: { curves: Curve[] }) {
  return (
    <div class="legend push">
      {curves.map(({ name, look }) => (
        <span key={name} class={look}>
          {name}
        </span>
      ))}
    </div>
  );
}

export function Plot({ label, ranks, curves, scale, show }: Props) {
  const [frame, width] = useSize<HTMLDivElement>();
  const up = scale(curves.flatMap(({ values }) => values));
  const [fewest = 1, most = 1] = [ranks[0], ranks.at(-1)];
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const across = (count: number) =>
    most > fewest ? Math.log(count / fewest) / Math.log(most / fewest) : 0.5;
  const x = (index: number) => left + (right - left) * across(ranks[index] ?? 1);
  const y = (value: number) => bottom - (bottom - MARGIN.top) * up.place(value);
  let labelled = -Infinity;
  return (
    <div ref={frame} class="curves">
      <svg
        width={width}
        height={HEIGHT}
        role="img"
        aria-label={`${label} against ranks. The table has the figures.`}
      >
        {up.ticks.map((tick) => (
          <g key={tick}>
            <line x1={left} x2={Math.max(left, right)} y1={y(tick)} y2={y(tick)} />
            <text x={left - 10} y={y(tick) + 4} text-anchor="end">
              {show(tick)}
            </text>
          </g>
        ))}
        {ranks.map((count, index) => {
          if (x(index) - labelled < LEAST_GAP) return null;
          labelled = x(index);
          return (
            <text key={count} x={x(index)} y={bottom + 18} text-anchor="middle">
              {count}
            </text>
          );
        })}
        <text x={(left + right) / 2} y={HEIGHT - 8} text-anchor="middle">
          ranks
        </text>
        {curves.toReversed().map(({ name, look, values }) => (
          <g key={name} class={look}>
            <polyline points={values.map((value, index) => `${x(index)},${y(value)}`).join(' ')} />
            {look !== 'ideal' &&
              values.map((value, index) => (
                <circle key={index} cx={x(index)} cy={y(value)} r="4">
                  <title>{`${name} on ${ranks[index]}: ${show(value)}`}</title>
                </circle>
              ))}
          </g>
        ))}
      </svg>
    </div>
  );
}
