/** Copies the built playground into a folder for a static host, with its `clang/`, `pyodide/` and `wheels/`. */
import { cpSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { fail, root } from './build/util.js';

const PYODIDE = ['pyodide.mjs', 'pyodide.asm.mjs', 'pyodide.asm.wasm', 'python_stdlib.zip'];

const { positionals, values } = parseArgs({
  options: { wheels: { type: 'string' } },
  allowPositionals: true,
});
/** @param {string} path */
const given = (path) => resolve(process.env.INIT_CWD ?? '.', path);
const folder = given(positionals[0] ?? fail('Name the folder, as in: npm run site -- public'));

/** With a page that links to them, since a static host may list no folder. @param {string} from */
function copyWheels(from) {
  const names = existsSync(from) ? readdirSync(from).filter((name) => /^[^.].*\.whl$/i.test(name)) : [];
  if (names.length === 0) fail(`There is no .whl file in ${from}.`);
  for (const name of names) cpSync(join(from, name), join(folder, 'wheels', name));
  const links = names.map(encodeURI).map((link) => `<a href="./${link}">${link}</a>\n`);
  writeFileSync(join(folder, 'wheels/index.html'), links.join(''));
}

if (values.wheels !== undefined) copyWheels(given(values.wheels));
cpSync(join(root, 'dist/www'), folder, { recursive: true });
cpSync(join(root, 'node_modules/@yowasp/clang/gen/llvm.core.wasm'), join(folder, 'clang/llvm.core.wasm'));
for (const name of PYODIDE) cpSync(join(root, 'node_modules/pyodide', name), join(folder, 'pyodide', name));
console.log(`The playground is in ${folder}.`);
