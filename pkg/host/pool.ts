/**
 * A pool is a set of workers and the heap that they share. A dead rank may hold a lock in the heap, so heap and
 * workers are only ever discarded together.
 */
import type { Thread } from '../endpoint.ts';
import { messageOf, TuttiError } from '../error.ts';
import { adopt, cores, spawn } from '../platform.ts';
import { type FromWorker, type JobHandle, Mailbox, type ToWorker } from '../worker/protocol.ts';
import type { Workers } from '../worker/runtime.ts';
import { type Edition, plainEdition } from './editions.ts';
import { compileEngine, createHeap, requireSharedMemory } from './engine.ts';
import { errorOf } from './failure.ts';
import { type Uplink, uplinkOf } from './network.ts';
import {
  type AssetUrls,
  defaultHeapBytes,
  leastHeapBytes,
  MAX_RANKS,
  STACK_MIB,
  type WorldOptions,
} from './options.ts';
import { Wear } from './wear.ts';

/**
 * Browsers queue workers past their limit without a word, so only a clock can tell. It starts again with each worker
 * that arrives: a slow machine is no failure.
 */
const STARTUP_MS = 30_000;
const STARTUP_MS_PER_RANK = 250;

export interface PoolPlan {
  ranks: number;
  /** Workers beyond the ranks, which serve as helper threads. */
  helpers: number;
  heapBytes: number;
  edition: Edition;
  extended: boolean;
  urls: AssetUrls;
  uplink?: Uplink | undefined;
  stackMib?: number | undefined;
  /** Starts one of the user's own workers, in place of the package's. */
  worker?: (() => object) | undefined;
}

export function planPool({
  ranks = Math.min(cores(), MAX_RANKS),
  heapBytes = defaultHeapBytes(ranks),
  helperThreads = 0,
  extended = false,
  network,
  urls = {},
  worker,
  [STACK_MIB]: stackMib,
}: WorldOptions): PoolPlan {
  requireSharedMemory();
  const helpers = Math.min(helperThreads, Math.max(0, cores() - ranks));
  const least = leastHeapBytes(ranks + helpers);
  if (heapBytes < least) {
    throw new TuttiError(
      'invalid-argument',
      `heapBytes is ${heapBytes}, but ${ranks} ranks need at least ${least}`,
    );
  }
  const edition = helpers > 0 || extended || network || urls.wasm ? 'full' : plainEdition;
  return { ranks, helpers, heapBytes, edition, extended, urls, uplink: uplinkOf(network), worker, stackMib };
}

async function extendedApi({ extended }: AssetUrls): Promise<string> {
  if (extended) return new URL(extended, globalThis.location?.href).href;
  return (await import('script:../rank/native/api.ts')).default;
}

type Listener = (message: FromWorker, rank: number) => void;

export class WorkerPool implements Workers {
  readonly plan: PoolPlan;
  readonly mail: Mailbox;
  readonly heap: WebAssembly.Memory;
  readonly wear: Wear;
  /** A job with no settings that a service's ranks have made ahead of its next call. */
  spareJob: JobHandle | undefined;
  /** Hears that the job that is running is the last. */
  onDiscard: (() => void) | undefined;
  /** Hears why the workers were terminated. */
  onTerminate: ((reason: unknown) => void) | undefined;
  readonly #mailMemory;
  readonly #threads: Thread<ToWorker, FromWorker>[] = [];
  /** By a worker's index, the local rank for which it speaks, if that is not the index. */
  readonly #speaksFor: number[] = [];
  readonly #ending = new AbortController();
  #engine: WebAssembly.Module | undefined;
  #listener: Listener | undefined;
  #script = '';
  #discarded = false;
  #terminated: Promise<unknown> | undefined;

  constructor(plan: PoolPlan) {
    this.plan = plan;
    this.heap = createHeap(plan.heapBytes);
    this.wear = new Wear(plan.heapBytes);
    this.#mailMemory = Mailbox.allocate(plan.ranks);
    this.mail = new Mailbox(this.#mailMemory);
  }

  /** Resolves when every worker is ready, so that none blocks before another has started. */
  start(signal: AbortSignal): Promise<void> {
    const workers = this.plan.ranks + this.plan.helpers;
    const began = performance.now();
    let timer: ReturnType<typeof setTimeout>;
    let cancel: () => void;
    return new Promise<void>((resolve, reject) => {
      let ready = 0;
      const fail = (problem: string, rank?: number) =>
        reject(new TuttiError('startup-failed', `${problem}.${this.#startupHint(ready)}`, { rank }));
      const limit = STARTUP_MS + STARTUP_MS_PER_RANK * workers;
      const awaitNext = () => {
        clearTimeout(timer);
        timer = setTimeout(
          () => fail(`only ${ready} of ${workers} workers have started, and no other for ${limit / 1000} s`),
          limit,
        );
      };
      awaitNext();
      this.#listener = (message, rank) => {
        if (message.type === 'failed')
          fail(`the worker of rank ${rank} did not start: ${message.failure.message}`, rank);
        else if (message.type === 'attached' && ++ready === workers) resolve();
        else awaitNext();
      };
      cancel = () => reject(signal.reason);
      signal.addEventListener('abort', cancel);
      this.#startWorkers().catch((error) =>
        error instanceof TuttiError ? reject(error) : fail(`could not start a worker: ${messageOf(error)}`),
      );
    })
      .catch((error) => {
        this.terminate();
        throw error;
      })
      .finally(() => {
        this.wear.startupMs = performance.now() - began;
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        this.listen(undefined);
        // One is enough to keep the process alive during a job.
        for (const thread of this.#threads) thread.keepAlive(false);
      });
  }

