// Builds and runs a program twice, by Tutti and by the system's gcc and MPI, and compares the status, the output and
// the files. A program starts with two comments, which are the commands that build and run it natively:
//
//   // mpicc -O2 -fopenmp heat.c -lm
//   // OMP_NUM_THREADS=2 mpiexec -n 3 ./a.out 100 < data/plate.txt | sort
//
// `| sort` is for programs in which several ranks or threads print. Standard error, where timings go, is not compared.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { run } from 'tutti-mpi';
import { compile } from 'tutti-mpi/cc';
import { command, folderWith } from '../harness/command.js';

const RUN = /^\/\/ ((?:\w+=\S+ )*)(?:mpiexec -n (\d+) )?\.\/a\.out(.*?)(?: < (\S+))?( \| sort)?$/;
const SOURCE = /\.c(pp)?$/;

const words = (text) => (text.match(/'[^']*'|\S+/g) ?? []).map((word) => word.replaceAll("'", ''));

function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  const paths = entries.map((each) => join(each.parentPath, each.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

function describe(folder, name) {
  const given = Object.entries(filesIn(folder)).filter(([path]) => path === name || path.startsWith('data/'));
  const files = Object.fromEntries(given);
  const [first, second] = files[name].toString().split('\n');
  const [compiler, ...options] = words(first.slice('// '.length));
  const [, variables, ranks, args, input, sorted] = second.match(RUN);
  const env = Object.fromEntries(words(variables).map((pair) => pair.split('=')));
  return { files, compiler, options, env, ranks, args: words(args), stdin: files[input] ?? '', sorted };
}

function outcome({ files, sorted }, status, stdout, folder) {
  const lines = stdout.split('\n');
  const written = Object.entries(filesIn(folder)).filter(([path, bytes]) => !files[path]?.equals(bytes));
  return {
    status,
    lines: sorted ? lines.sort() : lines,
    written: Object.fromEntries(written.map(([path, bytes]) => [path, bytes.toString('latin1')])),
  };
}

async function natively(program) {
  const { files, compiler, options, env, ranks, args, stdin } = program;
  const [cwd, binary] = [folderWith(files), join(folderWith(), 'a.out')];
  const built = await command(compiler, [...options, '-o', binary], { cwd });
  assert.equal(built.status, 0, built.stderr);
  const [first, ...rest] = [...(ranks ? ['mpiexec', '-n', ranks] : []), binary, ...args];
  // Threads that spin would starve the ranks on a small machine.
  const variables = { ...process.env, OMP_WAIT_POLICY: 'passive', ...env };
  const { status, stdout, stderr } = await command(first, rest, { cwd, env: variables, input: stdin });
  assert.notEqual(stdout, '', stderr);
  return outcome(program, status, stdout, cwd);
}

async function byTutti(program, moreFlags) {
  const { files, options, env, ranks = 1, args, stdin } = program;
  const sources = Object.entries(files).filter(([path]) => options.includes(path) || path.endsWith('.h'));
  const flags = [...options.filter((option) => !SOURCE.test(option)), ...moreFlags];
  const { wasm, diagnostics } = await compile(Object.fromEntries(sources), { flags });
  assert.doesNotMatch(diagnostics, /--check cannot compare/);
  const folder = folderWith(files);
  const result = await run(
    { wasm, env, folder },
    { ranks: Number(ranks), args, stdin, timeoutMs: 60_000 },
  ).catch((error) => (error.exitCode ? error : Promise.reject(error)));
  return outcome(program, result.exitCode ?? 0, result.stdout, folder);
}

export const programsIn = (folder) => readdirSync(folder).filter((name) => SOURCE.test(name));

/** Tutti builds the program once for each of `variants`, which are further flags. */
export function compareWithGcc(folder, name, variants = [[]]) {
  test(`${name} does what it does under gcc`, { timeout: 300_000 }, async () => {
    const program = describe(folder, name);
    const expected = await natively(program);
    for (const flags of variants) assert.deepEqual(await byTutti(program, flags), expected);
  });
}
