/**
 * One rank's part in a run, whatever the language: its turns, clock, input and output, and how the run ends.
 * It uses none of the job's own streams, since waiting for the host would let real time in.
 */
import { type ErrorCode, TuttiError } from '../../error.ts';
import { isStackOverflow, TOO_DEEP } from '../../guest/overflow.ts';
import type { Runtime, Stream } from '../../worker/runtime.ts';
import { canAllocate } from '../memory.ts';
import { excerpt, plural } from '../text.ts';
import type { Verdict } from '../types.ts';
import type { Counters } from './counters.ts';
import { connectFolder, type Folder } from './folder.ts';
import { OutputByRank } from './output-by-rank.ts';
import {
  type Ending,
  type Limits,
  MESSAGE_LENGTH,
  RUN_ENDED,
  type RunPlan,
  type Tally,
  Transcript,
} from './protocol.ts';

/** A rank that prints after this share of its time was still printing when the time ran out. */
const LATE = 0.9;

/** Any other code is a misuse of MPI. */
const VERDICTS: Partial<Record<ErrorCode, Verdict>> = {
  deadlock: 'DEADLOCK',
  'out-of-memory': 'MLE',
  'rank-failed': 'RTE',
};

/** While a submission loads, it can use up the time and the output that it shares with its harness, and nothing else. */
const SHARED_LIMITS: Verdict[] = ['TLE', 'OLE'];

export class JudgedRank {
  readonly runtime: Runtime;
  readonly limits: Limits;
  readonly #transcript: Transcript;
  readonly #outputByRank: OutputByRank;
  #input: Uint8Array | undefined;
  readonly folder: Folder;
  readonly #speed: number;
  #counters: Counters | undefined;
  #now = 0;
  #harnessRuns = false;

  constructor(runtime: Runtime, plan: RunPlan<unknown>) {
    const { limits, speed, input, folderChanges, transcript, outputByRank } = plan;
    this.runtime = runtime;
    this.limits = limits;
    this.#speed = speed;
    this.folder = connectFolder(runtime, folderChanges);
    this.#transcript = new Transcript(transcript);
    this.#outputByRank = new OutputByRank(outputByRank);
    this.#input = runtime.rank === 0 ? input : new Uint8Array();
  }

  /** Waits for the rank's first turn. `counters` are those of the instance with the submission in it. */
  begin(counters: Counters): void {
    this.#counters = counters;
    counters.allow(this.limits.instructions);
    this.#transcript.begin();
    this.runtime.engine.submitToReferee(() => counters.take());
  }

  /** Empty on every rank but 0. */
  get input(): Uint8Array {
    const { size, read } = this.folder.input;
    this.#input ??= read(0, size()).slice();
    return this.#input;
  }

  get ended(): boolean {
    return this.#transcript.ended;
  }

  /** Virtual time since the start, in instructions. */
  get now(): number {
    return this.#now + (this.#counters?.unreported ?? 0);
  }

