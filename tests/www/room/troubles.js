// A room in which things go wrong on one machine. room.slow.js runs this.
import assert from 'node:assert/strict';
import { PHONE } from '../driver.js';
import { isInSight } from '../editor/steps.js';
import { join, open, project, rooms, runToEnd } from './steps.js';

/** The last rank writes a file, and on three ranks it then fails. */
const LAST = `#include <mpi.h>
#include <stdio.h>
int main(void) {
  int rank, size;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == size - 1) {
    fclose(fopen("last.txt", "w"));
    if (size == 3) MPI_Send("", 1, MPI_CHAR, 99, 0, MPI_COMM_WORLD);
    puts("the end");
  }
  MPI_Finalize();
}`;

rooms((test) => {
  test('a guest hears of a silent owner, and an owner on a phone of a guest’s failure', async (owner, newTab) => {
    await owner.page.setViewport(PHONE);
    await owner.open(project('c', { 'main.c': LAST }));
    await owner.sees('.cm-content', /last\.txt/);
    await owner.press('Room');
    const link = await open(owner);

    const session = await owner.page.createCDPSession();
    await session.send('Debugger.enable');
    await session.send('Debugger.pause');
    const guest = await newTab();
    await join(guest, link);
    await guest.sees('.notice', /^The owner’s machine has not answered yet.*STUN/);
    await session.send('Debugger.disable');
    await guest.sees('output', /All 2 machines are here/);
    assert.deepEqual(await guest.texts('.tone-warn'), []);

    await runToEnd(owner, [guest], /^3the end$/);
    assert.ok(await isInSight(owner, '.output pre', 'the end'));
    assert.deepEqual(
      [await owner.texts('.written code'), await guest.texts('.written code')],
      [[], ['last.txt']],
    );

    await guest.fill('Ranks here', 1);
    await owner.sees('.machines li', /^Machine 11 rank/);
    await owner.press('Run');
    await owner.sees('.results [role=alert]', /rank 2.*99/s);

    await guest.fill('Ranks here', 3);
    await owner.sees('.machines li', /^Machine 13 ranks/);
    await runToEnd(owner, [guest], /^4the end$/);
  });
});
