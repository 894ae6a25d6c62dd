/**
 * Runs a JavaScript program as one rank, inside QuickJS. A harness has an instance of its own, so the submission
 * can neither read it nor borrow its freedom from the rules.
 */
import source from 'source:./inside.ts';
import { TuttiError } from '../../error.ts';
import { type Backend, type Packet, REROUTED } from '../../rank/backend.ts';
import { callSerial, currentCall, enter } from '../../rank/errors.ts';
import { NativeBackend } from '../../rank/native/backend.ts';
import type { Runner } from '../../worker/runtime.ts';
import { excerpt } from '../text.ts';
import { ArrayTransfer, backendCalls, list } from './bridge.ts';
import { BUILTIN_MODULES } from './builtins.ts';
import { fileCall } from './file-calls.ts';
import { programFiles } from './program-files.ts';
import { EPOCH, type JsProgram, type RunPlan, type Script } from './protocol.ts';
import { INTERPRETER_OVERFLOW, INTERPRETER_STACK_BYTES, QuickJs } from './quickjs.ts';
import { JudgedRank } from './rank.ts';
import type { FileReply, Reply, Request, Thrown } from './wire.ts';

/** A `submission` is called by a `harness`. A `program` is a submission that has none. */
type Role = 'program' | 'submission' | 'harness';

/** After any other error of the engine, the job cannot go on. */
const RECOVERABLE = ['invalid-argument', 'truncate', 'type-mismatch', 'unsupported'];
/** For finding the line that a program was stopped at. */
const LAST_INSTRUCTIONS = 20_000_000;
const MAX_FRAMES = 8;

const TOO_EARLY = 'files cannot be used while the module loads; do that inside its function';

/** Unwinds a sandbox whose program has called `process.exit`. */
class Exit {
  constructor(readonly status: number) {}
}

/** As an operating system reports it. */
const statusOf = (code: unknown) => Number(code) & 0xff;

class Sandbox {
  /** Whose call is under way on this worker. */
  static calling: Sandbox | undefined;

  readonly #rank: JudgedRank;
  readonly #role: Role;
  readonly #script: Script;
  #engine!: QuickJs;
  #arrays!: ArrayTransfer;
  /** The calls that go to the engine, and those that do not. */
  #calls = new Map<string, (...args: unknown[]) => unknown>();
  #local = new Map<string, (...args: unknown[]) => unknown>();
  /** Keeps the program from MPI, files and the input: while the engine asks for its line, and in loading, whose faults are shown in full. */
  #muted = false;
  #inputTaken = false;
  #callsUnderWay = 0;
  /** The instructions that had been spent when a line was last sought. */
  #taken = 0;
  /** Whom a harness calls. */
  submission: Sandbox | undefined;

  constructor(rank: JudgedRank, role: Role, script: Script) {
    this.#rank = rank;
    this.#role = role;
    this.#script = script;
  }

  get counters() {
    return this.#engine.counters;
  }

