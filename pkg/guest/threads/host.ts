// The host's part in a job that has threads: it starts the workers that the ranks ask for.

import { TuttiError } from '../../error.ts';
import { cores } from '../../platform.ts';
import type { LogHandle } from '../../trace/capture.ts';
import { allocateThreadLog } from '../../trace/threads.ts';
import type { RunMessage } from '../../worker/protocol.ts';
import type { LaunchedJob } from '../../worker/runtime.ts';
import type { ExtraWorkers } from '../extra-workers.ts';
import { allocateAreas, allocateControl, type SharedRank, Word } from './state.ts';

const MAX_PRESTARTED = 16;
/** Browsers queue workers past their limit without a word, so only a clock can tell. */
const STARTUP_MILLISECONDS = 60_000;

/** A worker's part in a rank that has threads. */
export interface ThreadRole {
  shared: SharedRank;
  isMain: boolean;
}

const areasOf = new WeakMap<WebAssembly.Memory, SharedArrayBuffer>();

/** Gives a rank a record of its threads, if the job is traced. */
function addLog(logs: LogHandle | undefined, localRank: number): SharedArrayBuffer | undefined {
  if (!logs) return undefined;
  logs.threads ??= [];
  logs.threads[localRank] = allocateThreadLog(logs.origin);
  return logs.threads[localRank];
}

export class ThreadHost {
  /** By rank, from `#firstRank` on. */
  readonly #roles: ThreadRole[];
  readonly #job: LaunchedJob;
  readonly #extra: ExtraWorkers;
  readonly #firstRank: number;
  readonly #programOf: (role: ThreadRole) => RunMessage['program'];
  /** Likewise: a rank's words, and how many workers it has been given. */
  readonly #ranks: { words: Int32Array; given: number }[];
  #workers = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    job: LaunchedJob,
    extra: ExtraWorkers,
    firstRank: number,
    memories: WebAssembly.Memory[],
    programOf: (role: ThreadRole) => RunMessage['program'],
  ) {
    this.#job = job;
    this.#extra = extra;
    this.#firstRank = firstRank;
    this.#programOf = programOf;
    const machineWorkers = new Int32Array(new SharedArrayBuffer(4));
    this.#roles = memories.map((memory, index) => {
      const areas = areasOf.get(memory) ?? allocateAreas();
      areasOf.set(memory, areas);
      const log = addLog(job.logs, firstRank + index);
      return { shared: { memory, areas, control: allocateControl(), machineWorkers, log }, isMain: true };
    });
    this.#ranks = this.#roles.map(({ shared }) => ({ words: new Int32Array(shared.control), given: 0 }));
  }

  /** Starts a worker for each core that has no rank, so that the program's clock does not see them start. */
  prestart(): void {
    const { pool } = this.#job;
    for (let nth = 0; nth < Math.min(cores() - pool.plan.ranks, MAX_PRESTARTED); nth++)
      pool.threadWorker(nth, 0);
  }

  /** Gives the program of each rank's main thread. */
  mainPrograms(): RunMessage['program'][] {
    return this.#roles.map(this.#programOf);
  }

  /** Gives the ranks the workers that they have asked for. */
  supply(): void {
    const { pool, runOf } = this.#job;
    for (const [index, rank] of this.#ranks.entries()) {
      const localRank = this.#firstRank + index;
      for (; rank.given < Atomics.load(rank.words, Word.requested) && pool.alive; rank.given++) {
        const program = this.#programOf({ ...(this.#roles[index] as ThreadRole), isMain: false });
        this.#extra.employ(localRank, { type: 'assist', localRank, run: runOf(program, this.#ranks.length) });
        this.#workers++;
      }
    }
    this.#timer ??= this.#watch(this.#arrived);
  }

  /** When the job has ended, however it did. Tells whether every thread has left its rank's memory. */
  close(): boolean {
    clearTimeout(this.#timer);
    return this.#ranks.every(({ words }) => Atomics.load(words, Word.clean));
  }

  get #arrived(): number {
    return this.#ranks.reduce((sum, { words }) => sum + Atomics.load(words, Word.arrived), 0);
  }

  #watch(before: number): ReturnType<typeof setTimeout> {
    const awaited = this.#workers > before;
    return setTimeout(() => {
      const arrived = this.#arrived;
      this.#timer = arrived < this.#workers ? this.#watch(arrived) : undefined;
      if (!awaited || arrived > before) return;
      const problem = `only ${arrived} of ${this.#workers} threads have started, and no other for ${STARTUP_MILLISECONDS / 1000} s`;
      this.#job.fail(
        new TuttiError('startup-failed', `${problem}. Use fewer threads, or close other worlds.`),
      );
    }, STARTUP_MILLISECONDS);
  }
}
