// What a student is left with when a run of C does not end well, or cannot start.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { root } from '../../scripts/build/util.js';
import { serve } from '../harness/browser.js';
import { playground, shared } from './driver.js';
import { run } from './editor/steps.js';

/** With an argument it deadlocks, and without one rank 1 floods the output. */
const LOGGING = `#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
  int rank, value;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    FILE *log = fopen("log.txt", "w");
    fprintf(log, "so far %d", argc);
    fflush(log);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  while (rank == 1 && argc == 1) puts("again");
  MPI_Recv(&value, 1, MPI_INT, 1 - rank, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}`;

async function logOf(tab) {
  await tab.press('View log.txt');
  const [text] = await tab.sees('dialog pre', /.+/);
  await tab.page.keyboard.press('Escape');
  return text;
}

playground(['chromium'], (test) => {
  test('a file that is still open is kept after Stop in a flood, and after a deadlock', async (tab) => {
    await tab.open(shared({ language: 'c', source: LOGGING }));
    await tab.press('Run');
    await tab.sees('.cuts', /rank 1’s/);
    await tab.press('Stop');
    await tab.sees('.whereabouts li', /^1 computing after MPI_Barrier on line 12$/);
    assert.equal(await logOf(tab), 'so far 1');

    await tab.press('Input and flags');
    await tab.fill('Arguments', 'stuck');
    await run(tab, /^Failed/);
    await tab.sees('[role=alert]', /^error\[deadlock]/);
    assert.equal(await logOf(tab), 'so far 2');
  });

  test('Exercises and Scaling say in a student’s words that the site has no compiler', async (tab) => {
    const site = await serve(join(root, 'dist/www'));
    try {
      for (const [path, button] of [
        ['exercises/pi?language=c', 'Submit'],
        ['scaling/jacobi.c', 'Run'],
      ]) {
        await tab.open(`${site.url}/#/${path}`);
        await tab.press(button);
        await tab.sees(
          '[role=alert]',
          /This site does not have the compiler for C and C\+\+\. Tell whoever runs it\.$/,
        );
      }
    } finally {
      site.close();
    }
  });
});
