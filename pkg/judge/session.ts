/** Judges one submission after another, with a compiler and workers that stay warm. */
import { TuttiError } from '../error.ts';
import { isBuildFile } from './build/names.ts';
import type { Progressing } from './compiler.ts';
import { Validators } from './custom-validator.ts';
import { Marking } from './marking.ts';
import { loadProblem, type Problem } from './problem/index.ts';
import { withoutBudgets } from './problem/settings.ts';
import { unjudged } from './score.ts';
import { Builder, Rejection, type Runnable } from './submission.ts';
import type { Judge, Judgement, JudgeOptions, JudgeSetup, ProblemFiles, TextFiles } from './types.ts';
import { WorldCache } from './worlds.ts';

/** The part of a problem that the options ask for. */
function narrowed(problem: Problem, { samplesOnly, answers }: JudgeOptions): Problem {
  const cases = problem.cases.filter(({ secret }) => !(secret && samplesOnly));
  if (cases.length === 0)
    throw new TuttiError('invalid-argument', 'judge: the problem has no samples to run');
  if (!answers) return samplesOnly ? { ...problem, cases, scoring: undefined } : problem;
  const once = cases.map((test) => ({ ...test, runs: test.runs.slice(0, 1).map(withoutBudgets) }));
  return { ...problem, cases: once, scoring: undefined, forbidden: [], required: [], check: false };
}

const remarksOf = ({ warnings, notes = [] }: Pick<Judgement, 'warnings' | 'notes'>) => ({
  ...(warnings && { warnings }),
  ...(notes.length > 0 && { notes }),
});

export class Session implements Judge {
  readonly #builder: Builder;
  readonly #worlds: WorldCache;
  readonly #validators: Validators;
  readonly #closing = new AbortController();
  #last: Promise<unknown> = Promise.resolve();

  constructor(setup: JudgeSetup) {
    this.#builder = new Builder(setup);
    this.#worlds = new WorldCache(setup.urls);
    this.#validators = new Validators(this.#builder, this.#worlds);
  }

  async judge(given: ProblemFiles, files: TextFiles, options: JudgeOptions = {}): Promise<Judgement> {
    this.#signalOf(options).throwIfAborted();
    return this.judgeLoaded(loadProblem(given, options), files, options);
  }

  /** For a caller that loads a problem once for many submissions. */
  async judgeLoaded(loaded: Problem, files: TextFiles, options: JudgeOptions): Promise<Judgement> {
    const signal = this.#signalOf(options);
    const problem = narrowed(loaded, options);
    const judging = this.#last.then(() => this.#judge(problem, files, { ...options, signal }));
    this.#last = judging.catch(() => {});
    // One that is cancelled while it waits its turn rejects at once too.
    return new Promise((resolve, reject) => {
      const cancel = () => reject(signal.reason);
      signal.addEventListener('abort', cancel);
      judging.then(resolve, reject).finally(() => signal.removeEventListener('abort', cancel));
    });
  }

  async close(): Promise<void> {
    this.#closing.abort(new TuttiError('aborted', 'the judge was closed'));
    await this.#last;
    await Promise.all([this.#builder.close(), this.#worlds.close()]);
  }

  #signalOf({ signal }: JudgeOptions): AbortSignal {
    return AbortSignal.any([this.#closing.signal, ...(signal ? [signal] : [])]);
  }

  /** Format 1 built all the sources together and knew no build files. What it accepted stays accepted. */
  async #judge(problem: Problem, files: TextFiles, options: JudgeOptions & Progressing): Promise<Judgement> {
    const first = await this.#judgeOnce(problem, files, options);
    const hadChoice = first.notes !== undefined || Object.keys(files).some(isBuildFile);
    if (problem.format > 1 || first.verdict === 'AC' || !hadChoice) return first;
    const second = await this.#judgeOnce({ ...problem, takesAllSources: true }, files, options);
    // With a note, it left something out, and so may be another program.
    if (second.verdict !== 'AC' || second.notes) return first;
    const note = `it gets ${first.verdict} as it is packaged, so all its sources were built, with no build file`;
    return { ...second, notes: [note] };
  }

  async #judgeOnce(
    problem: Problem,
    files: TextFiles,
    options: JudgeOptions & Progressing,
  ): Promise<Judgement> {
    options.signal.throwIfAborted();
    let runnable: Runnable | undefined;
    try {
      runnable = await this.#builder.build(problem, files, options);
      const marking = new Marking(problem, runnable, this.#worlds, this.#validators, options);
      return { ...(await marking.judge()), ...remarksOf(runnable) };
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      return {
        verdict: error.verdict,
        message: error.message,
        ...unjudged(problem),
        // JavaScript is rejected only once it runs.
        ...remarksOf(runnable ?? error),
      };
    }
  }
}
