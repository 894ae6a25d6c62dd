// What the tests of Python share.
import { world } from '../harness/suite.js';

export const NUMPY_VERSION = '2.6.0';
export const NUMPY = `target/wheels/numpy-${NUMPY_VERSION}-cp314-cp314-pyemscripten_2026_0_wasm32.whl`;

/** A page finds it by itself only where this package lies in node_modules too. */
export const pyodideUrl = new URL('../../node_modules/pyodide', import.meta.url);

const PRELUDE = 'import os, sys; from mpi4py import MPI; comm = MPI.COMM_WORLD; rank = comm.rank';

/** A program of the indented `body`, whose first line is line 2. */
export function source(body) {
  const [indent] = body.match(/(?<=\n) */) ?? [''];
  return `${PRELUDE}\n${body.replaceAll(`\n${indent}`, '\n').trim()}\n`;
}

/** Runs `body` on the suite's two ranks. */
export async function python(body, program = {}, options = {}) {
  return (await world(2)).run({ python: source(body), pyodideUrl, ...program }, options);
}
