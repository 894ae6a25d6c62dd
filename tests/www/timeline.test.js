// Selecting on the timeline, and what it shows of lost messages, windows and a stopped job.
import assert from 'node:assert/strict';
import { PHONE, playground, shared } from './driver.js';
import { keys, pointsIn, project, run, said, walk } from './timeline.js';

/** One message from rank 0 to rank 1, between two stretches of work. */
const one = `export default (comm, mpi) => {
  const work = () => { for (const end = mpi.wtime() + 0.1; mpi.wtime() < end; ); };
  if (comm.rank === 0) work();
  if (comm.rank === 0) comm.send(new Uint8Array(2048), 1, 5);
  else comm.recv(mpi.ANY_SOURCE, 5);
  work();
};`;

const MESSAGE = /^Rank 0 to rank 1 · tag 5 · 2,048 bytes · received after /;

const wrongTag = `export default (comm) => {
  if (comm.rank === 0) comm.send(new Int32Array(3), 1, 5);
  else comm.recv(0, 7);
};`;

/** When rank 2 prints, its messages prove where each of the others is. */
const endless = `export default (comm) => {
  if (comm.rank === 0) comm.ssend(new Int32Array(2), 2, 3);
  if (comm.rank === 1) for (comm.send(0, 2); ; );
  if (comm.rank > 2) {
    comm.irecv(2, 1);
    const never = comm.rank === 3 && comm.irecv(1, 8);
    comm.send(0, 2);
    return never && never.wait();
  }
  comm.probe(0);
  for (const rank of [1, 3, 4]) comm.recv(rank);
  for (const rank of [3, 4]) comm.ssend(0, rank, 1);
  for (console.log('looping'); ; );
};`;

const windows = `export default (comm) => {
  const window = comm.createWindow(new Int32Array(4));
  if (comm.rank === 0) {
    window.lock(1);
    window.put(Int32Array.of(1, 2), 1);
    window.unlock(1);
  }
  window.fence();
  if (comm.rank === 0) window.get(new Int32Array(3), 1);
  window.fence();
  window.free();
};`;

playground(['chromium'], (test) => {
  test('a mouse or the keys select a call or an arrow, which is then named and highlighted', async (tab) => {
    await run(tab, shared({ source: one }), /^Done/);
    assert.deepEqual(await pointsIn(tab, 'accent', 1, 2), []);
    const [arrow] = await pointsIn(tab, 'ink', 1, 2);
    await tab.page.mouse.click(...arrow);
    await tab.page.mouse.move(0, 0);
    assert.deepEqual(await said(tab, MESSAGE), {
      links: ['sent in send on line 4', 'received in recv on line 5'],
      source: 'if (comm.rank === 0) comm.send(new Uint8Array(2048), 1, 5);',
    });
    assert.notDeepEqual(await pointsIn(tab, 'accent', 1, 2), []);

    await tab.press('received in recv on line 5');
    assert.deepEqual(await said(tab, /^Rank 1: recv · line 5 · /), {
      links: ['from rank 0 · tag 5 · 2,048 bytes'],
      source: 'else comm.recv(mpi.ANY_SOURCE, 5);',
    });
    assert.notDeepEqual(await pointsIn(tab, 'accent', 1.5, 2), []);

    await keys(tab, 'Escape', 'ArrowRight');
    assert.deepEqual((await said(tab, /^Rank 0: send · line 4/)).links, ['to rank 1 · tag 5 · 2,048 bytes']);
    await keys(tab, 'Enter');
    await said(tab, MESSAGE);
    await keys(tab, 'ArrowRight');
    await said(tab, /^Rank 1: recv/);

    await tab.press('Traffic');
    await tab.press('Messages');
    assert.match(await tab.address(), /&trace=traffic&measure=messages$/);

    await run(tab, shared({ source: wrongTag }), /^Failed/);
    assert.notDeepEqual(await pointsIn(tab, 'bad', 1, 2), []);
    await tab.press('1 message never received');
    await said(tab, /^Rank 0 to rank 1 · tag 5 · 12 bytes · never received$/);
    await keys(tab, 'ArrowLeft', 'ArrowDown');
    assert.deepEqual((await said(tab, /^Rank 1: recv · line 3 · never returned$/)).links, [
      'asks for a message from rank 0 with tag 7',
      'from rank 0 · tag 5 · 12 bytes · never received',
    ]);

    const files = { 'main.js': "export { default } from './my part.js';", 'my part.js': windows };
    await run(tab, project('js', files), /^Done/);
    await tab.sees('.selection', /Dashed arrows are one-sided\. An underline is a lock/);
    const calls = await walk(tab);
    assert.match(calls[1].headline, /^Rank 0: lock · line 4 of my part\.js · /);
    assert.equal(calls[1].source, 'window.lock(1);');
    assert.deepEqual(
      calls.flatMap(({ links }) => links).filter((text) => /’s window/.test(text)),
      [
        'asks for an exclusive lock on rank 1’s window',
        'puts 8 bytes into rank 1’s window',
        'gives up its lock on rank 1’s window',
        'gets 12 bytes from rank 1’s window',
      ],
    );
  });

  test('on a phone a tap selects, even a little beside its arrow, and Stop tells where each rank was', async (tab) => {
    await tab.page.setViewport({ ...PHONE, hasTouch: true });
    await run(tab, shared({ source: one }), /^Done/);
    const [[x, y]] = await pointsIn(tab, 'ink', 1, 2);
    await tab.page.touchscreen.tap(x + 8, y);
    await said(tab, MESSAGE);
    assert.ok((await tab.page.evaluate(() => document.documentElement.scrollWidth)) <= PHONE.width);

    await tab.open(shared({ source: endless, ranks: 5 }));
    await tab.sees('.trace .empty', /stop it/);
    await tab.press('Run');
    await tab.sees('.output', /looping/);
    await tab.press('Stop');
    await tab.sees('.whereabouts', /./);
    assert.deepEqual(await tab.texts('.whereabouts li'), [
      '0 in ssend on line 2, waiting for rank 2 to receive 8 bytes with tag 3',
      '1 computing after send on line 3',
      '2 computing after ssend on line 12',
      '3 in wait on line 8, while its irecv from rank 1 with tag 8 has no message',
      '4 finished',
    ]);
    await keys(tab, 'ArrowRight', 'ArrowDown', 'ArrowRight');
    await said(tab, /^Rank 1: computing after send on line 3 · .* · until the end$/);
  });
});
