/** A rank's worker: it joins a heap once, then runs one job after another in it. */
import type { Endpoint } from '../endpoint.ts';
import { TuttiError } from '../error.ts';
import * as engine from '../generated/engine.js';
import { parent } from '../platform.ts';
import { type Packed, pack, transferOf } from '../values/packed.ts';
import { SERVER } from './current.ts';
import { describeFailure } from './failure.ts';
import { loadFunctions, loadScript } from './load.ts';
import { importUrl } from './load-url.ts';
import {
  type FromWorker,
  type JobEntry,
  type JobHandle,
  type RunMessage,
  STACK_BYTES,
  type ToWorker,
} from './protocol.ts';
import { type Attachment, RankRuntime } from './rank-runtime.ts';
import type { Runner } from './runtime.ts';
import { runScript, ServiceRank, useApi } from './script.ts';

/**
 * Answers the host from now on, and tells whether this is a worker at all. `main` is the default export of a worker
 * that the user built.
 */
export function serve(main?: unknown): boolean {
  const host: Endpoint<FromWorker, ToWorker> | undefined = parent();
  if (!host) return false;
  // A module that the worker loads may bring a copy of this one, and call `main`.
  const scope = globalThis as { [SERVER]?: Server };
  scope[SERVER] ??= new Server(host);
  scope[SERVER].offer(main);
  return true;
}

function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  first: boolean,
): engine.InitOutput {
  const exports = engine.initSync({ module, memory, thread_stack_size: STACK_BYTES });
  engine.attachThread(first);
  return exports;
}

interface OpenService {
  runtime: RankRuntime;
  rank: ServiceRank;
}

class Server {
  readonly #host: Endpoint<FromWorker, ToWorker>;
  #main: unknown;
  #attachment: Attachment | undefined;
  running: RankRuntime | undefined;
  #service: OpenService | undefined;

  constructor(host: Endpoint<FromWorker, ToWorker>) {
    this.#host = host;
    host.onMessage((message) => this.#handle(message).catch(this.#report));
  }

  /** A worker's own module runs after those that it imports, and before those that jobs load. */
  offer(main: unknown): void {
    if (!this.#attachment) this.#main = main;
  }

  readonly #report = (error: unknown): void => {
    if (this.running) this.running.report(error);
    // What a cancelled call left waiting has now learnt of it, which is no reason to lose the state.
    else if (!(this.#service && error instanceof TuttiError && error.code === 'aborted'))
      (this.#service?.runtime ?? this.#host).post({ type: 'failed', failure: describeFailure(error) });
  };

  async #handle(message: ToWorker): Promise<void> {
    const host = this.#host;
    switch (message.type) {
      case 'attach': {
        const { module, memory, mail, localRank, lazily, api } = message;
        // Not earlier: until now this may be a test runner's thread that has merely imported a rank module.
        host.onError(this.#report);
        let instance: engine.InitOutput | undefined;
        const exports = () => (instance ??= instantiate(module, memory, localRank === 0 && !lazily));
        this.#attachment = { host, exports, memory, mail, localRank };
        if (lazily) return;
        exports();
        if (api) useApi(await importUrl(api));
        return host.post({ type: 'attached' });
      }
      case 'help':
        instantiate(message.module, message.memory, false);
        return engine.help(message.helpers, () => host.post({ type: 'attached' }));
      case 'create':
        return host.post({ type: 'created', job: engine.createJob(message.config) as JobHandle });
      case 'run': {
        const runtime = new RankRuntime(this.#attachment as Attachment, message);
        return this.#run(runtime, message, () => this.#start(runtime, message));
      }
      case 'call': {
        const { runtime, rank } = this.#service as OpenService;
        return this.#run(runtime, message, () => rank.call(message.name, message.args));
      }
      case 'spawned': {
        const { localRank, run } = message;
        const attachment = { ...(this.#attachment as Attachment), localRank };
        attachment.exports();
        const runtime = new RankRuntime(attachment, run);
        return this.#run(runtime, run, () => this.#start(runtime, run));
      }
      case 'assist': {
        const { localRank, run } = message;
        const runtime = new RankRuntime({ ...(this.#attachment as Attachment), localRank }, run);
        return runtime.assist(run, () => this.#start(runtime, run));
      }
    }
  }

  async #run(runtime: RankRuntime, job: JobEntry, program: () => Promise<Packed | undefined>): Promise<void> {
    this.running = runtime;
    const ending = await runtime.complete(job, program);
    this.running = undefined;
    if (ending) this.#host.post(ending, transferOf(ending.result));
  }

  async #start(runtime: RankRuntime, { program, args }: RunMessage): Promise<Packed | undefined> {
    switch (program.kind) {
      case 'script':
        return runScript(runtime, () => loadScript(program.source, this.#main), args as Packed);
      case 'launch':
        return ((await importUrl(program.runner)).default as Runner<unknown>)(runtime, program.program);
      case 'open': {
        const functions = await loadFunctions(program.source, this.#main);
        this.#service = { runtime, rank: new ServiceRank(runtime, functions) };
        return pack(Object.keys(functions));
      }
    }
  }
}
