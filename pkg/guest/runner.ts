// Runs a compiled C program as one rank of a job.

import { TuttiError } from '../error.ts';
import type { Runner, Runtime } from '../worker/runtime.ts';
import { Count, count, giveUp } from './counts.ts';
import { mpiFiles } from './files/mpi.ts';
import type { CurrentFolder } from './files/paths.ts';
import type { Streams } from './files/streams.ts';
import { type Mpi, openMpi } from './mpi.ts';
import { limitNote, type Partition } from './partition/rank.ts';
import { Fault, type FaultKind, Program } from './program.ts';
import type { SharedWindows } from './shared-windows/rank.ts';
import { spawnHooks } from './spawn/requests.ts';
import { formatFrames } from './stack.ts';
import { filesOf, hostnameOf, inputOf, warnOnce } from './surroundings.ts';
import { deadlockError, siteOf, threadName } from './threads/deadlock.ts';
import type { ThreadRole } from './threads/host.ts';
import { Ending, Word } from './threads/state.ts';
import { OVERTAKEN, Threads } from './threads/threads.ts';
import { WARM_MILLISECONDS, warmUp } from './warm.ts';
import { realClockAndRandom, type System } from './wasi.ts';
import { wipe } from './wipe.ts';

export interface LaunchedProgram {
  module: WebAssembly.Module;
  lines: Uint8Array | undefined;
  args: string[];
  env: Record<string, string>;
  folder: CurrentFolder | undefined;
  /** Those of rank 0. */
  streams: Streams<'file'>;
  memoryBytes: number | undefined;
  multiMemory: boolean | undefined;
  cores: number;
  /** If the host has made the rank's memory, which is then shared. `isUsed` says that an earlier job has had it. */
  given?: { memory: WebAssembly.Memory; isUsed: boolean; peers: WebAssembly.Memory[] | undefined };
  /** For a program that can start threads. */
  role?: ThreadRole;
  /** For a rank that shares a memory with others. */
  partition?: Partition;
  /** For a program that calls `MPI_Win_allocate_shared`: what it shares, or the reason why it cannot. */
  windows?: SharedWindows | string | undefined;
  /** For a spawned rank: the number in the job of its world's rank 0. */
  worldStart?: number;
  /** By `Count`. */
  counts: Int32Array;
}

const CODES = {
  refused: 'invalid-argument',
  memory: 'out-of-memory',
  stack: 'rank-failed',
  crash: 'rank-failed',
} as const satisfies Record<FaultKind, string>;

function systemOf(runtime: Runtime, { args, env, folder, streams }: LaunchedProgram): System {
  const { files, input } = filesOf(runtime);
  // As under mpirun, the other ranks read /dev/null.
  const stdin = runtime.rank === 0 ? streams.stdin : 'device';
  return {
    ...realClockAndRandom((milliseconds) => runtime.sleep(milliseconds)),
    args,
    env,
    files,
    folder,
    streams: { ...streams, stdin: stdin === 'file' ? input : stdin },
    read: inputOf(runtime, input),
    write: (stream, data) => runtime.write(stream, data),
  };
}

/** The first rank of a machine gets the code optimised, for all of them. */
function warmOnce(counts: Int32Array, instance: WebAssembly.Instance): void {
  if (Atomics.add(counts, Count.started, 1) > 0)
    return void Atomics.wait(counts, Count.ready, 0, 2 * WARM_MILLISECONDS);
  warmUp(instance);
  count(counts, Count.ready);
}

/** The program of a rank, as one of the rank's workers runs it. */
class Guest {
  readonly #runtime: Runtime;
  readonly #launched: LaunchedProgram;
  readonly #threads: Threads | undefined;
  #program!: Program;
  #mpi: Mpi | undefined;

  constructor(runtime: Runtime, launched: LaunchedProgram) {
    this.#runtime = runtime;
    this.#launched = launched;
    const { role } = launched;
    this.#threads = role && new Threads(runtime, role.shared, role.isMain, () => this.#program.callers());
  }