  /** Nothing of the program runs yet, so this needs no turn. */
  async start(quickjs: WebAssembly.Module, backend: Backend): Promise<this> {
    const rank = this.#rank;
    // Each instance draws random numbers of its own.
    let seed = 1e9 * (2 * rank.runtime.rank + Number(this.#role === 'harness')) + 123_456_789;
    this.#engine = await QuickJs.start(quickjs, source, {
      identity: String(seed),
      limits: rank.limits,
      modules: { ...BUILTIN_MODULES, ...this.#script.modules },
      date: () => EPOCH + seed + Math.floor(rank.nanoseconds / 1e6),
      answer: (request) => JSON.stringify(this.#answer(request)),
    });
    seed = 0;
    this.#arrays = new ArrayTransfer(this.#engine.memory);
    this.#calls = new Map(
      Object.entries(backendCalls(backend, this.#arrays, (...args) => this.#ask(...args))),
    );
    this.#local = new Map(Object.entries(this.#localCalls()));
    this.#ask('open');
    this.counters.start(true);
    this.counters.allow(rank.limits.instructions);
    return this;
  }

  #localCalls(): Record<string, (...args: unknown[]) => unknown> {
    const rank = this.#rank;
    const ownsStreams = this.#role !== 'submission';
    const file = fileCall(
      programFiles(rank, () => this.#role !== 'harness'),
      this.#arrays,
    );
    const takeInput = () => {
      if (!ownsStreams || this.#muted || this.#inputTaken) return new Uint8Array();
      this.#inputTaken = true;
      return rank.input;
    };
    return {
      collect: (places) => this.#arrays.collect(places),
      time: () => rank.nanoseconds / 1e9,
      read: () => new TextDecoder().decode(takeInput()),
      readBytes: () => this.#arrays.offer([takeInput()]),
      decode: (place) => new TextDecoder().decode(this.#arrays.array(place) as Uint8Array),
      file: (name, path, argument): FileReply => {
        if (this.#muted) throw new TuttiError('unsupported', TOO_EARLY);
        return file(name, path, argument);
      },
      exit: (code) => {
        if (this.#role === 'submission') rank.fail('RTE', 'the function called exit instead of returning');
        // The engine cannot be unwound.
        if (this.#callsUnderWay > 1) rank.fail('RTE', 'it called exit inside a call of MPI');
        throw new Exit(statusOf(code));
      },
      write: (stream, text) =>
        rank.write(
          stream === 'stdout' && ownsStreams ? stream : 'stderr',
          new TextEncoder().encode(String(text)),
        ),
      fail: (thrown) => this.#fail(thrown as Thrown),
      submission: (name, places) => {
        rank.callSubmission();
        const args = list(places).map((place) => this.#arrays.packet(place));
        return this.#arrays.offer([this.submission?.call(String(name), args)]);
      },
    };
  }

  #answer(request: string): Reply {
    const [method, name, ...args] = JSON.parse(request) as Request;
    const call = this.#muted ? undefined : this.#calls.get(method);
    const outer = Sandbox.calling;
    Sandbox.calling = this;
    this.#callsUnderWay++;
    enter(String(name).slice(0, 40));
    try {
      const value = call
        ? this.#rank.call(this.#role !== 'harness', () => call(...args))
        : this.#local.get(method)?.(...args);
      return { value };
    } catch (error) {
      if (error === REROUTED) return { rerouted: true };
      if (!(error instanceof TuttiError) || this.#rank.ended) throw error;
      if (RECOVERABLE.includes(error.code)) return { thrown: { code: error.code, message: error.message } };
      // A report has each rank's line already.
      return this.#rank.failWith(error, error.report?.labels.length ? '' : this.#whereNow());
    } finally {
      Sandbox.calling = outer;
      this.#callsUnderWay--;
    }
  }

  /** The call under way and its line, as the engine's reports take them. */
  site(): string {
    const call = currentCall();
    const place = /\((.*):(\d+):\d+\)/.exec(this.#whereNow());
    return place ? `${call}\n${place[1]}\n${place[2]}` : call;
  }

  /** The program's own lines in a stack. */
  #where(stack: unknown): string {
    const files = Object.keys(this.#script.modules);
    const frames = String(stack)
      .split('\n', 100)
      .filter((line) => files.some((file) => line.includes(`${file}:`)));
    return [...new Set(frames)]
      .slice(0, MAX_FRAMES)
      .map((line) => `\n${line}`)
      .join('');
  }

  /** It works even after a trap, which leaves the interpreter's frames as they were. */
  #whereNow(): string {
    this.#taken += this.counters.take();
    this.counters.allow(LAST_INSTRUCTIONS);
    this.#muted = true;
    try {
      return this.#where(JSON.parse(this.#engine.ask('["stack"]')).value);
    } catch {
      return '';
    } finally {
      this.#muted = false;
      // The rank renews only the submission's limit.
      if (this.#role === 'harness') this.counters.allow(this.#rank.limits.instructions - this.#taken);
    }
  }

  #fail(thrown: Thrown): never {
    const { code = 'rank-failed', message, stack } = Object(thrown) as Thrown;
    if (INTERPRETER_OVERFLOW.test(String(message)))
      this.#rank.overflow(INTERPRETER_STACK_BYTES, "JavaScript's own", this.#where(stack));
    if (this.#role === 'harness' && this.#isOwnUnknownName(message, stack))
      this.#rank.failHarness(message + this.#where(stack));
    return this.#rank.failWith({ code, message: String(message) }, this.#where(stack));
  }

  /** The names in a sandbox do not depend on the values that it is given, as all other errors may. */
  #isOwnUnknownName(message: unknown, stack: unknown): boolean {
    const [innermost] = String(stack).split('\n', 1);
    return String(message).startsWith('ReferenceError: ') && this.#where(innermost) !== '';
  }

  /** Runs code in the sandbox, and ends the run if it traps. */
  #guard<T>(run: () => T): T {
    try {
      return run();
    } catch (error) {
      if (this.#rank.ended || error instanceof Exit) throw error;
      const { exceeded } = this.counters;
      if (exceeded === 'time' && this.#role === 'harness' && this.#rank.harnessIsAlone)
        this.#rank.failHarness(`it passed the time limit${this.#whereNow()}`);
      this.#rank.failIfExceeded({ exceeded }, exceeded === 'time' ? this.#whereNow() : '');
      // A program that tampers with its side of the exchange sends text that is not the JSON expected.
      if (error instanceof SyntaxError || error instanceof TypeError) this.#rank.fail('RTE', error.message);
      return this.#rank.failWithThrown(error);
    }
  }

  #ask(service: string, ...args: unknown[]): unknown {
    const reply = this.#guard(
      () => Object(JSON.parse(this.#engine.ask(JSON.stringify([service, ...args])))) as Reply,
    );
    return reply.thrown ? this.#fail(reply.thrown) : reply.value;
  }

  /** Carries out a service that may await. */
  #await(service: string, ...args: unknown[]): Reply {
    this.#ask(service, ...args);
    this.#guard(() => this.#engine.settle());
    return this.#ask('outcome') ?? this.#rank.fail('RTE', 'it awaits a promise that nothing can settle');
  }

  #refuse(message: string): never {
    const text = excerpt(message, 2000);
    return this.#rank.end(this.#role === 'harness' ? { mistake: text } : { verdict: 'CE', message: text });
  }

  #require(name: string): void {
    if (this.#ask('exports', name) === true) return;
    const form =
      name === 'default'
        ? 'export default (comm, mpi) => { … }'
        : `export function ${name}(comm, mpi, …) { … }`;
    this.#refuse(`${this.#script.entry} must have a function as in: ${form}`);
  }

  load(): void {
    this.#muted = true;
    const { thrown } = this.#await('load', `./${this.#script.entry}`);
    this.#muted = false;
    if (thrown) this.#refuse(`${thrown.message}${this.#where(thrown.stack)}`);
  }

  /** Loads and runs a standalone program. */
  runScript(args: string[]): void {
    this.#ask('standAlone');
    this.#ask('giveArguments', this.#script.entry, args);
    const { thrown } = this.#await('load', `./${this.#script.entry}`);
    if (thrown) this.#fail(thrown);
    if (this.#ask('exports', 'default') === true) this.#callDefault();
  }

  run(args: string[]): void {
    this.#require('default');
    this.#ask('giveArguments', this.#script.entry, args);
    this.#callDefault();
  }

  get exitCode(): number {
    return statusOf(this.#ask('exitCode'));
  }

  #callDefault(): void {
    const { thrown } = this.#await('run', this.#role === 'harness');
    if (thrown) this.#fail(thrown);
  }

  /** The result lies in the sandbox's memory, until the next call. */
  call(name: string, args: Packet[]): Packet {
    this.#require(name);
    const { value, thrown } = this.#await('call', name, this.#arrays.offer(args));
    return thrown ? this.#fail(thrown) : this.#guard(() => this.#arrays.packet(list(value)[0]));
  }

  close(): void {
    this.#await('close');
  }
}

const runJs: Runner<RunPlan<JsProgram>> = async (runtime, plan) => {
  const { quickjs, submission, harness, standalone } = plan.program;
  const rank = new JudgedRank(runtime, plan);
  const backend = new NativeBackend(runtime);
  runtime.engine.setCaller({ serial: callSerial, site: () => Sandbox.calling?.site() ?? '' });
  const start = (role: Role, script: Script) =>
    new Sandbox(rank, role, script).start(quickjs, backend).catch((error) => rank.failJudge(error));
  const graded = await start(harness ? 'submission' : 'program', submission);
  const main = harness ? await start('harness', harness) : graded;
  const runToStatus = () => {
    try {
      if (standalone) main.runScript(plan.args);
      else {
        graded.load();
        if (main !== graded) {
          main.submission = graded;
          rank.startHarness();
          main.load();
        }
        main.run(plan.args);
      }
      const status = main.exitCode;
      graded.close();
      return status;
    } catch (error) {
      if (error instanceof Exit) return error.status;
      throw error;
    }
  };
  try {
    rank.begin(graded.counters);
    const status = runToStatus();
    const failure = status === 0 ? undefined : rank.exitWith(status);
    if (failure && !(standalone && runtime.size === 1)) rank.end(failure);
    backend.close();
    rank.finish(failure);
  } catch (error) {
    rank.failWithThrown(error);
  }
  return undefined;
};

export default runJs;
