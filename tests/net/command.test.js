// `tutti run --join`, as a process on each machine.
import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import { root } from '../../scripts/build/util.js';
import { command, folderWith, tutti } from '../harness/command.js';
import { isolated, lineLike, openLab, roomAt } from './lab.js';

const timeout = 120_000;
const folder = folderWith({
  nodes: 'localhost:4\n',
  'hosts.js':
    'export default (comm, mpi) => { const all = comm.gather(mpi.host); if (all) console.log(all.join(" ")); }',
  'forever.js': `export default (comm) => {
    comm.barrier();
    if (comm.rank === 0) console.log('running');
    for (;;) comm.barrier();
  }`,
  'traffic.js': `export default (comm) => {
    const size = 100_000, sums = new Float64Array(size);
    let wrong = 0;
    comm.allreduceInto(Float64Array.from(sums, (_, i) => i * (comm.rank + 1)), sums, 'sum');
    wrong += sums.filter((sum, i) => sum !== i * 10).length;
    for (let round = 0; round < 20; round++) {
      const got = comm.alltoall(Array.from({ length: comm.size }, (_, to) => [round, comm.rank, to].join().repeat(500)));
      wrong += got.filter((text, from) => text !== [round, from, comm.rank].join().repeat(500)).length;
    }
    const all = comm.gather(wrong);
    if (all) console.log('wrong:', all.join(' '));
  }`,
});
const file = (name) => join(folder, name);
const conformance = join(root, 'tests/c/conformance');
/** What Open MPI needs to run as root and on few cores. MPICH needs nothing. */
const OPEN_MPI = {
  OMPI_ALLOW_RUN_AS_ROOT: '1',
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
  OMPI_MCA_rmaps_base_oversubscribe: '1',
  PRTE_MCA_rmaps_default_mapping_policy: ':oversubscribe',
};
let lab, server;

before(async () => {
  lab = await openLab(3);
  server = await lab.hub.serve(folder);
});
after(() => lab.close());

/** The words of each machine's command. */
function commands(ranks, ...args) {
  const flags = ['--join', roomAt(server), '--hosts', String(ranks.length)];
  return ranks.map((count, host) =>
    lab.machines[host].tuttiRun('-n', String(count), ...flags, '--host-index', String(host), ...args),
  );
}

/** Host 0's output, of a job that succeeds and prints nothing elsewhere. */
async function outputOf(ranks, ...args) {
  const runs = commands(ranks, ...args).map((words, host) => lab.machines[host].run(words, { timeout }));
  const ends = await Promise.all(runs);
  assert.deepEqual(
    ends.map(({ status, stderr }) => [status, stderr]),
    ranks.map(() => [0, '']),
  );
  for (const { stdout } of ends.slice(1)) assert.equal(stdout, '');
  return ends[0].stdout;
}

for (const ranks of [
  [2, 3],
  [1, 3, 4],
]) {
  test(`the conformance collectives match on hosts of ${ranks.join(' + ')} ranks`, { timeout }, async () => {
    const source = join(conformance, 'collectives.c');
    const size = ranks.reduce((a, b) => a + b);
    const expected = readFileSync(join(conformance, `expected/collectives.n${size}.txt`), 'utf8')
      .trimEnd()
      .split('\n');
    // Compiled once, into the cache that the machines share.
    await tutti(['run', '-n', '1', source, '1', '0'], { timeout });
    const printed = await outputOf(ranks, source, '1', String(Number.parseInt(expected.at(-1), 10) + 1));
    const lines = new Set(printed.split('\n'));
    assert.ok(expected.length > 300);
    assert.deepEqual(expected.filter((line) => !lines.has(line)).slice(0, 3), []);
  });
}

test("threads' output keeps its order across machines", { timeout }, async () => {
  const source = join(root, 'tests/c/programs/threads.c');
  await tutti(['run', '-n', '1', source, 'cores'], { timeout });
  assert.equal(await outputOf([1, 1], source, 'order'), `${[...Array(400).keys()].join('\n')}\n`);
});

test('host 0 makes up a room, and machines are numbered as they join', { timeout }, async () => {
  const [first, second] = lab.machines;
  const lead = first.start(
    first.tuttiRun('-n', '2', '--hosts', '2', '--join', server.replace('http', 'ws'), file('hosts.js')),
  );
  const [, room] = await lineLike(lead.stderr, /--join (\S+)/);
  assert.match(room, /\/[\da-f-]{36}$/);
  const [printed, joiner] = await Promise.all([
    text(lead.stdout),
    second.run(second.tuttiRun('-n', '1', '--join', room, file('hosts.js'))),
  ]);
  assert.deepEqual([printed, joiner.status], ['0 0 1\n', 0]);
});

