/**
 * Finds out whose fault it is when a submission fails in a file that the problem adds to it. A message's place proves
 * nothing, since a student's macro can break the soundest header. So the file is tried without the submission.
 */
import { type Compiler, type Progressing, SETUP_SECONDS } from './compiler.ts';
import { mistake } from './problem/field.ts';
import { isScript, isSource, type Problem } from './problem/index.ts';
import { runnableOfScript } from './sandbox/runnable.ts';
import type { TextFiles } from './types.ts';
import type { WorldCache } from './worlds.ts';

const FIRST_ERROR = /\berror: (.*)/;
const NOT_FOUND = /^'(.*)' file not found/;
/** A header may count on what its includer has declared, so only an error of syntax is its own. */
const SYNTAX_ERROR = /^(expected|extraneous|unterminated|invalid preprocessing directive)/;
/** An `.inc` file need not be whole declarations. */
const WHOLE_HEADER = /\.(h|hh|hpp|hxx)$/;
/** No submission or problem has a file whose name starts with a dot. */
const TRIAL = '.trial';

/** Whether a submission's files could have prevented the first error of `name`. */
function mayNeedSubmission(name: string, diagnostics: string, files: TextFiles, flags: string[]): boolean {
  const error = FIRST_ERROR.exec(diagnostics)?.[1] ?? '';
  const missing = NOT_FOUND.exec(error)?.[1];
  if (missing === undefined) return !isSource(name) && !SYNTAX_ERROR.test(error);
  const isSystemHeader = Object.values(files).some((text) => text.includes(`<${missing}>`));
  return !isSystemHeader || flags.some((flag) => flag.startsWith('-I'));
}

/** Throws if a file of the problem that a submission's `errors` name does not compile without it either. */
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
    if (!built || built.ok || mayNeedSubmission(name, built.diagnostics, files, problem.flags)) continue;
    const place = Object.hasOwn(problem.harness?.headers ?? {}, name) ? 'the harness' : 'include';
    throw mistake(
      place,
      `${name} does not compile, even with no submission:\n${built.diagnostics.trimEnd()}`,
    );
  }
}

const firstLine = (text: string) => text.split('\n', 1)[0];

/** Throws if a module of `include/` fails to load with the same `error` without the submission. */
export async function checkIncludedModules(
  worlds: WorldCache,
  problem: Problem,
  error: string,
  { signal }: Progressing,
): Promise<void> {
  if (/cannot import (?!node:)/.test(error)) return;
  const { instructions, memoryBytes, outputBytes, wallSeconds, included } = problem;
  const request = { ranks: 1, limits: { instructions, memoryBytes, outputBytes, wallSeconds } };
  const entry = `${TRIAL}.js`;
  for (const name of Object.keys(included.javascript).filter(isScript)) {
    const start = `import ${JSON.stringify(`./${name}`)};\nexport default () => {};`;
    const program = await runnableOfScript({ modules: { ...included.javascript, [entry]: start }, entry });
    const { ending } = await worlds.run(program, request, signal);
    if ('verdict' in ending && ending.verdict === 'CE' && firstLine(ending.message) === firstLine(error))
      throw mistake('include', `${name} does not load, even with no submission: ${ending.message}`);
  }
}
