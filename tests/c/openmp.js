// OpenMP in C and C++ ranks.
import { compile } from 'tutti-mpi/cc';
import { assert, rejects, test, world } from '../harness/suite.js';
import { lineOf, program } from './support.js';

const inNode = (name, body) => test(name, body, { only: ['node'] });

async function part(name, env = { OMP_NUM_THREADS: '3' }, ranks = 1) {
  const { wasm } = await program('programs/openmp.c');
  return (await world(ranks)).run({ wasm, env }, { args: [name] });
}

const output = async (...args) => (await part(...args)).stdout;

for (const name of ['regions', 'sharing', 'tasks']) {
  test(`OpenMP: ${name}`, async () => assert.equal(await output(name), 'end\n'));
}

test("OpenMP: loops run each iteration once, and static ones on gcc's threads", async () => {
  const owners = '00001111222 01 00112200112 00000000000 00001111222 00011122200 00001111222 ';
  assert.equal(await output('loops'), `${owners}\nend\n`);
});

test('OpenMP: cancellation', async () => {
  assert.equal(await output('cancellation', { OMP_NUM_THREADS: '3', OMP_CANCELLATION: 'true' }), 'end\n');
});

test('OpenMP: threads of two ranks exchange messages', async () => {
  assert.equal(await output('hybrid', undefined, 2), 'end\nend\n');
});

test('OpenMP: the ranks share the cores by default', async () => {
  for (const ranks of [1, 2]) {
    const [, threads, cores] = /^(\d+) of (\d+)/.exec(await output('cores', {}, ranks)).map(Number);
    assert.equal(threads, Math.max(1, Math.floor(cores / ranks)));
  }
});

test('OpenMP: the environment sets teams, schedules and stacks', async () => {
  for (const [env, expected] of [
    [{ OMP_NUM_THREADS: ' 2, 3 ', OMP_SCHEDULE: 'monotonic:GUIDED, 7' }, '2 x 3, schedule 3,7'],
    [{ OMP_NUM_THREADS: '2,3', OMP_MAX_ACTIVE_LEVELS: '1', OMP_SCHEDULE: 'static' }, '2 x 1, schedule 1,0'],
    [{ OMP_NUM_THREADS: '3', OMP_NESTED: 'true', OMP_THREAD_LIMIT: '4' }, '3 x 2, schedule 2,1'],
  ]) {
    const { stdout, stderr } = await part('settings', env);
    assert.deepEqual([stdout, stderr], [`${expected}\nend\n`, '']);
  }
  await rejects(part('stack'), { message: /stack/ });
  assert.equal(await output('stack', { OMP_STACKSIZE: '16 m' }), 'end\n');
});

test('OpenMP: a bad value in the environment is ignored with a warning', async () => {
  const bad = { OMP_SCHEDULE: 'guided,x', OMP_STACKSIZE: '4G', OMP_NESTED: 'yes', OMP_THREAD_LIMIT: '0' };
  const { stdout, stderr } = await part('settings', { OMP_NUM_THREADS: '2', ...bad });
  assert.equal(stdout, '2 x 1, schedule 2,1\nend\n');
  for (const [name, value] of Object.entries(bad))
    assert.include(stderr, `${name}=${value} is ignored; it takes`);
  for (const value of ['0', '-2', 'four', '2,', '2.5', '99999999999']) {
    assert.include((await part('cores', { OMP_NUM_THREADS: value })).stderr, 'takes a number from 1');
  }
});

test('OpenMP: waiting threads hide no deadlock, and a crash in one has its line', async () => {
  const active = { OMP_NUM_THREADS: '2', OMP_WAIT_POLICY: 'active' };
  await rejects(part('lost_message', active), { code: 'deadlock', message: /MPI_Recv/ });
  await rejects(part('kept_lock', active), { code: 'deadlock' });
  const line = await lineOf('programs/openmp.c', 'crash');
  await rejects(part('crash'), { message: new RegExp(`openmp\\.c:${line}\\b`) });
});

const run = async ({ wasm }) => (await (await world(1)).run({ wasm, env: { OMP_NUM_THREADS: '3' } })).stdout;

inNode(
  'OpenMP: C++ objects are copied and destroyed, and exceptions are caught, in regions and tasks',
  async () => {
    assert.equal(await run(await program('programs/openmp.cpp')), '3 caught, sum 45, 0 alive\n');
  },
);

inNode('OpenMP is on for a program that includes <omp.h>, unless it is turned off', async () => {
  const main = `#include <stdio.h>
    // #include <omp.h>
    #include "team.h"
    int main(void) {
      int size = 0;
      #pragma omp parallel reduction(+ : size)
      size++;
      printf("%d of %d", size, MOST);
    }`;
  const including = {
    'main.c': main,
    'team.h': '#include <most.h>',
    'lib/most.h':
      '#if defined _OPENMP || ALWAYS\n#  include <omp.h>\n#endif\n#define MOST omp_get_max_threads()',
  };
  const plain = { 'main.c': main, 'team.h': '#pragma once\n#include "team.h"\n#define MOST 0' };
  for (const [files, flags, expected] of [
    [including, ['-Ilib'], '3 of 3'],
    [including, ['-isystem', 'lib', '-DALWAYS', '-fno-openmp'], '1 of 1'],
    [plain, [], '1 of 0'],
    [plain, ['-fopenmp=libgomp', '-O0'], '3 of 0'],
  ]) {
    const compiled = await compile(files, { flags });
    assert.equal((await run(compiled)).trim(), expected);
    assert.equal(compiled.diagnostics.includes('#pragma omp'), expected.startsWith('1'));
  }
});