  /** What the program's clocks read. */
  get nanoseconds(): number {
    return Math.floor(this.now / this.#speed);
  }

  sleep(graded: boolean, milliseconds: number): void {
    this.call(graded, () => {}, this.instructionsIn(milliseconds));
  }

  /** The length of a sleep. Any beyond the time limit is as good as another. */
  protected instructionsIn(milliseconds: number): number {
    const instructions = Math.round(milliseconds * 1e6 * this.#speed);
    return instructions > 0 ? Math.min(instructions, 2 * this.limits.instructions) : 0;
  }

  /** Makes a call into the engine at its place in virtual time, after sleeping as long as `idle` instructions take. */
  call<T>(graded: boolean, call: () => T, idle = 0): T {
    const { engine } = this.runtime;
    if (this.#transcript.ended) throw this.#over();
    try {
      engine.catchUp(graded, idle);
      return call();
    } finally {
      this.#now = Math.max(this.#now, engine.virtualTime());
      if (!this.#transcript.ended) this.#counters?.allow(this.limits.instructions - this.#now);
    }
  }

  write(stream: Stream, bytes: Uint8Array): void {
    if (this.ended) return;
    if (this.now > LATE * this.limits.instructions) this.#transcript.markLate();
    this.#outputByRank.write(this.runtime.rank, stream, bytes);
    if (this.#transcript.write(stream, bytes)) return;
    this.fail('OLE', `the output passed the limit of ${this.limits.outputBytes / 2 ** 20} MiB`);
  }

  #over(): TuttiError {
    return new TuttiError('rank-failed', RUN_ENDED);
  }

  /** For a harness that shares no memory with the submission, once that has loaded. */
  startHarness(): void {
    this.#harnessRuns = true;
  }

  callSubmission(): void {
    this.#transcript.markSubmissionCalled();
  }

  /** Whether no result, message or file of the submission can have reached the harness yet. */
  get harnessIsAlone(): boolean {
    return this.#harnessRuns && !this.#transcript.submissionCalled;
  }

  /** Ends the run with no verdict. */
  failHarness(message: string): never {
    return this.end({ harnessFault: this.#describe('RTE', message) });
  }

  /** Ends the run on every rank, unless it has ended already. */
  end(ending: Ending): never {
    const byHarness = this.harnessIsAlone && 'verdict' in ending && !SHARED_LIMITS.includes(ending.verdict);
    this.#transcript.end(byHarness ? { harnessFault: ending.message } : ending);
    this.#counters?.halt();
    return this.runtime.fail(this.#over());
  }

  fail(verdict: Verdict, message: string): never {
    return this.end({ verdict, message: this.#describe(verdict, message) });
  }

  /** Ends the run for passing a limit. `what` says which, and may be shown for a secret case. */
  passLimit(verdict: Verdict, what: string, where = ''): never {
    return this.end({ verdict, message: this.#describe(verdict, what + where), redacted: what });
  }

  /** The ending of a program that has exited with an error. */
  exitWith(status: number): Ending {
    const message = this.#describe('RTE', `the program exited with status ${status}`);
    return { verdict: 'RTE', message, status };
  }

  #describe(verdict: Verdict, message: string): string {
    const named = /\b[Rr]ank \d/.test(message.split('\n')[0] ?? '') && verdict !== 'RTE';
    const text = named || verdict === 'DEADLOCK' ? message : `rank ${this.runtime.rank}: ${message}`;
    return excerpt(text, MESSAGE_LENGTH);
  }

  /** Ends the run with no verdict: the judge or its machine has failed. */
  failJudge(cause: unknown): never {
    return this.end({ judgeFault: excerpt(cause, MESSAGE_LENGTH) });
  }

  /** Ends the run with what was thrown. Unless it is an error of MPI or a crash, the judge has failed. */
  failWithThrown(error: unknown): never {
    if (error instanceof TuttiError) return this.failWith(error, '');
    if (isStackOverflow(error)) return this.fail('RTE', TOO_DEEP);
    return error instanceof WebAssembly.RuntimeError
      ? this.fail('RTE', error.message)
      : this.failJudge(error);
  }

  /** Ends the run if the referee has stopped it. `where` is a stack, as in the next two. */
  failIfBreached(where: string): void {
    const { breach } = (this.runtime.engine.refereeTally() as Tally | undefined) ?? {};
    if (breach?.kind === 'deadline') this.#timeIsUp(where);
    if (breach?.kind === 'forbidden')
      this.end({ forbidden: breach.feature, message: excerpt(where, MESSAGE_LENGTH) });
  }

  /** Ends the run if an instance has passed a limit. */
  failIfExceeded({ exceeded }: Pick<Counters, 'exceeded'>, where: string): void {
    const { memoryBytes, stackBytes } = this.limits;
    if (exceeded === 'time') this.#timeIsUp(where);
    if (exceeded === 'memory') {
      const limit = `${memoryBytes / 2 ** 20} MiB of memory`;
      if (!canAllocate(memoryBytes)) this.failJudge(`this machine cannot give a rank the ${limit} allowed`);
      this.fail('MLE', `it needs more than ${limit}${where}`);
    }
    if (exceeded === 'stack') this.overflow(stackBytes, 'stack_kib', where);
  }

  /** Ends the run for nesting calls beyond the limit called `name`. */
  overflow(bytes: number, name: string, where: string): never {
    const limit = `the limit of ${(bytes / 1024).toLocaleString('en')} KiB (${name})`;
    return this.passLimit(
      'RTE',
      `stack overflow: the recursion is endless, or its frames pass ${limit}`,
      where,
    );
  }

  /** Ends the run with an error of the engine or of the API. */
  failWith({ code, message }: Pick<TuttiError, 'code' | 'message'>, where: string): never {
    this.failIfBreached(where);
    if (code === 'aborted') this.end({ aborted: this.#describe('RTE', message + where) });
    return this.fail(VERDICTS[code] ?? 'MPI_ERROR', message + where);
  }

  #timeIsUp(where: string): never {
    return this.fail(
      'TLE',
      `it passed the time limit of ${plural(this.limits.instructions, 'instruction')}${where}`,
    );
  }

  /**
   * After the program has ended: waits for the others, and gives up the turn. A lone rank may end so with a `failure`,
   * which unlike {@link end} keeps its worker for the next run.
   */
  finish(failure?: Ending): void {
    const { engine, size } = this.runtime;
    this.call(false, () => this.#counters && this.failIfExceeded(this.#counters, ''));
    engine.finishJob();
    if (this.#transcript.leave() === size) this.#transcript.end(failure ?? { tally: engine.refereeTally() });
    engine.dismissReferee();
  }
}
