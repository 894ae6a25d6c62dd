// Where Node finds Pyodide and wheels: the twin of `environment.ts`.

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { TuttiError } from '../error.ts';
import { fromRoot } from '../guest/files/disk.ts';
import { resolvePeer } from '../peer.ts';
import type * as Browser from './environment.ts';
import { INSTALL_PYODIDE } from './protocol.ts';

export const addressOf: typeof Browser.addressOf = (place) =>
  typeof place === 'string' && !/^(https?|file):/i.test(place) ? pathToFileURL(place) : new URL(place);

/** By default, that of the installed package. */
export function pyodideFolder(place?: string | URL): string {
  if (place === undefined) {
    const entry = resolvePeer('pyodide');
    if (entry) return dirname(entry);
    throw new TuttiError(
      'startup-failed',
      `Python (14 MB) is not installed; add it with: ${INSTALL_PYODIDE}`,
    );
  }
  const address = addressOf(place);
  if (address.protocol === 'file:' && existsSync(join(fileURLToPath(address), 'pyodide.asm.wasm')))
    return fileURLToPath(address);
  throw new TuttiError(
    'startup-failed',
    `pyodideUrl: ${place} is not a folder on the disk that holds Pyodide`,
  );
}

export const findPyodide: typeof Browser.findPyodide = async (place) => {
  const folder = pyodideFolder(place);
  const scripts = pathToFileURL(join(folder, '/')).href;
  return { scripts, indexURL: folder, stdLibURL: join(folder, 'python_stdlib.zip') };
};

export const wheelsIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => /^[^.].*\.whl$/i.test(name))
    .sort();

export const localWheels: typeof Browser.localWheels = (place) => {
  if (place.protocol !== 'file:') return undefined;
  const path = fileURLToPath(place);
  if (!existsSync(path))
    throw new TuttiError('invalid-argument', `wheels: there is no file or folder ${path}`);
  const files = statSync(path).isDirectory() ? wheelsIn(path).map((name) => join(path, name)) : [path];
  return files.map((file) => {
    const { size, mtimeMs } = statSync(file);
    return { name: basename(file), key: `${file} ${size} ${mtimeMs}`, read: () => readFileSync(file) };
  });
};

export const diskPath: typeof Browser.diskPath = (folder, name) => fromRoot(resolve(folder, name));
