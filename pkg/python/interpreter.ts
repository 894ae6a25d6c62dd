// One Pyodide with mpi4py and the user's wheels, which serves the jobs of a worker in turn.
// It is called through Python's C interface: Pyodide's proxies would outlive the state that they point to.

import { messageOf, TuttiError } from '../error.ts';
import type { FileSystem } from '../guest/files/system.ts';
import type { Frame } from '../guest/lines.ts';
import type { Guest } from '../guest/mpi.ts';
import { importModule } from '../worker/modules.ts';
import { Checkpoint } from './checkpoint.ts';
import { connectDevices, type Devices } from './devices.ts';
import driver from './driver.py';
import type { Emscripten } from './emscripten.ts';
import { mountFiles } from './files.ts';
import {
  EXTENSION,
  INSTALL_PYODIDE,
  type LaunchedPython,
  type Packages,
  PYODIDE_VERSION,
  type PyodideParts,
} from './protocol.ts';

const DRIVER = '_tutti';
const RTLD_NOW = 2;

/** What a job gives the interpreter. */
export interface Surroundings extends Devices {
  files: FileSystem;
}

/** An exception that has left the program. */
export interface Uncaught {
  summary: string;
  traceback: string;
  place: { file: string; line: number } | null;
  /** Whether the program itself did not compile. */
  isSyntax: boolean;
  /** The module that was not found, if that is the error. */
  missing: string | null;
}

export interface Outcome {
  status: number;
  exception?: Uncaught;
}

async function loadPyodide({ scripts, indexURL, stdLibURL }: PyodideParts): Promise<Emscripten> {
  const [loader, core] = await Promise.all(
    ['pyodide.mjs', 'pyodide.asm.mjs'].map((name) =>
      importModule(scripts + name).catch((error) => {
        throw new TuttiError('startup-failed', `could not load ${scripts}${name}: ${messageOf(error)}`);
      }),
    ),
  );
  if (loader?.version !== PYODIDE_VERSION) {
    const needed = `Python needs Pyodide ${PYODIDE_VERSION}, not ${loader?.version}`;
    throw new TuttiError('startup-failed', `${needed}; get it with: ${INSTALL_PYODIDE}`);
  }
  const pyodide = await (loader.loadPyodide as (options: object) => Promise<{ _module: Emscripten }>)({
    indexURL,
    stdLibURL,
    createPyodideModule: core?.default,
    // With no packages listed, it asks no server for one.
    lockFileContents: { info: { abi_version: '2026_0' }, packages: {} },
    env: { PYTHONINSPECT: '' },
  });
  return pyodide._module;
}

function install({ FS, API }: Emscripten, { data, files }: Packages): void {
  const folders = new Set(files.map(([path]) => path.slice(0, path.lastIndexOf('/') + 1)));
  for (const folder of folders) FS.mkdirTree(`${API.sitePackages}/${folder}`);
  for (const [path, start, length] of files)
    FS.writeFile(`${API.sitePackages}/${path}`, new Uint8Array(data, start, length), { canOwn: true });
  FS.writeFile(`${API.sitePackages}/${DRIVER}.py`, driver);
}

export class Interpreter {
  readonly packagesId: number;
  readonly #module: Emscripten;
  readonly #preloaded = new Set<string>();
  #surroundings: Surroundings;
  #driver = 0;
  #checkpoint: Checkpoint | undefined;
  #isFinalizing = false;

  /** `mpi` must serve all later jobs too, as the exports of a worker's engine do. */
  static async start(
    { pyodide, packages }: LaunchedPython,
    mpi: WebAssembly.ModuleImports,
    surroundings: Surroundings,
  ): Promise<Interpreter> {
    return new Interpreter(await loadPyodide(pyodide), packages, mpi, surroundings);
  }

  private constructor(
    module: Emscripten,
    packages: Packages,
    mpi: WebAssembly.ModuleImports,
    surroundings: Surroundings,
  ) {
    this.packagesId = packages.id;
    this.#module = module;
    this.#surroundings = surroundings;
    install(module, packages);
    connectDevices(module, () => this.#surroundings);
    module.mergeLibSymbols(mpi);
    // Loaded once, but imported by each job, since that initialises MPI.
    this.#withText(`${module.API.sitePackages}/${EXTENSION}`, (path) => module._dlopen(path, RTLD_NOW));
    this.#driver = this.#checked(this.#withText(DRIVER, module._PyImport_ImportModule));
    mountFiles(module, () => this.#surroundings.files);
  }

  /** For attaching to MPI. */
  get guest(): Guest {
    const { memory, wasmTable, _malloc, _free } = this.#module;
    const malloc = (bytes: number) => _malloc(bytes) >>> 0;
    return { exports: { memory, __indirect_function_table: wasmTable, malloc, free: _free } };
  }

  /** Makes ready for a job. The `preloads` stay imported for later ones. */
  prepare(surroundings: Surroundings, preloads: string[]): void {
    this.#surroundings = surroundings;
    const names = preloads.filter((name) => !this.#preloaded.has(name));
    if (this.#checkpoint && names.length === 0) return;
    for (const name of names) this.#preloaded.add(name);
    this.#call('preload', names);
    this.#checkpoint = new Checkpoint(this.#module);
  }

  run({ source, path, folder, args, env }: LaunchedPython, rank: number, hostname: string): Outcome {
    const text = typeof source === 'string' ? source : [...source];
    return this.#call('main', { source: text, path, folder, args, env, rank, hostname }) as Outcome;
  }

  /** Ends Python as its process would, which also finalises MPI. Tells whether `reset` may follow. */
  finalize(): boolean {
    const canReset = this.#checkpoint?.canRestore ?? false;
    this.#isFinalizing = true;
    this.#module._Py_FinalizeEx();
    return canReset;
  }

  reset(): void {
    this.#checkpoint?.restore();
    this.#module.FS.currentPath = '/';
    this.#isFinalizing = false;
  }

  /** The program's functions that are under way, innermost first. */
  callers(): Frame[] {
    return this.#isFinalizing ? [] : (this.#call('callers') as Frame[]);
  }

  flush(): void {
    if (!this.#isFinalizing) this.#call('flush');
  }

  get currentFolder(): string {
    return this.#module.FS.currentPath;
  }

  /** Calls a function of driver.py. mpi4py gives up Python's lock during MPI's calls, so this takes it. */
  #call(name: string, argument: unknown = null): unknown {
    const module = this.#module;
    const lock = module._PyGILState_Ensure();
    const callee = this.#withText(name, (text) => module._PyObject_GetAttrString(this.#driver, text));
    const json = this.#withText(JSON.stringify(argument), module._PyUnicode_FromString);
    const result = this.#checked(module._PyObject_CallOneArg(callee, json));
    const value = JSON.parse(module.UTF8ToString(module._PyUnicode_AsUTF8(result) >>> 0));
    for (const object of [callee, json, result]) module._Py_DecRef(object);
    module._PyGILState_Release(lock);
    return value;
  }

  #withText(text: string, use: (address: number) => number): number {
    const address = this.#module.stringToNewUTF8(text);
    const result = use(address);
    this.#module._free(address);
    return result;
  }

  #checked(object: number): number {
    if (object !== 0) return object;
    this.#module._PyErr_Print();
    throw new TuttiError('rank-failed', 'Python failed outside the program, as standard error tells');
  }
}
