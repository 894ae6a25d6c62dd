// The ways to run a benchmark program. Each gives a contender: a function that runs it once and returns its output.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { MPI4PY_VERSION, pythonTools } from '../scripts/build/mpi4py/index.js';
import { cache, fail, root } from '../scripts/build/util.js';
import { SHARED_MEMORY, wasmPack } from '../scripts/build/wasm-pack.js';
import { launch, serve } from '../tests/harness/browser.js';
import { cli } from '../tests/harness/command.js';
import { fetchNumpy } from '../tests/python/numpy.js';
import { NUMPY_VERSION } from '../tests/python/programs.js';

const LIMIT_MS = 15 * 60_000;
const BUILT = 'target/bench';
/** What a program needs besides -O2. */
const FLAGS = { openmp: ['-fopenmp'], 'round-trip': ['-pthread'] };

const output = (command, args, env) =>
  execFileSync(command, args.map(String), {
    cwd: root,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: LIMIT_MS,
    maxBuffer: Infinity,
  });

/** The folder of Open MPI 5's commands: from PATH, or else installed into the cache. */
function findOpenMpi() {
  const own = join(cache, 'openmpi');
  const isFive = (folder) =>
    /Open MPI\)? 5\./.test(
      spawnSync(join(folder, 'mpiexec'), ['--version'], { encoding: 'utf8' }).stdout ?? '',
    );
  const find = () => [...process.env.PATH.split(delimiter), join(own, 'bin')].find(isFive);
  if (!find()) spawnSync('micromamba', ['create', '-qy', '-p', own, '-c', 'conda-forge', 'openmpi=5']);
  return find() ?? fail('The benchmark needs Open MPI 5. Put its mpiexec on PATH, or install micromamba.');
}

const built = new Map();

/** Compiles `bench/NAME.c` once with this compiler, and gives the program's path from the root. */
function build(name, extension, compile) {
  const path = `${BUILT}/${name}${extension}`;
  if (!built.has(path)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    built.set(path, compile(['-O2', ...(FLAGS[name] ?? []), `bench/${name}.c`, '-o', path, '-lm']));
  }
  return path;
}

/** The builds of the crate in `bench/rust`, and what each asks of wasm-pack. */
const RUST_BUILDS = { 'rust-plain': [], 'rust-shared': SHARED_MEMORY };

/** Makes such a build once, and gives the folder that wasm-pack wrote. */
function buildCrate(name) {
  const path = `${BUILT}/${name}/`;
  if (!built.has(path))
    built.set(
      path,
      wasmPack(join(root, 'bench/rust'), ['--out-dir', join(root, path), ...RUST_BUILDS[name]]),
    );
  return path;
}

/** A program is the name of a C source in this folder, of a JavaScript or Python file, or of a build in Rust. */
export function pathOf(program) {
  if (Object.hasOwn(RUST_BUILDS, program)) return buildCrate(program);
  return /\.(js|py)$/.test(program)
    ? `bench/${program}`
    : build(program, '.wasm', (args) => output(process.execPath, [cli, 'cc', ...args]));
}

/** Otherwise Open MPI also opens its TCP transport. */
const SHARED_MEMORY_ONLY = ['--mca', 'btl', 'self,sm'];

/** The command of a native Python with mpi4py and NumPy, which pip installs into the cache once. */
function nativePython() {
  const [python, packages] = [
    join(pythonTools(), 'bin/python'),
    join(cache, `native-mpi4py-${MPI4PY_VERSION}`),
  ];
  if (!existsSync(packages))
    output(python, [
      '-m',
      'pip',
      'install',
      '-q',
      '--target',
      packages,
      `mpi4py==${MPI4PY_VERSION}`,
      `numpy==${NUMPY_VERSION}`,
    ]);
  return ['-x', `PYTHONPATH=${packages}`, '-x', `LD_LIBRARY_PATH=${join(openMpi, '../lib')}`, python];
}

let openMpi;

