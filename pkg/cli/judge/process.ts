/** Has submissions judged in a child process, which stays warm until one of them kills it or has to be killed. */
import { type ChildProcess, fork } from 'node:child_process';
import { type ErrorCode, messageOf, TuttiError } from '../../error.ts';
import type { Problem } from '../../judge/problem/index.ts';
import type { Demands } from '../../judge/problem/settings.ts';
import { unjudged } from '../../judge/score.ts';
import type { Judgement, Verdict } from '../../judge/types.ts';
import type { FromChild, Setup, Task, ToChild } from './child.ts';

/** A child that has said nothing for this long is stuck. */
const SILENCE_MS = 120_000;
const MiB = 2 ** 20;
/** Node, the loaded compiler, the engine's heaps and what has yet to be collected. */
const BASE_BYTES = 2048 * MiB;
const WORKER_BYTES = 32 * MiB;

/** What the command reports. `JE`, a judge error, is the lack of a verdict: the judge or its machine failed. */
export type Mark = Omit<Judgement, 'verdict'> & { verdict: Verdict | 'JE' };

/** A child that had to be given up, with what to report if the next one fares no better. */
interface Failure {
  verdict: 'MLE' | 'JE';
  message: string;
  code?: ErrorCode | undefined;
}

/** A problem's files, and what they say. */
export interface LoadedProblem {
  files: Setup['problem'];
  problem: Problem;
}

const runsOf = ({ cases }: Problem) => cases.flatMap(({ runs }) => runs);

/** For a submission that ran no case. */
export function refusal(problem: Problem, verdict: Mark['verdict'], message: string): Mark {
  const { cases, total, ...marks } = unjudged(problem);
  // After a judge error, a score of 0 would pass for a mark.
  return { verdict, message, cases, total, ...(verdict !== 'JE' && marks) };
}

function mostResident(problem: Problem): number {
  const bytesOf = ({ ranks, threads = 0 }: Demands) =>
    ranks * (2 * problem.memoryBytes + (1 + threads) * WORKER_BYTES);
  const largest = runsOf(problem).reduce((most, run) => Math.max(most, bytesOf(run)), 0);
  // A grader is not counted: it reads a few lines.
  const validator =
    problem.validators.length > 0 || problem.staticValidator ? problem.validatorLimits.memoryBytes : 0;
  return BASE_BYTES + problem.compileBytes + largest + validator;
}

export class JudgeProcess {
  #child: ChildProcess | undefined;
  /** The problem that the child has been sent. */
  #sent: Setup['problem'] | undefined;
  #closed = false;

  /** Throws if every other submission would fail too: the problem has a mistake, or the judge cannot start. */
  async mark(loaded: LoadedProblem, files: Task['files'], options: Task['options'] = {}): Promise<Mark> {
    let outcome = await this.#attempt(loaded, { files, options });
    // The child may have been killed from outside, or have suffered from what earlier submissions left.
    if (!('judgement' in outcome) && outcome.code !== 'invalid-argument')
      outcome = await this.#attempt(loaded, { files, options });
    if ('judgement' in outcome) return outcome.judgement;
    const { verdict, message, code } = outcome;
    if (code === 'invalid-argument' || code === 'startup-failed') throw new TuttiError(code, message);
    return refusal(loaded.problem, verdict, message);
  }

  close(): void {
    this.#closed = true;
    this.#kill();
  }

  #kill(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  #start(): ChildProcess {
    const child = fork(new URL('./judge-child.js', import.meta.url), {
      env: {},
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    // Between submissions nobody listens, and the exit is what counts.
    child.on('error', () => {});
    child.on('exit', () => {
      if (this.#child === child) this.#child = undefined;
    });
    this.#sent = undefined;
    return child;
  }

  async #attempt({ files, problem }: LoadedProblem, task: Task): Promise<{ judgement: Judgement } | Failure> {
    if (this.#closed) throw new TuttiError('aborted', 'the judge was closed');
    this.#child ??= this.#start();
    const child = this.#child;
    const mostBytes = mostResident(problem);
    return new Promise((resolve) => {
      const end = (outcome: { judgement: Judgement } | Failure) => {
        clearTimeout(silence);
        child.off('message', hear).off('exit', exited).off('error', failed);
        if (!('judgement' in outcome)) this.#kill();
        resolve(outcome);
      };
      const lost = (how: string) => end({ verdict: 'JE', message: `the judge's process ${how}` });
      const silence = setTimeout(lost, SILENCE_MS, 'stopped answering');
      const exited = (status: number | null, signal: string | null) =>
        lost(`ended with ${signal ?? `status ${status}`}`);
      const failed = (error: Error) => lost(`failed: ${messageOf(error)}`);
      const hear = (message: FromChild) => {
        if (!('resident' in message))
          return end('judgement' in message ? message : { verdict: 'JE', ...message });
        silence.refresh();
        if (message.resident > mostBytes)
          end({ verdict: 'MLE', message: 'its ranks and messages together took too much memory' });
      };
      child.on('message', hear).on('exit', exited).on('error', failed);
      if (!child.connected) return;
      if (this.#sent !== files) child.send({ problem: files } satisfies ToChild);
      this.#sent = files;
      child.send(task satisfies ToChild);
    });
  }
}
