/** Builds a problem's own validators and grader, and runs them in the sandbox as the problem package format has it. */
import { type Progressing, SETUP_SECONDS } from './compiler.ts';
import { isNumber } from './decimal.ts';
import { mistake } from './problem/field.ts';
import { type Grader, type Group, SCORE_TOLERANCE } from './problem/groups.ts';
import type { Problem, TestCase } from './problem/index.ts';
import type { Validator } from './problem/programs.ts';
import { Rejection, type Runnable, runnableOfScript } from './sandbox/runnable.ts';
import type { Builder } from './submission.ts';
import { cleanText, excerpt } from './text.ts';
import type { Run, RunRequest, WorldCache } from './worlds.ts';

const [ACCEPTED, REJECTED] = [42, 43];
const OF_VALIDATOR = {
  statuses: [ACCEPTED, REJECTED],
  meaning: `${ACCEPTED} accepts and ${REJECTED} rejects`,
};
const OF_GRADER = { statuses: [0], meaning: 'it must exit with 0' };
/** Beside its output validators, a problem may have a static validator and a grader. */
const OTHER_PROGRAMS = 2;
/** No submission has a file in a hidden folder, so none can bring feedback of its own. */
const [INPUT, ANSWER, FEEDBACK] = ['testcase.in', 'testcase.ans', '.feedback/'];
const NEXT_INPUT = `${FEEDBACK}nextpass.in`;
/** That of the format's own tools, for which validators are written. */
const CPP_STANDARD = '-std=gnu++23';
const MESSAGE_LENGTH = 2000;

/** A validator or grader has not done its job, so there is no verdict. Only `what` is safe to show of a secret case. */
export class ValidatorFault {
  constructor(
    readonly what: string,
    readonly details = '',
  ) {}
}

type Feedback = Record<string, Uint8Array>;

/** What the validators say of one output, or of a submission's source. */
export interface Finding {
  accepted: boolean;
  /** For the student, and for the problem's author. */
  teamMessage: string | undefined;
  judgeMessage: string | undefined;
  /** In a multi-pass problem, the input with which the submission is to run again. */
  nextInput: Uint8Array | undefined;
  /** The other files in the feedback folder. */
  feedback: Feedback;
}

function textOf(feedback: Feedback, name: string): string | undefined {
  const bytes = feedback[FEEDBACK + name];
  return bytes && excerpt(cleanText(new TextDecoder().decode(bytes)).trim(), MESSAGE_LENGTH);
}

function findingOf(accepted: boolean, { [NEXT_INPUT]: nextInput, ...feedback }: Feedback): Finding {
  const [teamMessage, judgeMessage] = ['teammessage.txt', 'judgemessage.txt'].map((name) =>
    textOf(feedback, name),
  );
  return { accepted, teamMessage, judgeMessage, nextInput, feedback };
}

/** The score of a run of a case in `group`. `finding` is that of the problem's own validator, if it was asked. */
export function scoreOf(group: Group, passed: boolean, finding: Finding | undefined): number {
  const { accepted, rejected } = group.caseScores;
  const [score, multiplier] = ['score.txt', 'score_multiplier.txt'].map((name) => {
    const text = finding && group.validatorScores !== 'ignored' ? textOf(finding.feedback, name) : undefined;
    if (text !== undefined && !(isNumber(text) && Number.isFinite(Number(text))))
      throw new ValidatorFault(`wrote a ${name} that is not one number`, text);
    return text === undefined ? undefined : Number(text);
  });
  const given = score ?? multiplier;
  if (group.validatorScores === 'current') {
    const most = score === undefined ? 1 : (accepted ?? Number.POSITIVE_INFINITY);
    const faults: [boolean, string][] = [
      [score !== undefined && multiplier !== undefined, 'wrote both score.txt and score_multiplier.txt'],
      [given !== undefined && !finding?.accepted, 'gave a score to an output that it rejected'],
      [
        given !== undefined && group.aggregation === 'pass-fail',
        `gave a score, and ${group.name} is pass-fail`,
      ],
      [
        passed && accepted === undefined && score === undefined,
        `wrote no score.txt, and ${group.name} is unbounded`,
      ],
      [
        given !== undefined && (given < 0 || given > most + SCORE_TOLERANCE),
        `gave a score outside 0 to ${most}`,
      ],
    ];
    const fault = faults.find(([found]) => found);
    if (fault) throw new ValidatorFault(fault[1]);
    if (passed && score !== undefined) return Math.min(score, most);
  }
  return passed ? (score ?? Math.min(multiplier ?? 1, 1) * (accepted ?? 0)) : rejected;
}

/** Keeps the last problem's programs from one submission to the next. */
export class Validators {
  readonly #builder: Builder;
  readonly #worlds: WorldCache;
  /** The last one used is at the end. */
  readonly #built = new Map<string, Runnable>();

