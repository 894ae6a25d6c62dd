/**
 * One job on a pool, from its creation in the heap to its result.
 *
 * Every job ends. The first failure, whoever's it is, stops the ranks; they get a moment to report, and the
 * workers are terminated. Only those of a service stay, if all of them have unwound by then.
 * This thread never blocks, and takes no lock in the heap.
 */
import { TuttiError } from '../error.ts';
import { cores } from '../platform.ts';
import { copyLogs, type LogExtent, type RankLog, traceOf } from '../trace/capture.ts';
import type { Trace } from '../trace/types.ts';
import { type Packed, transferOf, unpack } from '../values/packed.ts';
import { stopRanks, wakeRanks } from '../worker/doorbells.ts';
import type { Ending, Failure, FromWorker, JobConfig, JobHandle, RunMessage } from '../worker/protocol.ts';
import { INPUT_PIECE_BYTES } from '../worker/runtime.ts';
import { errorOf } from './failure.ts';
import { Input } from './input.ts';
import type { Session, Terms } from './network.ts';
import type { JobOptions } from './options.ts';
import { type Outlet, Output } from './output.ts';
import type { WorkerPool } from './pool.ts';
import type { Prepared } from './program.ts';
import type { Ticket } from './queue.ts';
import type { Job, JobResult } from './types.ts';

/** How long stopped ranks get to end by themselves. One that computes on, and calls nothing, is terminated. */
const GRACE_MS = 200;

const SILENT_ENDING: Ending = { type: 'ended', finished: true, intact: true };

export interface JobPlan {
  pool: WorkerPool;
  program: Prepared;
  options: JobOptions;
  input: Input;
  /** The user's signal cancels it, and so does the world's closing. */
  ticket: Ticket;
  terms: Terms;
  /** In a job across machines. */
  session?: Session | undefined;
  /** In a service: how long stopped ranks get to end, in place of the usual grace period. */
  unwindTimeoutMs?: number;
}

/** Gives the promise of a job its `post`, which works from before the job runs until it has ended. */
export function startJob(start: (input: Input) => Promise<JobResult>): Job {
  const input = new Input();
  const job = start(input).finally(() => input.close());
  return Object.assign(job, { post: (value: unknown) => input.post(value) });
}

export function execute(plan: JobPlan): Promise<JobResult> {
  return new Promise((resolve, reject) => new Execution(plan, resolve, reject));
}

class Execution {
  readonly #plan: JobPlan;
  readonly #resolve: (result: JobResult) => void;
  readonly #reject: (reason: unknown) => void;
  readonly #output: Outlet;
  readonly #endings = new Map<number, Ending>();
  /** On this machine, with those that were spawned. */
  #ranks: number;
  #handle: JobHandle | undefined;
  /** The timeout while the job runs, then the grace period. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** When the ranks were sent their program, and how many seconds later the job failed. */
  #began = 0;
  #failure: { reason: unknown; after: number } | undefined;
  /** A failure that one rank has blamed on another. */
  #blamed: TuttiError | undefined;
  /** Rank 0 has been asked to create the job, and has yet to answer. */
  #creating = false;
  #settled = false;

