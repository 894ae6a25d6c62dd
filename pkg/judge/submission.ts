/** Makes a program of a submission: finds its language, compiles it with the harness, and meters it. */
import { PAGE_BYTES } from '../guest/binary.ts';
import type { Files } from '../guest/files/system.ts';
import { manifestOf } from '../guest/format.ts';
import { Compiler, type Progressing, SETUP_SECONDS } from './compiler.ts';
import { MARKER_PREFIX, MARKERS } from './markers.ts';
import { instrument } from './meter.ts';
import { mistake } from './problem/field.ts';
import { entryOf, type Harness, isScript, isSource, type Problem } from './problem/index.ts';
import type { CProgram, JsProgram } from './sandbox/protocol.ts';
import { cleanFiles, excerpt, isUnreadable, UNREADABLE } from './text.ts';
import type { JudgeSetup, TextFiles, Verdict } from './types.ts';

/** `runner` is the URL of the module that runs it on each rank. */
export interface Runnable {
  runner: string;
  program: CProgram | JsProgram;
}

/** A verdict that comes before any test is run. */
export class Rejection {
  readonly message: string;

  constructor(
    message: string,
    readonly verdict: Verdict = 'CE',
  ) {
    this.message = excerpt(message.trimEnd(), 8000);
  }
}

const MAX_FILES = 256;
/** Static data that is not zero lies in the module, which is copied several times. */
const MAX_WASM_BYTES = 64 * 2 ** 20;

const only = (files: TextFiles, wanted: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => wanted(name)));

function checked(given: TextFiles, problem: Problem): TextFiles {
  const all = [...cleanFiles(given, 'the submission')].filter(([name]) => !/(^|\/)\./.test(name));
  const bytes = all.reduce((sum, [, text]) => sum + text.length, 0);
  if (all.length > MAX_FILES) throw new Rejection(`the submission has more than ${MAX_FILES} files`);
  if (bytes > problem.codeBytes)
    throw new Rejection(`the submission is larger than ${problem.codeBytes / 1024} KiB`);
  for (const [name, text] of all) {
    if ((isSource(name) || isScript(name)) && isUnreadable(text))
      throw new Rejection(`${name}: ${UNREADABLE}`);
    if (all.some(([other]) => other.startsWith(`${name}/`)))
      throw new Rejection(`${name} is both a file and a folder`);
  }
  return Object.fromEntries(all.sort(([a], [b]) => (a < b ? -1 : 1)));
}

let quickjs: WebAssembly.Module | undefined;

async function loadQuickJs(): Promise<WebAssembly.Module> {
  const { default: load } = await import('bytes:../generated/quickjs.wasm');
  const metered = await instrument(await load(), false);
  if (typeof metered === 'string') throw new Error(`QuickJS uses ${metered}`);
  return metered.module;
}

async function prepareJs(modules: TextFiles, harness: Harness | undefined): Promise<Runnable> {
  const entry = entryOf(modules, 'main');
  if (!entry) throw new Rejection('there are several JavaScript files, so one of them must be main.js');
  quickjs ??= await loadQuickJs();
  const script = harness && { modules: harness.js, entry: entryOf(harness.js, 'harness') as string };
  const program = { quickjs, submission: { modules, entry }, harness: script };
  return { runner: (await import('script:./sandbox/js.ts')).default, program };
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
    const files = checked(given, problem);
    const [hasC, hasJs] = [isSource, isScript].map((kind) => Object.keys(files).some(kind));
    if (hasC === hasJs) {
      throw new Rejection(
        `a submission is C (.c), C++ (.cpp) or JavaScript (.js), but this has ${hasC ? 'a mix' : 'no such file'}`,
      );
    }
    if (!problem.languages.includes(hasC ? 'c' : 'js')) {
      throw new Rejection(`this problem takes only ${hasC ? 'JavaScript' : 'C and C++'}`);
    }
    return hasC ? this.#prepareC(problem, files, options) : prepareJs(only(files, isScript), problem.harness);
  }

  close(): Promise<void> {
    return this.#compiler.close();
  }

  /** It is compiled apart, so that a submission can neither include its sources nor change their meaning. */
  async #harnessObjects(problem: Problem, { c, headers }: Harness, options: Progressing): Promise<Files> {
    const key = JSON.stringify([c, headers, problem.flags]);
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

  async #prepareC(problem: Problem, files: TextFiles, options: Progressing): Promise<Runnable> {
    const { harness, memoryBytes, compileSeconds: seconds } = problem;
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
      ...Object.keys(files).filter(isSource),
      ...(end ?? []),
    ];
    const visible = {
      ...files,
      ...harness?.headers,
      ...Object.fromEntries(objects.map(([name, bytes]) => [hidden + name, bytes])),
    };
    // A source in a folder finds the harness's headers too.
    const flags = ['-iquote', '.'];
    const built = await this.#compiler.build(problem, { inputs, flags, files: visible, seconds }, options);
    if (!built) throw new Rejection(`compiling took more than ${seconds} s`);
    const { ok, wasm, diagnostics, mains } = built;
    if (harness && mains?.some((name) => !name.includes(hidden)))
      throw new Rejection("the problem's harness has main, so remove yours and submit only the function");
    if (!ok || !wasm) throw new Rejection(diagnostics.replaceAll(`/${hidden}`, ''));
    if (wasm.length > MAX_WASM_BYTES)
      throw new Rejection(`the compiled program is larger than ${MAX_WASM_BYTES / 2 ** 20} MiB`);

    const metered = await instrument(wasm, harness !== undefined);
    if (typeof metered === 'string')
      throw new Rejection(`the program uses ${metered}, which the judge cannot meter`);
    const manifest = manifestOf(metered.module);
    if (typeof manifest === 'string') throw new Rejection(manifest);
    if (manifest.pages * PAGE_BYTES > memoryBytes) {
      const [need, limit] = [manifest.pages * PAGE_BYTES, memoryBytes].map((bytes) =>
        Math.ceil(bytes / 2 ** 20),
      );
      throw new Rejection(`its stack and static data need ${need} MiB, and the limit is ${limit} MiB`, 'MLE');
    }
    const program = { ...metered, harnessed: harness !== undefined };
    return { runner: (await import('script:./sandbox/c.ts')).default, program };
  }
}
