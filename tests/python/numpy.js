// NumPy's wheel for Pyodide. pip fetches it once, into a folder that the tests' server reaches.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/build/util.js';
import { NUMPY, NUMPY_VERSION } from './programs.js';

/** Gives its path from the root. */
export function fetchNumpy() {
  const download =
    'download -q --only-binary=:all: --platform pyemscripten_2026_0_wasm32 --python-version 3.14';
  if (!existsSync(join(root, NUMPY)))
    execFileSync('pip', [...download.split(' '), '-d', join(root, NUMPY, '..'), `numpy==${NUMPY_VERSION}`]);
  return NUMPY;
}
