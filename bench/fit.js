// npm run fit -- [--ranks 2,4,8,16] [--rounds 3] [--seconds 0.02]
// Times every algorithm of `tuned` on this machine, and writes the fastest into src/coll/fitted.rs.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createWorld } from 'tutti-mpi';
import { exec, root } from '../scripts/build/util.js';
import { pathOf } from './contenders.js';
import { alternate, medians } from './rounds.js';

const SIZES = [64, 1024, 16_384, 262_144];
/** An algorithm that wins one size keeps the next, unless another is this many times as fast. That keeps noise out. */
const CLEARLY_FASTER = 1.15;

/** By the name of their module in src/coll/algorithms. */
const ALGORITHMS = {
  bcast: ['linear', 'binomial', 'pipeline', 'scatter_allgather'],
  gather: ['linear', 'binomial'],
  scatter: ['linear', 'binomial'],
  allgather: ['linear', 'ring', 'bruck', 'recursive_doubling'],
  alltoall: ['linear', 'pairwise', 'bruck'],
  reduce: ['linear', 'binomial', 'rabenseifner'],
  allreduce: ['linear', 'recursive_doubling', 'ring', 'rabenseifner'],
  reduce_scatter: ['linear', 'recursive_halving', 'ring'],
  scan: ['linear', 'recursive_doubling'],
};

const text = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({
  options: { ranks: text('2,4,8,16'), rounds: text('3'), seconds: text('0.02') },
});
const wasm = readFileSync(join(root, pathOf('algorithms')));

/** The algorithm to use at each of the sizes. */
async function winners(world, collective) {
  const args = [values.seconds, collective, ...SIZES].map(String);
  const contender = (name) => async () =>
    (await world.run({ wasm }, { args, algorithms: { [collective]: name } })).stdout;
  const names = ALGORITHMS[collective];
  const runs = await alternate(
    Object.fromEntries(names.map((name) => [name, contender(name)])),
    Number(values.rounds),
  );
  const chosen = [];
  for (const bytes of SIZES) {
    const time = (name) => medians(runs[name])[`${collective} ${bytes}`];
    const [fastest] = names.toSorted((a, b) => time(a) - time(b));
    const last = chosen.at(-1) ?? fastest;
    chosen.push(time(last) < CLEARLY_FASTER * time(fastest) ? last : fastest);
  }
  return chosen;
}

/** Each ends half way between two measured sizes, on a logarithmic scale. */
function rules(collective, ranks, chosen) {
  const cores = ranks > availableParallelism() ? 'Shared' : 'Own';
  return chosen.flatMap((name, index) => {
    const bytes = index + 1 < SIZES.length ? Math.sqrt(SIZES[index] * SIZES[index + 1]) : 'MANY';
    return name === chosen[index + 1]
      ? []
      : `Fitted(${cores}, ${ranks}, ${bytes}, &${collective}::${name.toUpperCase()})`;
  });
}

const table = Object.fromEntries(Object.keys(ALGORITHMS).map((collective) => [collective, []]));
for (const ranks of values.ranks
  .split(',')
  .map(Number)
  .toSorted((a, b) => a - b)) {
  const world = await createWorld({ ranks });
  for (const collective of Object.keys(table)) {
    const chosen = await winners(world, collective);
    console.log(`${collective} on ${ranks} ranks: ${chosen.join(', ')}`);
    table[collective].push(...rules(collective, ranks, chosen));
  }
  await world.close();
}

const kindsOf = (collective) =>
  collective === 'scan'
    ? 'Kind::Scan | Kind::Exscan'
    : `Kind::${collective.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase())}`;
const file = join(root, 'src/coll/fitted.rs');
writeFileSync(
  file,
  `//! The fastest algorithms on a machine with ${availableParallelism()} cores. Do not edit: \`npm run fit\` writes this.

use super::algorithms::{${Object.keys(table)}};
use super::decision::{Fitted, MANY};
use super::shape::{Cores, Kind};

pub fn rules(kind: Kind) -> &'static [Fitted] {
    use Cores::*;
    match kind {
        ${Object.entries(table).map(([collective, each]) => `${kindsOf(collective)} => &[${each}]`)},
        _ => &[],
    }
}
`,
);
exec('rustfmt', ['--edition', '2024', file]);
