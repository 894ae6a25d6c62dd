// The site as a whole: on a plain static host, in a frame, on a phone, by keyboard, and in the npm package.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { filesIn, root } from '../../scripts/build/util.js';
import { serve } from '../harness/browser.js';
import { command, folderWith } from '../harness/command.js';
import { playground } from './driver.js';

it('the playground in the package is small, and `site` adds the compiler, Python and wheels to a copy', {
  timeout: 60_000,
}, async () => {
  const bytes = filesIn('dist/www').reduce((sum, file) => sum + statSync(file).size, 0);
  assert.ok(bytes < 10e6, `dist/www has ${bytes} bytes`);
  const wheels = folderWith({ 'a-1-py3-none-any.whl': 'a' });
  const site = join(folderWith(), 'public');
  const args = ['scripts/site.js', site, '--wheels', wheels];
  assert.equal((await command(process.execPath, args, { cwd: root })).status, 0);
  for (const file of [
    'index.html',
    'clang/llvm.core.wasm',
    'pyodide/pyodide.asm.wasm',
    'wheels/a-1-py3-none-any.whl',
  ])
    assert.ok(statSync(join(site, file)).size > 0);
  assert.match(readFileSync(join(site, 'wheels/index.html'), 'utf8'), /href=".\/a-1-py3-none-any.whl"/);
});

playground(['chromium', 'firefox'], (test) => {
  test('runs under a sub-path of a host that sends no headers, and leaves a frame for a tab', async (tab) => {
    const host = await serve(root, {});
    try {
      const site = `${host.url}/dist/www/`;
      await tab.open(`${host.url}/blank`);
      await tab.page.evaluate(
        (src) => document.body.append(Object.assign(document.createElement('iframe'), { src })),
        `${site}#/demos/pi`,
      );
      const offer = await tab.page.waitForFunction(() => {
        const link = frames[0].document.querySelector('a[target=_blank]');
        return link && [link.textContent, link.href];
      });
      assert.deepEqual(await offer.jsonValue(), ['Open in a new tab', `${site}#/demos/pi`]);

      await tab.page.evaluate((url) => location.assign(url), `${site}#/editor/maxloc.js`);
      await tab.press('Run');
      await tab.sees('.line', /77031 takes 350 steps/);
      assert.deepEqual(
        [...host.requested].filter((path) => !/^\/(dist\/www\/|blank|favicon)/.test(path)),
        [],
      );
    } finally {
      host.close();
    }
  });
});

playground(['chromium'], (test) => {
  test('every view fits a phone', async (tab) => {
    await tab.page.setViewport({ width: 360, height: 700 });
    await tab.open('');
    await tab.control('Run');
    for (const name of await tab.texts('.masthead nav a')) {
      await tab.press(name);
      await tab.sees('title', new RegExp(name));
      await tab.page.waitForSelector('main h1');
      await tab.page.waitForSelector('[aria-busy=true]', { hidden: true });
      assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 360, name);
    }
  });

  test('works by keyboard alone, and remembers its theme', async (tab) => {
    const { keyboard } = tab.page;
    const focused = () =>
      tab.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    async function tabTo(name) {
      for (let presses = 0; (await focused()) !== name; presses++) {
        assert.ok(presses < 20, `Tab does not reach ${name}`);
        await keyboard.press('Tab');
      }
    }
    const background = () => tab.page.evaluate(() => getComputedStyle(document.body).backgroundColor);

    await tab.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'dark' }]);
    await tab.open('');
    await tab.control('Run');
    const dark = await background();
    await tabTo('Switch to the light theme');
    await keyboard.press('Enter');
    await tabTo('Run');
    await keyboard.press('Enter');
    await tab.sees('.status', /^Done/);
    await tabTo('Program');
    await keyboard.press('Escape');
    await tabTo('Output');

    await tab.page.reload();
    await tab.control('Switch to the dark theme');
    assert.notEqual(await background(), dark);
  });
});
