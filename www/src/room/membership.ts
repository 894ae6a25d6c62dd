/**
 * One machine's part in a room, from joining until it or another leaves. Machine 0 is the room's owner.
 *
 * Every machine must start the same jobs in the same order. So each builds the program as it joins and says how far
 * it is, and the owner orders a start only when all have built it. A run that is stopped before then is no job at all.
 */
import type { Progress } from 'tutti-mpi/cc';
import { join, type Network } from 'tutti-mpi/webrtc';
import { buildDraft } from '../editor/build.ts';
import type { Invitation } from './invitation.ts';
import {
  type Activity,
  hasBuilt,
  isReport,
  type Order,
  percentOf,
  problemOf,
  type Report,
} from './messages.ts';

export const OWNER = 0;

/** A class may take long to gather, and anyone can leave. */
const PATIENCE_MS = 60 * 60_000;

export interface Entry extends Invitation {
  /** Given by the owner alone. */
  hosts?: number;
}

/** The page around a membership. */
export interface Page {
  redraw(): void;
  /** Resolves when the job has ended here, in whatever way. */
  startJob(network: Network): Promise<void>;
  stopJob(): void;
}

function activityOf(progress: Progress): Activity {
  if (progress.phase !== 'load') return { activity: 'building' };
  return { activity: 'loadingCompiler', percent: percentOf(progress) };
}

export class Membership {
  readonly entry: Entry;
  /** How many machines have connected, once this one has. */
  count: { joined: number; hosts: number } | undefined;
  /** Once all have. */
  network: Network | undefined;
  isOver = false;
  /** Why it is over, unless this machine has left. */
  error: unknown;
  /** Why this machine could not build the program. */
  buildError: unknown;
  /** On the owner's machine: the run that it has asked for. */
  run: 'waiting' | 'started' | undefined;

  readonly #page: Page;
  readonly #over = new AbortController();
  #own: Report;
  readonly #others = new Map<number, Report>();
  #lastJob: Promise<void> = Promise.resolve();

  constructor(entry: Entry, { name, ranks }: Pick<Report, 'name' | 'ranks'>, page: Page) {
    this.entry = entry;
    this.#own = { name, ranks, activity: 'building' };
    this.#page = page;
    void this.#build();
    void this.#attend();
  }

  /** By machine. One that has said nothing yet has none. */
  get reports(): (Report | undefined)[] {
    const { hosts = 0, hostIndex } = this.network ?? {};
    return Array.from({ length: hosts }, (_, host) =>
      host === hostIndex ? this.#own : this.#others.get(host),
    );
  }

  /** Tells every machine what has changed here. */
  report(change: Activity | Pick<Report, 'name' | 'ranks'>): void {
    const { name, ranks } = this.#own;
    const own = 'activity' in change ? { name, ranks, ...change } : { ...this.#own, ...change };
    if (JSON.stringify(own) === JSON.stringify(this.#own)) return;
    this.#own = own;
    this.network?.broadcast(own);
    this.#advance();
  }

  /** For the owner. The job starts when all machines have built the program. Those that could not, try again. */
  requestRun(): void {
    if (this.run) return;
    for (const [host, { name, ranks, activity }] of this.#others)
      if (activity === 'unable') this.#others.set(host, { name, ranks, activity: 'building' });
    this.#order('build');
    this.run = 'waiting';
    this.#advance();
  }

  /** For the owner. */
  stop(): void {
    if (this.run === 'waiting') this.run = undefined;
    else this.#page.stopJob();
    this.#page.redraw();
  }

  leave(): void {
    if (this.isOver) return;
    void this.network?.close();
    this.#page.stopJob();
    this.#end();
  }

  #end(): void {
    this.isOver = true;
    this.#over.abort();
    this.#page.redraw();
  }

  async #attend(): Promise<void> {
    const { room, hosts, iceServers } = this.entry;
    const { signal } = this.#over;
    try {
      const network = await join(room, {
        // The owner hands out the link only once the room is open.
        ...(hosts ? { hosts, hostIndex: OWNER } : { waitForHost: false }),
        iceServers,
        signal,
        timeoutMs: PATIENCE_MS,
        onProgress: (count) => {
          this.count = count;
          this.#page.redraw();
        },
        onMessage: (message, host) => this.#hear(message, host),
      });
      if (signal.aborted) return await network.close();
      this.network = network;
      network.broadcast(this.#own);
      this.#page.redraw();
      this.error = await network.closed;
    } catch (error) {
      if (!signal.aborted) this.error = error;
    }
    this.#end();
  }

  async #build(): Promise<void> {
    const { signal } = this.#over;
    this.buildError = undefined;
    this.report({ activity: 'building' });
    try {
      await buildDraft(this.entry.draft, {
        signal,
        onProgress: (progress) => this.report(activityOf(progress)),
      });
      this.report({ activity: 'ready' });
    } catch (error) {
      if (signal.aborted) return;
      this.buildError = error;
      this.report({ activity: 'unable', problem: problemOf(error) });
    }
  }

  #hear(message: unknown, host: number): void {
    if (isReport(message)) {
      this.#others.set(host, message);
      this.#advance();
    } else if (host === OWNER) this.#obey(message);
  }

  #order(order: Order): void {
    this.network?.broadcast(order);
    this.#obey(order);
  }

  #obey(order: unknown): void {
    if (order === 'build' && this.#own.activity === 'unable') void this.#build();
    if (order === 'start') this.#lastJob = this.#lastJob.then(() => this.#runJob());
  }

  async #runJob(): Promise<void> {
    if (this.network && !this.isOver) await this.#page.startJob(this.network);
    this.run = undefined;
    this.#page.redraw();
  }

  #advance(): void {
    const { reports } = this;
    if (this.run === 'waiting' && reports.some((report) => report?.activity === 'unable'))
      this.run = undefined;
    if (this.run === 'waiting' && reports.every(hasBuilt)) {
      this.run = 'started';
      this.#order('start');
    }
    this.#page.redraw();
  }
}
