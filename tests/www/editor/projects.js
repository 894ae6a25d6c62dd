// Projects: their files, and how they come in and go out.
import assert from 'node:assert/strict';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { editorText, fileNames, openFolder, pick, program, run, saved, upload } from './steps.js';

const zipOf = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, each]) => [path, typeof each === 'string' ? strToU8(each) : each]),
    ),
  );

const INTS = new Uint8Array(new Int32Array([7, -1, 300]).buffer);

/** As from Windows and macOS: in a folder of its own, with a byte order mark, CRLF and litter. */
const SCRIPTS = {
  'work/start.js': `\ufeffimport { twice } from './lib/twice.js';\r\n${program('if (comm.rank === 0) console.log(twice(Number(mpi.stdin)));').replaceAll('\n', '\r\n')}`,
  'work/lib/twice.js': 'export const twice = (n) => 2 * n;',
  'work/data/größe.txt': '21\n',
  'work/data/ints.bin': INTS,
  'work/out/.gitkeep': '',
  'work/.DS_Store': 'litter',
  '__MACOSX/work/._start.js': 'litter',
};
const NAMES = ['start.js', 'lib/twice.js', 'data/größe.txt', 'data/ints.bin', 'out/'];

async function seesInts(tab) {
  await tab.press('data/ints.bin');
  await tab.choose('Show as', 'int');
  await tab.sees('.preview pre', /^ *0: +7 +-1 +300$/);
}

