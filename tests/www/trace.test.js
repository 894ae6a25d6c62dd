// What is drawn from traces and reports: the timeline, traffic and deadlocks.
import assert from 'node:assert/strict';
import { playground, shared } from './driver.js';

/** Each rank passes 8 bytes on, `args[0]` times. That makes three events: the call, and the two ends of a message. */
const ring = `export default (comm, mpi) => {
  const { rank, size } = comm;
  for (let i = 0; i < mpi.args[0]; i++) comm.sendrecv(new Float64Array(1), (rank + 1) % size, (rank + size - 1) % size);
  if (rank === 0) comm.send(new Uint8Array(2048), 2);
  if (rank === 2) comm.recv(0);
};`;

playground(['chromium'], (test) => {
  test('the timeline names calls and their lines, and the matrix counts bytes', async (tab) => {
    await tab.open(shared({ source: ring, ranks: 3, args: '2' }));
    await tab.press('Run');
    await tab.sees('.trace header', /8 calls, 7 messages/);
    await tab.page.waitForSelector('canvas');
    await tab.page.focus('canvas');
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight']) await tab.page.keyboard.press(key);
    await tab.sees('.trace output', /^Rank 0: send · line 4 · /);

    const picture = () => tab.page.$eval('canvas', (canvas) => canvas.toDataURL());
    const whole = await picture();
    await tab.press('Zoom in');
    assert.notEqual(await picture(), whole);
    await tab.press('Fit');
    assert.equal(await picture(), whole);
    await tab.press('Critical path');
    assert.notEqual(await picture(), whole);

    await tab.page.evaluate(() => {
      const create = URL.createObjectURL;
      window.saved = new Promise((resolve) => {
        URL.createObjectURL = (blob) => {
          if (blob.type === 'application/json') resolve(blob.text());
          return create(blob);
        };
      });
      HTMLAnchorElement.prototype.click = () => {};
    });
    await tab.press('Save for Perfetto');
    const { traceEvents } = JSON.parse(await tab.page.evaluate(() => window.saved));
    assert.equal(traceEvents.filter(({ name }) => name === 'sendrecv').length, 6);

    await tab.press('Traffic');
    await tab.sees('.matrix', /./);
    assert.deepEqual(await tab.texts('.matrix td[title]'), [
      '',
      '16 B',
      '2 KiB',
      '',
      '',
      '16 B',
      '16 B',
      '',
      '',
    ]);

    await tab.press('Trace');
    await tab.press('Run');
    await tab.sees('.status', /^Done/);
    await tab.sees('.trace .empty', /Tracing is off/);
  });

  test('the timeline holds 100,000 events, and draws every arrow once zoomed in', async (tab) => {
    await tab.open(shared({ source: ring, ranks: 3, args: '12000' }));
    await tab.press('Run');
    await tab.sees('.trace header .muted', /^36,002 calls, 36,001 messages$/);
    await tab.sees('.trace output', /^400 of 36,001 arrows/);
    await tab.page.focus('canvas');
    for (let i = 0; i < 14; i++) await tab.page.keyboard.press('+');
    await tab.sees('.trace output', /^Colour is computing/);
  });

  test('a deadlock is drawn as a cycle, and marked on its line', async (tab) => {
    await tab.open('#/editor/deadlock.js');
    await tab.press('Run');
    await tab.sees('[role=alert]', /error\[deadlock]/);
    assert.deepEqual(await tab.texts('.deadlock path.cycle'), [
      '0 waits for 3',
      '1 waits for 0',
      '2 waits for 1',
      '3 waits for 2',
    ]);
    assert.deepEqual(await tab.markedLines(), ['  const greeting = comm.recv(previous);']);
    await tab.sees('.trace header', /4 calls, 0 messages/);
  });
});
