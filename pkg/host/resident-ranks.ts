/**
 * A service: ranks that keep their state. Each call is a job of its own, so no message or request outlasts it,
 * but all calls run on one pool of workers. The state is lost only with that pool.
 */
import { messageOf, TuttiError } from '../error.ts';
import type { ScriptSource } from '../worker/protocol.ts';
import { packArgs } from './args.ts';
import type { Input } from './input.ts';
import { execute, startJob } from './job.ts';
import { localTerms } from './network.ts';
import { callback, checkOptions, engineSettings, type JobOptions, jobRules, worldRules } from './options.ts';
import { type PoolPlan, planPool, WorkerPool } from './pool.ts';
import { moduleOf, type Prepared } from './program.ts';
import { JobQueue, Ticket } from './queue.ts';
import type { CallOptions, ServiceOptions } from './service-types.ts';
import type { Job, JobResult } from './types.ts';

const UNWIND_TIMEOUT_MS = 2000;

const invalid = (message: string) => new TuttiError('invalid-argument', message);

export class ResidentRanks {
  readonly ranks: number;
  readonly #plan: PoolPlan;
  readonly #source: ScriptSource;
  readonly #options: ServiceOptions;
  readonly #checkCall: (options: unknown) => void;
  readonly #queue = new JobQueue();
  #pool: WorkerPool | undefined;
  #names: string[] = [];
  /** The latest loss of the state, and whether the page has yet to hear of it. */
  #loss: { error: TuttiError; untold: boolean } | undefined;

  constructor(program: unknown, options: ServiceOptions) {
    const { network: _, worker: __, ...poolRules } = worldRules;
    const serviceRules = { ...poolRules, unwindTimeoutMs: jobRules.timeoutMs, onStateLost: callback };
    const { args: ___, ...callRules } = jobRules;
    checkOptions('createService', options, serviceRules, (name) => {
      if (name === 'network') return 'a service runs on one machine, so it takes no network';
      return Object.hasOwn(jobRules, name) && `${name} belongs to a call; pass it to service.call`;
    });
    this.#checkCall = (given) =>
      checkOptions('service.call', given, callRules, (name) => {
        if (name === 'args') return 'args is no option here, but the second argument';
        return (
          Object.hasOwn(serviceRules, name) && `${name} is fixed for a service; pass it to createService`
        );
      });
    const module = moduleOf(program);
    if (!module) {
      throw invalid(
        'createService: a service is a module: { worker: () => new Worker(...) }, its URL object, { source: text } or { rust }',
      );
    }
    this.#source = module.source;
    this.#options = options;
    // A change of engine would lose the state, and any call may ask for `check` or `trace`.
    this.#plan = { ...planPool(options), worker: module.worker, edition: 'full' };
    this.ranks = this.#plan.ranks;
  }

  /** Starts workers, which load the module in a first job. */
  async start(ticket = new Ticket()): Promise<WorkerPool> {
    const signal = ticket.signal();
    const pool = new WorkerPool(this.#plan);
    await pool.start(signal);
    const program: Prepared = { message: { kind: 'open', source: this.#source } };
    const { results } = await startJob((input) => this.#execute(pool, program, {}, input, ticket)).catch(
      (error) => {
        pool.terminate();
        throw error;
      },
    );
    this.#names = results[0] as string[];
    this.#pool = pool;
    pool.onTerminate = (cause) => this.#lose(cause);
    return pool;
  }

  call(name: string, args?: unknown, options: CallOptions = {}): Job {
    return startJob(async (input) => {
      this.#checkCall(options);
      if (this.#queue.closed) throw invalid('service.call: the service has been closed');
      if (!this.#names.includes(name))
        throw invalid(
          `service.call: there is no function ${String(name)}. The functions are ${this.#names.join(', ')}.`,
        );
      options.signal?.throwIfAborted();
      const known = this.#loss?.untold ? undefined : this.#loss;
      return this.#queue.add(options.signal, async (ticket) => {
        const argsOf =
          args === undefined ? undefined : await packArgs('service.call', args, this.ranks, false);
        await ticket.turn();
        // A call that was made before the page could know counts on the old state.
        if (this.#loss && this.#loss !== known) {
          this.#loss.untold = false;
          throw this.#loss.error;
        }
        const pool = this.#pool ?? (await this.start(ticket));
        const program: Prepared = { message: { kind: 'call', name }, argsOf };
        return this.#execute(pool, program, options, input, ticket);
      });
    });
  }

  async close(): Promise<void> {
    // A running call then gets no more time to end than a job would.
    this.#pool?.discard();
    await this.#queue.close(new TuttiError('aborted', 'the service was closed'));
    await this.#pool?.terminate();
    this.#pool = undefined;
  }

  #execute(
    pool: WorkerPool,
    program: Prepared,
    options: JobOptions,
    input: Input,
    ticket: Ticket,
  ): Promise<JobResult> {
    const terms = localTerms(pool.plan, engineSettings(options));
    const { unwindTimeoutMs = UNWIND_TIMEOUT_MS } = this.#options;
    return execute({ pool, program, options, input, ticket, terms, unwindTimeoutMs });
  }

  #lose(cause: unknown): void {
    if (this.#queue.closed) return;
    const { onStateLost } = this.#options;
    const message = `the service had to end its workers, and their state is gone: ${messageOf(cause)}`;
    const error = new TuttiError('state-lost', message, { cause });
    this.#pool = undefined;
    this.#loss = { error, untold: !onStateLost };
    if (onStateLost) queueMicrotask(() => onStateLost(error));
  }
}
