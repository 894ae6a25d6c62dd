// Output that cannot be written: each subcommand says so in a line, and fails.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { root } from '../../scripts/build/util.js';
import { cli, command, folderWith } from '../harness/command.js';

const cwd = folderWith({
  'once.mjs': 'export default () => console.log("x".repeat(3000));',
  'yes.mjs': 'export default () => { for (;;) console.log("y"); };',
  'warn.mjs': 'export default () => { for (;;) console.error("y"); };',
  'abort.mjs': 'export default (comm, mpi) => mpi.abort(7);',
  'wrong.c': 'int main(void) {',
  'empty.c': 'int main(void) { return 0; }',
});
const env = { ...process.env, NODE: process.execPath, CLI: cli, PROBLEM: join(root, 'exercises/pi') };
const JUDGE = 'tutti judge "$PROBLEM" "$PROBLEM/submissions/accepted/cyclic.js"';

const shell = (line) => command('sh', ['-c', `tutti() { exec "$NODE" "$CLI" "$@"; }; ${line}`], { cwd, env });

async function assertFails(line, message, expectedStatus = 1) {
  const { status, stderr } = await shell(line);
  assert.match(stderr, message, line);
  assert.doesNotMatch(stderr, /node:|Node\.js/, line);
  assert.equal(status, expectedStatus, line);
}

/**
 * Puts a device in the test's folder, or gives false. A command that replaced its output could harm the system's own
 * device if root ran it, so root gets a node of its own. The numbers are those of Linux.
 */
function addDevice(name, device, minor) {
  if (process.platform !== 'linux') return false;
  if (process.getuid() === 0) spawnSync('mknod', [name, 'c', '1', String(minor)], { cwd });
  else symlinkSync(`/dev/${device}`, join(cwd, name));
  // A container may forbid making a device, and a file system opening it.
  return spawnSync('head', ['-c', '1', name], { cwd }).status === 0;
}

const hasDevices =
  addDevice('full', 'full', 7) && addDevice('full.csv', 'full', 7) && addDevice('null', 'null', 3);

describe('a full disk', { timeout: 180_000, skip: !hasDevices && 'no devices can be made here' }, () => {
  it('under standard output fails every subcommand', async () => {
    for (const line of [
      ...['tutti --version', 'tutti run --help', 'tutti run -n 1 once.mjs', 'tutti run -n 2 yes.mjs'],
      ...['tutti cc --version', 'tutti serve . --port 0', JUDGE],
    ]) {
      const message = /^error\[invalid-argument\]: cannot write standard output: ENOSPC.*\n$/;
      await assertFails(`${line} > full`, message);
    }
  });

  it('under standard error ends the job', () => assertFails('tutti run -n 1 warn.mjs 2> full', /^$/));

  it('is noticed where it cuts the last write short', () =>
    assertFails('ulimit -f 1; tutti run -n 1 once.mjs > cut.txt', /cannot write standard output: EFBIG/));

  it('under a file that the command writes is reported with its name', async () => {
    const message = /cannot write full: ENOSPC/;
    await assertFails('tutti run -n 1 --trace full once.mjs', message);
    await assertFails('tutti cc empty.c -o full', message);
    await assertFails('tutti cc -c empty.c -o full', /No space left/);
    await assertFails(`${JUDGE} --csv full.csv`, /cannot write full\.csv: ENOSPC/);
  });

  it('the compiler writes into a device, and does not replace it', async () => {
    assert.equal((await shell('tutti cc -c empty.c -o null')).status, 0);
    await assertFails('tutti cc -c wrong.c -o null', /error: /);
    for (const name of ['null', 'full']) assert.ok(statSync(join(cwd, name)).isCharacterDevice(), name);
  });

  it("does not hide the job's own failure", () =>
    assertFails('tutti run -n 1 --trace full abort.mjs', /cannot write .*\nerror\[aborted\]/, 7));
});

it('the compiler writes into a named pipe, and does not replace it', { timeout: 120_000 }, async () => {
  for (const flags of ['', '-c']) {
    const reader = 'rm -f pipe; mkfifo pipe; cat pipe > piped &';
    const line = `${reader} if (tutti cc ${flags} empty.c -o pipe); then wait; else kill $!; fi`;
    await shell(`tutti cc ${flags} empty.c -o plain`);
    assert.equal((await shell(line)).stderr, '');
    assert.ok(statSync(join(cwd, 'pipe')).isFIFO());
    assert.deepEqual(readFileSync(join(cwd, 'piped')), readFileSync(join(cwd, 'plain')));
  }
});

it('a closed pipe ends every subcommand quietly', { timeout: 120_000 }, async () => {
  for (const line of [
    'tutti --help',
    'tutti run -n 2 yes.mjs',
    'tutti cc --help',
    'tutti serve . --port 0',
    JUDGE,
  ]) {
    // The reader closes its end, and only then lets the command start.
    const script = `rm -f go; mkfifo go; { cat go; (${line}); echo $? >&2; } | { exec 0<&-; : > go; }`;
    assert.equal((await shell(script)).stderr, '141\n', line);
  }
});
