// How Python jobs fail. A portable suite, which slow.js runs.
import { assert, rejects, test } from '../harness/suite.js';
import { python } from './programs.js';

const placesOf = ({ report }) =>
  report.labels.map(({ rank, file, line }) => `${rank} ${file}:${line}`).sort();

test('an exception on one rank ends the job with its traceback', async () => {
  const job = python(
    `
    import helper
    if rank == 1:
        print('so far', end='')
        helper.divide(0)
    comm.Barrier()`,
    { files: { 'helper.py': 'def divide(n):\n    return 1 / n' } },
  );
  const error = await rejects(job, { code: 'rank-failed', rank: 1, exitCode: 1, stdout: 'so far' });
  assert.match(
    error.message,
    /^rank 1: ZeroDivisionError: division by zero\nTraceback.*\n {2}File "program.py", line 5.*\n +helper.divide\(0\)/,
  );
  assert.deepEqual(placesOf(error), ['1 helper.py:2']);
});

test('a syntax error has its line', async () => {
  const error = await rejects(python('x = 1\nprint "x"'), { code: 'compile-error', message: /SyntaxError/ });
  assert.match(placesOf(error)[0], /program.py:3/);
});

test('a missing package is told with the command that gets it', () =>
  rejects(python('import numpy'), { code: 'rank-failed', message: /pip download .* -d wheels numpy/ }));

test("a deadlock has each rank's line", async () => {
  const job = python(`
    if rank == 0:
        comm.recv(source=1)
    else:
        comm.Recv(bytearray(1), source=0)`);
  assert.deepEqual(placesOf(await rejects(job, { code: 'deadlock' })), ['0 program.py:3', '1 program.py:5']);
});

test('a deadlock with a rank that has ended names the one that waits', async () => {
  const error = await rejects(python('if rank: comm.recv(source=0)'), { code: 'deadlock' });
  assert.include(placesOf(error), '1 program.py:2');
});

test("collectives that differ have each rank's line", async () => {
  const job = python(
    'if rank: comm.Barrier()\nelse: comm.Allreduce(MPI.IN_PLACE, bytearray(1), MPI.BOR)',
    {},
    { check: true },
  );
  const error = await rejects(job, { code: 'collective-mismatch' });
  assert.deepEqual(placesOf(error), ['0 program.py:3', '1 program.py:2']);
});

for (const [call, code] of [
  ['sys.exit(3)', 'rank-failed'],
  ['os._exit(3)', 'rank-failed'],
  ['comm.Abort(3)', 'aborted'],
]) {
  test(`${call} ends the job with that status`, () =>
    rejects(python(`if rank: print('why'); ${call}\ncomm.Barrier()`), {
      code,
      rank: 1,
      exitCode: 3,
      stdout: 'why\n',
    }));
}

test('cancelling stops a rank that computes and one that sleeps, and the world goes on', async () => {
  const controller = new AbortController();
  const body = `
    import time
    comm.Barrier()
    if rank: time.sleep(1000)
    print('looping')
    while True: pass`;
  const options = { signal: controller.signal, onOutput: () => controller.abort() };
  await rejects(python(body, {}, options), { name: 'AbortError' });
  assert.equal((await python('print(comm.size)')).stdout, '2\n2\n');
});

test('a job that has used JavaScript leaves nothing either', async () => {
  const body =
    "import js, json\nprint(hasattr(json, 'left'), js.Math.max(1, 2))\njson.left = js.Object.new()";
  for (const _ of [1, 2]) assert.equal((await python(body)).stdout, 'False 2\nFalse 2\n');
});
