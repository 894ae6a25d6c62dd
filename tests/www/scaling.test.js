// The Scaling view, with programs in JavaScript.
import assert from 'node:assert/strict';
import { PHONE, playground } from './driver.js';
import { saved } from './editor/steps.js';
import { agreesWithCommand, column, study } from './scaling.js';
import { project } from './timeline.js';

/** It ends on one rank, spins on two, and fails on three. */
const files = {
  'main.js': "export { default } from './work.js';",
  'work.js': `export default (comm, mpi) => {
    if (comm.rank === 0) console.log('given', mpi.args[0]);
    while (comm.size === 2);
    if (comm.size === 3) comm.recv(0);
  };`,
};

playground(['chromium'], (test) => {
  test('it draws and saves the figures of tutti scale, with the settings of its address', async (tab) => {
    await tab.open('#/scaling/rod.js');
    await tab.fill('Ranks', '2 1');
    await tab.press('Weak');
    await tab.choose('Network', 'ethernet');
    await tab.page.reload();
    assert.deepEqual([await tab.held('Ranks'), await tab.held('Arguments')], ['2 1', '{500*ranks} 10']);
    await study(tab);
    const options = ['--ranks', '1,2', '--weak', '--network', 'ethernet'];
    await agreesWithCommand(tab, options, 'www/programs/scaling/rod.js', ['{500*ranks}', '10']);
    assert.deepEqual(await tab.texts('.charts h2'), [
      'Scaled speed-up',
      'Time',
      'Efficiency and waiting',
      'Traffic',
    ]);
    const [times, dots] = [await column(tab, 2), await tab.texts('.curves circle')];
    assert.equal(dots.length, 10);
    assert.deepEqual(dots.slice(2, 4), [`time on 1: ${times[0]}`, `time on 2: ${times[1]}`]);
    const { name, bytes } = await saved(tab, () => tab.press('Save chart'));
    assert.equal(name, 'rod-weak-ethernet.svg');
    assert.match(String(bytes), /^<svg.*Weak scaling in the model: latency 50 µs/s);

    await tab.page.setViewport(PHONE);
    await tab.page.waitForFunction((width) => document.documentElement.scrollWidth <= width, {}, PHONE.width);
  });

  test("it studies the editor's project, with progress, Stop and refusals, and shows no stale figures", async (tab, newTab) => {
    await tab.open(project('js', files, { args: 'seven' }));
    await tab.sees('.cm-content', /work\.js/);
    await tab.press('Scaling');
    await tab.sees('[aria-label=Program] :checked', /^In the editor: Shared JavaScript/);
    await tab.fill('Ranks', '1');
    await study(tab);
    assert.deepEqual(await tab.texts('.printed pre'), ['given seven\n']);
    await tab.choose('Network', 'infiniband');
    assert.deepEqual([await column(tab, 1), await tab.texts('.scaling .status')], [[], ['']]);
    await tab.choose('Network', 'default');
    assert.deepEqual(await column(tab, 1), ['1']);

    await tab.fill('Ranks', '1, 2');
    await tab.press('Run');
    await tab.sees('.scaling .status', /^Run 2 of 2, on 2 ranks/);
    await tab.press('Stop');
    await tab.sees('.scaling .status', /^Stopped after 1 of 2 runs$/);
    assert.deepEqual(await column(tab, 1), ['1']);
    await tab.press('Run');
    await tab.sees('.scaling .status', /^Run 2 of 2/);
    await tab.fill('Arguments', 'eight');
    await tab.sees('.scaling .empty', /Press Run/);

    await tab.fill('Ranks', '3');
    await tab.press('Run');
    await tab.sees('[role=alert]', /^error\[deadlock]on 3 ranks: .*recv at work\.js:4/s);
    await tab.sees('.notice', /What that run printed.*given eight/);
    await tab.fill('Ranks', '1, 256');
    await tab.press('Run');
    await tab.sees('[role=alert] pre', /^this browser has room for 120 ranks of JavaScript/);
    await tab.fill('Ranks', '1, 257');
    await tab.sees('[role=alert]', /^Ranks takes whole numbers from 1 to 256/);
    await tab.fill('Ranks', '1');
    await tab.fill('Arguments', '{2+ranks}');
    await tab.sees('[role=alert]', /must be a product/);
    await tab.fill('Arguments', '{2*ranks}');
    await tab.sees('.notice', /^Strong scaling needs the same work/);

    await tab.press('Share');
    await tab.page.waitForFunction(() => document.querySelector('[aria-label=Link]')?.value);
    const other = await newTab();
    await other.open(await tab.held('Link'));
    await study(other);
    assert.deepEqual(await other.texts('.printed pre'), ['given 2\n']);

    await other.open(project('py', { 'a.py': '' }).replace('editor', 'scaling'));
    await other.sees('[role=alert]', /^Python cannot be studied/);
    await other.open('#/scaling/nothing.c');
    await other.sees('[role=alert]', /no example called nothing\.c/);
  });
});
