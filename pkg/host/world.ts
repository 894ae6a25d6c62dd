/** `run` and `createWorld`. A world runs its jobs one at a time, and replaces its workers when they cannot be reused. */
import { TuttiError } from '../error.ts';
import type { Undeclared } from '../rank/mpi.ts';
import { disposable } from './dispose.ts';
import type { Input } from './input.ts';
import { execute, startJob } from './job.ts';
import { localTerms } from './network.ts';
import {
  checkOptions,
  engineSettings,
  type JobOptions,
  jobRules,
  type RunOptions,
  type WorldOptions,
  worldRules,
} from './options.ts';
import { type PoolPlan, planPool, WorkerPool } from './pool.ts';
import { prepare } from './program.ts';
import { JobQueue, type Ticket } from './queue.ts';
import type { Job, JobResult, Program, WithArgs, World } from './types.ts';

/** Runs a program that needs no `args`, on a rank for each core. */
export function run<Result = unknown, Args = unknown, Emitted = Undeclared, Posted = unknown>(
  program: Program<Args | undefined, Result, Emitted, Posted>,
): Job<Result, Posted>;
/**
 * Runs a program on workers of its own, and ends them.
 *
 * ```js
 * const { results } = await run((comm) => comm.allreduce(comm.rank, 'sum'), { ranks: 4 }); // [6, 6, 6, 6]
 * ```
 *
 * A job that fails rejects with a {@link TuttiError}.
 */
export function run<
  Result = unknown,
  Args = unknown,
  Emitted = Undeclared,
  Posted = unknown,
  Given extends keyof RunOptions = 'args',
>(
  program: Program<Args, Result, Emitted, Posted>,
  options: WithArgs<RunOptions<unknown, NoInfer<Emitted>>, Args, Given> | undefined,
): Job<Result, Posted>;
export function run(program: Program<never>, options: RunOptions = {}): Job {
  return startJob(async (input) => {
    checkOptions('run', options, { ...worldRules, ...jobRules });
    const world = new WarmWorld(options);
    try {
      return await world.submit(program, options, input);
    } finally {
      void world.close();
    }
  });
}

/** Starts workers that stay warm, so that each job begins at once. An idle world lets a Node process exit. */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  checkOptions('createWorld', options, worldRules);
  const world = new WarmWorld(options);
  await world.warmUp();
  return disposable(world) as World;
}

class WarmWorld {
  readonly ranks: number;
  readonly #plan: PoolPlan;
  readonly #queue = new JobQueue();
  #pool: WorkerPool | undefined;

  constructor(options: WorldOptions) {
    this.#plan = planPool(options);
    this.ranks = this.#plan.ranks;
  }

  run(program: Program<never>, options: JobOptions = {}): Job {
    return startJob(async (input) => {
      checkOptions(
        'world.run',
        options,
        jobRules,
        (name) => Object.hasOwn(worldRules, name) && `${name} is fixed for a world; pass it to createWorld`,
      );
      if (this.#queue.closed)
        throw new TuttiError('invalid-argument', 'world.run: the world has been closed');
      const result = await this.submit(program, options, input);
      // Now, so that the next job need not wait for it. That job reports a failure to start.
      if (this.#pool?.wear.tooManyModules && !this.#queue.closed) this.warmUp().catch(() => {});
      return result;
    });
  }

  async close(): Promise<void> {
    await this.#queue.close(new TuttiError('aborted', 'the world was closed'));
    await this.#pool?.terminate();
    this.#pool = undefined;
  }

  warmUp(): Promise<unknown> {
    return this.#queue.add(undefined, async (ticket) => {
      await ticket.turn();
      await this.#poolFor((this.#pool?.plan ?? this.#plan).worker, ticket);
    });
  }

  async submit(program: Program<never>, options: JobOptions, input: Input): Promise<JobResult> {
    // First, since even a job that never starts has its place in the order that all machines keep.
    const session = this.#plan.uplink?.open();
    if (options.signal?.aborted) session?.fail(options.signal.reason);
    options.signal?.throwIfAborted();
    const job = this.#queue.add(options.signal, async (ticket) => {
      const prepared = await prepare(program, options, this.#plan, ticket);
      try {
        await ticket.turn();
        const settings = engineSettings(options);
        // For good, so that a world that alternates between kinds of job stays warm.
        if (prepared.launch || prepared.inRust || Object.keys(settings).length > 0)
          this.#plan.edition = 'full';
        const pool = await this.#poolFor(prepared.worker ?? this.#plan.worker, ticket);
        const { ranks, heapBytes } = this.#plan;
        const terms = session
          ? await session.agree({ program, ranks, heapBytes, heap: pool.heap, settings }, ticket.signal())
          : localTerms(this.#plan, settings);
        const began = performance.now();
        const result = await execute({ pool, program: prepared, options, input, ticket, terms, session });
        pool.wear.ran(program, performance.now() - began);
        return result;
      } finally {
        prepared.launch?.close?.();
      }
    });
    job.catch((reason) => session?.fail(reason));
    return job;
  }

  async #poolFor(worker: PoolPlan['worker'], ticket: Ticket): Promise<WorkerPool> {
    const last = this.#pool;
    const sound = last?.alive && !last.wear.heapSpent && !last.wear.tooManyModules;
    if (sound && last.plan.worker === worker && last.plan.edition === this.#plan.edition) return last;
    const signal = ticket.signal();
    void last?.terminate();
    const pool = new WorkerPool({ ...this.#plan, worker });
    this.#pool = pool;
    await pool.start(signal);
    return pool;
  }
}
