/** The folder that wasm-pack has written, as a program of `tutti run`. */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TuttiError } from '../error.ts';
import type { RustProgram } from '../rust/program.ts';

const WASM_SUFFIX = '_bg.wasm';

export function loadWasmPack(folder: string): RustProgram {
  const modules = readdirSync(folder).filter((name) => name.endsWith(WASM_SUFFIX));
  const [only, ...others] = modules;
  if (only && others.length === 0)
    return { rust: pathToFileURL(join(folder, `${only.slice(0, -WASM_SUFFIX.length)}.js`)) };
  const problem = only
    ? `has several modules, ${modules.join(' and ')}; delete those that are old`
    : existsSync(join(folder, 'Cargo.toml'))
      ? `is a crate; build it with wasm-pack, and run ${join(folder, 'pkg')}`
      : 'is a folder, and not one that wasm-pack wrote';
  throw new TuttiError('invalid-argument', `${folder} ${problem}`);
}
