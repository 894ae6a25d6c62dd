/**
 * Connects a wasm program to the engine's C binding (src/bindings/c). The program's imports are the engine's own
 * exports, so a call goes from wasm to wasm, and the engine reaches back through its function table.
 */

import { TuttiError } from '../error.ts';
import { PHASES, ROUTINES } from '../interface.ts';
import type { Runtime } from '../worker/runtime.ts';
import {
  bytesOf,
  hasMultiMemory,
  MAX_PEERS,
  type PeerCopier,
  peerCopier,
  scriptCopier,
  wasmCopier,
} from './copy.ts';
import type { MpiFiles } from './files/mpi.ts';
import { FIRST_WIDE_FORMAT, manifestOf } from './format.ts';
import type { Frame } from './lines.ts';
import { type Partition, sizeOf } from './partition/rank.ts';
import { allocatesShared, type SharedWindows, windowHooks } from './shared-windows/rank.ts';
import type { SpawnHooks } from './spawn/requests.ts';

/** Where in its function table each engine instance keeps the copiers: its own, one for each local rank, and last that of shared windows. Jobs take turns with the same entries. */
const tableBases = new WeakMap<WebAssembly.Table, number>();

const WINDOWS_ENTRY = (1 + MAX_PEERS) * ROUTINES.length;
const TABLE_ENTRIES = WINDOWS_ENTRY + ROUTINES.length;

/** `mpi.h` names the first. A side module of Pyodide can import only from the second. */
const IMPORT_MODULES = ['mpi', 'env'];

/** A pointer or a `size_t`: a `bigint` in a 64-bit program. */
type Word = number | bigint;

interface GuestExports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  malloc(bytes: Word): Word;
  free(address: Word): void;
}

/** An instance, or what stands for one that exports these under other names. */
export type Guest = WebAssembly.Instance | { exports: GuestExports };

export interface MpiOptions {
  /** What `MPI_Get_processor_name` gives. */
  hostname: string;
  /** Unless the program has no call on files. */
  files?: MpiFiles;
  /** Prints a warning, unless one has been printed. */
  warnOnce(text: string): void;
  /** Set to false to copy by JavaScript even where wasm could do it. */
  multiMemory?: boolean | undefined;
  /** The memories of this machine's ranks, by local rank, if they are to reach each other's. */
  peers?: WebAssembly.Memory[] | undefined;
  /** If the program has only a part of its memory. */
  partition?: Partition | undefined;
  /** If the program was rewritten to see them, or else the reason why its ranks cannot share memory. */
  windows?: SharedWindows | string | undefined;
  /** Unless the job is one in which the engine refuses to spawn. */
  spawn?: SpawnHooks;
  /** The program's line in the call under way. */
  place?(): Frame | undefined;
  /** Hears of what leaves a callback. The program must not get to catch it, with the MPI call left half done. */
  escaped?(error: unknown): void;
  /** Ends the job with the error of an MPI call, while the program is still in that call. If it returns, so does the call, with the error's code. */
  fail(error: TuttiError): void;
  /** For a program that can have threads. Its rank must not wait for the host through the engine until `close`. */
  threads?: MpiThreads | undefined;
}

export interface MpiThreads {
  /** How many of the rank's threads are not blocked outside MPI. Whoever lowers that must then ring the doorbell. */
  running(): number;
  /** That of the thread which this worker runs, for the trace. */
  number?(): number;
  /** On every thread but the first: what that was given as {@link Mpi.shared}. */
  token?: number | undefined;
}

export interface Mpi {
  /** The program's `mpi` import module. */
  imports: WebAssembly.ModuleImports;
  /** Call it before the program runs. */
  attach(instance: Guest): void;
  /** Set by `attach` on the first thread of a program with threads. `doorbell` is an address in the heap. */
  shared?: { token: number; doorbell: number };
  /** Call it when a thread has ended. */
  leave(): void;
  /**
   * Call it once the program has exited with success, on any thread that is attached. It frees what the program left
   * behind. The rank is then this worker's, and the calls of other threads fail with `aborted`.
   */
  close(): (typeof PHASES)[number];
}

/** The calls that a module imports. */
const callsOf = (program: WebAssembly.Module) =>
  WebAssembly.Module.imports(program).flatMap(({ module, name }) =>
    IMPORT_MODULES.includes(module) ? name : [],
  );

