/** Copies the built playground, and the compiler as its `clang/`, into a folder for a static host. */
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail, root } from './build/util.js';

const name = process.argv[2] ?? fail('Name the folder, as in: npm run site -- public');
const folder = resolve(process.env.INIT_CWD ?? '.', name);
cpSync(join(root, 'dist/www'), folder, { recursive: true });
cpSync(join(root, 'node_modules/@yowasp/clang/gen/llvm.core.wasm'), join(folder, 'clang/llvm.core.wasm'));
console.log(`The playground is in ${folder}.`);