  constructor(plan: JobPlan, resolve: (result: JobResult) => void, reject: (reason: unknown) => void) {
    this.#plan = plan;
    this.#ranks = plan.pool.plan.ranks;
    this.#resolve = resolve;
    this.#reject = reject;
    const { pool, options, input, ticket, terms, session } = plan;
    ticket.throwIfCancelled();
    const output = new Output(pool.mail, options, this.#wake);
    this.#output = session?.bind({ mail: pool.mail, output, wake: this.#wake, fail: this.#fail }) ?? output;
    input.connect(pool.mail, options.stdin, this.#wake, plan.program.launch && INPUT_PIECE_BYTES);
    ticket.onCancel = () => this.#fail(ticket.reason);
    const { timeoutMs } = options;
    if (timeoutMs !== undefined) {
      this.#failAfter(
        timeoutMs,
        () => new TuttiError('timeout', `the job did not end within ${timeoutMs} ms`),
      );
    }

    const { host, machines, firstRank, settings } = terms;
    pool.mail.countdown.start();
    pool.listen((message, localRank) => this.#receive(message, firstRank + localRank).catch(this.#fail));
    // The engine keeps only the job that it made last.
    const { spareJob } = pool;
    pool.spareJob = undefined;
    if (spareJob && Object.keys(settings).length === 0) {
      this.#run(spareJob);
    } else {
      const { ranks, helpers, heapBytes } = pool.plan;
      const service = plan.unwindTimeoutMs !== undefined;
      const config: JobConfig = {
        ...settings,
        ranks,
        helpers,
        heapBytes,
        cores: cores(),
        host,
        machines,
        service,
      };
      this.#creating = true;
      pool.post(0, { type: 'create', config: { ...config, ...plan.program.launch?.config } });
    }
  }

  #run(job: JobHandle): void {
    const { pool, program, terms, session } = this.#plan;
    this.#creating = false;
    if (this.#failure) return void this.#abandon();
    const { host, firstRank, machines } = terms;
    const size = machines.reduce((sum, { ranks }) => sum + ranks, 0);
    const check = Boolean(terms.settings.check);
    const { address, stop } = job;
    const { message, launch } = program;
    const runOf = (program: RunMessage['program'], localSize: number, args?: Packed): RunMessage => ({
      type: 'run',
      address,
      stop,
      check,
      args,
      placement: { host, firstRank, size, localSize },
      program,
    });
    const expect = (rank: number, log: LogExtent | undefined) => {
      this.#ranks++;
      if (job.logs && log) job.logs.extents[rank] = log;
    };
    const programs = launch?.begin?.({ pool, check, logs: job.logs, runOf, expect, fail: this.#fail });
    this.#handle = job;
    this.#began = performance.now();
    for (let each = 0; each < pool.plan.ranks; each++) {
      const args = program.argsOf?.(each);
      pool.post(
        each,
        message.kind === 'call'
          ? { type: 'call', address, stop, check, args, name: message.name }
          : runOf(programs?.[each] ?? message, pool.plan.ranks, args),
        transferOf(args),
      );
    }
    session?.carry(job);
  }

  async #receive(message: FromWorker, rank: number): Promise<void> {
    const { pool, program, input } = this.#plan;
    switch (message.type) {
      case 'created':
        return this.#run(message.job);
      case 'outbox':
        return this.#output.drain();
      case 'emit':
        return this.#output.receive?.(message.value, rank);
      case 'inbox':
        return input.flush();
      case 'stdin':
        return input.supplyStdin();
      case 'notify':
        return program.launch?.onMessage?.(message.message, this.#wake);
      case 'failed':
        this.#creating = false;
        return this.#report(message.failure, rank);
      case 'ended':
        this.#endings.set(rank, message);
        program.launch?.onEnded?.(rank);
        if (message.next) pool.spareJob = message.next;
        if (message.last) for (const each of this.#unheard(true)) this.#endings.set(each, SILENT_ENDING);
        if (this.#endings.size === this.#ranks) return this.#conclude();
    }
  }

  #report(failure: Failure, reporter: number): void {
    const { rank = reporter } = failure;
    if (rank === reporter) {
      this.#fail(errorOf(failure, this.#handle && rank));
    } else if (!this.#blamed && !this.#failure) {
      // Every rank learns of a deadlock. The one to blame is about to report it too, with the stack that matters.
      this.#blamed = errorOf({ ...failure, stack: undefined }, rank);
      this.#failAfter(GRACE_MS, () => this.#blamed);
    }
  }

  #failAfter(milliseconds: number, reason: () => unknown): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fail(reason()), milliseconds);
  }

  async #conclude(): Promise<void> {
    if (this.#blamed && !this.#failure) return this.#fail(this.#blamed);
    if (this.#failure) return this.#abandon();
    await this.#output.drain();
    if (this.#failure) return;
    const { pool, terms, session } = this.#plan;
    const own = Array.from({ length: pool.plan.ranks }, (_, localRank) => {
      const rank = terms.firstRank + localRank;
      const ending = this.#endings.get(rank);
      if (!ending?.finished) throw new TuttiError('aborted', `rank ${rank} was stopped`, { rank });
      pool.wear.retire(ending.retired ?? 0);
      return ending.result;
    });
    const here = { results: own, logs: this.#logs() };
    const { results: packed, logs } = session ? await session.conclude(here) : here;
    if (this.#failure) return;
    const results = packed.map((result) => result && unpack(result));
    const warnings = this.#endings.get(terms.firstRank)?.warnings ?? [];
    this.#settle();
    const { stdout, stderr } = this.#output.text;
    const result = terms.settings.check ? { results, stdout, stderr, warnings } : { results, stdout, stderr };
    if (logs) this.#trace(logs).then((trace) => this.#resolve({ ...result, trace }), this.#reject);
    else this.#resolve(result);
  }

  #logs(): RankLog[] | undefined {
    return this.#handle?.logs && copyLogs(this.#plan.pool.heap.buffer, this.#handle.logs);
  }

  async #trace(logs: RankLog[]): Promise<Trace> {
    const trace = await traceOf(logs, this.#failure?.after);
    this.#plan.options.onTrace?.(trace);
    return trace;
  }

  readonly #wake = (): void => {
    if (this.#handle && !this.#settled) wakeRanks(this.#plan.pool, this.#handle);
  };

  readonly #fail = (reason: unknown): void => {
    if (this.#failure || this.#settled) return;
    this.#failure = { reason, after: (performance.now() - this.#began) / 1000 };
    const { pool, unwindTimeoutMs } = this.#plan;
    clearTimeout(this.#timer);
    // A service also waits for a job that is being created, since its workers must be idle to stay.
    const patience = pool.alive ? unwindTimeoutMs : undefined;
    if (!this.#busy || !(this.#handle || patience)) return void this.#abandon();
    if (this.#handle) stopRanks(pool, this.#handle);
    this.#abandonAfter(patience ?? GRACE_MS);
    // Once the service closes, there is no state to wait for.
    if (patience) pool.onDiscard = () => this.#abandonAfter(GRACE_MS);
  };

  #abandonAfter(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#abandon(), milliseconds);
  }

  async #abandon(): Promise<void> {
    if (this.#settled) return;
    const { pool, session } = this.#plan;
    const [reason, local] = [this.#failure?.reason, this.#logs()];
    const loss = this.#plan.unwindTimeoutMs === undefined ? { reason } : this.#loss();
    if (loss) pool.terminate(loss.reason);
    this.#settle();
    if (!loss) pool.mail.reset();
    const logs = session ? await session.fail(reason, local) : local;
    const own = reason instanceof TuttiError && reason !== this.#plan.ticket.reason;
    if (own) Object.assign(reason, this.#output.text);
    // The job's own failure matters more than any in reading its trace.
    const reject = () => this.#reject(reason);
    if (logs && (own || this.#plan.options.onTrace))
      this.#trace(logs)
        .then((trace) => own && Object.assign(reason, { trace }))
        .then(reject, reject);
    else reject();
  }

  /** Why a service's workers cannot stay after this failure, if they cannot. */
  #loss(): { reason: unknown } | undefined {
    const { pool, unwindTimeoutMs } = this.#plan;
    if (!pool.alive || [...this.#endings.values()].some(({ intact }) => !intact)) return this.#failure;
    if (!this.#busy) return undefined;
    const [rank] = [...this.#unheard(false), ...this.#unheard(true)];
    const message = `rank ${rank} did not leave a stopped call within ${unwindTimeoutMs} ms. Call mpi.throwIfCancelled() in long loops, or raise unwindTimeoutMs.`;
    return { reason: new TuttiError('timeout', message, { rank }) };
  }

  /** The ranks of a service that have sent no ending: either those that have ended in silence, or the others. */
  #unheard(silent: boolean): number[] {
    const { plan, mail } = this.#plan.pool;
    return [...Array(plan.ranks).keys()].filter(
      (rank) => !this.#endings.has(rank) && mail.countdown.isSilent(rank) === silent,
    );
  }

  /** Whether any worker has yet to answer. */
  get #busy(): boolean {
    return this.#handle ? this.#endings.size < this.#ranks : this.#creating;
  }

  #settle(): void {
    const { pool, input } = this.#plan;
    this.#settled = true;
    clearTimeout(this.#timer);
    pool.listen(undefined);
    pool.onDiscard = undefined;
    // Before the next job takes over the inbox.
    input.close();
    this.#output.close();
  }
}
