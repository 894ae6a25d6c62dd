/** Runs one built submission on a problem's cases, each on each count of ranks, and hides what is secret. */
import { TuttiError } from '../error.ts';
import type { Progressing } from './compiler.ts';
import { graderInput, graderOutcome } from './custom-grader.ts';
import { type Finding, scoreOf, ValidatorFault, type Validators } from './custom-validator.ts';
import { type Grade, grade, outputOf } from './grade.ts';
import { checkIncludedModules } from './included.ts';
import { mistake } from './problem/field.ts';
import { AGGREGATIONS, type Group, SCORE_TOLERANCE } from './problem/groups.ts';
import type { Problem, TestCase } from './problem/index.ts';
import { isWithin } from './problem/names.ts';
import type { Demands } from './problem/settings.ts';
import { Rejection, type Runnable } from './sandbox/runnable.ts';
import { type Marks, type Outcome, reportedGroups, score, unjudged } from './score.ts';
import { excerpt, isSerial } from './text.ts';
import type { CaseResult, Judgement, JudgeOptions } from './types.ts';
import { HarnessFault, type Run, SetupMistake, type WorldCache } from './worlds.ts';

const SHOWN_OUTPUT = 2000;

/** One run of a case, or the last of its passes. */
interface Attempt {
  run: Run;
  graded: Grade;
  finding: Finding | undefined;
}

/** A validator's `judgemessage.txt` may give the solution away, so only the problem's author sees it. */
function inFull({ run, graded, finding }: Attempt, { hint }: TestCase, reveal: boolean) {
  const { verdict, figures } = graded;
  const parts = [graded.message, finding?.teamMessage, reveal && finding?.judgeMessage];
  const message = [...parts, verdict !== 'AC' && hint && `Hint: ${hint}`].filter(Boolean).join('\n');
  return {
    verdict,
    ...(message && { message }),
    ...(figures && { figures }),
    stdout: excerpt(run.stdout, SHOWN_OUTPUT),
    stderr: excerpt([...run.warnings, run.stderr].join('\n'), SHOWN_OUTPUT),
    byRank: run.byRank.map(({ rank, stdout, stderr }) => ({
      rank,
      stdout: excerpt(stdout, SHOWN_OUTPUT),
      stderr: excerpt(stderr, SHOWN_OUTPUT),
    })),
    ...(run.warnings.length > 0 && { warnings: excerpt(run.warnings.join('\n'), SHOWN_OUTPUT) }),
  };
}

/** Even the figures stay hidden: a program can spell out its input in the size of a message. */
const redact = ({ verdict, redacted }: Grade) => ({
  verdict,
  ...(redacted !== undefined && { message: redacted }),
});

export class Marking {
  readonly #cases: CaseResult[] = [];
  readonly #answers: Record<string, Uint8Array> = {};
  readonly #total: number;
  /** What is shown in the place of each secret case's name. */
  readonly #numbers: Map<TestCase, string>;
  /** Whether to run what can no longer change the verdict or the score. */
  #keepGoing: boolean;

  constructor(
    readonly problem: Problem,
    readonly runnable: Runnable,
    readonly worlds: WorldCache,
    readonly validators: Validators,
    readonly options: JudgeOptions & Progressing,
  ) {
    this.#total = unjudged(problem).total;
    const secrets = problem.cases.filter(({ secret }) => secret);
    this.#numbers = new Map(secrets.map((test, index) => [test, `secret/${index + 1}`]));
    this.#keepGoing = options.keepGoing ?? false;
  }

