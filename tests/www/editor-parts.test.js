// The editor's parts that need no browser.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { root } from '../../scripts/build/util.js';

const check = (name, body) => test(name, { timeout: 30_000 }, body);

function load(path) {
  const entryPoints = [join(root, 'www/src', path)];
  const [{ text }] = buildSync({ entryPoints, bundle: true, format: 'esm', write: false }).outputFiles;
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}

check(
  'a log drops lines only of the ranks that print the most, and joins lines that come in pieces',
  async () => {
    const { Log } = await load('editor/log.ts');
    const log = new Log();
    const print = (rank, text) => log.append(text, { rank, stream: 'stdout' });
    print(0, 'the ans');
    for (let i = 0; i < 9000; i++) print(1 + (i % 3 === 0), `${i}\n`);
    print(0, 'wer\n');
    print(3, 'last\n'.repeat(99));
    const { lines, cut } = log.excerpt();
    assert.deepEqual(cut, [
      { rank: 1, kept: 950, printed: 6000 },
      { rank: 2, kept: 950, printed: 3000 },
    ]);
    assert.deepEqual([lines.length, lines[0].text, lines.at(-100).text], [2000, 'the answer', '8999']);
  },
);

check('every kind of Netpbm picture is read, and a short one is not', async () => {
  const { readNetpbm } = await load('editor/netpbm.ts');
  const read = (text) => readNetpbm(Buffer.from(text, 'latin1'));
  const [black, white] = [0, 255].map((level) => [level, level, level, 255]);
  for (const text of [
    'P1\n2 2\n1001',
    'P2\r\n# a comment\r\n2 2\r\n9\r\n0 9\r\n9 0\r\n',
    'P3 2 2 1 0 0 0 1 1 1 1 1 1 0 0 0',
    'P4 2 2\n\x80\x40',
    'P5 2 2 255\n\0\xff\xff\0',
    'P5 2 2 256\n\0\0\x01\0\x01\0\0\0',
    'P6 2 2 32\n\0\0\0      \0\0\0',
  ]) {
    assert.deepEqual([...read(text).rgba], [...black, ...white, ...white, ...black], text);
    assert.equal(read(text.trimEnd().slice(0, -1)), undefined, text);
  }
  assert.deepEqual([...read('P3 1 1 255 1 2 3').rgba], [1, 2, 3, 255]);
  for (const text of ['', 'P7', 'P5 99999 99999 255\n', 'P2 0 0 1']) assert.equal(read(text), undefined);
});

check('errors are worded for a student, and a program’s own pass unchanged', async () => {
  const { explain } = await load('ui/explain.ts');
  const coded = (code, message) => Object.assign(new Error(message), { code });
  const wordings = [
    [AbortSignal.abort().reason, /^It was stopped\.$/],
    [coded('aborted', 'host 0: signal is aborted without reason'), /^host 0: Stop was pressed$/],
    [new TypeError('Failed to fetch dynamically imported module: http://site/a.js'), /reload the page\.$/],
    [new TypeError('NetworkError when attempting to fetch resource.'), /^The server cannot be reached/],
    [
      coded(
        'startup-failed',
        'the C compiler did not load (Failed to fetch); run `npm install @yowasp/clang`',
      ),
      /^The download of the compiler for C and C\+\+ failed\. Check your connection, and try again\.$/,
    ],
    [coded('rank-failed', 'Failed to fetch pyodide'), /^Failed to fetch pyodide$/],
    [
      coded(
        'invalid-argument',
        'rank 0: run: the source must have a function (comm, mpi) as its default export, not undefined',
      ),
      /^The program must export.*export default/,
    ],
    ['thrown text', /^thrown text$/],
  ];
  for (const [error, words] of wordings) assert.match(explain(error), words);
});

check('a JavaScript project’s modules are joined, and a bad import names its line', async () => {
  const { joinModules } = await load('editor/modules.ts');
  const modules = {
    'src/my main.js':
      "import { a } from './a.js';\nimport { shared } from '../shared.js';\nexport default [a === shared, a.text];",
    'src/a.js': "export { shared as a } from '../shared.js';",
    'shared.js': 'export const shared = { text: "100% \\"größer\\" #" };',
  };
  const joined = await import(
    `data:text/javascript,${encodeURIComponent(joinModules(modules, 'src/my main.js'))}`
  );
  assert.deepEqual(joined.default, [true, '100% "größer" #']);
  for (const [text, message] of [
    ["\nimport './absent.js';", /^shared\.js:2:8: error: the project has no module absent\.js$/],
    ["import './src/a.js';", /^shared\.js:1:8: error: src\/a\.js imports this file in turn/],
    ["import 'grid.js';", /^shared\.js:1:8: error: a browser has no package grid\.js; name a file/],
    ["import fs from 'node:fs';", /no package node:fs/],
    ['let = ;', /^shared\.js:1:\d+: error: /],
  ])
    assert.throws(() => joinModules({ ...modules, 'shared.js': text }, 'src/a.js'), {
      code: 'compile-error',
      message,
    });
});
