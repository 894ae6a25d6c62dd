// One worker's part in a rank that has threads: the imports of pkg/cc/runtime/threads, and how the program ends.
//
// The first thread to exit or fail ends the program for all. The others learn of it in their next system call, or in the
// one in which they sleep, and leave by a trap. One that only computes stays until the host terminates the workers.

import type { Site } from '../../report.ts';
import { ThreadLog, type ThreadState } from '../../trace/threads.ts';
import type { Runtime } from '../../worker/runtime.ts';
import type { Frame } from '../lines.ts';
import type { Sharing, System } from '../wasi.ts';
import { deadlockError, readSite, siteOf, writeSite } from './deadlock.ts';
import { Futexes } from './futex.ts';
import { readThread, Slots, type Thread } from './slots.ts';
import { Ending, MAIN_SLOT, MAX_THREADS, type SharedRank, State, Word } from './state.ts';
import { ProcessorTime, sharedDescriptors, sharedInput } from './system.ts';

/** Thrown in a thread when another has ended the program. */
export const OVERTAKEN = Symbol('another thread has ended the program');

/** What a rank sends to the host when it has asked for another worker. */
export interface WorkerRequest {
  workersWanted: true;
}

/** How long the threads of a program that has exited get to notice. */
const GRACE_MILLISECONDS = 200;

const TOO_MANY = `warning: pthread_create failed with EAGAIN, since the ranks of a machine may have only ${MAX_THREADS} threads at once\n`;

const nanoseconds = (milliseconds: number) => BigInt(Math.round(milliseconds * 1e6));

export class Threads {
  readonly state: State;
  readonly #runtime: Runtime;
  readonly #callers: () => Frame[];
  readonly #slots: Slots;
  readonly #futexes: Futexes;
  readonly #time: ProcessorTime;
  readonly #log: ThreadLog | undefined;
  #slot: number | undefined;
  /** Whether this worker has ended the program. It may still print. */
  #isEnder = false;

  /** `callers` gives the stack of this worker's thread. */
  constructor(runtime: Runtime, shared: SharedRank, isMain: boolean, callers: () => Frame[]) {
    this.state = new State(shared);
    this.#runtime = runtime;
    this.#callers = callers;
    const request: WorkerRequest = { workersWanted: true };
    this.#slots = new Slots(this.state, shared.machineWorkers, () => runtime.notify(request));
    this.#futexes = new Futexes(this.state, shared.memory, runtime.memory, () => this.#reportDeadlock());
    this.#time = new ProcessorTime(this.state);
    this.#log = shared.log && new ThreadLog(shared.log);
    runtime.becomeThreaded();
    if (isMain) this.#enter(MAIN_SLOT);
  }

  /** The number of the thread that this worker runs, or ran last. */
  number = 0;