  runMain(): void {
    const { given, counts } = this.#launched;
    const ended = this.#ending(() => {
      if (given?.isUsed) wipe(given.memory);
      const mpi = this.#openMpi();
      this.#instantiate(mpi.imports);
      this.#attach(mpi);
      if (mpi.shared) {
        this.#threads?.state.store(Word.mpiToken, mpi.shared.token);
        this.#threads?.state.store(Word.doorbell, mpi.shared.doorbell);
      }
      warmOnce(counts, this.#program.instance);
      return this.#program.run();
    });
    // Another thread ends the rank, and then the host ends this worker.
    if (!ended) this.#runtime.waitUntil(() => false);
  }

  /** Runs the threads that the program starts, one after another. */
  runThreads(): void {
    const threads = this.#threads as Threads;
    // Few threads call MPI, and joining it takes an instance of the engine.
    const imports: WebAssembly.ModuleImports = {};
    for (const { module, name } of WebAssembly.Module.imports(this.#launched.module)) {
      if (module === 'mpi')
        imports[name] = (...args: unknown[]) => (this.#joined().imports[name] as CallableFunction)(...args);
    }
    threads.attend(() => {
      const ended = this.#ending(() => {
        threads.inSystem(() => this.#instantiate(imports));
        return threads.serve((thread) => this.#program.runThread(thread));
      });
      if (!ended) this.#mpi?.leave();
    });
  }

  #instantiate(mpi: WebAssembly.ModuleImports): void {
    const [runtime, threads] = [this.#runtime, this.#threads];
    const { module, lines, memoryBytes, cores, given, partition, windows } = this.#launched;
    const { rank, localSize: localRanks } = runtime;
    const system = systemOf(runtime, this.#launched);
    const waitAlone = () => {
      throw deadlockError(rank, new Map([[0, siteOf(this.#program.callers())]]));
    };
    this.#program = new Program(module, {
      system: threads?.share(system) ?? system,
      rank,
      hostname: hostnameOf(this.#runtime),
      cores,
      localRanks,
      lines,
      memoryBytes,
      memory: given?.memory,
      partition,
      windows: typeof windows === 'object' ? windows : undefined,
      imports: { mpi, tutti: threads?.imports ?? { futex_wait: waitAlone } },
    });
  }

  /** `token` is for a thread that joins the main one. */
  #openMpi(token?: number): Mpi {
    const { module, multiMemory, partition, given, folder, windows } = this.#launched;
    const threads = this.#threads;
    // MPI may use a file while the program waits for one, so the two have a connection each.
    const { files, bulk } = filesOf(this.#runtime);
    return openMpi(this.#runtime, module, {
      hostname: hostnameOf(this.#runtime),
      files: mpiFiles(files, bulk, (name) => this.#program.pathOf(name)),
      warnOnce: (text) => warnOnce(this.#runtime, this.#launched.counts, text),
      multiMemory,
      partition,
      peers: given?.peers,
      windows,
      spawn: spawnHooks(this.#runtime, folder?.path ?? '/'),
      threads: threads && {
        running: () => threads.state.load(Word.running),
        number: () => threads.number,
        token,
      },
      fail: (error) => this.#failInMpi(error),
      place: () => this.#program.callSite(),
      escaped: (error) => this.#program.terminateFor(error),
    });
  }

  #attach(mpi: Mpi): Mpi {
    mpi.attach(this.#program.instance);
    this.#mpi = mpi;
    return mpi;
  }

  #joined(): Mpi {
    if (this.#mpi) return this.#mpi;
    const threads = this.#threads as Threads;
    return threads.inSystem(() => this.#attach(this.#openMpi(threads.state.load(Word.mpiToken) >>> 0)));
  }

  #failInMpi(error: TuttiError): never {
    if (this.#threads?.end(Ending.failure) === false) throw OVERTAKEN;
    try {
      this.#program.flush();
    } catch {
      // Another thread is printing.
    }
    if (error.exitCode !== undefined) giveUp(this.#launched.counts, this.#runtime.localSize);
    const frames = error.report?.labels.length ? [] : this.#program.callers();
    if (frames.length > 0) error.message = this.#inThread(`${error.message}\n${formatFrames(frames)}`);
    return this.#runtime.fail(error);
  }

  /** Ends the rank as `run` does, by an exit status or an error. Returns false if another thread has come first. */
  #ending(run: () => number | undefined): boolean {
    const { rank } = this.#runtime;
    let status: number | undefined;
    try {
      status = run();
    } catch (error) {
      if (this.#threads?.end(Ending.failure) === false) return false;
      if (!(error instanceof Fault)) throw error;
      // The trap may have been the engine's own, as when its heap is full.
      if (error.kind === 'crash' && this.#mpi) this.#runtime.engine.throwTrapCause();
      throw new TuttiError(CODES[error.kind], this.#inThread(error.message) + this.#limitNote, { rank });
    }
    if (status === undefined || this.#threads?.end(status === 0 ? Ending.exit : Ending.failure) === false)
      return false;
    if (status === 0) this.#succeed();
    else {
      giveUp(this.#launched.counts, this.#runtime.localSize);
      throw new TuttiError('rank-failed', `the program exited with status ${status}${this.#limitNote}`, {
        rank,
        exitCode: status,
      });
    }
    return true;
  }

  #succeed(): void {
    const { counts } = this.#launched;
    count(counts, Count.ended);
    this.#threads?.awaitSystemCalls();
    if (this.#joined().close() === 'running' && Atomics.add(counts, Count.unfinalized, 1) === 0) {
      const warning = `warning: rank ${this.#runtime.rank} exited without calling MPI_Finalize\n`;
      this.#runtime.write('stderr', new TextEncoder().encode(warning));
    }
    this.#threads?.finish();
  }

  get #limitNote(): string {
    const { partition } = this.#launched;
    return partition && this.#program ? limitNote(this.#program.instance, partition) : '';
  }

  /** Adds to a message that ends in a stack whose that is, unless it is the main thread's in the first world. */
  #inThread(message: string): string {
    const number = this.#threads?.number;
    const { worldStart, args } = this.#launched;
    const spawned =
      worldStart && `rank ${this.#runtime.rank - worldStart} of a spawned world, which runs ${args[0]}`;
    return [message, number && threadName(number), spawned].filter(Boolean).join('\n    in ');
  }
}

const runProgram: Runner<LaunchedProgram> = (runtime, launched) => {
  const guest = new Guest(runtime, launched);
  if (launched.role?.isMain === false) guest.runThreads();
  else guest.runMain();
  return undefined;
};

export default runProgram;