  async #startWorkers(): Promise<void> {
    const { ranks, helpers, edition, extended, urls, worker } = this.plan;
    const [module, api] = await Promise.all([
      compileEngine(edition, urls.wasm?.toString()),
      extended ? extendedApi(urls) : undefined,
      (async () => {
        if (!worker)
          this.#script = String(urls.worker ?? (await import('script:../worker/entry.ts')).default);
        while (this.#threads.length < ranks + helpers && !this.#terminated) this.#add();
      })(),
    ]);
    this.#engine = module;
    await this.plan.uplink?.attach(module, this.heap);
    for (const [rank, thread] of this.#threads.entries()) {
      const shared = { module, memory: this.heap };
      if (rank < ranks)
        thread.post({ type: 'attach', ...shared, mail: this.#mailMemory, localRank: rank, api });
      else thread.post({ type: 'help', ...shared, helpers });
    }
  }

  threadWorker(nth: number, localRank: number): Thread<ToWorker, FromWorker> {
    const index = this.plan.ranks + this.plan.helpers + nth;
    this.#speaksFor[index] = localRank;
    if (this.#threads[index]) return this.#threads[index];
    const thread = this.#add();
    const shared = { module: this.#engine as WebAssembly.Module, memory: this.heap, mail: this.#mailMemory };
    thread.post({ type: 'attach', ...shared, localRank, lazily: true });
    thread.keepAlive(false);
    return thread;
  }

  #add(): Thread<ToWorker, FromWorker> {
    const { worker, ranks } = this.plan;
    const thread: Thread<ToWorker, FromWorker> = worker
      ? adopt(worker())
      : spawn(this.#script, this.plan.stackMib);
    const index = this.#threads.push(thread) - 1;
    const receive = (message: FromWorker) => {
      // A helper's failure is reported as rank 0's.
      const rank = index < ranks ? index : (this.#speaksFor[index] ?? 0);
      if (message.type === 'rust') {
        const asker = { rank, ended: this.#ending.signal, fail };
        import('../rust/host.ts').then(({ serve }) => serve(message, asker)).catch(fail);
      } else if (this.#listener) this.#listener(message, rank);
      // Between jobs, this is a timer that an earlier program left behind.
      else if (message.type === 'failed') this.terminate(errorOf(message.failure, rank));
    };
    const fail = (error: unknown) => {
      this.discard();
      receive({ type: 'failed', failure: { code: 'rank-failed', message: messageOf(error) } });
    };
    thread.onMessage(receive);
    thread.onError((error) => {
      fail(error);
      if (index < ranks) receive({ type: 'ended' });
    });
    return thread;
  }

  #startupHint(ready: number): string {
    // The script is sound, since it has run in another worker.
    if (ready > 0) return ' Use fewer ranks, or close other worlds.';
    if (this.plan.worker)
      return " It must be a module that calls main(program) from 'tutti-mpi/rank' at once.";
    if (this.#script.startsWith('blob:'))
      return ' If a Content-Security-Policy forbids blob: workers, serve tutti-mpi/worker.js and set urls.worker.';
    if (this.plan.urls.worker && globalThis.crossOriginIsolated)
      return ` Is ${this.#script} on this origin, with the isolation headers?`;
    return '';
  }

  /** Directs the workers' messages to a job, or to none. An idle pool lets a Node process exit. */
  listen(listener: Listener | undefined): void {
    this.#listener = listener;
    this.#threads[0]?.keepAlive(listener !== undefined);
  }

  post(rank: number, message: ToWorker, transfer?: ArrayBuffer[]): void {
    this.#threads[rank]?.post(message, transfer);
  }

  get alive(): boolean {
    return !this.#discarded;
  }

  /** Makes the job that is running the pool's last. */
  discard(): void {
    if (this.alive) this.onDiscard?.();
    this.#discarded = true;
  }

  terminate(reason?: unknown): Promise<unknown> {
    this.discard();
    if (!this.#terminated) this.onTerminate?.(reason);
    this.#ending.abort();
    this.#terminated ??= Promise.all(this.#threads.splice(0).map((thread) => thread.terminate()));
    return this.#terminated;
  }
}
