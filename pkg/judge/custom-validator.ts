/** Builds a problem's own output validators, and runs them in the sandbox as the problem package format has it. */
import { type Progressing, SETUP_SECONDS } from './compiler.ts';
import { isNumber } from './decimal.ts';
import { mistake } from './problem/field.ts';
import { type Group, SCORE_TOLERANCE } from './problem/groups.ts';
import type { Problem, TestCase } from './problem/index.ts';
import type { Validator } from './problem/programs.ts';
import { Rejection, type Runnable, runnableOfScript } from './sandbox/runnable.ts';
import type { Builder } from './submission.ts';
import { cleanText, excerpt } from './text.ts';
import type { WorldCache } from './worlds.ts';

const [ACCEPTED, REJECTED] = [42, 43];
const [INPUT, ANSWER, FEEDBACK] = ['testcase.in', 'testcase.ans', 'feedback/'];
const NEXT_INPUT = `${FEEDBACK}nextpass.in`;
/** That of the format's own tools, for which validators are written. */
const CPP_STANDARD = '-std=gnu++23';
const MESSAGE_LENGTH = 2000;

/** A validator has not done its job, so there is no verdict. Only `what` is safe to show of a secret case. */
export class ValidatorFault {
  constructor(
    readonly what: string,
    readonly details = '',
  ) {}
}

type Feedback = Record<string, Uint8Array>;

/** What the validators say of one output. */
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

/** Keeps the last problem's validators from one submission to the next. */
export class Validators {
  readonly #builder: Builder;
  readonly #worlds: WorldCache;
  #built: { key: string; programs: Runnable[] } | undefined;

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
        ? mistake(path, `the validator does not compile:\n${error.message}`)
        : error;
    });
  }

  async #programs(problem: Problem, options: Progressing): Promise<Runnable[]> {
    const key = JSON.stringify([problem.validators, problem.validatorLimits]);
    if (this.#built?.key !== key) {
      const programs: Runnable[] = [];
      for (const validator of problem.validators)
        programs.push(await this.#build(problem, validator, options));
      this.#built = { key, programs };
    }
    return this.#built.programs;
  }

  /** `earlier` is the finding on the last pass, if there was one. Throws a {@link ValidatorFault}. */
  async check(
    problem: Problem,
    test: TestCase,
    output: Uint8Array,
    earlier: Finding | undefined,
    options: Progressing,
  ): Promise<Finding> {
    const { seconds, memoryBytes, outputBytes } = problem.validatorLimits;
    const limits = {
      instructions: seconds * 1e9,
      wallSeconds: seconds,
      memoryBytes,
      outputBytes,
      fileBytes: outputBytes,
    };
    const args = [INPUT, ANSWER, FEEDBACK, ...test.validatorArgs];
    const given = { [INPUT]: earlier?.nextInput ?? test.input, [ANSWER]: test.answer, [FEEDBACK]: '' };
    let written = earlier?.feedback ?? {};
    let accepted = true;
    for (const program of await this.#programs(problem, options)) {
      const request = { ranks: 1, limits, args, input: output, files: { ...written, ...given } };
      const run = await this.#worlds.run(program, request, options.signal);
      written = { ...written, ...run.written };
      if (run.status !== ACCEPTED && run.status !== REJECTED) {
        const { verdict = 'RTE', message = '' } = 'verdict' in run.ending ? run.ending : {};
        const said = [run.status === undefined && message, textOf(written, 'judgemessage.txt'), run.stderr];
        throw new ValidatorFault(
          run.status === undefined
            ? `failed with ${verdict}`
            : `exited with status ${run.status}, where ${ACCEPTED} accepts and ${REJECTED} rejects`,
          excerpt(said.filter(Boolean).join('\n').trimEnd(), MESSAGE_LENGTH),
        );
      }
      accepted = run.status === ACCEPTED;
      if (!accepted) break;
    }
    const { [NEXT_INPUT]: nextInput, ...feedback } = written;
    if (nextInput && !accepted)
      throw new ValidatorFault('asked for another pass after it rejected an output');
    const [teamMessage, judgeMessage] = ['teammessage.txt', 'judgemessage.txt'].map((name) =>
      textOf(feedback, name),
    );
    return { accepted, teamMessage, judgeMessage, nextInput, feedback };
  }
}
