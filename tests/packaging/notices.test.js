// The licences of bundled code travel with the package and with the playground.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const read = (folder) =>
  readFileSync(new URL(`../../${folder}/THIRD-PARTY-NOTICES.txt`, import.meta.url), 'utf8');

test('the notices cover each way in which code is bundled, and no tool', () => {
  const notices = read('dist');
  const lists = (name) => notices.includes(`\n${name} `);
  const bundled = [
    ...['msgpackr', '@bjorn3/browser_wasi_shim', 'quickjs-emscripten-core', 'yaml'],
    ...['preact', '@codemirror/view', '@fontsource-variable/inter', 'coi-serviceworker'],
    ...['wasmparser', 'musl', 'libcxx', 'dlmalloc', 'rustc_apfloat', 'mpi4py'],
  ];
  assert.deepEqual(
    bundled.filter((name) => !lists(name)),
    [],
  );
  assert.deepEqual(['esbuild', 'typescript', 'syn', 'fastrand'].filter(lists), []);
  assert.match(notices, /Copyright .* Fabrice Bellard/);
  assert.match(notices, /SIL OPEN FONT LICENSE/);
  assert.equal(read('dist/www'), notices);
});
