// The exercises, with the repository's own right and wrong solutions.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { filesIn } from '../../scripts/build/util.js';
import { exercise } from '../judge/packages.js';
import { PHONE, playground } from './driver.js';

const folder = new URL('../../exercises/', import.meta.url);
const solution = (path) => readFileSync(new URL(`broadcast/submissions/${path}`, folder), 'utf8');

/** It forgets to add up the ranks' sums. */
const piWith = (print) => `export default (comm) => {
  ${print}(comm.rank === 0 ? 'again '.repeat(1000) : 'I am ' + comm.rank);
  if (comm.rank === 0) console.log(comm.size === 1 ? 3.142425985001 : 1.5);
};`;

/** Its ranks all receive first. */
const STUCK = `#include "broadcast.h"
#include <stdio.h>
void broadcast(int *data, int count, int root, MPI_Comm comm) {
  int rank, size, spare;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  printf("waiting on %d\\n", rank);
  if (size > 1) MPI_Recv(data, count, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
}`;

const stored = (value) => JSON.stringify({ version: 1, value });

playground(['chromium'], (test) => {
  test('no text and no mark is lost: to another tab, a change of language, or starting over', async (tab, newTab) => {
    await tab.open('#/exercises');
    await tab.page.evaluate((entries) => Object.assign(localStorage, entries), {
      'tutti:solved': stored(['pi']),
      'tutti:exercise-language': stored('c'),
      'tutti:solution:broadcast:c': stored('/* of version 1 */'),
    });
    await tab.open('#/exercises/broadcast');
    await tab.sees('.cm-content', /of version 1/);
    assert.equal(await tab.address(), '#/exercises/broadcast?language=c');
    const other = await newTab(tab);
    await other.open('#/exercises/maxloc?language=js');
    await other.sees('.cm-content', /export function/);

    await tab.page.bringToFront();
    await tab.write('/* second */');
    await tab.press('JavaScript');
    await tab.sees('.cm-content', /export function/);
    await tab.write(solution('accepted/binomial.js'));
    await (await tab.control('Submit')).click({ count: 2 });
    await tab.sees('.notice h2', /^Accepted$/);

    await tab.press('C');
    await tab.sees('.cm-content', /second/);
    assert.deepEqual(await tab.texts('.notice, .cases'), []);
    await tab.page.focus('.cm-content');
    await tab.chord('Control', 'z');
    await tab.sees('.cm-content', /of version 1/);
    await tab.press('JavaScript');
    await tab.sees('.notice h2', /^Accepted$/);
    await tab.write('// edited');
    await tab.sees('.cm-content', /edited/);
    assert.deepEqual(await tab.texts('.notice, .cases'), []);

    await tab.press('Start over');
    await tab.sees('.cm-content', /Use comm\.send/);
    await tab.page.reload();
    await tab.press('Bring my text back');
    await tab.sees('.cm-content', /^\/\/ edited$/);

    await other.page.bringToFront();
    await other.write(exercise('maxloc')['submissions/accepted/allreduce.js']);
    await other.press('Submit');
    await other.sees('.notice h2', /^Accepted$/);
    await other.open('#/exercises/broadcast?language=js');
    await other.sees('.cm-content', /^\/\/ edited$/);
    await other.write('// from the other tab');
    await tab.page.bringToFront();
    await tab.sees('.cm-content', /from the other tab/);
    await tab.open('#/exercises/mistyped');
    await tab.sees('.notice', /no exercise at that address/);
    assert.deepEqual(
      await tab.page.$$eval('a:has(.verdict)', (links) => links.map(({ hash }) => hash.split('/').at(-1))),
      ['broadcast', 'maxloc', 'pi'],
    );
  });

  test('on a phone, a failure comes into sight with its case, warnings and each rank’s output', async (tab) => {
    await tab.page.setViewport(PHONE);
    await tab.open('#/exercises/pi?language=js');
    await tab.sees('.solution footer', /To debug, print with console\.error/);
    await tab.write(piWith('console.log'));
    await tab.page.$eval('.solution header', (header) => header.scrollIntoView({ block: 'end' }));
    await tab.press('Submit');
    await tab.sees(
      '.notice',
      /^Wrong answerIt fails sample\/1 on 1 rank:.*"again".*print with console\.error/s,
    );
    await tab.page.waitForFunction(() => {
      const { top, bottom } = document.querySelector('.notice h2').getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight;
    });

    await tab.write(piWith('console.error'));
    await tab.sees('.notice h2', /^Before your edit: Wrong answer$/);
    await tab.press('Submit');
    await tab.sees('.notice', /^Wrong answerIt fails sample\/1 on 3 ranks:.*found "1\.5"/s);
    assert.deepEqual(await tab.texts('.from-stdout .ranked, .expected pre'), ['01.5', '3.142425985001']);
    const [talkative, ...others] = await tab.texts('.from-stderr .ranked');
    assert.match(talkative, /^0again .*…$/);
    assert.deepEqual(others, ['1I am 1', '2I am 2']);
    await tab.choose('Output of', 'sample/1 on 1 rank');
    await tab.sees('.from-stdout .ranked', /^03\.14/);

    await tab.write(STUCK);
    await tab.press('Submit');
    await tab.sees('.notice', /^This looks like C, but it is judged as JavaScriptChoose C/);
    await tab.control('Submit');
    assert.equal((await tab.texts('.notice')).length, 1);

    await tab.open('#/exercises/broadcast?language=c');
    await tab.sees('.solution footer', /To debug, print with printf/);
    await tab.write(STUCK);
    await tab.press('Submit');
    await tab.sees('.notice', /^DeadlockIt fails sample\/1 on 5 ranks/);
    await tab.sees('.notice', /^The compiler warnssolution\.c:4:.*unused variable 'spare'/s);
    assert.deepEqual(
      await tab.texts('.from-stderr .ranked'),
      [0, 1, 2, 3, 4].map((rank) => `${rank}waiting on ${rank}`),
    );
    assert.ok((await tab.page.evaluate(() => document.documentElement.scrollWidth)) <= PHONE.width);
  });

  test('an exercise has its statement and gives verdicts, and the site has no solutions', async (tab) => {
    await tab.open('#/exercises');
    await tab.sees('h1', /Exercises/);
    const names = await tab.page.$$eval('.exercises a', (links) =>
      links.map(({ hash }) => hash.split('/').at(-1)),
    );
    const folders = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    assert.deepEqual(names.sort(), folders.map(({ name }) => name).sort());

    await tab.page.click('[href$=broadcast]');
    await tab.sees('.statement h2', /Rules/);
    for (const [path, verdict] of [
      ['rule/builtin.js', /^Rule broken$/],
      ['accepted/binomial.js', /^Accepted$/],
    ]) {
      await tab.write(solution(path));
      await tab.press('Submit');
      await tab.sees('.notice h2', verdict);
    }
    await tab.sees('.cases tr', /16AC415/);

    await tab.page.reload();
    await tab.press('All exercises');
    await tab.sees('[href$=broadcast]', /Solved/);

    const telling = solution('accepted/binomial.c')
      .split('\n')
      .find((line) => line.includes('MPI_Send'))
      .trim();
    assert.ok(!filesIn('dist/www').some((file) => readFileSync(file, 'utf8').includes(telling)));
  });
});
