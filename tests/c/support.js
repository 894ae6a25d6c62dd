// What the C suites share: reading the checkout's files, and compiling each of them once.
import { compile } from 'tutti-mpi/cc';
import { environment } from '../harness/suite.js';

/** In an app the compiler lies beside this package. In the checkout, a page has to be told. */
export const clangUrl = environment === 'node' ? undefined : '/node_modules/@yowasp/clang/gen';

/** A file, by its path from this folder. */
export async function readBytes(path) {
  const url = new URL(path, import.meta.url);
  if (environment === 'node') return (await import('node:fs/promises')).readFile(url);
  return (await fetch(url)).arrayBuffer();
}

export const read = async (path) => new TextDecoder().decode(await readBytes(path));

/** The number of the line that has the comment "line of NAME". */
export async function lineOf(path, name) {
  return (await read(path)).split('\n').findIndex((line) => line.includes(`line of ${name} `)) + 1;
}

const built = new Map();

/** Compiles a source of this folder, with the headers beside it. */
export function program(path, { flags = [], headers = [] } = {}) {
  const key = [path, ...flags].join(' ');
  const entry = async (file) => [file.split('/').at(-1), await read(file)];
  if (!built.has(key)) {
    const files = Promise.all([path, ...headers].map(entry));
    built.set(
      key,
      files.then((entries) => compile(Object.fromEntries(entries), { flags, clangUrl })),
    );
  }
  return built.get(key);
}