test('mpiexec gives each machine the host count and its index', { timeout }, async () => {
  const room = roomAt(server);
  const parts = lab.machines.flatMap((machine, host) => [
    ...(host > 0 ? [':'] : []),
    ...[
      '-n',
      '1',
      ...machine.hop,
      ...machine.tuttiRun('-n', String(3 - host), '--join', room, file('hosts.js')),
    ],
  ]);
  const env = { ...process.env, ...OPEN_MPI };
  const { status, stdout, stderr } = await lab.hub.run(['mpiexec', ...parts], { env });
  assert.deepEqual([status, stdout], [0, '0 0 0 1 1 2\n'], stderr);
});

test("a launcher's only process is the only host, and waits for nobody", { timeout }, async () => {
  const [machine] = lab.machines;
  const job = (...flags) => machine.tuttiRun('-n', '2', ...flags, file('hosts.js'));
  const joining = () => job('--join', roomAt(server), '--join-timeout', '10');
  const env = { ...process.env, ...OPEN_MPI };
  for (const { status, stdout, stderr } of [
    await machine.run(['mpiexec', '-n', '1', ...joining()], { env }),
    await machine.run(['mpiexec', '-n', '1', ...job()], { env }),
    await machine.run(joining(), { env: { ...env, OMPI_COMM_WORLD_SIZE: '1', OMPI_COMM_WORLD_RANK: '0' } }),
    await machine.run(joining(), { env: { ...env, SLURM_STEP_NUM_TASKS: '1', SLURM_PROCID: '0' } }),
  ])
    assert.deepEqual([status, stdout], [0, '0 0\n'], stderr);
});

