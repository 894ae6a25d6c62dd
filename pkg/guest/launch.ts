// Prepares a compiled C program on the thread that starts the job, and keeps the job's files there.

import { TuttiError } from '../error.ts';
import { cores } from '../platform.ts';
import { isA } from '../values/realm.ts';
import type { Launch, Workers } from '../worker/runtime.ts';
import { bytesIn } from './binary.ts';
import { newCounts } from './counts.ts';
import { loadExecutable } from './executable.ts';
import { ExtraWorkers } from './extra-workers.ts';
import { checkArgs, JobFiles } from './files/job.ts';
import type { FileCall } from './files/remote.ts';
import type { Streams } from './files/streams.ts';
import type { Files } from './files/system.ts';
import { type Manifest, withSharedMemory } from './format.ts';
import { RankMemories, reachEachOther } from './memories.ts';
import { partition } from './partition/host.ts';
import { Fault } from './program.ts';
import type { LaunchedProgram } from './runner.ts';
import { closeWindows, openWindows, rewriteForWindows } from './shared-windows/host.ts';
import { allocatesShared } from './shared-windows/rank.ts';
import { Spawner } from './spawn/host.ts';
import { Programs } from './spawn/programs.ts';
import type { SpawnRequest } from './spawn/requests.ts';
import { ThreadHost } from './threads/host.ts';
import type { WorkerRequest } from './threads/threads.ts';

/** A compiled C or C++ program, and what surrounds it. */
export interface WasmProgram {
  /** From `compile` or `tutti cc`. A `Module` saves compiling it for each job. */
  wasm: BufferSource | WebAssembly.Module;
  /** `argv[0]`. */
  name?: string | undefined;
  /** What `getenv` sees. */
  env?: Record<string, string> | undefined;
  /** The files in the program's current folder. They are in memory, and shared by the ranks of a machine. */
  files?: Files | undefined;
  /** When the job ends, however it does, receives the files that it wrote and the names that it sought in vain. */
  onFiles?: ((written: Record<string, Uint8Array>, missing: string[]) => void) | undefined;
  /** In Node, a real folder to start in, in place of `files`. The rest of the disk is within reach too. */
  folder?: string | undefined;
  /** Gives the program for a command of `MPI_Comm_spawn` that names neither a file nor this program. */
  findProgram?:
    | ((command: string) => WasmProgram['wasm'] | undefined | Promise<WasmProgram['wasm'] | undefined>)
    | undefined;
  /** The most memory that each rank may have. Beyond it `malloc` gives null. */
  memoryBytes?: number | undefined;
  /** `false` moves messages as in browsers that lack wasm's multi-memory. */
  multiMemory?: boolean | undefined;
  /** The URL of a copy of `tutti-mpi/c-runner.js`, where a Content-Security-Policy forbids `blob:`. */
  runnerUrl?: string | URL | undefined;
  /** @internal The command's own. */
  streams?: Streams | undefined;
  /** @internal For tests: how many memories the ranks can have. */
  memories?: number | undefined;
}

const invalid = (message: string) => new TuttiError('invalid-argument', message);

/** The program as it runs where ranks reach each other's memories, if it can. */
async function sharedForm(
  wasm: WasmProgram['wasm'],
  module: WebAssembly.Module,
  manifest: Manifest,
): Promise<WebAssembly.Module | undefined> {
  if (manifest.threads) return module;
  const bytes = isA(wasm, 'WebAssembly.Module') ? undefined : withSharedMemory(bytesIn(wasm));
  return bytes && WebAssembly.compile(bytes);
}

async function locateRunner(url: WasmProgram['runnerUrl']): Promise<string> {
  if (url === undefined) return (await import('script:./runner.ts')).default;
  return new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href).href;
}

