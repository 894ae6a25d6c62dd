/**
 * Runs a metered C program as one rank, or as further threads of one. It reaches MPI, its input and output, and clocks
 * and random bytes that repeat. It has no environment but OpenMP's settings, and no files but those of the run's folder.
 */
import { TuttiError } from '../../error.ts';
import { originalOffset } from '../../guest/binutils.ts';
import { mpiFiles } from '../../guest/files/mpi.ts';
import { inputOf, PIPES } from '../../guest/files/streams.ts';
import { type Mpi, openMpi } from '../../guest/mpi.ts';
import { Fault, Program } from '../../guest/program.ts';
import { formatFrames } from '../../guest/stack.ts';
import { Word } from '../../guest/threads/state.ts';
import { OVERTAKEN } from '../../guest/threads/threads.ts';
import type { System } from '../../guest/wasi.ts';
import type { Runner, Runtime } from '../../worker/runtime.ts';
import { excerpt } from '../text.ts';
import { Counters } from './counters.ts';
import { programFiles } from './program-files.ts';
import { type CProgram, EPOCH, MESSAGE_LENGTH, type RunPlan } from './protocol.ts';
import { JudgedRank } from './rank.ts';
import { ThreadedRank } from './threads/rank.ts';
import { MAIN } from './threads/schedule.ts';

const HOSTNAME = 'judge';

/** A thread that spins would add to the instructions, and sleeping costs little in the model. */
const openMpSettings = (cores: number) => ({ OMP_NUM_THREADS: String(cores), OMP_WAIT_POLICY: 'passive' });

/** Marsaglia's xorshift. */
function randomBytes(seed: number): System['random'] {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return (into) => {
    for (const index of into.keys()) {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      into[index] = state >>> 24;
    }
  };
}

/** The program of a rank, as one of the rank's workers runs it. */
class JudgedProgram {
  readonly #plan: RunPlan<CProgram>;
  readonly #rank: JudgedRank;
  /** The same, if the rank can have threads. */
  readonly #threads: ThreadedRank | undefined;
  #program!: Program;
  #counters!: Counters;
  #mpi: Mpi | undefined;