  /** For the module `tutti`. */
  get imports(): WebAssembly.ModuleImports {
    const calls = {
      thread_spawn: (thread: number, stackLow: number, stackHigh: number, exitWord: number) =>
        this.#spawn({ thread, stackLow, stackHigh, exitWord }),
      thread_interrupt: (thread: number) => {
        const slot = this.#slots.occupied.find(
          (each) => readThread(this.state, each).thread === thread >>> 0,
        );
        if (slot !== undefined) this.#futexes.interrupt(slot);
      },
      futex_wait: (address: number, expected: number, milliseconds: number) =>
        this.#wait(address, expected, milliseconds),
      futex_wake: (address: number, count: number) => this.#futexes.wake(address, count),
    };
    const guarded =
      (call: (...args: number[]) => unknown) =>
      (...args: number[]) =>
        this.inSystem(() => call(...args));
    return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, guarded(call)]));
  }

  /** `system`, as one of several threads has it. */
  share(system: System): System {
    const readPipe = sharedInput(this.state, () =>
      this.#asleep(() => this.#runtime.read(() => this.#check())),
    );
    const sharing: Sharing = {
      descriptors: sharedDescriptors(this.state),
      inSystem: (call) => this.inSystem(call),
    };
    return {
      ...system,
      sharing,
      now: (clock) => {
        if (clock === 'cpu') return nanoseconds(this.#time.ofProcess);
        return clock === 'thread-cpu'
          ? nanoseconds(this.#time.ofThread(this.#slot as number))
          : system.now(clock);
      },
      sleep: (milliseconds) => void this.#wait(undefined, 0, milliseconds),
      read: (length, at) => (at === undefined ? readPipe(length) : system.read(length, at)),
      // A long text goes in pieces, which the host tells apart only by their rank.
      write: (stream, data) => this.state.holding(Word.outputLock, () => system.write(stream, data)),
    };
  }

  /** Makes a call that must be over before the rank ends, or throws `OVERTAKEN`. */
  inSystem<T>(call: () => T): T {
    const { state } = this;
    state.add(Word.inSystem, 1);
    try {
      if (!this.#isEnder) this.#check();
      return call();
    } finally {
      if (state.add(Word.inSystem, -1) === 0 && this.#ended) state.notify(Word.inSystem);
    }
  }

  /** Keeps the rank's memory from the next job until `work` is done. */
  attend(work: () => void): void {
    this.state.add(Word.present, 1);
    this.#slots.arrive();
    try {
      if (!this.#ended) work();
    } finally {
      this.state.add(Word.present, -1);
      this.state.notify(Word.present);
    }
  }

  /** Runs threads until the program ends. If one of them calls `exit`, `run` gives the status, and so does this. */
  serve(run: (thread: Thread) => number | undefined): number | undefined {
    for (let slot = this.#slots.take(); slot !== undefined; slot = this.#slots.take()) {
      const thread = readThread(this.state, slot);
      this.#enter(slot);
      const status = run(thread);
      if (status !== undefined) return status;
      this.#time.pause(slot);
      this.#record(slot, 'ended');
      this.#slot = undefined;
      this.inSystem(() => {
        // First, so that a thread which its joiner creates finds this worker free.
        this.#slots.release(slot);
        this.#futexes.clear(thread.exitWord);
        this.#futexes.countOut();
      });
    }
    return undefined;
  }

  /** Ends the program, and tells whether this worker is the first to do so. */
  end(how: number): boolean {
    if (this.state.change(Word.ending, Ending.none, how)) {
      this.#isEnder = true;
      this.#futexes.wakeAll();
      this.#slots.wakeAll();
      this.#runtime.wakeThreads();
    }
    return this.#isEnder;
  }

  /** After an exit: waits until no other thread is in a system call, and none can enter one. */
  awaitSystemCalls(): void {
    this.state.await(Word.inSystem, (count) => count === 0);
  }

  /**
   * The last step of an exit. The main thread gives the others a moment to leave, so that their workers can stay. Any
   * other thread now holds the engine's rank, and ends that itself.
   */
  finish(): void {
    const { state } = this;
    if (this.#slot !== MAIN_SLOT) this.#runtime.finishFromThread();
    else if (state.await(Word.present, (count) => count === 0, GRACE_MILLISECONDS))
      state.store(Word.clean, 1);
  }

  #enter(slot: number): void {
    this.#slot = slot;
    this.number = this.#slots.numberOf(slot);
    this.#time.begin(slot);
    this.#record(slot, 'running');
  }

  /** The program's end wakes its threads, but not to do anything. */
  #record(slot: number, state: ThreadState): void {
    if (this.#log && !this.#ended) this.#log.record(slot, this.number, state);
  }

  get #ended(): boolean {
    return this.state.load(Word.ending) !== Ending.none;
  }

  #check(): void {
    if (this.#ended) throw OVERTAKEN;
  }

  #spawn(thread: Thread): boolean {
    if (this.#slots.create(thread)) return true;
    this.#check();
    // Few programs check the result, and the rest would go on with the work undone.
    if (this.state.change(Word.warned, 0, 1))
      this.#runtime.write('stderr', new TextEncoder().encode(TOO_MANY));
    return false;
  }

  #wait(address: number | undefined, expected: number, milliseconds: number): number {
    const slot = this.#slot as number;
    this.#check();
    const woke = this.#asleep(() => this.#futexes.wait(slot, address, expected, milliseconds));
    if (this.state.load(Word.ending) === Ending.deadlock)
      writeSite(this.state, slot, siteOf(this.#callers()));
    this.#check();
    return woke;
  }

  #asleep<T>(wait: () => T): T {
    const slot = this.#slot as number;
    this.#time.pause(slot);
    this.#record(slot, 'asleep');
    try {
      return wait();
    } finally {
      this.#time.resume(slot);
      this.#record(slot, 'running');
    }
  }

  #reportDeadlock(): void {
    const { state } = this;
    if (!this.end(Ending.deadlock)) return;
    // A thread that ends may leave only blocked ones behind.
    if (this.#slot !== undefined) writeSite(state, this.#slot, siteOf(this.#callers()));
    const { occupied } = this.#slots;
    state.await(Word.reported, (count) => count === occupied.length);
    const sites = occupied.map((slot): [number, Site] => [this.#slots.numberOf(slot), readSite(state, slot)]);
    throw deadlockError(this.#runtime.rank, new Map(sites));
  }
}
