/** Installs the C library's sources and a native Clang, and compiles archives with it. The wasm Clang takes ten minutes. */
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transformSync } from 'esbuild';
import { cache, fail, root } from '../util.js';

export const EMSCRIPTEN_VERSION = '4.0.9';
const LLVM_VERSION = '22';

/** A module of pkg/cc that imports nothing, with its code, which comments do not change. @param {string} name */
async function fromDriver(name) {
  const source = readFileSync(join(root, 'pkg/cc', name), 'utf8');
  const { code } = transformSync(source, { loader: 'ts', minify: true });
  return { code, ...(await import(`data:text/javascript,${encodeURIComponent(code)}`)) };
}
const [target, varargs] = await Promise.all(['target.ts', 'varargs.ts'].map(fromDriver));

/** All that decides how a source is compiled, apart from its own flags. */
export const ABI = [LLVM_VERSION, target.code, varargs.code];

/** A folder of the cache with these packages of conda-forge. @param {string} name @param {string[]} packages */
export function installed(name, packages) {
  const [prefix, mark] = [join(cache, name), join(cache, name, 'complete')];
  if (existsSync(mark)) return prefix;
  console.error(`Installing ${name} with micromamba`);
  const args = ['create', '-qy', '-p', prefix, '-c', 'conda-forge', ...packages];
  // Standard output may be `npm pack`'s, which callers parse.
  const { status, error } = spawnSync('micromamba', args, { stdio: ['ignore', 2, 2] });
  if (error) fail('The build needs micromamba on PATH: install it, and build again.');
  if (status !== 0) fail(`The build needs this to work: micromamba ${args.join(' ')}`);
  writeFileSync(mark, '');
  return prefix;
}

/** Emscripten's package has musl, libc++ and their kin, with what wasm needs of them. None of its programs is run. */
export function upstream() {
  const name = `emscripten-${EMSCRIPTEN_VERSION}`;
  return join(installed(name, ['--no-deps', `emscripten=${EMSCRIPTEN_VERSION}`]), 'lib', name, 'system/lib');
}

/** @param {string} tool @param {string[]} args @param {string} cwd */
export function llvm(tool, args, cwd) {
  const prefix = installed(`clang-${LLVM_VERSION}`, [`clang-${LLVM_VERSION}`, `llvm-tools-${LLVM_VERSION}`]);
  return promisify(execFile)(join(prefix, 'bin', `${tool}-${LLVM_VERSION}`), args, {
    cwd,
    maxBuffer: 2 ** 26,
  });
}

/** Makes `path` with `make`, unless it is there. It appears whole or not at all.
 * @param {string} path @param {(draft: string) => unknown} make */
export async function cached(path, make) {
  if (existsSync(path)) return path;
  const draft = `${path}.${process.pid}`;
  mkdirSync(cache, { recursive: true });
  try {
    await make(draft);
    if (!existsSync(path)) renameSync(draft, path);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return path;
}

/** @param {string} file @param {string} extension */
const renamed = (file, extension) => file.replace(/\.\w+$/, extension);

/**
 * Writes the output of each file beside it. Starting Clang takes longer than most files of musl do, so this asks the
 * driver for one file's command, and runs that on them all.
 * @param {string[]} flags @param {string[]} files @param {string} cwd
 */
async function clang(flags, files, cwd) {
  const options = ['-###', ...target.TARGET_FLAGS, '-nostdlibinc', '-O2', ...flags];
  const { stderr } = await llvm('clang', [...options, ...files.slice(0, 1)], cwd);
  const args = [...(stderr.match(/"-cc1".*/)?.[0] ?? '').matchAll(/"((?:\\.|[^"])*)"/g)].map(([, arg = '']) =>
    arg.replace(/\\(.)/g, '$1'),
  );
  args.splice(args.lastIndexOf('-o'), 2);
  await llvm('clang', [...args, ...files.slice(1)], cwd);
}

/** Compiles files of one language, through their IR. @param {string[]} flags @param {string[]} files @param {string} cwd */
async function compile(flags, files, cwd) {
  await clang([...flags, '-S', '-emit-llvm', '-Xclang', '-disable-llvm-passes'], files, cwd);
  const irs = files.map((file) => renamed(file, '.ll'));
  for (const ir of irs)
    writeFileSync(join(cwd, ir), varargs.widenVarargs(readFileSync(join(cwd, ir), 'utf8')));
  await clang(['-c', '-Qunused-arguments'], irs, cwd);
}

/**
 * @typedef {object} Sources
 * @property {string} folder It is copied, and compiled there.
 * @property {Record<string, string>} [added] Further files for the copy.
 * @property {string[]} files Those to compile, from the folder.
 * @property {Record<string, string[]>} flags By extension.
 */

/** How many files one run of Clang takes. */
const BATCH = { c: 60, cpp: 3 };

/** @param {string} archive @param {Sources} sources */
export async function compileArchive(archive, { folder, added = {}, files, flags }) {
  const work = `${archive}.work`;
  const batches = Object.entries(BATCH).flatMap(([extension, size]) => {
    const all = files.filter((file) => file.endsWith(`.${extension}`));
    const count = Math.ceil(all.length / size);
    return Array.from({ length: count }, (_, index) => ({
      flags: flags[extension] ?? [],
      files: all.slice(index * size, (index + 1) * size),
    }));
  });
  /** @type {string[]} */
  const errors = [];
  async function takeBatches() {
    for (let batch = batches.pop(); batch; batch = batches.pop())
      await compile(batch.flags, batch.files, work).catch((error) =>
        errors.push(error.stderr || error.message),
      );
  }
  try {
    cpSync(folder, work, { recursive: true });
    for (const [name, text] of Object.entries(added)) writeFileSync(join(work, name), text);
    await Promise.all(Array.from({ length: availableParallelism() }, takeBatches));
    if (errors.length === 0)
      await llvm('llvm-ar', ['qcsD', archive, ...files.map((file) => renamed(file, '.o'))], work);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  if (errors.length > 0) fail(`${errors.join('')}Compiling ${folder} failed`);
}
