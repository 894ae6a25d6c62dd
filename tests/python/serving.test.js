// What `tutti serve` gives a page that runs Python.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { cli, folderWith, tutti } from '../harness/command.js';

const options = { timeout: 30_000 };
const WHEEL = 'unit-1.0+local-py3-none-any.whl';
const cwd = folderWith({ [`w/${WHEEL}`]: 'zip', 'w/notes.txt': 'private', 'other/a.txt': '' });

async function serve(t, ...args) {
  const server = spawn(process.execPath, [cli, 'serve', '--port', '0', ...args], { cwd });
  t.after(() => server.kill());
  const [url] = String(await once(server.stdout, 'data')).match(/http:\S+/);
  return (path) => fetch(new URL(path, url));
}

/** The contents of what a page links to. */
async function linked(page) {
  const links = [...(await page.text()).matchAll(/href="(.*?)"/g)];
  return Promise.all(links.map(async ([, link]) => (await fetch(new URL(link, page.url))).text()));
}

test('the playground has Pyodide, and the wheels but nothing else of their folder', options, async (t) => {
  const get = await serve(t, '--wheels', 'w');
  assert.match(await (await get('pyodide/pyodide.mjs')).text(), /loadPyodide/);
  assert.deepEqual(await linked(await get('wheels/')), ['zip']);
  for (const path of ['wheels/notes.txt', 'pyodide/console.html'])
    assert.equal((await get(path)).status, 404, path);
});

test('a folder is listed if it has wheels', options, async (t) => {
  const get = await serve(t, '.');
  for (const path of ['w', 'w/']) assert.deepEqual(await linked(await get(path)), ['zip']);
  assert.equal((await get('other/')).status, 404);
});

test('--wheels needs the playground, and a folder with wheels', options, async () => {
  assert.match(
    (await tutti(['serve', '--wheels', 'other'], { cwd })).stderr,
    /not a folder with \.whl files/,
  );
  assert.match((await tutti(['serve', '.', '--wheels', 'w'], { cwd })).stderr, /is for the playground/);
});
