// Work that could be lost long after it was typed: to a late Undo, or to a full storage.
import assert from 'node:assert/strict';
import { playground, shared } from './driver.js';
import { fileNames, fillStorage, pick, program, run, upload } from './editor/steps.js';

const LONG = `// ${'mine '.repeat(2000)}`;

playground(['chromium', 'firefox'], (test) => {
  test('a late Undo brings a file back, and keeps what has been typed since', async (tab) => {
    await tab.open('');
    await upload(tab, 'Files to add', { 'part.js': '// part' });
    await tab.sees('.cm-content', /^\/\/ part$/);
    await pick(tab, 'This file', 'Delete');
    await tab.sees('.cm-line', /countPrimes/);
    await tab.write('// typed since');
    await (await tab.control('Undo')).click({ count: 2 });
    await tab.sees('.cm-content', /^\/\/ part$/);
    await tab.press('program.js');
    await tab.sees('.cm-content', /^\/\/ typed since$/);

    await upload(tab, 'Files to add', { 'part.js': '// another part' });
    await tab.sees('.notice output', /^Replaced part\.js/);
    await tab.fill('Ranks', 7);
    await tab.press('Undo');
    await tab.sees('.cm-content', /^\/\/ part$/);
    assert.equal(await tab.held('Ranks'), '7');

    // What was typed into a whole new project goes with it, and is one more Undo away.
    await tab.press('program.js');
    await tab.sees('.cm-content', /typed since/);
    await tab.write(program(''));
    await run(tab);
    await pick(tab, 'Project', 'Back to the starter');
    await tab.sees('.cm-line', /countPrimes/);
    await tab.sees('.results .empty', /Press Run/);
    await tab.write('// a new start');
    await tab.press('Undo');
    await tab.control('part.js');
    await tab.press('Undo');
    await tab.sees('.cm-content', /^\/\/ a new start$/);
    assert.deepEqual(await fileNames(tab), ['program.js']);
  });

  test('in a full storage, replaced work moves into the room that it leaves, or the page says that it cannot', async (tab) => {
    await tab.open('#/exercises/pi?language=js');
    await tab.write(LONG);
    await fillStorage(tab, 2000);
    await tab.press('Start over');
    await tab.control('Bring my text back');
    await tab.page.reload();
    await tab.sees('.cm-content', /export/);
    assert.deepEqual(await tab.texts('.solution footer button'), ['Bring my text back']);

    await tab.page.evaluate(() => localStorage.clear());
    await tab.open('#/editor');
    await tab.sees('.cm-line', /countPrimes/);
    await tab.write(LONG);
    await fillStorage(tab, 2000);
    const take = async (source) => {
      await tab.open(shared({ source }));
      await tab.press('Replace my JavaScript draft');
      await tab.sees('.notice output', /^Took/);
    };
    await take('// theirs');
    assert.deepEqual(await tab.texts('.tone-warn'), []);
    await tab.page.reload();
    await tab.press('Undo');
    await tab.sees('.cm-content', /^\/\/ mine/);

    await tab.page.evaluate(() => localStorage.clear());
    await tab.write(`${LONG} and edited`);
    await fillStorage(tab, 0);
    await take(LONG.replaceAll('mine', 'more'));
    await tab.sees('.tone-warn', /a reload will lose the newest/);
    await tab.press('Undo');
    await tab.sees('.cm-content', /^\/\/ mine/);
  });

  test('a file that only has the name of a picture cannot become a page', async (tab) => {
    await tab.open('');
    const dot = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
    await upload(tab, 'Files to add', { 'dot.gif': dot, 'page.png': '<html><b>\0' });
    await tab.press('dot.gif');
    await tab.page.waitForFunction(() => document.querySelector('.preview img')?.naturalWidth === 1);
    await tab.press('page.png');
    const image = await tab.page.waitForSelector('img[alt="page.png"]');
    assert.equal(
      await image.evaluate(async ({ src }) => (await (await fetch(src)).blob()).type),
      'image/png',
    );
  });
});
