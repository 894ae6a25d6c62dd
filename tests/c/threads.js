// A rank's threads: the library, what they share, how they end, and their deadlocks.
import { assert, environment, rejects, test, world } from '../harness/suite.js';
import { lineOf, program } from './support.js';

const C = 'programs/threads.c';
const CPP = 'programs/threads.cpp';
const FLAGS = { [C]: [], [CPP]: ['-O1', '-std=c++20'] };

async function run(args, { source = C, ranks = 1, onFiles, ...options } = {}) {
  const { wasm } = await program(source, { flags: FLAGS[source] });
  return (await world(ranks)).run({ wasm, onFiles }, { args, timeoutMs: 50_000, ...options });
}

const lines = (...texts) => texts.map((text) => `${text}\n`).join('');
const place = async (name, source = C) => `${source.split('/')[1]}:${await lineOf(source, name)}`;
const sites = ({ report }) =>
  report.labels.map(({ call, text, file, line }) => `${call} ${text} ${file}:${line}`);

async function* neverEnding() {
  yield await new Promise(() => {});
}

test('pthreads and C11 threads do as on Linux', async () => {
  const { stdout } = await run(['library']);
  const expected = lines(
    '8000 8000 8000 8000 8028',
    'own 7 inits 1 destroyed 10 serial 100',
    'inner handler',
    'outer handler',
    `exit ${2 ** 40}`,
    ...Array(4).fill('cancelled 1'),
    'timed out 1 1',
    'stacks 1 1',
    'no argument',
    'int 5',
    'c11 -42',
  );
  assert.equal(stdout, expected);
});

test("C++'s threads do as on Linux", async () => {
  const { stdout } = await run([], { source: CPP });
  const destroyed = ['thread-local destroyed', 'automatic destroyed'];
  assert.equal(stdout, lines(...destroyed, 42, 'from another thread', 'timed out 1', 2 ** 40 + 2));
});

test("threads' output keeps the order of their locks and messages", async () => {
  assert.equal((await run(['order'], { ranks: 2 })).stdout, lines(...Array(400).keys()));
});

test('threads share descriptors, the current folder and standard input', async () => {
  const text = Array.from({ length: 30_000 }, (_, index) => index).join(' ');
  async function* pipe() {
    yield text;
  }
  for (const stdin of [text, pipe()]) {
    let written;
    const { stdout } = await run(['files'], { stdin, onFiles: (files) => (written = files) });
    assert.equal(stdout, lines('position 100', 'closed 1', 'size 100', `sum ${(29_999 * 30_000) / 2}`));
    assert.equal(
      new TextDecoder().decode(written['inner/log'].sort()),
      'abcd'.replace(/./g, '$&'.repeat(25)),
    );
  }
});

for (const ending of ['main_returns', 'thread_exits']) {
  test(`${ending} ends the threads that block, sleep, read or spin`, async () => {
    for (const idling of ['block', 'sleep', 'read', 'spin']) {
      const { stdout, stderr } = await run([ending, idling], { stdin: neverEnding() });
      assert.deepEqual([stdout, stderr], ['unfinished line', ''], idling);
    }
  });
}

test('after pthread_exit in main, the last thread ends the rank', async () => {
  assert.equal((await run(['main_leaves'])).stdout, 'main left 9\n');
});

test("a thread's exit status fails the job", async () => {
  await rejects(run(['thread_exits_badly']), { code: 'rank-failed', exitCode: 3, stdout: 'unfinished line' });
});

test("a thread's crash has its number and its lines", async () => {
  const { message } = await rejects(run(['crashes']), { code: 'rank-failed', rank: 0, stdout: 'last words' });
  assert.match(message, /bad address/);
  assert.deepEqual(message.split('\n').slice(1), [`    at wild (${await place('wild')})`, '    in thread 2']);
  const aborted = await rejects(run(['aborts']), { message: /abort\(\) was called/ });
  assert.include(aborted.message, await place('give_up'));
});

test('an exception that leaves a thread has its text and its throw', async () => {
  const { message } = await rejects(run(['throws'], { source: CPP }), { message: /nobody catches this/ });
  assert.include(message, await place('fail', CPP));
});

test("a thread's stack overflow is reported", async () => {
  await rejects(run(['overflows']), {
    message: /stack overflow.* 8 MiB.*pthread_attr_setstacksize.*\n +at use_stack/,
  });
});

test('threads that block each other are reported with their lines', async () => {
  assert.deepEqual(sites(await rejects(run(['deadlocks']), { code: 'deadlock', rank: 0 })), [
    `pthread_join blocks the main thread ${await place('deadlocks')}`,
    `pthread_mutex_lock blocks thread 1 ${await place('lock_both')}`,
    `pthread_mutex_lock blocks thread 2 ${await place('lock_both')}`,
  ]);
  assert.deepEqual(sites(await rejects(run(['is_forgotten']), { code: 'deadlock' })), [
    `sem_wait blocks the main thread ${await place('is_forgotten')}`,
  ]);
  const { report } = await rejects(run(['deadlocks'], { source: CPP }), { code: 'deadlock' });
  const expected = [await lineOf(CPP, 'joiner'), await lineOf(CPP, 'waiter')];
  assert.deepEqual(
    report.labels.map(({ line }) => line),
    expected,
  );
});

test('ranks that wait in MPI deadlock once their other threads have blocked or ended', async () => {
  const { report } = await rejects(run(['waits_for_message'], { ranks: 2 }), { code: 'deadlock' });
  assert.deepInclude(report.labels[0], { call: 'MPI_Recv', line: await lineOf(C, 'waits_for_message') });
});

test('a cancel ends threads that spin, and the world goes on', async () => {
  const controller = new AbortController();
  const job = run(['all_spin'], { signal: controller.signal, onOutput: () => controller.abort('enough') });
  assert.equal(await rejects(job), 'enough');
  assert.equal((await run(['main_leaves'])).stdout, 'main left 9\n');
});

// Chromium has room for about 124 memories.
test('threaded jobs in a row each begin with a clean memory', async () => {
  for (let job = 0; job < (environment === 'chromium' ? 45 : 3); job++)
    assert.equal((await run(['soils'], { ranks: 3 })).stdout, '0 found old data\n'.repeat(3));
});

test("sysconf counts the machine's cores", async () => {
  const cores = globalThis.navigator?.hardwareConcurrency ?? (await import('node:os')).availableParallelism();
  assert.equal((await run(['cores'])).stdout, `${cores}\n`);
});
