// Senders are held back before their messages fill the heap, and no sooner.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { createWorld } from 'tutti-mpi';
import { compile } from 'tutti-mpi/cc';

const RANKS = 48;
/** The least that this many ranks may have. */
const HEAP_BYTES = 28 * 2 ** 20;

test('a flood of messages fits the smallest heap', { timeout: 120_000 }, async (t) => {
  const source = await readFile(new URL('programs/flood.c', import.meta.url), 'utf8');
  const { wasm } = await compile({ 'flood.c': source });
  const world = await createWorld({ ranks: RANKS, heapBytes: HEAP_BYTES });
  t.after(() => world.close());
  for (const args of [
    ['unexpected', '4', '4096'],
    // Just over a power of two, so that its block is twice as long.
    ['unexpected', '4', '4097'],
    ['posted', '1', '100000'],
    ['buffered', '4', '4096'],
  ]) {
    await t.test(args.join(' '), async () => {
      assert.equal((await world.run({ wasm }, { args })).stdout, '0 wrong\n');
    });
  }
});

test('a long message passes through a heap whose free room is all in small pieces', {
  timeout: 60_000,
}, async (t) => {
  const world = await createWorld({ ranks: 1, heapBytes: 8 * 2 ** 20 });
  t.after(() => world.close());
  const { results } = await world.run((comm, mpi) => {
    const sent = Int32Array.from({ length: 100_001 }, (_, index) => index);
    const received = new Int32Array(sent.length);
    const pieces = [];
    try {
      for (;;) pieces.push(mpi.alloc(Uint8Array, 8192));
    } catch (error) {
      if (error.code !== 'out-of-memory') throw error;
    }
    for (const piece of pieces.filter((_, index) => index % 2)) mpi.free(piece);
    const request = comm.irecvInto(received, 0);
    comm.send(sent, 0);
    request.wait();
    return received.every((value, index) => value === index);
  });
  assert.deepEqual(results, [true]);
});
