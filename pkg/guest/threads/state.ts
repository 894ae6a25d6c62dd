// What the workers of one rank share beside the program's memory: a few words, and a slot for each thread.

/** The most threads that the ranks of a machine may have at once, not counting their main threads. */
export const MAX_THREADS = 256;

/** What the host gives to each of a rank's workers. */
export interface SharedRank {
  memory: WebAssembly.Memory;
  /** The words and slots. Each job has its own, so a worker that comes late finds only a job that has ended. */
  control: SharedArrayBuffer;
  /** The areas of bytes. It stays with the memory from job to job, and holds nothing that `control` does not announce. */
  areas: SharedArrayBuffer;
  /** One word: how many workers all the ranks of this machine have asked for. */
  machineWorkers: Int32Array;
  /** In a traced job, for a `ThreadLog`. */
  log?: SharedArrayBuffer | undefined;
}

const numbered = <const Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>;

export const Word = numbered(
  /** Threads that are not blocked for good in a futex. Those that wait in MPI are among them. */
  'running',
  /** Threads besides the main one that have been created and have not ended. */
  'live',
  'created',
  /** Slots that have ever been used, besides the main thread's. */
  'slots',
  /** Orders the waits on futexes. */
  'tickets',
  /** Workers that the host was asked for, that have come, and that are here now. */
  'requested',
  'arrived',
  'present',
  /** Changes when a thread is created. Idle workers wait on it. */
  'work',
  /** Changes when a worker comes or is free. Those who would create a thread wait on it. */
  'capacity',
  'warned',
  /** An `Ending`. */
  'ending',
  /** Threads that are in a system call. */
  'inSystem',
  /** 1 once every worker has left the rank's memory. */
  'clean',
  /** Threads that have said where a deadlock holds them. */
  'reported',
  'mpiToken',
  /** The address in the heap of the rank's doorbell. */
  'doorbell',
  'slotsLock',
  'outputLock',
  'inputLock',
  'descriptorsLock',
  'descriptorsVersion',
  'descriptorsLength',
  /** The part of the input area that has yet to be read. */
  'inputStart',
  'inputEnd',
);

/** The words of a slot. */
export const Field = numbered(
  /** A `SlotState`. */
  'state',
  /** From 1, in the order of creation. The main thread has 0. */
  'number',
  'thread',
  'stackLow',
  'stackHigh',
  'exitWord',
  /** The futex on which it sleeps, or 0. */
  'futex',
  'ticket',
  'interrupted',
  'reportLength',
);

export const SlotState = numbered('free', 'pending', 'taken');
export const Ending = numbered('none', 'exit', 'failure', 'deadlock');

export const MAIN_SLOT = 0;
const SLOTS = MAX_THREADS + 1;
/** A cache line. */
const SLOT_WORDS = 16;
const HEADER_WORDS = 2 * SLOT_WORDS;
const WORDS = HEADER_WORDS + SLOTS * SLOT_WORDS;

const AREA_BYTES = { input: 64 << 10, descriptors: 256 << 10, reports: SLOTS * 1024 };

export function allocateControl(): SharedArrayBuffer {
  const control = new SharedArrayBuffer(WORDS * 4 + SLOTS * 8);
  new Int32Array(control)[Word.running] = 1;
  return control;
}

export const allocateAreas = () =>
  new SharedArrayBuffer(AREA_BYTES.input + AREA_BYTES.descriptors + AREA_BYTES.reports);

const [UNLOCKED, LOCKED, CONTENDED] = [0, 1, 2];

/** One worker's view of it all. */
export class State {
  readonly words: Int32Array;
  /** By slot, for the processor clocks. */
  readonly times: Float64Array;
  readonly input: Uint8Array;
  readonly descriptors: Uint8Array;
  readonly #reports: Uint8Array;

  constructor({ control, areas }: Pick<SharedRank, 'control' | 'areas'>) {
    this.words = new Int32Array(control, 0, WORDS);
    this.times = new Float64Array(control, WORDS * 4);
    this.input = new Uint8Array(areas, 0, AREA_BYTES.input);
    this.descriptors = new Uint8Array(areas, AREA_BYTES.input, AREA_BYTES.descriptors);
    this.#reports = new Uint8Array(areas, AREA_BYTES.input + AREA_BYTES.descriptors);
  }

  /** The index of a slot's word. */
  at(slot: number, field: number): number {
    return HEADER_WORDS + slot * SLOT_WORDS + field;
  }

  report(slot: number): Uint8Array {
    const bytes = AREA_BYTES.reports / SLOTS;
    return this.#reports.subarray(slot * bytes, (slot + 1) * bytes);
  }

  load(word: number): number {
    return Atomics.load(this.words, word);
  }

  store(word: number, value: number): void {
    Atomics.store(this.words, word, value);
  }

  /** Returns the new value. */
  add(word: number, amount: number): number {
    return (Atomics.add(this.words, word, amount) + amount) | 0;
  }

  /** Tells whether the word was `from`. */
  change(word: number, from: number, to: number): boolean {
    return Atomics.compareExchange(this.words, word, from, to) === from;
  }

  notify(word: number, count?: number): void {
    Atomics.notify(this.words, word, count);
  }

  /** Waits until the word's value `fits`, and tells whether it did in time. */
  await(word: number, fits: (value: number) => boolean, milliseconds = Infinity): boolean {
    const deadline = milliseconds === Infinity ? 0 : performance.now() + milliseconds;
    for (let value = this.load(word); !fits(value); value = this.load(word)) {
      const left = deadline ? deadline - performance.now() : Infinity;
      if (left <= 0) return false;
      Atomics.wait(this.words, word, value, left);
    }
    return true;
  }

  /** Calls `action` with a lock held. */
  holding<T>(lock: number, action: () => T): T {
    if (!this.change(lock, UNLOCKED, LOCKED)) {
      while (Atomics.exchange(this.words, lock, CONTENDED) !== UNLOCKED)
        Atomics.wait(this.words, lock, CONTENDED);
    }
    try {
      return action();
    } finally {
      if (Atomics.exchange(this.words, lock, UNLOCKED) === CONTENDED) this.notify(lock, 1);
    }
  }
}
