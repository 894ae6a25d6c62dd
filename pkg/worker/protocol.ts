/**
 * What passes between the host (the thread that calls `run`) and the ranks' workers.
 *
 * Idle workers get messages. A running rank may block and then receives none, so all that it reads, and all that
 * must keep its order across ranks, goes through the shared memory of a {@link Mailbox}.
 */
import type { ErrorCode } from '../error.ts';
import type { Report, Warning } from '../report.ts';
import type { LogHandle } from '../trace/capture.ts';
import type { Packed } from '../values/packed.ts';
import { Countdown } from './countdown.ts';
import { Ring } from './ring.ts';

/** The most ranks on one machine, with those that were spawned. */
export const MAX_RANKS = 256;

/** The engine's `Config`. */
export interface JobConfig {
  ranks: number;
  cores: number;
  heapBytes: number;
  [option: string]: unknown;
}

/** A job's place in the heap, and that of the words by which the host stops it. */
export interface JobHandle {
  address: number;
  stop: number;
  doorbells: number[];
  /** If the job is traced. */
  logs?: LogHandle;
  /** In a job across machines. */
  gateway?: GatewayHandle;
}

/** The addresses of the machine's gateway, of its buffer for one packet, and of the word that it sleeps on. */
export interface GatewayHandle {
  address: number;
  packet: number;
  bell: number;
}

/** Where this machine's ranks stand in the world. */
export interface Placement {
  host: number;
  firstRank: number;
  size: number;
  localSize: number;
}

export type ScriptSource =
  | { kind: 'function'; text: string }
  | { kind: 'url'; url: string }
  | { kind: 'source'; text: string }
  /** What the user's own worker gave to `main`. */
  | { kind: 'main' };

export type ProgramMessage =
  | { kind: 'script'; source: ScriptSource }
  | { kind: 'launch'; runner: string; program: unknown }
  /** A service's first job, which loads its module. Each later one calls one of the functions. */
  | { kind: 'open'; source: ScriptSource }
  | { kind: 'call'; name: string };

/** What a rank needs to enter any job. */
export interface JobEntry extends Pick<JobHandle, 'address' | 'stop'> {
  check: boolean;
  args: Packed | undefined;
}

export interface RunMessage extends JobEntry {
  type: 'run';
  placement: Placement;
  program: Exclude<ProgramMessage, { kind: 'call' }>;
}

/** Flat and short, since cloning messages is most of what a call costs. */
export interface CallMessage extends JobEntry {
  type: 'call';
  name: string;
}

export type ToWorker =
  | {
      type: 'attach';
      module: WebAssembly.Module;
      memory: WebAssembly.Memory;
      mail: MailMemory;
      localRank: number;
      /** For a rank's thread, which may never need the engine. */
      lazily?: boolean;
      /** In an `extended` world, the URL of that build of pkg/rank/native/api.ts. */
      api?: string | undefined;
    }
  | { type: 'help'; module: WebAssembly.Module; memory: WebAssembly.Memory; helpers: number }
  | { type: 'create'; config: JobConfig }
  | RunMessage
  | CallMessage
  /** Runs the program beside a rank's own worker, as further threads of that rank. */
  | { type: 'assist'; localRank: number; run: RunMessage }
  /** Makes such a worker a rank that has been spawned. */
  | { type: 'spawned'; localRank: number; run: RunMessage };

export interface Failure {
  code: ErrorCode;
  message: string;
  /** The rank to blame, if the error says. It is otherwise the one that reports. */
  rank?: number | undefined;
  stack?: string | undefined;
  report?: Report | undefined;
  exitCode?: number | undefined;
  /** What the program threw, encoded. */
  cause?: Uint8Array;
}

export interface Ending {
  type: 'ended';
  /** Absent if the rank failed, or was stopped. */
  finished?: true;
  result?: Packed;
  /** The heap bytes that the program may still reach, so that no later job gets them. */
  retired?: number;
  warnings?: Warning[];
  /** In a service: the rank has left the engine in order, and can take another call. */
  intact?: boolean;
  /** From a service's rank 0: a job with no settings, so that the next call need not ask for one. */
  next?: JobHandle;
  /** In a service: all other ranks have ended, some perhaps in silence. See {@link Countdown}. */
  last?: true;
}