  async judge(): Promise<Judgement> {
    const { verdict: graded = 'AC', ...marks } = await this.#judgeAll();
    const cases = this.#cases;
    const byGrader =
      graded === 'AC' ? undefined : { verdict: graded, message: "the problem's grader rejects it" };
    const { verdict = 'AC', message } = cases.find((result) => result.verdict !== 'AC') ?? byGrader ?? {};
    return {
      verdict,
      ...(message !== undefined && { message }),
      cases,
      total: this.#total,
      ...marks,
      ...(this.options.answers && { answers: this.#answers }),
    };
  }

  async #judgeAll(): Promise<Marks & Partial<Pick<Outcome, 'verdict'>>> {
    const { scoring, cases } = this.problem;
    if (!scoring) {
      for (const test of cases) if (!(await this.#judgeCase(test)).passed && !this.#keepGoing) break;
      return {};
    }
    const marks = await score(scoring, {
      judge: (test, group) => this.#judgeCase(test, group),
      grade: (grader, members) =>
        this.#asking('the grader', async () =>
          graderOutcome(
            await this.validators.grade(this.problem, grader, graderInput(members), this.options),
          ),
        ),
      skip: async (test, group) => void (this.#keepGoing && (await this.#judgeCase(test, group))),
    });
    const excess = [...(marks.groups ?? []), marks].find(
      ({ score = 0, maxScore = score }) => score > maxScore + SCORE_TOLERANCE,
    );
    if (excess) {
      const { score, maxScore } = excess;
      throw new TuttiError(
        'rank-failed',
        `the problem's scores come to ${score}, past the bound of ${maxScore}`,
      );
    }
    return marks;
  }

  #isHidden({ secret }: TestCase): boolean {
    return secret && !this.options.reveal;
  }

  #nameOf(test: TestCase): string {
    return (this.#isHidden(test) && this.#numbers.get(test)) || test.name;
  }

  /** Makes an error of a {@link ValidatorFault}. `who` starts its message. */
  async #asking<T>(who: string, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ValidatorFault)) throw error;
      const details = this.options.reveal && error.details ? `:\n${error.details}` : '';
      throw new TuttiError('rank-failed', `${who} ${error.what}${details}`);
    }
  }

