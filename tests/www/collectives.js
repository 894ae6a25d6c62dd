// What the MPI standard says of each collective's receive buffers, and a check of the explorer against that.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const range = (length) => Array.from({ length }, (_, i) => i);

/** The algorithms that the manual lists, by call. */
function documented() {
  const manual = readFileSync(new URL('../../docs/collectives.md', import.meta.url), 'utf8');
  const table = manual.slice(manual.indexOf('| Call | Algorithm | Rounds')).split('\n\n')[0];
  const names = (cell) => [...cell.matchAll(/`(\w+)`/g)].map(([, name]) => name);
  const algorithms = {};
  let calls = [];
  for (const [, call, algorithm] of table.split('\n').map((row) => row.split('|'))) {
    if (call.trim()) calls = names(call);
    for (const name of calls) algorithms[name] = [...(algorithms[name] ?? []), ...names(algorithm)];
  }
  return algorithms;
}

/** For each rank, the cells on one side of the picture: whose data each holds, and the number that it shows. */
export const cells = (tab, side, call) =>
  tab.page.$$eval(`${call ? `[aria-label=${call}]` : ''} .${side} .buffer`, (rows) =>
    rows.map((row) =>
      [...row.querySelectorAll('.cell')].map((cell) => ({
        ranks: cell
          .querySelector('title')
          .textContent.match(/ranks? ([\d, ]+)/)[1]
          .split(', ')
          .map(Number),
        number: Number(cell.querySelector('text')?.textContent ?? 0),
      })),
    ),
  );

const operations = { sum: (a, b) => a + b, max: (a, b) => Math.max(a, b), min: (a, b) => Math.min(a, b) };

/** The receive buffers, given the send buffers. */
export function standardResult(call, send, root, op) {
  const reduced = (rows) =>
    rows[0].map((_, i) => ({
      ranks: rows.flatMap((row) => row[i].ranks),
      number: rows.map((row) => row[i].number).reduce(operations[op]),
    }));
  const received = {
    barrier: () => [{ ranks: range(send.length), number: 0 }],
    bcast: () => send[root],
    scatter: (rank) => [send[root][rank]],
    gather: (rank) => (rank === root ? send.flat() : []),
    allgather: () => send.flat(),
    alltoall: (rank) => send.map((row) => row[rank]),
    reduce: (rank) => (rank === root ? reduced(send) : []),
    allreduce: () => reduced(send),
    reduce_scatter: (rank) => [reduced(send)[rank]],
    scan: (rank) => reduced(send.slice(0, rank + 1)),
    exscan: (rank) => (rank === 0 ? [] : reduced(send.slice(0, rank))),
  };
  return range(send.length).map(received[call]);
}

export async function checkEveryAlgorithm(tab, ranks, root, op) {
  for (const [call, algorithms] of Object.entries(documented())) {
    for (const algorithm of algorithms) {
      const name = `${call} ${algorithm} on ${ranks}`;
      await tab.open(`#/collectives?${new URLSearchParams({ call, algorithm, ranks, root, op, round: 0 })}`);
      await tab.page.waitForSelector(`[aria-busy=false] [aria-label=${call}][data-algorithm=${algorithm}]`);
      assert.deepEqual((await tab.texts('[aria-label=Algorithm] option')).sort(), algorithms.toSorted());
      const send = await cells(tab, 'before');
      assert.equal(send.length, ranks);
      const expected = standardResult(call, send, root, op);
      assert.deepEqual(await cells(tab, 'after'), expected, name);

      await (await tab.control('Round')).press('End');
      await tab.sees('.stepper output', /^The result$/);
      assert.deepEqual(await cells(tab, 'after'), expected, name);

      // The rounds must have brought each rank its result, in order. An exscan passes on what a scan does.
      const needed = call === 'exscan' ? standardResult('scan', send, root, op) : expected;
      for (const [rank, held] of (await cells(tab, 'before')).entries()) {
        const kept = call === 'scatter' || call === 'reduce_scatter' ? held.filter(isIn(needed[rank])) : held;
        if (needed[rank].length > 0) assert.deepEqual(kept.slice(0, needed[rank].length), needed[rank], name);
      }
    }
  }
}

const isIn = (row) => (cell) => row.some((other) => JSON.stringify(other) === JSON.stringify(cell));
