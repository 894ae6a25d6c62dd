/**
 * Builds mpi4py, unmodified, from its source distribution into pkg/generated/mpi4py.whl. Its extension is a side
 * module of Pyodide that imports MPI's standard ABI.
 */
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { zipSync } from 'fflate';
import { cached, installed, llvm, upstream } from '../libc/clang.js';
import { cache, fingerprint, root } from '../util.js';

export const MPI4PY_VERSION = '4.1.2';
const SDIST_SHA256 = '56860286dc45f20e8821e93cb06669e30462348bf866f685553fa4b712d58d02';
/** That of the Pyodide in package.json. */
const PYTHON_VERSION = '3.14';
const TOOLS = [`python=${PYTHON_VERSION}`, 'pip', 'setuptools', 'cython=3.1'];
const PYCONFIG = join(root, 'scripts/build/mpi4py/pyconfig.h');

const COMPILE = [
  ...['--target=wasm32-unknown-emscripten', '-nostdlibinc', '-O2', '-fPIC', '-fvisibility=hidden', '-fwrapv'],
  // That pass takes minutes on the module's start-up function, and Cython writes no irreducible loop.
  ...['-mllvm', '-wasm-disable-fix-irreducible-control-flow-pass'],
  ...['-w', '-DNDEBUG', '-DHAVE_PYMPICONF_H'],
  // Pyodide's loader resolves only the imports of `env`.
  '-Dimport_module(name)=import_module("env")',
];
const LINK = ['-shared', '--experimental-pic', '--unresolved-symbols=import-dynamic', '--strip-all'];

export const pythonTools = () => installed(`python-${PYTHON_VERSION}`, TOOLS);

/** @param {string[]} args @param {string} cwd */
const python = (args, cwd) => promisify(execFile)(join(pythonTools(), 'bin/python'), args, { cwd });

/** The folder of the unpacked source distribution. */
export function mpi4pySources() {
  const name = `mpi4py-${MPI4PY_VERSION}`;
  return cached(join(cache, name), async (draft) => {
    await inScratch(draft, async (work) => {
      writeFileSync(join(work, 'wanted.txt'), `mpi4py==${MPI4PY_VERSION} --hash=sha256:${SDIST_SHA256}\n`);
      const download = 'download -q --no-deps --no-binary mpi4py --no-build-isolation -r wanted.txt';
      await python(['-m', 'pip', ...download.split(' ')], work);
      await python(['-m', 'tarfile', '-e', `${name}.tar.gz`], work);
      renameSync(join(work, name), draft);
    });
  });
}

/** @param {string} draft @param {(work: string) => Promise<void>} use */
async function inScratch(draft, use) {
  const work = `${draft}.work`;
  mkdirSync(work);
  await use(work).finally(() => rmSync(work, { recursive: true, force: true }));
}

/** Tells mpi4py which of the standard's names `header` lacks. @param {string} sources @param {string} header */
function configuration(sources, header) {
  const folder = join(sources, 'src/lib-mpi/config');
  const standard = readdirSync(folder).filter((name) => /^mpi-\d+\.h$/.test(name));
  const texts = standard.map((name) => readFileSync(join(folder, name), 'utf8')).join('');
  const declared = new Set(header.match(/\bMPI_\w+/g));
  const lacking = [...texts.matchAll(/#define PyMPI_HAVE_(\w+)/g)].filter(
    // A macro of the header makes the conversions of handles.
    ([, name = '']) => !declared.has(name) && !/_(toint|fromint)$/.test(name),
  );
  return ['#include "config/mpiabi.h"', ...lacking.map(([, name]) => `#undef PyMPI_HAVE_${name}`), ''].join(
    '\n',
  );
}

/** With the wasm build of LLD, since a native one would bring 200 MB of its own. @param {Uint8Array} object */
async function link(object) {
  const { commands } = await import('@yowasp/clang');
  const files = await commands['wasm-ld'](
    [...LINK, 'MPI.o', '-o', 'MPI.so'],
    { 'MPI.o': object },
    { fetchProgress() {} },
  );
  return /** @type {Uint8Array} */ (files?.['MPI.so']);
}

/** @param {string} sources @param {string} header @param {string} output */
function compileExtension(sources, header, output) {
  return inScratch(output, async (work) => {
    cpSync(join(pythonTools(), `include/python${PYTHON_VERSION}`), join(work, 'include'), {
      recursive: true,
    });
    cpSync(PYCONFIG, join(work, 'include/pyconfig.h'));
    writeFileSync(join(work, 'include/mpi.h'), header);
    writeFileSync(join(work, 'include/pympiconf.h'), configuration(sources, header));
    await python(['conf/cythonize.py', 'src/mpi4py/MPI.pyx', '-o', join(work, 'MPI.c')], sources);
    const system = ['libc/musl/arch/emscripten', 'libc/musl/arch/generic', 'libc/musl/include', '../include'];
    const includes = [
      ...['include', join(sources, 'src'), join(sources, 'src/lib-mpi')].map((path) => `-I${path}`),
      ...system.map((path) => `-isystem${join(upstream(), path)}`),
    ];
    await llvm('clang', [...COMPILE, ...includes, '-c', 'MPI.c'], work);
    writeFileSync(output, await link(readFileSync(join(work, 'MPI.o'))));
  });
}

export async function buildMpi4py() {
  const sources = await mpi4pySources();
  const header = readFileSync(join(root, 'pkg/mpi.h'), 'utf8');
  const key = fingerprint([PYCONFIG], [MPI4PY_VERSION, TOOLS, COMPILE, LINK, header]);
  const extension = await cached(join(cache, `mpi4py-${key}.so`), (draft) => {
    console.error('Compiling mpi4py');
    return compileExtension(sources, header, draft);
  });
  const folder = join(sources, 'src/mpi4py');
  const modules = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.py'),
  );
  const files = {
    'mpi4py/MPI.so': readFileSync(extension),
    [`mpi4py-${MPI4PY_VERSION}.dist-info/METADATA`]: readFileSync(join(sources, 'PKG-INFO')),
    ...Object.fromEntries(modules.sort().map((name) => [`mpi4py/${name}`, readFileSync(join(folder, name))])),
  };
  // A fixed time, so that builds are alike.
  writeFileSync(join(root, 'pkg/generated/mpi4py.whl'), zipSync(files, { mtime: '2000-01-01' }));
}

/** For the notices. */
export const mpi4pyPart = () => ({
  name: 'mpi4py',
  version: MPI4PY_VERSION,
  license: 'BSD-3-Clause',
  folder: join(cache, `mpi4py-${MPI4PY_VERSION}`),
});
