// Ranks in Rust, without wasm-pack, which takes minutes to install. `npm run test:rust` has the rest.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, it } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createWorld } from 'tutti-mpi';
import { cargoPlainWasm } from '../../scripts/build/toolchain.js';
import { exec, root } from '../../scripts/build/util.js';
import { bindgen } from '../../scripts/build/wasm.js';
import { CALLS } from './calls.js';

const timeout = 60_000;
const folder = join(root, 'target/crate/quick');
const rust = pathToFileURL(join(folder, 'cases.js'));
let world;

before(
  async () => {
    const built = cargoPlainWasm([
      'build',
      '--quiet',
      '--locked',
      '--manifest-path',
      'tests/crate/cases/Cargo.toml',
    ]);
    exec(bindgen(), ['--plain', join(built, 'debug/cases.wasm'), folder]);
    world = await createWorld({ ranks: 3 });
  },
  { timeout: 10 * 60_000 },
);
after(() => world?.close());

it("gives the standard's results for every call", { timeout }, async () => {
  const { results, stdout } = await world.run({ rust }, { args: ['a'] });
  assert.deepEqual([results, stdout], [[3, 3, 3], '3 ranks, ["a"]\n']);
  for (const entry of CALLS) await world.run({ rust, entry });
});

it('fails the job with the message and the place of a panic', { timeout }, () =>
  assert.rejects(world.run({ rust, entry: 'fault' }, { args: 'panic' }), {
    rank: 1,
    message: /panicked at src\/faults.rs:\d+:\d+:\nno luck on 1/,
  }),
);
