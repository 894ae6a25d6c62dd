// Each program of examples/c prints, on 4 ranks, what it printed under Open MPI 5.0.11, and passes the checks.
import { assert, environment, test, world } from '../harness/suite.js';
import { program, read } from './support.js';

const FOLDER = '../../examples/c';

const names =
  environment === 'node'
    ? (await import('node:fs'))
        .readdirSync(new URL(FOLDER, import.meta.url))
        .filter((name) => name.endsWith('.c'))
    : [];

for (const name of names) {
  test(
    `examples/c/${name}`,
    async () => {
      const { wasm, diagnostics } = await program(`${FOLDER}/${name}`, { flags: ['-Wall', '--check'] });
      const { stdout, stderr } = await (await world(4)).run({ wasm }, { check: true });
      assert.equal(stdout, await read(`${FOLDER}/expected/${name.replace(/c$/, 'txt')}`));
      assert.equal(diagnostics + stderr, '');
    },
    { only: ['node'] },
  );
}

// They abort if their result is wrong.
const SMALL = {
  bfs: ['2000', '2'],
  cg: ['12', '2'],
  jacobi: ['20', '10'],
  mandelbrot: ['40'],
  matmul: ['40', '2'],
  nbody: ['20', '10'],
  samplesort: ['5000'],
};
for (const [name, args] of Object.entries(SMALL)) {
  test(
    `bench/programs/${name}.c`,
    async () => {
      const { wasm } = await program(`../../bench/programs/${name}.c`);
      const { stdout } = await (await world(4)).run({ wasm }, { args });
      assert.match(stdout, new RegExp(`^${name} \\d+ [\\d.]+\\n$`));
    },
    { only: ['node'] },
  );
}
