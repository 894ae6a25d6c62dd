// Two seeded programs against the output on which Open MPI 5.0.11 and MPICH 5.0.2 agree. Each line of
// conformance/expected/PROGRAM.nRANKS.txt is one case. Cases on which the two disagree are left out: structs
// that mix sticky and plain bounds, and alltoallw on one rank.
import { assert, environment, rejects, test, world } from '../harness/suite.js';
import { program, read, readBytes } from './support.js';

const SEED = '1';

/** Components, which stand for their algorithms, and the algorithms for one rank or for several machines. */
const LEFT_OUT = /^(basic|tuned|shm|hier|self|local|two_level.*)$/;

/** The files of format 1 are those sources as release 0.1.0 compiled them, with -Os -g0 -s. */
const BUILDS = {
  32: (name) => readBytes(`conformance/${name}-format-1.wasm`),
  64: async (name) => (await program(`conformance/${name}.c`, { headers: ['conformance/common.h'] })).wasm,
};

/** Runs the cases numbered below `limit`. */
async function check(name, ranks, { limit = Infinity, multiMemory, algorithms, bits = 64 }) {
  const number = (line) => Number.parseInt(line, 10);
  const lines = (await read(`conformance/expected/${name}.n${ranks}.txt`)).trimEnd().split('\n');
  const expected = lines.filter((line) => number(line) < limit);
  const wasm = await BUILDS[bits](name);
  const args = [SEED, String(number(expected.at(-1)) + 1)];
  const { stdout } = await (await world(ranks)).run({ wasm, multiMemory }, { args, algorithms });
  const printed = new Set(stdout.split('\n'));
  assert.deepEqual(
    expected.filter((line) => !printed.has(line)).slice(0, 3),
    [],
    `lines that were not printed on ${ranks} ranks, with the pins ${JSON.stringify(algorithms)}`,
  );
}

const SETS = [['datatypes', 2], ...[1, 2, 5, 8].map((ranks) => ['collectives', ranks])];

for (const [name, ranks] of SETS) {
  for (const bits of [32, 64])
    test(`conformance: all ${name} on ${ranks} ranks, in ${bits} bits`, () => check(name, ranks, { bits }), {
      only: ['node'],
    });
}

/** The names that the engine offers in place of a wrong one. */
async function choices(algorithms) {
  const { message } = await rejects(
    (await world(1)).run(() => {}, { algorithms }),
    { code: 'invalid-argument' },
  );
  return /(?:they are|choose from) (.*)/.exec(message)[1].split(', ');
}

/** Sets of pins that together hold every algorithm. Calls do not affect each other's choice, so each pins them all. */
async function pinSets() {
  const sets = [];
  for (const call of await choices({ none: 'none' })) {
    const names = await choices({ [call]: 'none' });
    for (const [turn, name] of names.filter((name) => !LEFT_OUT.test(name)).entries()) {
      sets[turn] = { ...sets[turn], [call]: name };
    }
  }
  return sets;
}

test(
  'conformance: all collectives with each algorithm pinned',
  async () => {
    const sets = await pinSets();
    assert.isAtLeast(sets.length, 5);
    for (const algorithms of sets)
      for (const ranks of [2, 5, 8]) await check('collectives', ranks, { algorithms });
  },
  { only: ['node'], timeout: 240_000 },
);

/** A module that defines two memories. */
const TWO_MEMORIES = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 5, 5, 2, 0, 0, 0, 0);

for (const multiMemory of [true, false]) {
  test(
    `conformance: a part, ${multiMemory ? 'with' : 'without'} multi-memory`,
    async () => {
      assert.isTrue(WebAssembly.validate(TWO_MEMORIES), `${environment} has multi-memory`);
      for (const bits of [32, 64]) await check('datatypes', 2, { multiMemory, bits });
      await check('collectives', 2, { multiMemory, limit: 160 });
      await check('collectives', 5, { multiMemory, limit: 96 });
    },
    { only: ['chromium', 'firefox'], timeout: 120_000 },
  );
}
