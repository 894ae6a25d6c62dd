/** Runs JavaScript in a rank's own worker: a program for one job, or a service's functions for many. */
import type { RankProgram } from '../rank/mpi.ts';
import * as builtIn from '../rank/native/api.ts';
import { captureConsole } from '../rank/native/console.ts';
import type { Packed } from '../values/packed.ts';
import { noteApiFile, programPlace } from './frames.ts';
import type { Runtime } from './runtime.ts';

const encoder = new TextEncoder();

/** V8 keeps ten frames by default, which the package's own may fill. */
const STACK_FRAMES = 32;

let api = builtIn;

/** From now on programs get this module's build of the API. */
export function useApi(module: Record<string, unknown>): void {
  api = module as typeof builtIn;
  noteApiFile(api.ownStack());
}

/** src/bindings/js/caller.rs asks it. */
const caller = {
  serial: () => api.callSerial(),
  site(): string {
    const place = programPlace(new Error().stack);
    return place ? `${api.currentCall()}\n${place.file}\n${place.line}` : api.currentCall();
  },
};

function prepare(runtime: Runtime): void {
  (Error as { stackTraceLimit?: number }).stackTraceLimit = STACK_FRAMES;
  runtime.engine.setCaller(caller);
  captureConsole((stream, text) => runtime.write(stream, encoder.encode(text)));
}

/** A module's top level runs in `load`, and may print. */
export async function runScript(
  runtime: Runtime,
  load: () => Promise<RankProgram>,
  args: Packed,
): Promise<Packed | undefined> {
  prepare(runtime);
  const program = await load();
  runtime.program = program;
  const backend = new api.NativeBackend(runtime);
  try {
    return await api.runOnBackend(backend, program, args, runtime.host, () => runtime.throwIfStopped());
  } finally {
    backend.close();
  }
}

/** One rank of a service. Its backend is open only during a call. */
export class ServiceRank {
  readonly #runtime: Runtime;
  readonly #functions: Record<string, RankProgram>;
  readonly #module: object;
  readonly #backend: builtIn.NativeBackend;
  readonly #rank: builtIn.ScriptRank;

  /** The module has loaded by now. What it printed is no call's, and went to the console. */
  constructor(runtime: Runtime, functions: Record<string, RankProgram>) {
    prepare(runtime);
    this.#runtime = runtime;
    this.#functions = { ...functions };
    this.#module = functions;
    this.#backend = new api.NativeBackend(runtime);
    this.#rank = new api.ScriptRank(this.#backend, runtime.host, () => runtime.throwIfStopped());
    this.#backend.pause();
  }

  async call(name: string, args: Packed | undefined): Promise<Packed | undefined> {
    const program = this.#functions[name] as RankProgram;
    this.#runtime.program = program;
    this.#runtime.engine.setCaller(caller);
    try {
      this.#backend.resume();
      return await this.#rank.run(program.bind(this.#module), args);
    } finally {
      this.#backend.pause();
    }
  }
}
