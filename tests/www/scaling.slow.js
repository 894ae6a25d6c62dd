// The Scaling view, with programs in C.
import assert from 'node:assert/strict';
import { playground } from './driver.js';
import { agreesWithCommand, column, study } from './scaling.js';

playground(['chromium'], (test) => {
  test('every example gains from more ranks, in strong and in weak scaling', async (tab) => {
    await tab.open('#/scaling/rod.js?ranks=1,4');
    await tab.control('Program');
    const [, ...names] = await tab.page.$$eval('[aria-label=Program] option', (all) =>
      all.map(({ value }) => value),
    );
    assert.ok(names.length > 1);
    for (const name of names) {
      await tab.choose('Program', name);
      for (const kind of ['Strong', 'Weak']) {
        await tab.press(kind);
        await study(tab);
        const speedUp = Number((await column(tab, 3))[1]);
        assert.ok(speedUp > 2 && speedUp < 4.5, `${kind} ${name}: ${speedUp}`);
        assert.deepEqual(await tab.texts('.notice'), []);
      }
    }
  });

  test('ranks that share memories have the figures of the command', async (tab) => {
    await tab.open('#/scaling/jacobi.c?ranks=1,128&args=128+2');
    await study(tab);
    await agreesWithCommand(tab, ['--ranks', '1,128'], 'bench/programs/jacobi.c', ['128', '2']);
  });
});