  constructor(builder: Builder, worlds: WorldCache) {
    this.#builder = builder;
    this.#worlds = worlds;
  }

  async #build(problem: Problem, { path, files, entry }: Validator, options: Progressing): Promise<Runnable> {
    if (entry) return runnableOfScript({ modules: files, entry }, { standalone: true });
    // None of what the problem asks of a submission applies.
    const plain: Problem = {
      ...problem,
      harness: undefined,
      included: { c: {}, cpp: {}, javascript: {} },
      languages: ['c'],
      languageCodes: ['c', 'cpp'],
      flags: [CPP_STANDARD],
      threaded: false,
      takesAllSources: false,
      codeBytes: Number.POSITIVE_INFINITY,
      compileSeconds: SETUP_SECONDS,
      memoryBytes: problem.validatorLimits.memoryBytes,
    };
    return this.#builder.build(plain, files, options).catch((error) => {
      throw error instanceof Rejection
        ? mistake(
            path,
            `the ${path.startsWith('graders') ? 'grader' : 'validator'} does not compile:\n${error.message}`,
          )
        : error;
    });
  }

  async #program(problem: Problem, validator: Validator, options: Progressing): Promise<Runnable> {
    const key = JSON.stringify([validator, problem.validatorLimits]);
    const program = this.#built.get(key) ?? (await this.#build(problem, validator, options));
    this.#built.delete(key);
    this.#built.set(key, program);
    const most = problem.validators.length + OTHER_PROGRAMS;
    for (const old of [...this.#built.keys()].slice(0, -most)) this.#built.delete(old);
    return program;
  }

  /** Throws a {@link ValidatorFault} unless it exits with one of `statuses`, which `meaning` explains. */
  async #run(
    problem: Problem,
    validator: Validator,
    given: Pick<RunRequest, 'args' | 'input' | 'files'>,
    { statuses, meaning }: typeof OF_VALIDATOR,
    options: Progressing,
  ): Promise<Run> {
    const { seconds, memoryBytes, outputBytes } = problem.validatorLimits;
    const limits = {
      instructions: seconds * 1e9,
      wallSeconds: seconds,
      memoryBytes,
      outputBytes,
      fileBytes: outputBytes,
    };
    const program = await this.#program(problem, validator, options);
    const run = await this.#worlds.run(program, { ranks: 1, limits, ...given }, options.signal);
    if (run.status !== undefined && statuses.includes(run.status)) return run;
    const { verdict = 'RTE', message = '' } = 'verdict' in run.ending ? run.ending : {};
    const said = [run.status === undefined && message, textOf(run.written, 'judgemessage.txt'), run.stderr];
    throw new ValidatorFault(
      run.status === undefined
        ? `failed with ${verdict}`
        : `exited with status ${run.status}, where ${meaning}`,
      excerpt(said.filter(Boolean).join('\n').trimEnd(), MESSAGE_LENGTH),
    );
  }

  /** `earlier` is the finding on the last pass, if there was one. Throws a {@link ValidatorFault}, as the next two do. */
  async check(
    problem: Problem,
    test: TestCase,
    output: Uint8Array,
    earlier: Finding | undefined,
    options: Progressing,
  ): Promise<Finding> {
    const args = [INPUT, ANSWER, FEEDBACK, ...test.validatorArgs];
    const given = { [INPUT]: earlier?.nextInput ?? test.input, [ANSWER]: test.answer, [FEEDBACK]: '' };
    let written = earlier?.feedback ?? {};
    let accepted = true;
    for (const validator of problem.validators) {
      const request = { args, input: output, files: { ...written, ...given } };
      const run = await this.#run(problem, validator, request, OF_VALIDATOR, options);
      written = { ...written, ...run.written };
      accepted = run.status === ACCEPTED;
      if (!accepted) break;
    }
    const finding = findingOf(accepted, written);
    if (finding.nextInput && !accepted)
      throw new ValidatorFault('asked for another pass after it rejected an output');
    return finding;
  }

  /** Runs the static validator in a folder with the submission's files. */
  async checkSource(
    problem: Problem,
    test: TestCase,
    { source }: Runnable,
    options: Progressing,
  ): Promise<Finding> {
    const { language, entry, files } = source as NonNullable<Runnable['source']>;
    const request = {
      args: [language, entry, FEEDBACK, ...test.validatorArgs],
      files: { ...files, [FEEDBACK]: '' },
    };
    const run = await this.#run(
      problem,
      problem.staticValidator as Validator,
      request,
      OF_VALIDATOR,
      options,
    );
    return findingOf(run.status === ACCEPTED, run.written);
  }

  /** Gives what a grader prints. */
  async grade(
    problem: Problem,
    { program, args }: Grader,
    input: string,
    options: Progressing,
  ): Promise<string> {
    return (await this.#run(problem, program, { args, input }, OF_GRADER, options)).stdout;
  }
}