export function projects(test) {
  test('opens a zip, runs it, and passes it on whole as a zip and as a link', async (tab, newTab) => {
    await tab.open('#/editor?language=c');
    await upload(tab, 'Zip to open', { 'work.zip': zipOf(SCRIPTS) });
    await tab.sees('.notice output', /Opened work\.zip in place of your JavaScript draft/);
    assert.deepEqual(await fileNames(tab), NAMES);
    await tab.press('Input');
    await tab.choose('Standard input from', 'data/größe.txt');
    await tab.fill('Ranks', 2);
    await tab.page.reload();
    await run(tab);
    assert.deepEqual(await tab.texts('.output .line'), ['042']);
    await seesInts(tab);

    // An error opens the file that it is in.
    await tab.press('lib/twice.js');
    await tab.sees('.cm-content', /^export const twice/);
    await tab.write('export function twice(n) {\nnull.x;\n}');
    await tab.press('start.js');
    await run(tab, /^Failed/);
    await tab.sees('.file-bar [aria-current]', /twice/);
    assert.deepEqual(await tab.markedLines(), ['null.x;']);
    await tab.write('export const twice = (n) => n + n;');

    await tab.press('start.js');
    await tab.sees('.cm-line', /import/);
    await tab.page.focus('.cm-content');
    await tab.chord('Control', 'End');
    await tab.page.keyboard.type('\n// end');
    const { name, bytes } = await saved(tab, () => pick(tab, 'Project', 'Save as a zip'));
    const unzipped = unzipSync(bytes);
    assert.deepEqual(
      [name, Object.keys(unzipped).sort()],
      ['start.zip', [...NAMES, 'tutti-project.json'].sort()],
    );
    assert.deepEqual(unzipped['start.js'], strToU8(`${SCRIPTS['work/start.js']}\r\n// end`));
    assert.deepEqual(unzipped['data/ints.bin'], INTS);

    await tab.press('Share');
    const link = await tab.page.waitForFunction(() => document.querySelector('[aria-label=Link]')?.value);
    const reader = await newTab();
    await reader.open(await link.jsonValue());
    await seesInts(reader);
    await reader.open('#/editor');
    await upload(reader, 'Zip to open', { [name]: bytes });
    await reader.sees('.notice output', /Opened/);
    assert.deepEqual([await fileNames(reader), await reader.held('Ranks')], [NAMES, '2']);
    await run(reader);
    assert.deepEqual(await reader.texts('.output .line'), ['042']);
  });

  test('adds, renames and deletes files, and refuses what a project cannot hold', async (tab) => {
    await tab.open('');
    await tab.write('// mine');
    const large = Buffer.alloc(6 << 20, 'x');
    await upload(tab, 'Files to add', { 'old.js': Buffer.from('// größer', 'latin1'), 'large.txt': large });
    await tab.press('Convert it, to edit it');
    await tab.sees('.notice output', /Converted old\.js/);
    assert.equal(await editorText(tab), '// größer');
    await pick(tab, 'This file', 'Rename…');
    for (const [name, message] of [
      ['program.js', /already has/],
      ['../x.js', /cannot name a file/],
      ['large.txt/x', /both a file and a folder/],
    ]) {
      await tab.fill('Name', name);
      await tab.sees('dialog [role=alert]', message);
    }
    await tab.fill('Name', '<b>.js');
    await tab.sees('.file-bar [aria-current]', /^<b>\.js$/);
    await pick(tab, 'This file', 'Delete');
    await tab.sees('.notice output', /^Deleted <b>\.js\.$/);
    await tab.press('Undo');

    // It is more than localStorage holds, and however old it is, only files that no draft names are dropped.
    await tab.page.evaluate(async () => {
      const cache = await caches.open('tutti-attachments-1');
      const long = { headers: { 'stored-at': '0' } };
      for (const request of await cache.keys())
        await cache.put(request, new Response(await (await cache.match(request)).blob(), long));
      await cache.put('/attachments/unused', new Response('', long));
    });
    await tab.page.reload();
    await tab.page.waitForFunction(async () => !(await caches.match('/attachments/unused')));
    await tab.press('large.txt');
    await tab.sees('.preview', /The first 64 KiB of 6 MiB/);
    await tab.press('Share');
    await tab.sees('[role=alert]', /at most 256 KiB.*as a zip/);
    await tab.press('Share');

    const good = zipSync({ 'a.js': strToU8(program('')) }, { level: 0 });
    const spoiled = good.with(40, good[40] ^ 1);
    const refusals = [
      [good.subarray(0, 60), /damaged, or is not a zip/],
      [spoiled, /damaged/],
      [zipOf({ 'a.js': '', 'huge.bin': new Uint8Array(65 << 20) }), /at most 64 MiB, and this is 65 MiB/],
      [zipOf(Object.fromEntries(Array.from({ length: 501 }, (_, i) => [`${i}.c`, '']))), /at most 500 files/],
      [zipOf({ 'a.js': '', '../b.js': '' }), /"\.\.\/b\.js" cannot name a file/],
      [zipOf({ 'report.pdf': '' }), /no program among these files/],
      [zipOf({ 'a.js': '', 'tutti-project.json': '{"version":3}' }), /from a newer playground/],
    ];
    for (const [zip, message] of refusals) {
      await upload(tab, 'Zip to open', { 'bad.zip': zip });
      await tab.sees('[role=alert]', message);
    }
    assert.deepEqual(await fileNames(tab), ['program.js', '<b>.js', 'large.txt']);
  });

  test('opens a folder, and saves one without writing over another', async (tab) => {
    await tab.open('');
    await openFolder(tab, 'work', SCRIPTS);
    await tab.sees('.notice output', /Opened work in place/);
    assert.deepEqual(await fileNames(tab), NAMES);

    await tab.press('Project');
    const canSave = await tab.page.evaluate(() => 'showDirectoryPicker' in globalThis);
    assert.equal((await tab.texts('.menu button')).includes('Save as a folder…'), canSave);
    await tab.page.keyboard.press('Escape');
    if (!canSave) return;
    // No test can answer the system's chooser, so a folder of the browser's own stands in for its choice.
    await tab.page.evaluate(() => {
      globalThis.showDirectoryPicker = () => navigator.storage.getDirectory();
    });
    for (const name of [/\/start\.$/, /\/start-2\.$/]) {
      await pick(tab, 'Project', 'Save as a folder…');
      await tab.sees('.tone-good', name);
    }
    const bytes = await tab.page.evaluate(async () => {
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('start');
      await folder.getDirectoryHandle('out');
      const file = await (await folder.getDirectoryHandle('data')).getFileHandle('ints.bin');
      return [...new Uint8Array(await (await file.getFile()).arrayBuffer())];
    });
    assert.deepEqual(bytes, [...INTS]);
  });
}
