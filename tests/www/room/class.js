// A class in a room. room.test.js runs this.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { shared } from '../driver.js';
import { startSlowMirror, startStun } from './servers.js';
import { join, open, project, rooms, runToEnd } from './steps.js';

/** On five ranks it never ends. */
const HOSTS = `export default (comm, mpi) => {
  const hosts = comm.gather(mpi.host);
  if (comm.rank === 0) console.log(hosts.join(' '));
  while (comm.size === 5) comm.barrier();
};`;

const SUM = {
  'main.c': `#include <mpi.h>
#include <stdio.h>
#include "weight.h"
int main(void) {
  int sum = WEIGHT;
  MPI_Init(0, 0);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("sum %d\\n", sum);
  MPI_Finalize();
}`,
  'weight.h': '#define WEIGHT 7\n',
};

async function classroom(owner, newTab) {
  await owner.open('');
  await owner.write(HOSTS);
  await owner.press('Room');
  await owner.fill('Machines', 3);
  const link = await open(owner);
  const [first, second, late] = [await newTab(), await newTab(), await newTab()];

  await join(late, link.replace(/(?<=%2F)[0-9a-f]{8}/, 'mistyped'));
  await late.sees('[role=alert]', /^This room is not open.*mistyped/);

  // As a link of version 1 has the program.
  await first.open(link.replace(/program=.*/, shared({ source: HOSTS }).split('?')[1]));
  await first.sees('.cm-content', /comm\.gather\(mpi\.host\)/);
  assert.deepEqual(await owner.texts('.room > .row output'), ['1 of 3 machines are here.']);
  await join(first);
  await first.sees('output', /2 of 3 machines/);
  await second.open(link);
  await second.fill('Your name', '<b>window seat');
  await join(second);
  await owner.sees('.machines li', /^Machine 2 · <b>window seat2 ranks\s*Ready$/);

  await join(late, link);
  await late.sees('[role=alert]', /^This room is not open.*It is full/);

  await runToEnd(owner, [first, second], /^00 0 1 1 2 2$/);
  await first.fill('Ranks here', 1);
  await owner.sees('.machines li', /^Machine 11 rank/);
  await owner.press('Run');
  await owner.sees('.line', /^00 0 1 2 2$/);
  await owner.press('Stop');
  for (const guest of [first, second]) {
    await guest.sees('.notice', /^The room’s owner stopped the run\.$/);
    await guest.sees('.results .status', /^Stopped$/);
    assert.deepEqual(await guest.texts('[role=alert]'), []);
  }

  // Neither a link nor Back ends the room unasked.
  for (const leave of [() => owner.press('Demos'), () => owner.page.evaluate(() => history.back())]) {
    await leave();
    await owner.sees('dialog[open]', /ends the room for everyone/);
    await owner.press('Stay');
    assert.equal(await owner.address(), '#/room?machines=3');
  }
  await second.fill('Ranks here', 1);
  await owner.sees('.machines li', /seat1 rank/);
  await runToEnd(owner, [first, second], /^00 0 1 2$/);

  // Nor does closing a tab, here in the middle of a run.
  await first.fill('Ranks here', 2);
  await owner.sees('.machines li', /^Machine 12 ranks/);
  await owner.press('Run');
  await owner.sees('.line', /^00 0 1 1 2$/);
  const asked = new Promise((resolve) => second.page.once('dialog', resolve));
  await second.page.close({ runBeforeUnload: true });
  await (await asked).accept();
  for (const tab of [owner, first])
    await tab.sees('[role=alert]', /^The room has endedMachine 2 \(<b>window seat\) has /);

  await join(first);
  await first.sees('[role=alert]', /^This room is not open.*has ended/);
  assert.equal(await open(owner), link);
  await join(first);
  await first.sees('output', /2 of 3 machines/);
  await join(late);
  await late.sees('output', /This is machine 2/);
  await late.fill('Ranks here', 3);
  await owner.sees('.machines li', /^Machine 23 ranks/);
  await runToEnd(owner, [first, late], /^00 0 1 1 2 2 2$/);
}

async function stun(owner, newTab) {
  const server = await startStun();
  after(server.close);
  await owner.open('#/editor/halo.js');
  await owner.sees('.cm-content', /comm/);
  const example = await owner.texts('.cm-line');
  await owner.press('Room');
  await owner.sees('.room .card h2', /^halo\.js$/);
  await owner.press('Connection');
  assert.equal(await owner.held('STUN or TURN server'), '');
  for (const [mistake, message] of [
    ['127.0.0.1:3478', /is no STUN or TURN server\. Write stun:HOST:PORT/],
    ['stun:127.0.0.1:port', /refuses the STUN or TURN server stun:127\.0\.0\.1:port/],
  ]) {
    await owner.fill('STUN or TURN server', mistake);
    await owner.press('Open a room');
    await owner.sees('[role=alert]', message);
  }
  await owner.fill('STUN or TURN server', server.url);
  await owner.fill('Machines', 3);
  await owner.page.reload();
  assert.deepEqual(
    [await owner.held('STUN or TURN server'), await owner.held('Machines')],
    [server.url, '3'],
  );

  const guest = await newTab();
  await guest.open(await open(owner));
  await guest.sees('p', new RegExp(`with the help of ${server.url}`));
  assert.deepEqual(await guest.texts('.cm-line'), example);
  assert.equal(server.requests, 0);
  await join(guest);
  await guest.sees('output', /2 of 3 machines/);
  assert.ok(server.requests >= 2, `${server.requests} requests`);

  await owner.press('Demos');
  await owner.press('Leave the room');
  await guest.sees('[role=alert]', /^The owner has closed the room/);
  assert.match(await owner.address(), /^#\/demos/);
}

async function slowGuest(owner, newTab) {
  const mirror = await startSlowMirror(owner.url, '/clang/');
  after(mirror.close);
  await owner.open(project('c', SUM));
  await owner.sees('.cm-content', /WEIGHT/);
  await owner.press('Room');
  const guest = await newTab();
  await join(guest, (await open(owner)).replace(owner.url, mirror.url));
  await owner.sees(
    '.machines li',
    /^Machine 1.*Cannot run the program: This site does not have the compiler/,
  );

  await guest.press('weight.h');
  await guest.sees('.cm-content', /define WEIGHT/);

  mirror.offer();
  await owner.press('Run');
  await owner.sees('.machines li', /^Machine 1.*Loading the compiler, [1-9]\d?%/);
  await owner.sees('.machines li', /^Machine 0.*Ready/);
  await owner.press('Stop');
  await owner.press('Run');
  await owner.sees('output', /starts when every machine is ready/);
  mirror.release();
  await owner.sees('.line', /^3sum 28$/);
  await guest.sees('.results .status', /^Done/);
  await owner.sees('.results .status', /^Done/);

  await guest.fill('Ranks here', 1);
  await owner.sees('.machines li', /^Machine 11 rank/);
  await runToEnd(owner, [guest], /^2sum 21$/);
  await guest.press('Leave');
  await owner.sees('[role=alert]', /Machine 1 has left/);
}

rooms((test) => {
  test('a room runs again and again, turns away latecomers, and ends when a machine goes', classroom);
  test('a room uses the STUN server that its owner names, and keeps its settings', stun);
  test('a guest that is slow to get the compiler shows so, and Stop then spoils no later run', slowGuest);
});