/** @internal It would bring the engine into the published types. */
export async function launchWasm(
  program: WasmProgram,
  ranks: number,
  args: unknown = [],
  stdin?: unknown,
): Promise<Launch> {
  const { wasm, name = 'a.out', env = {}, memoryBytes, multiMemory, memories } = program;
  checkArgs('C', args, program);
  if (memoryBytes !== undefined && !(memoryBytes > 0))
    throw invalid(`memoryBytes must be positive, not ${memoryBytes}`);
  const [executable, runner] = await Promise.all([loadExecutable(wasm), locateRunner(program.runnerUrl)]);
  const { module, manifest, lines } = executable;
  const spawns = WebAssembly.Module.imports(module).some(({ name }) => name.startsWith('MPI_Comm_spawn'));
  const crowded = await partition({ wasm, manifest, ranks, memoryBytes, memories });
  const hasWindows = ranks > 1 && allocatesShared(module);
  const rewritten = hasWindows
    ? await rewriteForWindows(wasm, crowded !== undefined, multiMemory)
    : undefined;
  const runnable = typeof rewritten === 'object' ? rewritten : { wasm, module: crowded?.module ?? module };
  const reaches = !crowded && reachEachOther(module, ranks, multiMemory);
  const reachable = reaches ? await sharedForm(runnable.wasm, runnable.module, manifest) : undefined;

  const files = new JobFiles(program, stdin);
  let closed = false;
  let threads: ThreadHost | undefined;
  let shared: RankMemories | undefined;
  let spawner: Spawner | undefined;
  let pool: Workers | undefined;

  const launched: LaunchedProgram = {
    module: runnable.module,
    lines,
    args: [name, ...args],
    env,
    folder: files.current,
    streams: files.streams,
    memoryBytes,
    multiMemory,
    cores: cores(),
    counts: newCounts(),
  };
  return {
    runner,
    program: launched,
    config: { spawns },
    begin(job) {
      pool = job.pool;
      const windows =
        typeof rewritten === 'object'
          ? openWindows(rewritten, pool, ranks * (memoryBytes ?? Infinity))
          : rewritten;
      const having = (own: Partial<LaunchedProgram>) =>
        ({ kind: 'launch', runner, program: { ...launched, windows, ...own } }) as const;
      const alike = () => Array.from({ length: ranks }, () => having({}));
      const workers = new ExtraWorkers(job.pool);
      const programs = new Programs({ name, executable }, files.system, program.findProgram);
      spawner = new Spawner(job, workers, programs, launched, having);
      // A used memory may be larger than the program has made it, and a wild pointer into the rest would pass `check`.
      const shares = reachable && !job.check && RankMemories.areAtHand(job.pool, memoryBytes);
      if (!manifest.threads && !shares)
        return crowded?.partitions.map((partition) => having({ partition })) ?? alike();
      try {
        shared = new RankMemories(job.pool, manifest, memoryBytes);
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        if (manifest.threads) throw new TuttiError('out-of-memory', error.message);
        // Each rank tries for a memory of its own, and says so if there is none.
        return alike();
      }
      const { each, areUsed: isUsed } = shared;
      const own = (memory: WebAssembly.Memory) => ({
        module: reachable ?? runnable.module,
        given: { memory, isUsed, peers: reachable && each },
      });
      if (!manifest.threads) return each.map((memory) => having(own(memory)));
      threads = new ThreadHost(job, workers, 0, each, (role) => having({ ...own(role.shared.memory), role }));
      threads.prestart();
      return threads.mainPrograms();
    },
    onMessage(message, wake) {
      if (closed) return;
      if ((message as SpawnRequest).spawn) return spawner?.serve(message as SpawnRequest, wake);
      if ((message as WorkerRequest).workersWanted) {
        threads?.supply();
        return spawner?.supplyThreads();
      }
      files.serve(message as FileCall);
      wake();
    },
    onEnded: (rank) => spawner?.ended(rank),
    close() {
      closed = true;
      spawner?.close();
      shared?.release(threads?.close() ?? true);
      if (pool) closeWindows(pool);
      files.close();
    },
  };
}
