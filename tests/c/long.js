// Long messages and long queues of requests. The program aborts if a result is wrong.
import { createWorld, run } from 'tutti-mpi';
import { assert, rejects, test, world } from '../harness/suite.js';
import { program } from './support.js';

for (const ranks of [2, 3, 4]) {
  test(`long messages and sums are right on ${ranks} ranks, job after job`, async () => {
    const { wasm } = await program('programs/long.c');
    for (const _ of [1, 2]) assert.equal((await (await world(ranks)).run({ wasm })).stdout, 'right\n');
  });
}

test('50,000 nonblocking sums may be under way at once', async () => {
  const { wasm } = await program('programs/long.c');
  assert.equal((await (await world(3)).run({ wasm }, { args: ['50000', '1'] })).stdout, 'right\n');
});

test('requests that fill the heap are reported as that, and not as a crash of the program', async () => {
  const { wasm } = await program('programs/long.c');
  for (const algorithms of [{}, { allreduce: 'ring' }]) {
    const job = run({ wasm }, { ranks: 3, heapBytes: 8 << 20, args: ['200000', '1'], algorithms });
    assert.match((await rejects(job, { code: 'out-of-memory' })).message, /heapBytes/);
  }
});

test('a world keeps its workers through C jobs with different limits on memory', async () => {
  const [{ wasm }, ranks] = [await program('programs/long.c'), await createWorld({ ranks: 2 })];
  const runWith = (memoryBytes) => ranks.run({ wasm, memoryBytes }, { args: ['1', '1'] });
  // A world's first C job replaces the workers that have the lean engine, so they are marked after it.
  await runWith(64 << 20);
  await ranks.run(() => void Object.assign(globalThis, { marked: true }));
  for (const memoryBytes of [32 << 20, undefined, 64 << 20]) await runWith(memoryBytes);
  const { results } = await ranks.run(() => globalThis.marked).finally(() => ranks.close());
  assert.deepEqual(results, [true, true]);
});
