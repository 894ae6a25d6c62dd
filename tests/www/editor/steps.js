// What the editor's tests do often.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const program = (body) => `export default (comm, mpi) => {\n${body}\n};`;
export const editorText = async (tab) => (await tab.texts('.cm-line')).join('\n');
export const fileNames = (tab) => tab.texts('.file-bar nav button');

/** Waits for the end of this run, not for what the last one left. */
export async function run(tab, ending = /^Done/) {
  const button = await tab.control('Run');
  await tab.page.$eval('.results .status', (status) => {
    delete document.body.dataset.started;
    new MutationObserver(() => {
      document.body.dataset.started = '';
    }).observe(status, { attributes: true });
  });
  await button.click();
  await tab.page.waitForSelector('body[data-started] .status:is(.finished, .failed)');
  const [status] = await tab.texts('.results .status');
  assert.match(status, ending, (await tab.texts('.output')).join());
}

export async function pick(tab, menu, action) {
  await tab.press(menu);
  await tab.press(action);
}

export async function undo(tab) {
  await tab.page.focus('.cm-content');
  await tab.chord('Control', 'z');
}

/** Whether all of the element that has this text can be seen without scrolling anything. */
export function isInSight(tab, selector, text) {
  const look = (elements, text) => {
    const element = elements.find(({ textContent }) => textContent.includes(text));
    const { left, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + 8, y)));
  };
  return tab.page.$$eval(selector, look, text);
}

const scratch = mkdtempSync(join(tmpdir(), 'tutti-editor-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** Writes the files into a new folder, and gives its path. */
function onDisk(files) {
  const folder = mkdtempSync(join(scratch, 'files-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Chooses files in the chooser of this name. */
export async function upload(tab, name, files) {
  const folder = onDisk(files);
  await (await tab.control(name)).uploadFile(...Object.keys(files).map((path) => join(folder, path)));
}

/** Chooses the folder `name` among these files. */
export async function openFolder(tab, name, files) {
  const input = await tab.control('Folder to open');
  if (!/firefox/i.test(await tab.page.browser().version()))
    return input.uploadFile(join(onDisk(files), name));
  // Firefox's driver cannot choose a folder, so the page gets the files that such a choice would give.
  const inside = Object.entries(files).filter(([path]) => path.startsWith(`${name}/`));
  const choose = (input, entries) => {
    const value = entries.map(([path, bytes]) =>
      Object.defineProperty(
        new File([new Uint8Array(bytes)], path.replace(/.*\//, '')),
        'webkitRelativePath',
        { value: path },
      ),
    );
    Object.defineProperty(input, 'files', { value, configurable: true }).dispatchEvent(new Event('change'));
  };
  await input.evaluate(
    choose,
    inside.map(([path, content]) => [path, [...Buffer.from(content)]]),
  );
}

/** The name and bytes of what the page has the browser save during `steps`. */
export async function saved(tab, steps) {
  await tab.page.evaluate(() => {
    delete globalThis.download;
    HTMLAnchorElement.prototype.click = async function () {
      const bytes = new Uint8Array(await (await fetch(this.href)).arrayBuffer());
      globalThis.download = JSON.stringify({ name: this.download, base64: bytes.toBase64() });
    };
  });
  await steps();
  const { name, base64 } = JSON.parse(
    await (await tab.page.waitForFunction(() => globalThis.download)).jsonValue(),
  );
  return { name, bytes: Buffer.from(base64, 'base64') };
}

/** Fills `localStorage`, but for `room` characters. */
export const fillStorage = (tab, room) =>
  tab.page.evaluate((room) => {
    localStorage.setItem('room', 'x'.repeat(room));
    for (let size = 1 << 23; size >= 1; ) {
      try {
        localStorage.setItem(`filler ${localStorage.length}`, 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
    localStorage.setItem('room', '');
  }, room);