test("the manual's line for MPICH starts one process on a node of several slots", { timeout }, async (t) => {
  if (!(await command('mpiexec', ['--version'])).stdout.includes('HYDRA')) return t.skip('this is not MPICH');
  const manual = readFileSync(join(root, 'docs/machines.md'), 'utf8');
  const [, flags] = manual.match(/^mpiexec (.*) tutti run .*# MPICH$/m);
  // Hydra takes its nodes from this file as it does from a batch system.
  const env = { ...process.env, HYDRA_HOST_FILE: file('nodes') };
  const words = ['mpiexec', ...flags.split(' '), 'printenv', 'PMI_SIZE'];
  assert.equal((await lab.hub.run(words, { env })).stdout, '1\n');
});

test('Node refuses by name the servers that it would never use', { timeout }, async () => {
  for (const [url, part] of [
    ['turns:lab:secret@127.0.0.1:5349', 'turns:'],
    ['stuns:127.0.0.1:5349', 'stuns:'],
    ['turn:lab:secret@127.0.0.1:3478?transport=tcp', '?transport=tcp'],
    ['turn:lab:secret@127.0.0.1:3478?transport=TLS', '?transport=TLS'],
    ['turn:lab:secret@127.0.0.1:3478?transport=udp'],
  ]) {
    const flags = ['--join', roomAt(server), '--hosts', '1', '--ice-server', url];
    const [machine] = lab.machines;
    const { status, stderr } = await machine.run(machine.tuttiRun('-n', '1', ...flags, file('hosts.js')));
    assert.equal(status, part ? 1 : 0, stderr);
    if (!part) continue;
    assert.match(stderr, /^error\[unsupported\]: join: Node cannot use .*UDP/);
    assert.ok(stderr.includes(`no ${part} `) && !stderr.includes('secret'), stderr);
  }
});

test("srun's variables give the count and the index, but not those of a batch script", {
  timeout,
}, async () => {
  const room = roomAt(server);
  const ends = await Promise.all(
    [1, 0].map((index, host) => {
      const env = { ...process.env, SLURM_STEP_NUM_TASKS: '2', SLURM_PROCID: String(index) };
      return lab.machines[host].run(
        lab.machines[host].tuttiRun('-n', String(host + 1), '--join', room, file('hosts.js')),
        { env },
      );
    }),
  );
  assert.deepEqual(
    ends.map(({ stdout }) => stdout),
    ['', '0 0 1\n'],
  );
  const env = { ...process.env, SLURM_NTASKS: '2', SLURM_PROCID: '0' };
  assert.equal((await tutti(['run', '-n', '2', file('hosts.js')], { env })).stdout, '0 0\n');
});

test('flags that cannot work are refused with the cure', { timeout }, async () => {
  const room = roomAt(server);
  const cases = [
    [['--hosts', '2'], /need a place to meet/],
    [[], /mpiexec started 3 copies.*--join.*--hosts 1/, { PMI_SIZE: '3', PMI_RANK: '1' }],
    [['--join', server], /names no room/],
    [['--join', 'lab', '--hosts', '2'], /no address like ws:/],
    [['--join', room, '--hosts', '2', '--host-index', '2'], /numbered from 0/],
    [['--join', room, '--hosts', '2', '--relay'], /needs a turn: server/],
    [['--join', room, '--ice-server', 'turn:127.0.0.1'], /turn:USER:PASSWORD@HOST:PORT/],
  ];
  for (const [flags, message, variables] of cases) {
    const { status, stderr } = await tutti(['run', ...flags, file('hosts.js')], {
      env: { ...process.env, ...variables },
    });
    assert.equal(status, 1);
    assert.match(stderr, /^error\[invalid-argument\]/);
    assert.match(stderr, message);
  }
});

/** Starts an endless job on three machines, and lets `strike` at host 1. The others must name it in time. */
async function assertSurvivorsFail(strike) {
  const children = commands([1, 1, 2], file('forever.js')).map((words, host) =>
    lab.machines[host].start(words),
  );
  const ends = children.map((child) => Promise.all([text(child.stderr), once(child, 'exit')]));
  await lineLike(children[0].stdout, /running/);
  const start = performance.now();
  const mend = strike(children[1]);
  const reported = children.filter((_, host) => host !== 1).map((child) => once(child.stderr, 'data'));
  await Promise.all(reported).finally(mend);
  assert.ok(performance.now() - start < 10_000, `it took ${performance.now() - start} ms`);
  for (const [stderr, [status]] of [await ends[0], await ends[2]]) {
    assert.match(stderr, /^error\[peer-lost\]: host 1 /);
    assert.equal(status, 1);
  }
  return ends[1];
}

test('a killed host fails every survivor within 10 seconds', { timeout }, async () => {
  await assertSurvivorsFail((child) => void child.kill('SIGKILL'));
});

test('so does a partition, on both of its sides', { timeout }, async () => {
  const [stderr] = await assertSurvivorsFail((child) => lab.cut(1, child));
  assert.match(stderr, /^error\[peer-lost\]: host \d /);
});

test('a job runs through coturn, also with 20 ms of delay and 1% loss', { timeout }, async () => {
  const { address } = lab.hub;
  // A relay admits whoever shares the address of the peer's relay. A machine that did would go round the bad line.
  const relayAddress = isolated ? address : '127.0.0.2';
  const probe = createSocket('udp4').bind(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  probe.close();
  const turn = lab.hub.start([
    ...[
      'turnserver',
      '-n',
      '--no-cli',
      '--no-tcp',
      '--no-tls',
      '--no-dtls',
      '--allow-loopback-peers',
      '--log-file=stdout',
    ],
    ...[
      `--listening-ip=${address}`,
      `--relay-ip=${relayAddress}`,
      `--listening-port=${port}`,
      '--relay-threads=1',
    ],
    ...[
      '--lt-cred-mech',
      '--realm=tutti',
      '--user=lab:p@ss/word',
      `--userdb=${file('turn.db')}`,
      `--pidfile=${file('turn.pid')}`,
    ],
  ]);
  await lineLike(turn.stdout, /Total General servers|SQLite DB connection success/);
  const through = (port) =>
    outputOf([2, 2], '--relay', '--ice-server', `turn:lab:p@ss/word@${address}:${port}`, file('traffic.js'));
  assert.equal(await through(port), 'wrong: 0 0 0 0\n');

  // A packet passes this twice: on its way to the server, and from it.
  const lossy = lab.hub.start([
    process.execPath,
    join(root, 'tests/net/lossy.js'),
    address,
    String(port),
    '10',
    '0.005',
  ]);
  assert.equal(await through((await lineLike(lossy.stdout, /port (\d+)/))[1]), 'wrong: 0 0 0 0\n');
  lossy.stdin.write('\n');
  const { passed, dropped } = JSON.parse((await lineLike(lossy.stdout, /\{.*\}/))[0]);
  assert.ok(passed > 2000 && dropped >= 10, `${passed} passed and ${dropped} dropped`);
});