  #judgeCase(test: TestCase, group?: Group): Promise<Outcome> {
    const on = `on ${this.#nameOf(test)}`;
    return test.staticValidation
      ? this.#asking(`${on}, the static validator`, () => this.#judgeSource(test, group))
      : this.#asking(`${on}, the output validator`, () => this.#judgeRuns(test, group));
  }

  /** The static validator sees no secret input, so what it tells the student is always shown. */
  async #judgeSource(test: TestCase, group: Group | undefined): Promise<Outcome> {
    const { problem, options } = this;
    const finding = options.answers
      ? undefined
      : await this.validators.checkSource(problem, test, this.runnable, options);
    const passed = finding?.accepted ?? true;
    const verdict = passed ? 'AC' : 'WA';
    const said = [finding?.teamMessage, options.reveal && finding?.judgeMessage];
    const message = [!passed && 'the static validator rejects the source', ...said]
      .filter(Boolean)
      .join('\n');
    const caseScores = { accepted: test.staticValidation?.maxScore ?? 0, rejected: 0 };
    const score = group ? scoreOf({ ...group, caseScores }, passed, finding) : 0;
    this.#report(test, { ranks: 1 }, { verdict, ...(message && { message }) });
    return { verdict, passed, score };
  }

  /** A case earns the score of its worst run. */
  async #judgeRuns(test: TestCase, group: Group | undefined): Promise<Outcome> {
    const scores: number[] = [];
    let verdict: Outcome['verdict'] = 'AC';
    let serialTime: number | undefined;
    for (const demands of test.runs) {
      const attempt = await this.#attempt(test, demands, serialTime);
      const { graded, run, finding } = attempt;
      if (graded.verdict === 'CE') throw await this.#rejection(test, graded);
      if (isSerial(demands)) serialTime = graded.figures?.time;
      if (verdict === 'AC') verdict = graded.verdict;
      if (group) scores.push(scoreOf(group, graded.verdict === 'AC', finding));
      const isShown = !this.#isHidden(test) || (test.fullFeedback && graded.verdict !== 'AC');
      this.#report(
        test,
        demands,
        isShown ? inFull(attempt, test, this.options.reveal ?? false) : redact(graded),
      );
      // Each further run could take as long.
      if (run.overran) this.#keepGoing = false;
      if (verdict !== 'AC' && !this.#keepGoing) break;
    }
    const passed = verdict === 'AC';
    const worst = AGGREGATIONS[this.problem.minimises ? 'max' : 'min'];
    return { verdict, passed, score: group ? (passed ? worst(scores) : group.caseScores.rejected) : 0 };
  }

  /** A module that fails as it loads has had no input, but might repeat its arguments or its files. */
  async #rejection(test: TestCase, { message = '' }: Grade): Promise<Rejection> {
    const { program } = this.runnable;
    if ('quickjs' in program)
      await checkIncludedModules(
        this.worlds,
        this.problem,
        program.submission.modules,
        message,
        this.options,
      );
    const mayTell = this.#isHidden(test) && test.args.length + Object.keys(test.files).length > 0;
    return new Rejection(mayTell ? `the program does not load on ${this.#nameOf(test)}` : message);
  }

  #report(test: TestCase, { ranks, threads }: Demands, shown: Pick<CaseResult, 'verdict' | 'message'>): void {
    const { scoring } = this.problem;
    const group = scoring && reportedGroups(scoring).find(({ name }) => isWithin(test.name, name));
    const result = {
      name: this.#nameOf(test),
      secret: test.secret,
      ...(group && { group: group.name }),
      ranks,
      ...(threads && { threads }),
      ...shown,
    };
    this.#cases.push(result);
    this.options.onCase?.(result, this.#total);
  }

  async #attempt(test: TestCase, demands: Demands, serialTime: number | undefined): Promise<Attempt> {
    const { problem, options } = this;
    let earlier: Finding | undefined;
    for (let pass = 1; pass <= problem.validatorLimits.passes; pass++) {
      const run = await this.#run(test, demands, earlier?.nextInput ?? test.input);
      const output = outputOf(problem, run);
      let finding: Finding | undefined;
      if (output && options.answers) this.#answers[`data/${test.name}.ans`] = output;
      else if (output && problem.validators.length > 0)
        finding = await this.validators.check(problem, test, output, earlier, options);
      const graded = grade(problem, test, demands, run, options.answers || finding?.accepted, serialTime);
      if (graded.verdict !== 'AC' || !finding?.nextInput) return { run, graded, finding };
      earlier = finding;
    }
    throw new ValidatorFault('asked for more passes than problem.yaml allows');
  }

  async #run(test: TestCase, { ranks, threads }: Demands, input: string | Uint8Array): Promise<Run> {
    const { problem } = this;
    const { instructions, memoryBytes, stackBytes, outputBytes, wallSeconds } = problem;
    const { latency, bytesPerSecond, forbidden, check } = problem;
    const fileBytes = problem.mayWriteFiles ? problem.folderBytes : 0;
    const request = {
      ranks,
      threads,
      input,
      args: test.args,
      files: test.files,
      limits: { instructions, memoryBytes, stackBytes, outputBytes, fileBytes, wallSeconds },
      network: { latency, bytesPerSecond },
      forbidden,
      check,
      algorithms: Object.fromEntries(
        problem.algorithms.entries().map(([call, name]) => [call, name.text() ?? '']),
      ),
    };
    return this.worlds.run(this.runnable, request, this.options.signal).catch((error) => {
      if (error instanceof HarnessFault) {
        const details = this.#isHidden(test) ? '' : `: ${error.message}`;
        throw new TuttiError('rank-failed', `on ${this.#nameOf(test)}, the harness failed${details}`);
      }
      if (!(error instanceof SetupMistake)) throw error;
      if (error.about === 'algorithms') problem.algorithms.refuse(`is wrong: ${error.message}`);
      throw mistake('mpi.yaml', `the harness does not load: ${error.message}`);
    });
  }
}
