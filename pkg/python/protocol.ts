// What the thread that starts a Python job tells its ranks.

import type { Streams } from '../guest/files/streams.ts';

/** Pyodide's private names are used here and mpi4py is built for its ABI, so no other version will do. */
export const PYODIDE_VERSION = '314.0.8';
export const WHEEL_PLATFORM = 'pyemscripten_2026_0_wasm32';
export const INSTALL_PYODIDE = `npm install pyodide@${PYODIDE_VERSION}`;

export const downloadCommand = (project: string): string =>
  `pip download --only-binary=:all: --platform ${WHEEL_PLATFORM} --python-version 3.14 -d wheels ${project}`;

/** Where Pyodide's parts are. */
export interface PyodideParts {
  /** The URL of the folder with its scripts. */
  scripts: string;
  /** Its options of these names. */
  indexURL: string;
  stdLibURL: string;
}

/** The contents of mpi4py's wheel and the user's, which all ranks of a machine share. */
export interface Packages {
  /** Another set of wheels has another. */
  id: number;
  data: SharedArrayBuffer;
  files: [path: string, start: number, length: number][];
  /** mpi4py's extension. */
  extension: WebAssembly.Module;
}

export const EXTENSION = 'mpi4py/MPI.so';

export interface LaunchedPython {
  pyodide: PyodideParts;
  packages: Packages;
  /** Modules that the program seems to import, and that are too slow to import in every job. */
  preloads: string[];
  source: string | Uint8Array;
  /** The program's file and its current folder, in the job's file system. */
  path: string;
  folder: string;
  args: string[];
  env: Record<string, string>;
  streams: Streams<'file'>;
  /** See `Count` in pkg/guest/counts.ts. */
  counts: Int32Array;
}

/** A rank tells the host that its interpreter has started. */
export interface Ready {
  ready: true;
}