/** `program` is a module, or for a 32-bit one that is running already, the names of the calls that it wants. */
export function openMpi(
  runtime: Pick<Runtime, 'engine' | 'exports' | 'memory'>,
  program: WebAssembly.Module | string[],
  options: MpiOptions,
): Mpi {
  const engine = runtime.exports as unknown as Record<string, unknown>;
  const table = engine.__indirect_function_table as WebAssembly.Table;
  const tableBase = tableBases.get(table) ?? table.grow(TABLE_ENTRIES);
  tableBases.set(table, tableBase);

  const manifest = Array.isArray(program) ? undefined : manifestOf(program);
  const wide = typeof manifest === 'object' && manifest.format >= FIRST_WIDE_FORMAT;
  const word = (value: number): Word => (wide ? BigInt(value) : value);

  // A later version may have more calls, and a program that only mentions one still runs.
  const unsupported = (name: string) => () =>
    options.fail(new TuttiError('unsupported', `this version has no ${name}; update tutti-mpi`));
  const imports: WebAssembly.ModuleImports = Object.create(null);
  for (const name of Array.isArray(program) ? program : callsOf(program)) {
    // Only the binding's exports have this prefix. The engine's others would give away the heap.
    if (!name.startsWith('MPI_')) continue;
    imports[name] = (engine[wide ? name.replace('MPI_', 'MPI64_') : name] ??
      unsupported(name)) as () => never;
  }

  /** Gives the hooks of src/bindings/c/windows/shared.rs. */
  function joinWindows(memory: WebAssembly.Memory, byWasm: boolean) {
    const { windows } = options;
    if (typeof windows !== 'object')
      return { whyUnshared: !Array.isArray(program) && allocatesShared(program) ? windows : undefined };
    const copier = peerCopier(windows.pages.memory, memory, runtime.memory, byWasm);
    for (const [index, name] of ROUTINES.entries())
      table.set(tableBase + WINDOWS_ENTRY + index, copier[name]);
    return windowHooks(windows, tableBase + WINDOWS_ENTRY);
  }

  const mpi: Mpi = {
    imports,
    attach(instance) {
      const {
        memory,
        __indirect_function_table: functions,
        malloc,
        free,
      } = instance.exports as unknown as GuestExports;
      const { hostname, threads, partition, peers = [], multiMemory = true } = options;
      const byWasm = multiMemory && !partition && hasMultiMemory();
      const copiers: Partial<PeerCopier>[] = [
        byWasm ? wasmCopier(memory, runtime.memory) : scriptCopier(memory, runtime.memory, partition),
        ...peers.map((peer) => peerCopier(peer, memory, runtime.memory, byWasm)),
      ];
      const routines = copiers.flatMap((copier) => ROUTINES.map((name) => copier[name] ?? null));
      for (const [index, routine] of routines.entries()) table.set(tableBase + index, routine);
      const forPeers =
        peers.length > 0 ? tableBase + (1 + peers.indexOf(memory)) * ROUTINES.length : undefined;
      const hooks = {
        ...joinWindows(memory, byWasm),
        ...options.spawn,
        memoryBytes: () => (partition ? sizeOf(instance as WebAssembly.Instance) : bytesOf(memory)),
        usesSessions: 'MPI_Session_init' in imports,
        runningThreads: () => threads?.running(),
        threadNumber: () => threads?.number?.() ?? 0,
        ended: () => options.fail(new TuttiError('aborted', 'the job has ended')),
        malloc: (bytes: number) => Number(malloc(word(bytes))),
        free: (address: number) => free(word(address)),
        isFunction: (pointer: number) => pointer < functions.length && functions.get(pointer) !== null,
        invoke: (pointer: number, args: BigInt64Array, wideArgs: number) => {
          const values: Word[] = [];
          for (const value of args) values.push((wideArgs >> values.length) & 1 ? value : Number(value));
          try {
            return functions.get(pointer)(...values);
          } catch (error) {
            options.escaped?.(error);
            throw error;
          }
        },
        place() {
          const frame = options.place?.();
          return frame ? `${frame.file}\n${frame.line}` : '';
        },
        files: options.files,
        warnOnce: options.warnOnce,
        fail: options.fail,
        abort(exitCode: number) {
          options.fail(new TuttiError('aborted', `MPI_Abort was called with code ${exitCode}`, { exitCode }));
        },
      };
      if (threads?.token !== undefined)
        return runtime.engine.joinCBinding(tableBase, wide, hooks, threads.token);
      const doorbell = threads && runtime.engine.ownDoorbell();
      const token = runtime.engine.openCBinding(
        tableBase,
        forPeers,
        wide,
        hooks,
        hostname,
        threads !== undefined,
      );
      if (token !== undefined && doorbell !== undefined) mpi.shared = { token, doorbell };
    },
    leave() {
      runtime.engine.leaveCBinding();
      // Or else an idle worker would keep the program's memory alive.
      for (let index = 0; index < TABLE_ENTRIES; index++) table.set(tableBase + index, null);
    },
    close() {
      const phase = PHASES[runtime.engine.closeCBinding()] ?? 'unused';
      mpi.leave();
      return phase;
    },
  };
  return mpi;
}
