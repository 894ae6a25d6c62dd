// npm run test:rust: builds the crates of this folder with wasm-pack, and runs the tests that need them.
import { join } from 'node:path';
import { exec, root } from '../../scripts/build/util.js';
import { SHARED_MEMORY, wasmPack } from '../../scripts/build/wasm-pack.js';

exec('cargo', ['test', '--quiet', '--doc', '-p', 'tutti-mpi']);

const outDir = (target) => ['--out-dir', join(root, 'target/crate', target)];
wasmPack(join(root, 'tests/crate/cases'), outDir('bundler'));
for (const target of ['web', 'nodejs'])
  wasmPack(join(root, 'tests/crate/cases'), ['--target', target, '--no-opt', ...outDir(target)]);
wasmPack(join(root, 'tests/crate/cases'), [
  '--target',
  'web',
  '--no-opt',
  ...outDir('shared'),
  ...SHARED_MEMORY,
]);

const files = ['tests/harness/run-suites.js', 'tests/crate/command.slow.js', 'tests/crate/example.slow.js'];
exec(process.execPath, ['--test', '--test-concurrency=1', '--test-reporter=spec', ...files], {
  TUTTI_TEST_SUITES: JSON.stringify(['tests/crate/ranks.js']),
});
