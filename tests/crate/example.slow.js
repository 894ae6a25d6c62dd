// examples/rust-heat, installed from the tarball outside the checkout, and built by wasm-pack and its own Vite.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { root } from '../../scripts/build/util.js';
import { wasmPack } from '../../scripts/build/wasm-pack.js';
import { browsers, launch, serve } from '../harness/browser.js';
import { installedCopy, pack, succeed } from '../packaging/install.js';

const timeout = 120_000;
const LOADS = 10;
const [SIDE, STEPS, FRAMES] = [61, 10, 4];

/** The simulation, written anew for one thread. */
function sequential() {
  const at = (cells, x, y) => (y < 0 || y >= SIDE ? 0 : cells[y * SIDE + x]);
  const grid = (cell) => Array.from({ length: SIDE ** 2 }, (_, i) => cell(i % SIDE, Math.floor(i / SIDE)));
  let cells = grid((x, y) => Number(Math.hypot(x - SIDE / 2, y - SIDE / 2) < SIDE / 6));
  for (let step = 0; step < STEPS * FRAMES; step++) {
    const old = cells;
    const around = (x, y) => at(old, x - 1, y) + at(old, x + 1, y) + at(old, x, y - 1) + at(old, x, y + 1);
    cells = grid((x, y) => (x === 0 || x === SIDE - 1 ? 0 : 0.2 * (at(old, x, y) + around(x, y))));
  }
  const channel = (cell, from) => Math.min(255, Math.max(0, (3 * cell - from) * 255));
  return {
    heat: cells.reduce((sum, cell) => sum + cell),
    pixels: cells.flatMap((cell) => [...[0, 1, 2].map((from) => channel(cell, from)), 255]),
  };
}

/** Runs in the page. Rank 0's drawing reaches the element some time after its call has ended. */
function shows(expected) {
  const element = document.querySelector('canvas');
  const context = new OffscreenCanvas(element.width, element.height).getContext('2d');
  context.drawImage(element, 0, 0);
  const { data } = context.getImageData(0, 0, element.width, element.height);
  return data.length === expected.length && data.every((byte, i) => Math.abs(byte - expected[i]) < 1.01);
}

let server, faultLine;

before(
  async () => {
    const app = await installedCopy(join(root, 'examples/rust-heat'), await pack());
    wasmPack(app, ['--target', 'web']);
    await succeed(app, 'npm', 'run', 'build');
    // A second copy, in dist/faulty, has a step that goes wrong on a thread of the last rank's pool. If that is the only
    // rank, the thread calls MPI.
    const strip = join(app, 'src/strip.rs');
    const lines = readFileSync(strip, 'utf8').split('\n');
    faultLine = 1 + lines.findIndex((line) => line.includes('let [above, here, below]'));
    lines[faultLine - 1] +=
      `if self.rows.len() == ${SIDE} { tutti_mpi::world(); } assert!(self.rows.end < ${SIDE}, "no luck");`;
    writeFileSync(strip, lines.join('\n'));
    wasmPack(app, ['--target', 'web', '--no-opt']);
    await succeed(app, 'npm', 'run', 'build', '--', '--base', '/faulty/', '--outDir', 'dist/faulty');
    server = await serve(join(app, 'dist'));
  },
  { timeout: 30 * 60_000 },
);
after(() => server?.close());

for (const name of browsers) {
  describe(`the example in ${name}`, () => {
    let browser;
    before(async () => {
      browser = await launch(name);
    });
    after(() => browser?.close());

    async function open(path, settings, ending) {
      const page = await browser.newPage();
      await page.goto(
        `${server.url}${path}?${new URLSearchParams({ side: SIDE, steps: STEPS, frames: FRAMES, ...settings })}`,
      );
      const status = await page.waitForFunction(
        (ending) =>
          document.querySelector('output').value.match(new RegExp(`.*(Failed|${ending}).*`, 's'))?.[0],
        { timeout, polling: 50 },
        ending,
      );
      return [page, await status.jsonValue()];
    }

    for (const [ranks, threads] of [
      [1, 1],
      [3, 2],
    ]) {
      it(`draws what one thread computes, on ${ranks} ranks of ${threads} threads`, { timeout }, async () => {
        const { heat, pixels } = sequential();
        const [page, status] = await open('/', { ranks, threads }, `step ${STEPS * FRAMES},`);
        assert.ok(Math.abs(status.match(/heat (.*)/)?.[1] - heat) < 0.1, `${status}, not ${heat}`);
        await page.waitForFunction(shows, { timeout, polling: 50 }, pixels);
        await page.close();
      });
    }

    // Firefox has lost workers that a worker made, and memories that were sent through a port, in some loads only.
    it('starts in each of many loads of the page', { timeout }, async () => {
      for (let load = 0; load < LOADS; load++) {
        const [page, status] = await open('/', { ranks: 2, threads: 3, frames: 1 }, 'step');
        assert.match(status, /^2 ranks of 3 threads/);
        await page.close();
      }
    });

    it('fails with the message and the place of a panic in a pool', { timeout }, async () => {
      const [page, status] = await open('/faulty/', { ranks: 2, threads: 2 }, 'step');
      assert.match(
        status,
        new RegExp(`^Failed: rank 1: a thread panicked at src/strip.rs:${faultLine}:\\d+:\nno luck`),
      );
      await page.close();
    });

    it('refuses a call of MPI from a pool', { timeout }, async () => {
      const [page, status] = await open('/faulty/', { ranks: 1, threads: 2 }, 'step');
      assert.match(status, new RegExp(`src/strip.rs:${faultLine}:\\d+:\nthis thread is no rank`));
      await page.close();
    });
  });
}
