/**
 * Finds out whose fault it is when a submission fails in a file that the problem adds to it. A message's place proves
 * nothing, since a student's macro can break the soundest header. So the file is tried without the submission.
 */
import { TuttiError } from '../error.ts';
import { type Compiler, type Progressing, SETUP_SECONDS } from './compiler.ts';
import { isScript, isSource, type Problem } from './problem/index.ts';
import { runnableOfScript } from './sandbox/runnable.ts';
import type { TextFiles } from './types.ts';
import type { WorldCache } from './worlds.ts';

/** Its line and column, which stay the same by whatever path the file was reached, and its text. */
const FIRST_ERROR = /:\d+:\d+: (?:fatal )?error: (.*)/;
const NOT_FOUND = /^'(.*)' file not found/;
/**
 * A header may count on what its includer has declared, so only an error of syntax is its own. Not every one is:
 * without `mpi.h`, `f(MPI_Comm, int)` gives "expected identifier", and `restrict` in C++ gives "expected ')'".
 */
const SYNTAX_ERROR =
  /^(expected ('[;}]'|function body)|extraneous|unterminated|invalid preprocessing directive)/;
/** What a `-D` in a student's Makefile would have defined. */
const UNKNOWN_MACRO = /^(use of undeclared identifier|unknown type name) '[A-Z][A-Z\d_]*'/;
/** An `.inc` file need not be whole declarations. */
const WHOLE_HEADER = /\.(h|hh|hpp|hxx)$/;
/** No submission or problem has a file whose name starts with a dot. */
const TRIAL = '.trial';

/** It is no `mistake`, which would stop a whole class: other submissions may not use the file, or use it otherwise. */
const fault = (name: string, what: string) => new TuttiError('rank-failed', `the problem's ${name} ${what}`);

/** Whether a submission's files or flags could have prevented this error of `name`. */
function mayNeedSubmission(name: string, error: string, files: TextFiles, flags: string[]): boolean {
  const isWritten = (words: string) => Object.values(files).some((text) => text.includes(words));
  const missing = NOT_FOUND.exec(error)?.[1];
  if (missing !== undefined) return !isWritten(`<${missing}>`) || flags.some((flag) => flag.startsWith('-I'));
  return isSource(name)
    ? UNKNOWN_MACRO.test(error) || isWritten(`error ${error}`)
    : !SYNTAX_ERROR.test(error);
}

/** Throws if a file of the problem gives one of a submission's `errors` without it too. */
export async function checkIncludedSources(
  compiler: Compiler,
  problem: Problem,
  code: 'c' | 'cpp',
  errors: string,
  options: Progressing,
): Promise<void> {
  const files = { ...problem.included[code], ...problem.harness?.headers };
  for (const name of Object.keys(files)) {
    if (!errors.includes(`${name}:`) || !(isSource(name) || WHOLE_HEADER.test(name))) continue;
    const input = isSource(name) ? name : `${TRIAL}.${name.endsWith('.h') ? code : 'cpp'}`;
    const job = {
      inputs: [input],
      flags: ['-iquote', '.', '-fsyntax-only'],
      files: { [input]: `#include "${name}"\n`, ...files },
      seconds: SETUP_SECONDS,
    };
    const built = await compiler.build(problem, job, options);
    if (!built || built.ok) continue;
    const [placed, error = ''] = FIRST_ERROR.exec(built.diagnostics) ?? [];
    if (placed && errors.includes(placed) && !mayNeedSubmission(name, error, files, problem.flags))
      throw fault(name, `does not compile, even with no submission:\n${built.diagnostics.trimEnd()}`);
  }
}

/** The message, and the innermost call if it has one. */
const headOf = (error: string) => error.split('\n', 2).join('\n');

/** Throws if a module of `include/` fails to load with the same `error` without the submission's `modules`. */
export async function checkIncludedModules(
  worlds: WorldCache,
  problem: Problem,
  modules: TextFiles,
  error: string,
  { signal }: Progressing,
): Promise<void> {
  const { instructions, memoryBytes, outputBytes, wallSeconds, included } = problem;
  // This error does not say which module asked.
  const missing = /cannot import (\S+): /.exec(error)?.[1];
  if (missing !== undefined) {
    const own = Object.entries(modules).filter(([name]) => !Object.hasOwn(included.javascript, name));
    if (!missing.startsWith('node:') || own.some(([, text]) => text.includes(missing))) return;
  }
  const request = { ranks: 1, limits: { instructions, memoryBytes, outputBytes, wallSeconds } };
  const entry = `${TRIAL}.js`;
  for (const name of Object.keys(included.javascript).filter(isScript)) {
    const start = `import ${JSON.stringify(`./${name}`)};\nexport default () => {};`;
    const program = await runnableOfScript({ modules: { ...included.javascript, [entry]: start }, entry });
    const { ending } = await worlds.run(program, request, signal);
    if ('verdict' in ending && ending.verdict === 'CE' && headOf(ending.message) === headOf(error))
      throw fault(name, `does not load, even with no submission: ${ending.message}`);
  }
}
