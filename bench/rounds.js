// Runs contenders in turn and compares them. A machine's speed drifts, so a ratio is taken within each round.

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The batches in lines of "case bytes figure", which "start end" may follow, by "case bytes". */
function parse(output, label) {
  const cases = {};
  for (const [, name, ...numbers] of output.matchAll(/^(\w+ \d+) ([\d.]+)(?: ([\d.]+) ([\d.]+))?$/gm)) {
    const [figure, start, end] = numbers.map(Number);
    cases[name] ??= [];
    cases[name].push({ figure, start, end });
  }
  if (Object.keys(cases).length === 0) throw new Error(`${label} printed no figures`);
  return cases;
}

/** Runs each contender once a round, in an order that reverses every round. Gives each one's batches by round and case. */
export async function alternate(contenders, rounds) {
  const labels = Object.keys(contenders);
  const runs = Object.fromEntries(labels.map((label) => [label, []]));
  for (let round = 0; round < rounds; round++) {
    for (const label of round % 2 ? labels.toReversed() : labels) {
      if (process.stderr.isTTY) process.stderr.write(`round ${round + 1} of ${rounds}: ${label}\x1b[K\r`);
      runs[label].push(parse(await contenders[label](), label));
    }
  }
  return runs;
}

/** The rounds, with only the batches that are `wanted`. */
export const only = (rounds, wanted) =>
  rounds.map((cases) =>
    Object.fromEntries(Object.entries(cases).map(([name, all]) => [name, all.filter(wanted)])),
  );

const figureOf = (batches) => median(batches.map(({ figure }) => figure));

/** By case, the median over the rounds that have a figure for it. A case that has none is left out. */
function byCase(rounds, figure) {
  const figures = (name) => rounds.map((_, round) => figure(name, round)).filter(Number.isFinite);
  const entries = Object.keys(rounds[0]).map((name) => [name, median(figures(name))]);
  return Object.fromEntries(entries.filter(([, found]) => found !== undefined));
}

export const medians = (rounds) => byCase(rounds, (name, round) => figureOf(rounds[round][name]));

/** By case, the median of the rounds' ratios. */
export const ratios = (ours, theirs) =>
  byCase(ours, (name, round) => figureOf(ours[round][name]) / figureOf(theirs[round][name]));

/** The batches of all rounds as one round, for when few rounds have any on both sides. */
export const pooled = (rounds) => [
  Object.fromEntries(Object.keys(rounds[0]).map((name) => [name, rounds.flatMap((cases) => cases[name])])),
];

/**
 * By case, the ratio of the two sides' quickest batches, since whatever disturbs a batch only makes it slower. The
 * batches pass one of the `filters`: that which leaves the most on both sides.
 */
export function quickestRatios(ours, theirs, filters) {
  const filtered = filters.map((wanted) => [ours, theirs].map((rounds) => pooled(only(rounds, wanted))[0]));
  const fewest = (sides) => Math.min(...sides.map(({ length }) => length));
  const least = (batches) => Math.min(...batches.map(({ figure }) => figure));
  return byCase(pooled(ours), (name) => {
    const choices = filtered.map((sides) => sides.map((cases) => cases[name]));
    const [sides] = choices.toSorted((a, b) => fewest(b) - fewest(a));
    return fewest(sides) > 0 ? least(sides[0]) / least(sides[1]) : undefined;
  });
}

export const SUMMARIES = ['geometric mean', 'worst', 'cases'];

export function summary(ratios) {
  const figures = Object.values(ratios);
  const mean = Math.exp(figures.reduce((sum, ratio) => sum + Math.log(ratio), 0) / figures.length);
  return { 'geometric mean': mean, worst: Math.max(...figures), cases: figures.length };
}
