/** Makes a program of a submission: finds its language, compiles it with the harness, and meters it. */
import type { Files } from '../guest/files/system.ts';
import { filesOf, isProgram, languageOf, startOf } from './build/contents.ts';
import { type Plan, type Plans, plan } from './build/plan.ts';
import { besideProblems } from './build/target.ts';
import { Compiler, type Progressing, SETUP_SECONDS } from './compiler.ts';
import { checkIncludedSources } from './included.ts';
import { MARKER_PREFIX, MARKERS } from './markers.ts';
import { mistake } from './problem/field.ts';
import { type Harness, isScript, isSource, type Problem, startModuleOf } from './problem/index.ts';
import { codeOf, type LanguageCode, namesOf } from './problem/languages.ts';
import { Rejection, type Runnable, runnableOfScript, runnableOfWasm } from './sandbox/runnable.ts';
import { excerpt } from './text.ts';
import type { JudgeSetup, TextFiles } from './types.ts';

export { Rejection, type Runnable };

const MAX_WARNINGS_LENGTH = 8000;
const MAX_NOTE_LENGTH = 500;

const only = (files: TextFiles, wanted: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => wanted(name)));

/** Many warnings would push the errors past the end of a message. */
function fromFirstError(diagnostics: string): string {
  const at = diagnostics.search(/^.{0,500}\berror: /m);
  return at > MAX_WARNINGS_LENGTH / 2 ? diagnostics.slice(at) : diagnostics;
}

/** What the problem adds to a submission in this language, if it takes the language. */
function includedFor({ languageCodes, included }: Problem, code: LanguageCode): TextFiles {
  if (!languageCodes.includes(code)) throw new Rejection(`this problem takes only ${namesOf(languageCodes)}`);
  return included[code];
}

const codeOfPlan = ({ sources, asCpp }: Plan) =>
  asCpp.length > 0 || codeOf(sources) === 'cpp' ? 'cpp' : 'c';

async function prepareJs(problem: Problem, files: TextFiles, notes: string[]): Promise<Runnable> {
  const { harness } = problem;
  const all = { ...files, ...includedFor(problem, 'javascript') };
  const modules = only(all, isScript);
  const entry = startOf(modules, notes);
  const script = harness && { modules: harness.js, entry: startModuleOf(harness.js, 'harness') as string };
  const runnable = await runnableOfScript({ modules, entry }, { harness: script });
  return { ...runnable, source: { language: 'javascript', entry, files: all } };
}

/** Keeps the compiler, and the last problem's harness, from one submission to the next. */
export class Builder {
  readonly #compiler: Compiler;
  #harness: { key: string; objects: Files } | undefined;

  constructor(setup: JudgeSetup) {
    this.#compiler = new Compiler(setup);
  }

  /** Throws a {@link Rejection} if the submission is at fault. */
  async build(problem: Problem, given: TextFiles, options: Progressing): Promise<Runnable> {
    const notes: string[] = [];
    const shown = () => notes.map((note) => excerpt(note, MAX_NOTE_LENGTH));
    try {
      const files = filesOf(given, problem, notes);
      const runnable = await (languageOf(files, problem, notes) === 'c'
        ? this.#prepareC(problem, files, notes, options)
        : prepareJs(problem, files, notes));
      return { ...runnable, notes: shown() };
    } catch (error) {
      if (error instanceof Rejection) error.notes = shown();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#compiler.close();
  }

  /** It is compiled apart, so that a submission can neither include its sources nor change their meaning. */
  async #harnessObjects(problem: Problem, { c, headers }: Harness, options: Progressing): Promise<Files> {
    const key = JSON.stringify([c, headers, problem.flags, problem.threaded]);
    if (this.#harness?.key !== key) {
      const sources = { ...c, ...MARKERS };
      const seconds = Math.max(SETUP_SECONDS, problem.compileSeconds);
      const job = { inputs: Object.keys(sources), flags: ['-c'], files: { ...sources, ...headers }, seconds };
      const built = await this.#compiler.build(problem, job, options);
      if (!built?.ok) {
        const why = built?.diagnostics.trimEnd() ?? `it takes more than ${seconds} s`;
        throw mistake('mpi.yaml', `the harness does not compile:\n${why}`);
      }
      this.#harness = { key, objects: built.written ?? {} };
    }
    return this.#harness.objects;
  }