/** What pkg/rust/host.ts serves. */
export type RustRequest =
  /** Fails the rank with any message on this `BroadcastChannel`. The answer says that the host listens. */
  | { kind: 'channel'; name: string }
  /** Starts a worker that ends with the rank's. The port then stands for it. */
  | { kind: 'worker'; url: string; options: WorkerOptions | undefined }
  /** Has a port for each rank of the machine. Once all have asked, each is answered with those that are for it. */
  | { kind: 'peers'; ports: MessagePort[] };

export type FromWorker =
  | { type: 'attached' }
  | { type: 'created'; job: JobHandle }
  /** The outbox has records. */
  | { type: 'outbox' }
  /** An emitted value with attachments. An empty record keeps its place in the outbox. */
  | { type: 'emit'; value: Packed }
  /** Rank 0 has made room in the inbox. */
  | { type: 'inbox' }
  /** Rank 0 waits for standard input. */
  | { type: 'stdin' }
  | { type: 'notify'; message: unknown }
  | { type: 'rust'; request: RustRequest; port: MessagePort }
  | { type: 'failed'; failure: Failure }
  | Ending;

/** The kinds of record. A tag is a kind plus `KINDS` times the sending rank. */
export const Kind = { stdout: 0, stderr: 1, emit: 2, stdin: 3, post: 4, attachment: 5 } as const;
export const KINDS = 8;

/** How many of a rank's emitted values may wait for the page. Few, so that frames never lag far behind. */
export const EMITS_AHEAD = 4;

export const OUTBOX_BYTES = 256 << 10;
const INBOX_BYTES = 256 << 10;

export const STACK_BYTES = 256 << 10;

export interface MailMemory {
  outbox: SharedArrayBuffer;
  inbox: SharedArrayBuffer;
  flags: SharedArrayBuffer;
  countdown: SharedArrayBuffer;
}

/** One thread's view of the memory that the host shares with a set of workers, beside the heap. */
export class Mailbox {
  /** From every rank to the host: output and emitted values, in one order. */
  readonly outbox: Ring;
  /** From the host to rank 0: input and posted values. */
  readonly inbox: Ring;
  /** 1 while the host has been told of the outbox and has not yet looked. */
  readonly outboxAnnounced: Int32Array;
  /** 1 while the host holds messages that did not fit the inbox. */
  readonly inboxFull: Int32Array;
  /** Counts the times that the host has woken the ranks. Those that have threads wait on it. */
  readonly wakes: Int32Array;
  /** By local rank, a rank's number on its machine: 1 while it waits for the host. */
  readonly waiting: Int32Array;
  /** By local rank: emitted values that the host has not yet read. */
  readonly emitsAhead: Int32Array;
  readonly countdown: Countdown;

  static allocate(ranks: number): MailMemory {
    return {
      outbox: Ring.allocate(OUTBOX_BYTES),
      inbox: Ring.allocate(INBOX_BYTES),
      flags: new SharedArrayBuffer(12 + 4 * (MAX_RANKS + ranks)),
      countdown: Countdown.allocate(ranks),
    };
  }

  constructor({ outbox, inbox, flags, countdown }: MailMemory) {
    this.outbox = new Ring(outbox);
    this.inbox = new Ring(inbox);
    this.outboxAnnounced = new Int32Array(flags, 0, 1);
    this.inboxFull = new Int32Array(flags, 4, 1);
    this.wakes = new Int32Array(flags, 8, 1);
    this.waiting = new Int32Array(flags, 12, MAX_RANKS);
    this.emitsAhead = new Int32Array(flags, 12 + 4 * MAX_RANKS);
    this.countdown = new Countdown(countdown);
  }

  wakeThreads(): void {
    Atomics.add(this.wakes, 0, 1);
    Atomics.notify(this.wakes, 0);
  }

  /** Forgets what a stopped job has left. Only for the host, while all ranks are idle. */
  reset(): void {
    this.outbox.clear();
    for (const words of [this.outboxAnnounced, this.waiting, this.emitsAhead]) words.fill(0);
  }
}