export function native(program, ranks, args) {
  openMpi ??= findOpenMpi();
  const env = {
    OMPI_CC: process.env.CC ?? 'cc',
    OMPI_ALLOW_RUN_AS_ROOT: 1,
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: 1,
  };
  const command = program.endsWith('.py')
    ? [...nativePython(), pathOf(program)]
    : [build(program, '', (flags) => output(join(openMpi, 'mpicc'), flags, env))];
  const crowded =
    ranks > availableParallelism() ? ['--oversubscribe', '--mca', 'mpi_yield_when_idle', 1] : [];
  // Where threads share a core, Open MPI counts fewer slots than Tutti counts cores.
  return () =>
    output(
      join(openMpi, 'mpiexec'),
      ['--use-hwthread-cpus', ...SHARED_MEMORY_ONLY, ...crowded, '-n', ranks, ...command, ...args],
      env,
    );
}

export const builtWithGcc = (program) => build(program, '', (flags) => output('gcc', flags));

/** A program without MPI, as gcc builds it. */
export function withGcc(program, args) {
  const path = builtWithGcc(program);
  return () => output(path, args);
}

/** A place to run Tutti has `name`, `tutti(program, ranks, args)`, `postMessage(ranks, args)`, `service(contender)`, `warmPython()` and `close()`. */
export function inNode(node) {
  if (!existsSync(node)) fail(`There is no ${node}`);
  const script =
    (name, ...args) =>
    () =>
      output(node, [`bench/${name}`, ...args]);
  return {
    name: `Node ${output(node, ['--version']).match(/\d+/)}`,
    tutti(program, ranks, args, options = []) {
      const path = pathOf(program);
      const wheels = path.endsWith('.py') ? ['--wheels', fetchNumpy()] : [];
      return () => output(node, [cli, 'run', '-n', ranks, ...options, ...wheels, path, ...args]);
    },
    postMessage: (ranks, args) => script('postmessage.js', ranks, ...args),
    service: (contender) => script('services/cases.js', contender),
    warmPython: () => script('warm-python.js', fetchNumpy()),
    script,
    close() {},
  };
}

/** The browser starts on first use, and each run has a new page. */
export function inBrowser(kind) {
  let started;
  const inPage =
    (action, ...args) =>
    async () => {
      started ??= [await serve(), await launch(kind, { protocolTimeout: LIMIT_MS })];
      const [server, browser] = started;
      const page = await browser.newPage();
      await page.goto(`${server.url}/blank`);
      await settle();
      const printed = await page.evaluate(action, ...args);
      await page.close();
      await settle();
      return printed;
    };
  return {
    name: kind[0].toUpperCase() + kind.slice(1),
    tutti: (program, ranks, args) =>
      inPage(
        runInPage,
        `/${pathOf(program)}`,
        ranks,
        args.map(String),
        program.endsWith('.py') && `/${fetchNumpy()}`,
      ),
    warmPython: () => inPage(warmPythonInPage, `/${fetchNumpy()}`),
    postMessage: (ranks, args) => inPage(postInPage, ranks, args.map(String)),
    service: (contender) => inPage(serviceInPage, contender),
    async close() {
      started?.[0].close();
      await started?.[1].close();
      started = undefined;
    },
  };
}

/** A browser stays busy for a while after it opens or closes a page. This waits until the machine is idle again. */
async function settle() {
  const busyMs = () => cpus().reduce((sum, { times }) => sum + times.user + times.sys + times.nice, 0);
  for (let looks = 0, used = Infinity; used > 10 && looks < 100; looks++) {
    const before = busyMs();
    await pause(120);
    used = busyMs() - before;
  }
}

async function runInPage(path, ranks, args, wheels) {
  const { run } = await import('tutti-mpi');
  const url = new URL(path, location.href);
  if (path.endsWith('/')) return (await run({ rust: new URL('bench.js', url) }, { ranks, args })).stdout;
  if (wheels)
    return (
      await run(
        { python: await (await fetch(url)).text(), wheels, pyodideUrl: '/node_modules/pyodide' },
        { ranks, args },
      )
    ).stdout;
  const program = path.endsWith('.js') ? url : { wasm: await (await fetch(url)).bytes() };
  return (await run(program, { ranks, args })).stdout;
}

const warmPythonInPage = async (wheels) => (await import('/bench/warm-python.js')).measure(wheels);

const serviceInPage = async (contender) => (await import('/bench/services/cases.js')).measure(contender);

async function postInPage(ranks, args) {
  const { benchPostMessage } = await import('/bench/postmessage.js');
  const lines = [];
  await benchPostMessage(ranks, args, (line) => lines.push(line));
  return lines.join('\n');
}