  async #prepareC(
    problem: Problem,
    files: TextFiles,
    notes: string[],
    options: Progressing,
  ): Promise<Runnable> {
    const { harness, included, compileSeconds } = problem;
    const hasMain =
      harness !== undefined || Object.entries({ ...included.c, ...included.cpp }).some(isProgram);
    const everything = { sources: Object.keys(files).filter(isSource), asCpp: [], flags: [], notes: [] };
    const { attempts, ambiguity }: Plans = problem.takesAllSources
      ? { attempts: [everything] }
      : plan(files, hasMain);
    let first: Rejection | undefined;
    for (const attempt of attempts) {
      try {
        const runnable = await this.#compile(problem, files, attempt, options);
        if (!runnable) break;
        notes.push(...attempt.notes);
        return runnable;
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        first ??= error;
      }
    }
    notes.push(...(attempts[0]?.notes ?? []));
    if (ambiguity) throw new Rejection(ambiguity);
    if (!first) throw new Rejection(`compiling took more than ${compileSeconds} s`);
    await checkIncludedSources(
      this.#compiler,
      problem,
      codeOfPlan(attempts[0] as Plan),
      first.message,
      options,
    );
    throw first;
  }

  /** Gives nothing if it takes too long. */
  async #compile(
    problem: Problem,
    own: TextFiles,
    plan: Plan,
    options: Progressing,
  ): Promise<Runnable | undefined> {
    const { harness, memoryBytes, compileSeconds: seconds } = problem;
    const { sources, asCpp } = plan;
    const code = codeOfPlan(plan);
    const included = includedFor(problem, code);
    const files = { ...own, ...included };
    // A folder that `#include` and `#embed` cannot guess.
    const hidden = `.${crypto.randomUUID()}/`;
    const objects = Object.entries(harness ? await this.#harnessObjects(problem, harness, options) : {});
    const names = objects.map(([name]) => hidden + name);
    const [start, end] = ['start', 'end'].map((which) =>
      names.filter((name) => name.includes(MARKER_PREFIX + which)),
    );
    const harnessNames = names.filter((name) => !name.includes(MARKER_PREFIX));
    const inputs = [
      ...harnessNames,
      ...(start ?? []),
      ...new Set([...sources, ...Object.keys(included).filter(isSource)]),
      ...(end ?? []),
    ];
    const visible = {
      ...files,
      ...harness?.headers,
      ...Object.fromEntries(objects.map(([name, bytes]) => [hidden + name, bytes])),
    };
    // A source in a folder finds the harness's headers too.
    const flags = ['-iquote', '.', ...besideProblems(plan.flags, problem.flags)];
    const built = await this.#compiler.build(
      problem,
      { inputs, asCpp, flags, files: visible, seconds },
      options,
    );
    if (!built) return undefined;
    const { ok, wasm, mains } = built;
    const diagnostics = built.diagnostics.replaceAll(`/${hidden}`, '').trimEnd();
    if (harness && mains?.some((name) => !name.includes(hidden)))
      throw new Rejection("the problem's harness has main, so remove yours and submit only the function");
    if (!ok || !wasm) throw new Rejection(fromFirstError(diagnostics));
    const runnable = await runnableOfWasm(wasm, {
      memoryBytes,
      harnessed: harness !== undefined,
      threads: problem.threaded,
    });
    return {
      ...runnable,
      warnings: excerpt(diagnostics, MAX_WARNINGS_LENGTH),
      source: { language: code, entry: '', files },
    };
  }
}
