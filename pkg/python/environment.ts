// Where a browser finds Pyodide and wheels. Node builds take `environment.node.ts` in its place.

import { TuttiError } from '../error.ts';
import { isWasm } from '../guest/binary.ts';
import type { Downloads } from './download.ts';
import { INSTALL_PYODIDE, type PyodideParts } from './protocol.ts';

/** A wheel on the disk. */
export interface LocalWheel {
  name: string;
  /** It changes when the file does. */
  key: string;
  read(): Uint8Array;
}

const CURE = `. Get Pyodide with \`${INSTALL_PYODIDE}\`, serve that package's folder, and give its address as pyodideUrl`;

/** By the folder's address. Each worker would otherwise download them for itself. */
const downloaded = new Map<string, PyodideParts>();

export const addressOf = (place: string | URL): URL =>
  new URL(place, globalThis.document?.baseURI ?? location.href);

/** The package beside this one in node_modules. As a function, since bundlers would follow a plain URL into every app. */
const besideOf = (script: string) => new URL('../../../pyodide/', script);

export async function findPyodide(
  place: string | URL | undefined,
  downloads: Downloads,
): Promise<PyodideParts> {
  const scripts = addressOf(place ?? besideOf(import.meta.url)).href.replace(/\/?$/, '/');
  const known = downloaded.get(scripts);
  if (known) return known;
  const fetchPart = async (name: string) => (await downloads.fetch(new URL(name, scripts), CURE)).bytes;
  const [wasm, library] = await Promise.all([fetchPart('pyodide.asm.wasm'), fetchPart('python_stdlib.zip')]);
  // Many servers answer with their front page where they have no file.
  if (!isWasm(wasm)) throw new TuttiError('startup-failed', `there is no Pyodide at ${scripts}${CURE}`);
  const parts = {
    scripts,
    // Pyodide appends its file's name, which thus becomes a fragment.
    indexURL: `${URL.createObjectURL(new Blob([wasm], { type: 'application/wasm' }))}#/`,
    stdLibURL: URL.createObjectURL(new Blob([library])),
  };
  downloaded.set(scripts, parts);
  return parts;
}

/** The wheels at `place`, if that is on the disk. */
export const localWheels = (_place: URL): LocalWheel[] | undefined => undefined;

/** A file's path as the job's file system spells it, if the job has a real `folder`. */
export const diskPath = (_folder: string, name: string): string => name;
