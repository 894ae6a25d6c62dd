/** What the judge gives the ranks of one run, and what they give back. */
import type { Partition } from '../../guest/partition/rank.ts';
import type { Metered } from '../meter.ts';
import type { Figures, TextFiles, Verdict } from '../types.ts';
import type { ThreadPlan } from './threads/plan.ts';

/** The modules of a JavaScript program. */
export interface Script {
  modules: TextFiles;
  entry: string;
}

export interface CProgram extends Metered {
  harnessed: boolean;
  /** Whether it can start threads, and is allowed to. */
  threaded: boolean;
}

export interface JsProgram {
  quickjs: WebAssembly.Module;
  submission: Script;
  harness: Script | undefined;
  /**
   * Whether it runs as a script of Node does: with `process` and `require`, and with no need of a default export. It can
   * then read its input while it loads, whose faults are shown in full. So it must be nobody's submission.
   */
  standalone: boolean;
}

export interface Limits {
  instructions: number;
  memoryBytes: number;
  stackBytes: number;
  outputBytes: number;
  /** Of what all ranks write in the folder. */
  fileBytes: number;
}

export interface RunPlan<Program> {
  program: Program;
  limits: Limits;
  /** Instructions in a nanosecond. */
  speed: number;
  args: string[];
  /** Without it, rank 0 asks the folder's host once the program reads. */
  input: Uint8Array | undefined;
  /** See `FolderHost`. */
  folderChanges: Int32Array;
  /** For {@link Transcript}. */
  transcript: SharedArrayBuffer;
  /** For `OutputByRank`. */
  outputByRank: SharedArrayBuffer;
  /** For a program that is `threaded`. */
  thread?: ThreadPlan;
  /** For a C program that was rewritten to share a memory with other ranks. */
  partition?: Partition;
}

/** The engine's `Tally`. */
export interface Tally extends Omit<Figures, 'speedup'> {
  used: string[];
  breach: { kind: 'forbidden'; feature: string } | { kind: 'deadline' } | undefined;
}

/** One rank records this: the first to fail, or else the last to end. */
export type Ending =
  | { tally: Tally }
  /** `redacted` names a limit that was passed, and owes nothing to the input. `status` is that of an exit. */
  | { verdict: Verdict; message: string; redacted?: string; status?: number }
  | { forbidden: string; message: string }
  /** By the program if the job fails with {@link RUN_ENDED}, and else from outside, as when a worker has died. */
  | { aborted: string }
  /** The problem is at fault, on any input or on this one, or the machine is. */
  | { mistake: string }
  | { harnessFault: string }
  | { judgeFault: string };

/** The calendar's start, in milliseconds: 1 January 2025. */
export const EPOCH = Date.UTC(2025, 0);

/** The message with which a rank fails the job, once the run has its ending. */
export const RUN_ENDED = 'the run has ended';

const [STDOUT, STDERR, STATE, BEGUN, LEFT, LATE, CALLED, ENDING_LENGTH] = [0, 1, 2, 3, 4, 5, 6, 7] as const;
const [RUNNING, ENDING, ENDED] = [0, 1, 2];
const COUNT_BYTES = 32;
/** The most characters in the message of an ending. */
export const MESSAGE_LENGTH = 4000;
/** For an ending as JSON, which spends at most six bytes on a character. */
const ENDING_BYTES = 8 * MESSAGE_LENGTH;
const HEADER_BYTES = COUNT_BYTES + ENDING_BYTES;
/** Beyond this, standard error is counted and not kept. */
const STDERR_BYTES = 4096;

/**
 * A run's output and state, in memory that its ranks share. They take turns, so they never print at once.
 * The ending is here too: on a busy machine, a message with it could arrive after the job was over.
 */
export class Transcript {
  readonly #counts: Int32Array;
  readonly #ending: Uint8Array;
  readonly #streams: [Uint8Array, Uint8Array];

  static allocate(outputBytes: number): SharedArrayBuffer {
    return new SharedArrayBuffer(HEADER_BYTES + STDERR_BYTES + outputBytes);
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#counts = new Int32Array(buffer, 0, COUNT_BYTES / 4);
    this.#ending = new Uint8Array(buffer, COUNT_BYTES, ENDING_BYTES);
    this.#streams = [
      new Uint8Array(buffer, HEADER_BYTES + STDERR_BYTES),
      new Uint8Array(buffer, HEADER_BYTES, STDERR_BYTES),
    ];
  }

  #count(index: number): number {
    return Atomics.load(this.#counts, index);
  }

  /** The bytes on both streams. */
  get printed(): number {
    return this.#count(STDOUT) + this.#count(STDERR);
  }

  /** Returns false if the two streams together would pass the limit. */
  write(stream: 'stdout' | 'stderr', bytes: Uint8Array): boolean {
    if (this.ended) return true;
    if (this.printed + bytes.length > this.#streams[STDOUT].length) return false;
    const index = stream === 'stdout' ? STDOUT : STDERR;
    const room = this.#streams[index].subarray(Atomics.add(this.#counts, index, bytes.length));
    room.set(bytes.subarray(0, room.length));
    return true;
  }

  bytes(stream: 'stdout' | 'stderr'): Uint8Array {
    const index = stream === 'stdout' ? STDOUT : STDERR;
    return this.#streams[index].slice(0, this.#count(index));
  }

  /** Whether a rank printed when its time was nearly up. */
  get printedLate(): boolean {
    return this.#count(LATE) === 1;
  }

  markLate(): void {
    Atomics.store(this.#counts, LATE, 1);
  }

  /** Whether the harness has called the submission, on any rank. */
  get submissionCalled(): boolean {
    return this.#count(CALLED) === 1;
  }

  markSubmissionCalled(): void {
    Atomics.store(this.#counts, CALLED, 1);
  }

  get ended(): boolean {
    return this.#count(STATE) !== RUNNING;
  }

  get ending(): Ending | undefined {
    if (this.#count(STATE) !== ENDED) return undefined;
    return JSON.parse(new TextDecoder().decode(this.#ending.slice(0, this.#count(ENDING_LENGTH))));
  }

  /** Keeps the first ending. It is complete when any call returns, so the caller may then stop the job. */
  end(ending: Ending): void {
    const bytes = new TextEncoder().encode(JSON.stringify(ending));
    if (Atomics.compareExchange(this.#counts, STATE, RUNNING, ENDING) !== RUNNING)
      return void Atomics.wait(this.#counts, STATE, ENDING);
    this.#ending.set(bytes);
    Atomics.store(this.#counts, ENDING_LENGTH, bytes.length);
    Atomics.store(this.#counts, STATE, ENDED);
    Atomics.notify(this.#counts, STATE);
  }

  /** How many ranks have been set up, and run the submission's code or wait to. */
  get begun(): number {
    return this.#count(BEGUN);
  }

  begin(): void {
    Atomics.add(this.#counts, BEGUN, 1);
  }

  /** Counts a rank that has finished, and gives how many have. */
  leave(): number {
    return Atomics.add(this.#counts, LEFT, 1) + 1;
  }
}
