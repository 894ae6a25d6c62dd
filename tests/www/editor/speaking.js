// What a student is shown, and in which words.
import assert from 'node:assert/strict';
import { PHONE, shared } from '../driver.js';
import { isInSight, program, run } from './steps.js';

export function speaking(test) {
  test('a double click starts once, and neither a flood nor warnings hide an answer', async (tab) => {
    const flood =
      "if (comm.rank !== 1) console.log('quiet', comm.rank);\ncomm.barrier();\nif (comm.rank === 1) for (let i = 0; ; i++) console.log(i);";
    await tab.open(shared({ source: program(flood), ranks: 3 }));
    await (await tab.control('Run')).click({ count: 2 });
    await tab.sees('.cuts', /rank 1’s [\d,]{6}/);
    await tab.press('Stop');
    await tab.sees('.status', /^Stopped/);
    await tab.sees('.cuts', /^The last 1,998 lines of rank 1’s [\d,]+\.$/);
    assert.deepEqual(await tab.texts('[role=alert]'), []);
    await tab.write(program(flood.replace('; ;', '; i < 5000;')));
    await run(tab);
    await tab.press('Per rank');
    await tab.sees('.by-rank', /quiet/);
    for (const text of ['quiet 0', 'quiet 2']) assert.ok(await isInSight(tab, '.output pre', text), text);

    const racing = `if (comm.rank > 0) return comm.send(comm.rank, 0);
      for (let turn = 1; turn < comm.size; turn++) comm.recv();
      console.log('the answer');`;
    await tab.open(shared({ source: program(racing), ranks: 3, check: true }));
    await tab.sees('.cm-line', /the answer/);
    await run(tab);
    assert.deepEqual(await tab.texts('.output .line'), ['0the answer']);
    await (await tab.page.$('.warnings summary')).click();
    await tab.sees('.warnings[open]', /^Check gave 1 warning.*warning\[message-race\]/s);
    assert.ok(await isInSight(tab, '.output pre', 'the answer'));
  });

  test('a program in the wrong tab is named, and moves without loss', async (tab) => {
    await tab.open('');
    await tab.write('// mine');
    await tab.write('#include <mpi.h>\nint main(void) {}');
    await tab.sees('.project .notice', /This looks like C, but it would run here as JavaScript/);
    await run(tab, /^Failed/);
    assert.deepEqual(await tab.texts('.output'), [
      'This looks like C, but it would run here as JavaScript.Move it to C',
    ]);
    await tab.press('Move it to C');
    await tab.sees('.file-bar', /^program\.c$/);
    await tab.sees('.cm-content', /^#include <mpi\.h>int main/);

    for (const [source, language] of [
      ['#include <iostream>', 'C++'],
      ['from mpi4py import MPI', 'Python'],
      [program(''), 'JavaScript'],
    ]) {
      await tab.write(source);
      await tab.control(`Move it to ${language}`);
    }
    await tab.press('JavaScript');
    await tab.sees('.cm-content', /^\/\/ mine$/);
  });

  test('on a phone, Run brings the results and Stop into sight', async (tab) => {
    await tab.page.setViewport(PHONE);
    await tab.open('#/editor/pi.js');
    await tab.write(program("if (comm.rank === 0) console.log('the answer');"));
    await run(tab);
    assert.ok(await isInSight(tab, '.output pre', 'the answer'));
    assert.ok(await isInSight(tab, 'button', 'Run'));
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
  });
}
