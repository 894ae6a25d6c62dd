// The collective explorer.
import assert from 'node:assert/strict';
import { cells, checkEveryAlgorithm, standardResult } from './collectives.js';
import { playground } from './driver.js';

playground(['chromium'], (test) => {
  test('the explorer steps through a recursive doubling, with numbers', async (tab) => {
    await tab.open('#/collectives');
    await tab.sees('.cost', /^3 rounds, 24 messages, 768 B/);
    for (const working of ['0, 1: 1 + 8 = 9', '0, 1, 2, 3: 1 + 8 + 6 + 4 = 19']) {
      assert.deepEqual(await tab.texts('.working'), [`At rank 0, element 0 of ranks ${working}.`]);
      await tab.press('Forward');
    }
    await tab.choose('Operation', 'max');
    await tab.sees('.working', /max\(1, 8, 6, 4, 2, 9, 7, 5\) = 9/);
    await tab.sees('.recordings header', /MPI_MAX/);

    await tab.press('Reductions side by side');
    await tab.sees('.recordings h2', /scan/);
    for (const call of ['reduce', 'allreduce', 'reduce_scatter', 'scan']) {
      const send = await cells(tab, 'before', call);
      assert.deepEqual(await cells(tab, 'after', call), standardResult(call, send, 0, 'sum'));
    }
  });

  test("it offers every algorithm of the manual, and each ends on MPI's receive buffers", (tab) =>
    checkEveryAlgorithm(tab, 5, 3, 'sum'));

  test('captions fit the number of ranks, and 16 ranks still show numbers', async (tab) => {
    await tab.open('#/collectives?ranks=6');
    await tab.sees(
      'footer',
      /6 is not a power of two, so 2 ranks hand .* other 4 .* distance of 1, then 2, swap/,
    );
    await tab.choose('Call', 'bcast');
    await tab.sees('footer', /at most doubles/);
    await tab.open('#/collectives?ranks=16&round=99');
    await tab.sees('footer', /B\. Ranks pair up at a distance of 1, then 2, then 4, then 8,/);
    const fits = await tab.page.$$eval('.after .cell', (cells) =>
      cells.map((cell) => {
        const [text, box] = ['text', 'rect'].map((part) => cell.querySelector(part).getBoundingClientRect());
        return text.width > 0 && text.width < box.width && box.right < innerWidth;
      }),
    );
    assert.deepEqual(fits, new Array(16 * 16).fill(true));
  });
});
