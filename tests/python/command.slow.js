// `tutti run` with Python, and its wheels. slow.js runs it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { strToU8, zipSync } from 'fflate';
import { run } from 'tutti-mpi';
import { root } from '../../scripts/build/util.js';
import { serve } from '../harness/browser.js';
import { command, folderWith, tutti } from '../harness/command.js';
import { source } from './programs.js';

const options = { timeout: 60_000 };
const wheel = zipSync({ 'unit/__init__.py': strToU8('NAME = "metre"') });
const WHEEL = 'unit-1.0-py3-none-any.whl';

test('a program sees the disk, its own folder and piped input', options, async () => {
  const cwd = folderWith({
    'src/main.py': source(`
      import helper
      if rank == 0: open(sys.argv[1], 'w').write(helper.WORD + input() + open('in.txt').read())`),
    'src/helper.py': 'WORD = "a"',
    'in.txt': 'c',
  });
  const { status, stderr } = await tutti(['run', '-n', '2', 'src/main.py', 'out.txt'], { cwd, input: 'b\n' });
  assert.deepEqual([status, stderr], [0, '']);
  assert.equal(readFileSync(join(cwd, 'out.txt'), 'utf8'), 'abc');
  assert.deepEqual(readdirSync(join(cwd, 'src')), ['helper.py', 'main.py']);
});

test('wheels come from a folder, or from a page that links to them', options, async (t) => {
  const page = `<a href="${WHEEL}#sha256=0">unit</a>`;
  const cwd = folderWith({
    'a.py': 'import unit; print(unit.NAME)',
    [`w/${WHEEL}`]: wheel,
    'w/index.html': page,
  });
  const server = await serve(cwd);
  t.after(server.close);
  for (const place of ['w', `${server.url}/w/`]) {
    const { stdout, stderr } = await tutti(['run', '-n', '1', '--wheels', place, 'a.py'], { cwd });
    assert.equal(stdout, 'metre\n', stderr);
  }
});

for (const [files, message] of [
  [{}, /no file or folder/],
  [{ 'w/notes.txt': '' }, /no \.whl file in w/],
  [{ 'w/numpy-2.0-cp314-cp314-manylinux2014_x86_64.whl': wheel }, /another platform.*pip download .* numpy/],
  [{ [`w/${WHEEL}`]: wheel.subarray(0, 40) }, /cannot unpack unit-1.0/],
  [{ [`w/${WHEEL}`]: wheel, 'w/Unit-2.0-py3-none-any.whl': wheel }, /clashes/],
  [{ 'w/unit.whl': wheel }, /not named as a wheel is/],
]) {
  test(`bad wheels: ${message.source}`, options, async () => {
    const cwd = folderWith({ 'a.py': '', ...files });
    const { status, stderr } = await tutti(['run', '--wheels', 'w', 'a.py'], { cwd });
    assert.equal(status, 1);
    assert.match(stderr, message);
  });
}

test('a page that lists no wheels is told from an empty folder', options, async (t) => {
  const server = await serve(folderWith({ 'index.html': 'An app' }));
  t.after(server.close);
  await assert.rejects(run({ python: '', wheels: `${server.url}/` }), /each wheel's own address/);
});

test('cancelling ends a download that has stalled', options, async (t) => {
  const controller = new AbortController();
  const server = createServer((_, response) => response.write('PK')).listen(0, '127.0.0.1');
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const wheels = `http://127.0.0.1:${server.address().port}/${WHEEL}`;
  const job = run(
    { python: '', wheels, onProgress: () => controller.abort() },
    { signal: controller.signal },
  );
  await assert.rejects(job, { name: 'AbortError' });
});

test('without Pyodide, one line says what to install', options, async () => {
  const cwd = folderWith({ 'a.py': '', 'package.json': '{ "type": "module" }' });
  cpSync(join(root, 'dist/node'), join(cwd, 'dist/node'), { recursive: true });
  cpSync(join(root, 'dist/mpi4py.whl'), join(cwd, 'dist/mpi4py.whl'));
  mkdirSync(join(cwd, 'node_modules'));
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies))
    symlinkSync(join(root, 'node_modules', name), join(cwd, 'node_modules', name), 'junction');
  const { stderr } = await command(process.execPath, ['dist/node/cli.js', 'run', 'a.py'], { cwd });
  assert.match(stderr, new RegExp(`^error.*: npm install pyodide@${peerDependencies.pyodide}\n$`));
});

test("the manual's program prints what the manual says", options, async () => {
  const manual = readFileSync(join(root, 'docs/python.md'), 'utf8');
  const [, program, printed] = manual.match(/```python\n(.*?)```.*?```text\n(.*?)```/s);
  const { stdout } = await tutti(['run', '-n', '4', 'sum.py'], { cwd: folderWith({ 'sum.py': program }) });
  assert.equal(stdout, printed);
});
