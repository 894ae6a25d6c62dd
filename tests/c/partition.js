// Ranks that outnumber the wasm memories share them, and keep apart. Chromium needs this from 121 ranks on.
import { assert, rejects, test, world } from '../harness/suite.js';
import { lineOf, program } from './support.js';

const SOURCE = 'programs/partition.c';
const SURROUNDINGS = { env: { WORD: 'env' }, files: { 'word.txt': 'file' } };

async function run(how, more) {
  const { wasm } = await program(SOURCE);
  const crowded = { wasm, ...SURROUNDINGS, memories: 2, memoryBytes: 32 << 20, ...more };
  return (await world(5)).run(crowded, { args: [how] });
}

test('ranks that share a memory have their own data, heap, arguments and files', async () => {
  for (const memoryBytes of [32 << 20, undefined])
    assert.equal((await run('nothing', { memoryBytes })).stdout, '4500000 nothing env file\n');
});

for (const how of ['store', 'fill']) {
  test(`a ${how} cannot reach the next rank in a memory`, async () => {
    const { message } = await rejects(run(how), { code: 'rank-failed', rank: 3 });
    assert.match(
      message,
      new RegExp(`bad address[^]*misbehave \\(partition.c:${await lineOf(SOURCE, how)}\\)`),
    );
  });
}

test('neither can a call of MPI or of the system', async () => {
  assert.match((await rejects(run('send'), { rank: 3 })).message, /MPI_Send: .*memory/);
  await rejects(run('write'), { exitCode: 14, stdout: '' });
});

test('a rank that fails for want of its share of a memory is told its limit', async () => {
  assert.match((await rejects(run('allocate'), { exitCode: 12 })).message, /each has 32 MiB/);
});

test('where ranks cannot share memories, the message names the cause', async () => {
  const { wasm } = await program(SOURCE);
  for (const [more, why] of [
    [{ wasm: await WebAssembly.compile(wasm) }, /pass the program's bytes/],
    [{ memoryBytes: 1 << 20 }, /each has 1 MiB, and its stack and static data need 9 MiB/],
  ]) {
    const { message } = await rejects(run('nothing', more), { code: 'out-of-memory' });
    assert.match(message, /room for only 2 wasm memories here, so 5 ranks must share/);
    assert.match(message, why);
  }
});
