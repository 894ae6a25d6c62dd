// The live demos.
import assert from 'node:assert/strict';
import { playground } from './driver.js';

/** The sum of red, green and blue at a point of the canvas, given as shares of its size. */
const brightness = (canvas, x, y) =>
  canvas
    .getContext('2d')
    .getImageData(x * canvas.width, y * canvas.height, 1, 1)
    .data.slice(0, 3)
    .reduce((a, b) => a + b);

playground(['chromium'], (test) => {
  test('Mandelbrot draws every row once under either schedule, and zooms', async (tab) => {
    const rows = async () => (await tab.texts('.bars .muted')).map((text) => Number.parseInt(text, 10));
    await tab.open('#/demos');
    await tab.settled();
    assert.equal(
      (await rows()).reduce((a, b) => a + b),
      520,
    );
    await tab.press('Equal blocks');
    await tab.settled();
    assert.deepEqual(await rows(), [130, 130, 130, 130]);

    // The corner escapes at once; deep in the middle of the set, nothing does.
    const corner = () => tab.page.$eval('canvas', brightness, 0.02, 0.02);
    const inside = await tab.page.$eval('canvas', brightness, 0.6, 0.5);
    assert.ok((await corner()) > inside);
    await tab.page.focus('canvas');
    for (const key of ['ArrowRight', '+', '+', '+']) await tab.page.keyboard.press(key);
    await tab.settled();
    assert.equal(await corner(), inside);

    await tab.press('The program that the ranks run');
    await tab.sees('.cm-content', /Rank 0 hands out strips/);
  });

  test('heat follows the pointer and crosses into the next band', async (tab) => {
    await tab.open('#/demos/heat');
    const canvas = await tab.control('The temperature of the plate');
    const { x, y, width, height } = await canvas.boundingBox();
    // Rank 0's band ends at a quarter of the height. The flame, which stays above that, never wanders this far left.
    await tab.page.mouse.move(x + 0.06 * width, y + 0.19 * height);
    await tab.page.waitForFunction(`(${brightness})(document.querySelector('canvas'), 0.06, 0.26) > 300`);
    await tab.press('Pause');
    await tab.sees('.figures div', /^Frames0$/);
  });

  test('π is timed on each number of ranks', async (tab) => {
    await tab.open('#/demos/pi');
    await tab.choose('Strips', '1e7');
    await tab.fill('Most ranks', 3);
    await tab.settled();
    await tab.sees('.figures', /3\.1415926536/);
    assert.deepEqual(await tab.texts('tbody td:first-child'), ['1', '2', '3']);
    assert.equal((await tab.texts('.plot circle')).length, 3);
  });

  test('sample sort ends with all keys in order', async (tab) => {
    async function inOrder() {
      const places = await tab.page.$$eval('.keys circle', (dots) =>
        dots.map(({ style }) => style.transform.match(/[\d.]+/g).map(Number)),
      );
      assert.equal(places.length, 240);
      return places.sort(([a], [b]) => a - b).every(([, y], i) => i === 0 || y <= places[i - 1][1]);
    }
    await tab.open('#/demos/sort');
    await tab.press('Skewed keys');
    await tab.settled();
    assert.equal(await inOrder(), false);
    await (await tab.control('Stage')).press('End');
    await tab.sees('.stepper output', /Sort again/);
    assert.equal(await inOrder(), true);
  });

  test('no demo shows figures under settings that they were not made with', async (tab) => {
    const twice = async (name) => (await tab.control(name)).click({ count: 2 });
    await tab.open('#/demos/pi?ranks=8&strips=1e9');
    await tab.sees('tbody td', /^1$/);
    await twice('Stop');
    await tab.sees('footer', /Stopped after \d+ of 24 timings/);
    await tab.choose('Strips', '1e7');
    await tab.fill('Most ranks', 2);
    await tab.sees('footer', /Nothing is measured with these settings/);
    assert.deepEqual(await tab.texts('tbody tr, .plot circle'), []);
    await twice('Measure');
    await tab.sees('footer', /best of 3 timings/);

    /** The texts in the first render after a button is pressed. */
    const justAfter = async (name, selector) =>
      (await tab.control(name)).evaluate(async (button, selector) => {
        const rendered = new Promise((resolve) =>
          new MutationObserver(resolve).observe(document.querySelector('main'), {
            subtree: true,
            attributes: true,
            childList: true,
          }),
        );
        button.click();
        await rendered;
        return [...document.querySelectorAll(selector)].map((element) => element.textContent);
      }, selector);
    await tab.open('#/demos?workers=1&x=2&span=0.1');
    await tab.sees('.figures', /100%/);
    assert.deepEqual(await justAfter('Workers: one more', '.figures dd, .bars .muted'), [
      '…',
      '…',
      '0 rows, 0 µs',
      '0 rows, 0 µs',
    ]);

    await tab.open('#/demos/heat?ranks=1');
    await tab.sees('.figures div', /^Frames\d/);
    assert.deepEqual(await justAfter('Ranks: one more', '.figures dd'), ['…', '…', '…']);
    await twice('Pause');
    assert.equal(await tab.address(), '#/demos/heat?ranks=2&paused=true');
  });
});