  constructor(runtime: Runtime, plan: RunPlan<CProgram>) {
    this.#plan = plan;
    const program = { callers: () => this.#program.callers(), joinMpi: () => void this.#joined() };
    this.#threads = plan.thread && new ThreadedRank(runtime, plan, plan.thread, program);
    this.#rank = this.#threads ?? new JudgedRank(runtime, plan);
  }

  run(): undefined {
    if (this.#threads && this.#threads.plan.slot !== MAIN) this.#runThreads(this.#threads);
    else this.#runMain();
  }

  #runMain(): void {
    const rank = this.#rank;
    this.#instantiate();
    this.#startCounters(!this.#plan.program.harnessed);
    this.#judging(() => {
      // The ranks get ready side by side, unless their threads must share the referee that `begin` brings.
      if (!this.#threads) this.#joined();
      rank.begin(this.#counters);
      const mpi = this.#joined();
      const status = this.#untilExit(() => this.#program.run());
      const failure = status === undefined ? undefined : this.#exit(status);
      this.#threads?.dismissThreads();
      rank.call(false, mpi.close);
      rank.finish(failure);
    });
  }

  /** Runs the threads of this worker's slot, one after another. All their work is the submission's. */
  #runThreads(threads: ThreadedRank): void {
    this.#judging(() => {
      this.#untilExit(() => {
        for (;;) {
          const thread = threads.awaitThread();
          if (!this.#program) this.#instantiate();
          this.#startCounters(true);
          threads.enter(this.#counters);
          const status = this.#program.runThread(thread);
          if (status === undefined) threads.endThread(thread);
          else this.#exit(status);
        }
      });
      if (this.#mpi) {
        this.#mpi.leave();
        threads.runtime.engine.leaveReferee();
      }
      threads.handBack();
    });
  }

  /** Whether a harness has called the submission, which then prints beside the answer. */
  get #inSubmission(): boolean {
    return this.#plan.program.harnessed && this.#counters.graded;
  }

  #system(): System {
    const [rank, { args, thread }] = [this.#rank, this.#plan];
    const input = () => inputOf(rank.input);
    return {
      args: ['a.out', ...args],
      env: thread ? openMpSettings(thread.cores) : {},
      files: programFiles(rank, () => this.#counters.graded),
      now: (clock) => BigInt(rank.nanoseconds) + (clock === 'realtime' ? BigInt(EPOCH) * 1_000_000n : 0n),
      sleep: (milliseconds) => rank.sleep(this.#counters.graded, milliseconds),
      random: randomBytes(rank.runtime.rank + rank.runtime.size * (thread?.slot ?? MAIN)),
      streams: { ...PIPES, stdin: { size: () => input().size(), start: () => 0 } },
      read: (length, at = 0) => input().read(at, this.#inSubmission ? 0 : length),
      write: (stream, bytes) => rank.write(this.#inSubmission ? 'stderr' : stream, bytes),
      ...(this.#threads && { sharing: this.#threads.sharing }),
    };
  }

  #mpiImports(): WebAssembly.ModuleImports {
    const rank = this.#rank;
    const imports: WebAssembly.ModuleImports = {};
    for (const name of this.#mpiCalls) {
      imports[name] = (...args: unknown[]) =>
        rank.call(this.#counters.graded, () => (this.#joined().imports[name] as CallableFunction)(...args));
    }
    return { ...imports, MPI_Wtime: () => rank.nanoseconds / 1e9, MPI_Wtick: () => 1e-9 };
  }

  get #mpiCalls(): string[] {
    return WebAssembly.Module.imports(this.#plan.program.module)
      .filter(({ module, name }) => module === 'mpi' && name.startsWith('MPI_'))
      .map(({ name }) => name);
  }

  #instantiate(): void {
    const [rank, threads, { program, limits, thread, partition }] = [this.#rank, this.#threads, this.#plan];
    try {
      this.#program = new Program(program.module, {
        system: this.#system(),
        rank: rank.runtime.rank,
        hostname: HOSTNAME,
        cores: thread?.cores ?? 1,
        memoryBytes: limits.memoryBytes,
        memory: thread?.shared.memory,
        partition,
        imports: { mpi: this.#mpiImports(), tutti: threads?.imports ?? {} },
        originalOffset: (offset) => originalOffset(program.moves, offset),
        onFailure: () => threads?.markFailing(),
      });
    } catch (error) {
      // Its imports and its start function are the program's own choice. Whether it fits its limit was checked before.
      const refused =
        (error instanceof Fault && error.kind === 'refused') ||
        error instanceof WebAssembly.LinkError ||
        error instanceof WebAssembly.RuntimeError;
      if (refused) rank.end({ verdict: 'CE', message: excerpt(error, MESSAGE_LENGTH) });
      rank.failJudge(error);
    }
  }

  #startCounters(graded: boolean): void {
    this.#counters = new Counters(this.#program.instance, this.#plan.limits);
    this.#counters.start(graded);
  }

  /** A further thread joins only once it needs the engine, since that takes an instance of it. */
  #joined(): Mpi {
    if (this.#mpi) return this.#mpi;
    const [rank, threads, program] = [this.#rank, this.#threads, this.#program];
    const token = threads?.number ? threads.state.load(Word.mpiToken) >>> 0 : undefined;
    let hasWarned = false;
    const mpi = openMpi(rank.runtime, this.#plan.program.module, {
      hostname: HOSTNAME,
      files: mpiFiles(rank.folder.files, rank.folder.bulk, (name) => program.pathOf(name)),
      warnOnce(text) {
        if (!hasWarned) rank.write('stderr', new TextEncoder().encode(text));
        hasWarned = true;
      },
      partition: this.#plan.partition,
      windows: 'the judge counts all that passes between ranks',
      // One runs at a time.
      threads: threads && { running: () => 1, token },
      // A report has each rank's line already.
      fail: (error) =>
        rank.failWith(error, error.report?.labels.length ? '' : this.#where(program.callers())),
      place: () => program.callSite(),
      escaped: (error) => program.terminateFor(error),
    });
    mpi.attach(program.instance);
    if (mpi.shared) threads?.state.store(Word.mpiToken, mpi.shared.token);
    threads?.joinReferee();
    this.#mpi = mpi;
    return mpi;
  }

  /** A stack, and whose it is, to end a message with. */
  #where(frames: Fault['frames']): string {
    return (frames.length > 0 ? `\n${formatFrames(frames)}` : '') + (this.#threads?.whose ?? '');
  }

  /** Gives the status with which this worker's thread has exited, or nothing if another thread has. */
  #untilExit(run: () => number): number | undefined {
    try {
      return run();
    } catch (error) {
      if (error === OVERTAKEN && this.#threads?.hasExited) return undefined;
      throw error;
    }
  }

  /** Ends the run if that is a failure, or else gives the ending of one that can wait. */
  #exit(status: number) {
    const [rank, threads] = [this.#rank, this.#threads];
    rank.failIfExceeded(this.#counters, '');
    const failure = status === 0 ? undefined : rank.exitWith(status);
    // Without MPI and threads, nothing can be left half done. Validators end in this way.
    if (failure && (threads || rank.runtime.size > 1 || this.#mpiCalls.length > 0)) rank.end(failure);
    if (!failure && this.#inSubmission) rank.fail('RTE', 'the function called exit instead of returning');
    threads?.exit();
    return failure;
  }

  /** Ends the run with the verdict for whatever `work` throws. */
  #judging(work: () => void): void {
    const rank = this.#rank;
    try {
      work();
    } catch (error) {
      if (error === OVERTAKEN) throw new TuttiError('aborted', 'the job was stopped');
      if (rank.ended) throw error;
      const where = this.#where(error instanceof Fault ? error.frames : []);
      if (this.#counters) rank.failIfExceeded(this.#counters, where);
      if (error instanceof Fault && error.kind === 'stack')
        rank.passLimit('RTE', error.message.split('\n')[0] as string, where);
      if (error instanceof Fault) rank.fail('RTE', error.message + this.#where([]));
      rank.failWithThrown(error);
    }
  }
}

const runC: Runner<RunPlan<CProgram>> = (runtime, plan) => new JudgedProgram(runtime, plan).run();

export default runC;
