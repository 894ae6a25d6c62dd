// Runs a compiled program to its end as one process, and explains a crash in C's terms.
// It knows nothing of jobs or of MPI, whose imports the caller gives. The program reaches only those
// imports and its `System`, so a caller that runs untrusted code decides all that it can do.

import { MAX_PAGES, PAGE_BYTES } from './binary.ts';
import { originalOffset } from './binutils.ts';
import { PIPES } from './files/streams.ts';
import { FIRST_WIDE_FORMAT, type Manifest, manifestOf, STACK_BYTES } from './format.ts';
import type { Frame } from './lines.ts';
import { isStackOverflow, TOO_DEEP } from './overflow.ts';
import { enter, type Partition, sizeOf } from './partition/rank.ts';
import { relocateCalls } from './partition/wasi.ts';
import { connect, type SharedWindows } from './shared-windows/rank.ts';
import { stageCalls } from './shared-windows/wasi.ts';
import { formatFrames, type SymbolOptions, Symbols } from './stack.ts';
import type { Thread } from './threads/slots.ts';
import { Process, type System } from './wasi.ts';
import { isZero, PAGE_WORDS } from './wipe.ts';

export interface ProgramOptions extends SymbolOptions {
  system: System;
  rank: number;
  hostname: string;
  /** Of the machine, and how many ranks share them. By default one of each. */
  cores?: number;
  localRanks?: number;
  /** Further import modules, such as `mpi`. Without those of threads in `tutti`, the program fails if it starts one. */
  imports?: WebAssembly.Imports;
  /** The most memory that the program may have, with its stack. Beyond it `malloc` gives null. */
  memoryBytes?: number;
  /** In place of a new one, for a program that imports a shared one. */
  memory?: WebAssembly.Memory | undefined;
  /** In place of a memory, for a program that was rewritten to run in one. */
  partition?: Partition | undefined;
  /** For a program that was rewritten to see them. */
  windows?: SharedWindows | undefined;
  /** Hears that the program or its thread has failed, before its unfinished line is printed. */
  onFailure?(): void;
  /** Refuses, before any of its code runs, a program with an import for which this is false. */
  allowImport?(module: string, name: string): boolean;
}

/** `refused` and `memory` come before the program runs. */
export type FaultKind = 'refused' | 'memory' | 'stack' | 'crash';

export class Fault extends Error {
  readonly kind: FaultKind;
  readonly frames: Frame[];

  constructor(kind: FaultKind, cause: string, frames: Frame[] = []) {
    super(frames.length > 0 ? `${cause}\n${formatFrames(frames)}` : cause);
    this.kind = kind;
    this.frames = frames;
  }
}

/** The lowest bytes of memory, at the far end of the stack. They stay zero unless a null pointer is written through. */
const NULL_PAGE_BYTES = PAGE_WORDS * Int32Array.BYTES_PER_ELEMENT;
const NULL_WRITE = 'bad address: a null pointer was written through';
const FIND_NULL = '`tutti run --check`, or compiling with --check, finds the line';
const MAX_TEXT_BYTES = 1024;
const STACK_FRAMES = 100;
/** How many C++ exceptions keep the stack of their throw. */
const RECENT_THROWS = 16;

const MAIN_STACK = { stackLow: NULL_PAGE_BYTES, stackHigh: STACK_BYTES };

/** Engines word their traps differently. The first match wins. */
const TRAPS: [RegExp, string][] = [
  [
    /table|null function|indirect call|signature|call_indirect/i,
    'bad function pointer: it is null, or has another type than the call',
  ],
  [/out of bounds/i, 'bad address: a pointer or an array index lies outside the memory'],
  [/by zero/i, 'integer division by zero'],
  [/overflow|unrepresentable/i, 'integer overflow in a division'],
  [/unreachable/i, 'undefined behaviour: the program reached code that the compiler took to be impossible'],
];

const mebibytes = (bytes: number) => `${Math.ceil(bytes / 2 ** 20)} MiB`;

export class Program {
  readonly instance: WebAssembly.Instance;
  readonly memory: WebAssembly.Memory;
  readonly symbols: Symbols;
  readonly #process: Process;
  readonly #partition: Partition | undefined;
  readonly #onFailure: (() => void) | undefined;
  /** By the exception's address. */
  readonly #throws = new Map<number, Error>();
  /** Where the exception was thrown that is ending the program. */
  #fatalThrow: Error | undefined;
  #nullPage: Int32Array | undefined;
  #nullWriteSeen = false;
  /** Of the thread that runs. */
  #stack = MAIN_STACK;

  /** Instantiates the program, or throws a `Fault`. */
  constructor(module: WebAssembly.Module, options: ProgramOptions) {
    const manifest = manifestOf(module);
    if (typeof manifest === 'string') throw new Fault('refused', manifest);
    const {
      system,
      rank,
      hostname,
      cores = 1,
      localRanks = 1,
      partition,
      windows,
      allowImport = () => true,
    } = options;
    this.#partition = partition;
    this.#onFailure = options.onFailure;
    const moves = (partition ?? windows)?.moves;
    const { originalOffset: beforeMetering = (offset: number) => offset } = options;
    const moved = moves && {
      originalOffset: (offset: number) => beforeMetering(originalOffset(moves, offset)),
    };
    this.symbols = new Symbols(module, manifest, { ...options, ...moved });
    this.memory = partition?.memory ?? options.memory ?? createMemory(manifest, options.memoryBytes);
    // A prompt must show where somebody may wait for it. Elsewhere it would only mix with other ranks' lines.
    const { stdin } = system.streams ?? PIPES;
    const prompts = stdin === 'pipe' || stdin === 'terminal';
    this.#process = new Process({
      ...system,
      read: (length, at) => {
        if (prompts) this.flush();
        return system.read(length, at);
      },
      write: (stream, data) => {
        this.#checkNullPage();
        system.write(stream, data);
      },
    });
    const refuse = (cause: string) => () => {
      throw this.#fault('crash', cause, new Error());
    };
    const noThreads = refuse('pthread_create was called, but this rank may have only one thread');
    const imports: WebAssembly.Imports = {
      ...options.imports,
      env: { memory: this.memory },
      ...(windows && { windows: { memory: windows.pages.memory } }),
      wasi_snapshot_preview1: this.#systemCalls(manifest, options),
      tutti: {
        rank: () => rank,
        cores: () => cores,
        local_ranks: () => localRanks,
        hostname: (at: number, size: number) =>
          this.#bytes(at, size - 1).set(new TextEncoder().encode(hostname).subarray(0, size - 1)),
        thrown: (address: number) => this.#noteThrow(address >>> 0),
        fault: (at: number) => {
          const text = this.#bytes(at, MAX_TEXT_BYTES);
          const cause = new TextDecoder().decode(text.slice(0, text.indexOf(0)));
          throw this.#fault('crash', cause, this.#fatalThrow ?? new Error());
        },
        thread_call: (start: number, argument: bigint, unwinding: number) =>
          this.#callStart(start >>> 0, argument, unwinding >>> 0),
        thread_spawn: noThreads,
        thread_interrupt: noThreads,
        futex_wake: noThreads,
        futex_wait: refuse('deadlock: the only thread is blocked, and no other can wake it'),
        ...options.imports?.tutti,
      },
    };
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      if (
        !Object.hasOwn(imports, from) ||
        !Object.hasOwn(imports[from] ?? {}, name) ||
        !allowImport(from, name)
      ) {
        throw new Fault('refused', `the program imports ${from}.${name}, which is not available to it`);
      }
    }
    this.instance = new WebAssembly.Instance(module, imports);
    if (partition) enter(this.instance, partition, manifest.pages);
    if (windows) connect(this.instance, windows, this.memory);
  }

  #systemCalls({ format }: Manifest, { system, partition, windows }: ProgramOptions): Process['imports'] {
    const { imports } = this.#process;
    if (partition) return relocateCalls(imports, partition, () => sizeOf(this.instance), system);
    if (!windows) return imports;
    const library = (name: string) => (value: number) =>
      Number(
        (this.instance.exports[name] as CallableFunction)(
          format >= FIRST_WIDE_FORMAT ? BigInt(value) : value,
        ),
      );
    const own = { memory: this.memory, malloc: library('malloc'), free: library('free') };
    return stageCalls(imports, own, windows.pages.memory);
  }

  /** Returns the exit status, or throws a `Fault`. What an import throws passes through. */
  run(): number {
    return this.#explained(() => {
      const status = this.#process.run(this.instance, () => this.#enter('_start'), this.#partition?.base);
      this.#checkNullPage();
      return status;
    });
  }

  /** Like `run`, for a thread that another instance has created. Gives a status only if the thread calls `exit`. */
  runThread(thread: Thread): number | undefined {
    this.#stack = thread;
    this.#stackPointer.value = BigInt(thread.stackHigh);
    (this.instance.exports.__stack_limit as WebAssembly.Global).value = BigInt(thread.stackLow);
    return this.#explained(() =>
      this.#process.runThread(this.instance, () => this.#enter('__tutti_run_thread', thread.thread)),
    );
  }

  /** The path in the file system for a name that the program gives now. */
  pathOf(name: string): string {
    return this.#process.pathOf(name, this.instance, this.#partition?.base);
  }

  #explained<T>(run: () => T): T {
    const errors = Error as { stackTraceLimit?: number };
    const { stackTraceLimit } = errors;
    errors.stackTraceLimit = STACK_FRAMES;
    try {
      return run();
    } catch (error) {
      const explained = this.#explain(error);
      this.#onFailure?.();
      this.#rescueOutput();
      throw explained;
    } finally {
      errors.stackTraceLimit = stackTraceLimit;
      this.#process.close();
    }
  }

  /** The C functions that are under way, innermost first. */
  callers(): Frame[] {
    return this.symbols.frames(new Error().stack ?? '');
  }

  /** The innermost line of the user's source in the call that is under way. It takes some microseconds. */
  callSite(): Frame | undefined {
    return this.callers().find(({ file, line }) => file && line);
  }

  #bytes(at: number, length: number): Uint8Array {
    const { base, limit } = this.#partition ?? {};
    return new Uint8Array(this.memory.buffer, base, limit).subarray(at >>> 0, (at >>> 0) + length);
  }

  /** Prints the unfinished line. */
  flush(): void {
    (this.instance.exports.__tutti_flush as () => void)();
  }

  get #stackPointer(): WebAssembly.Global {
    return this.instance.exports.__stack_pointer as WebAssembly.Global;
  }

  /** Prints the unfinished line of a program that has failed, unless the failure was in printing. */
  #rescueOutput(): void {
    this.#nullWriteSeen = true;
    const pointer = this.#stackPointer;
    const { stackHigh } = this.#stack;
    pointer.value = typeof pointer.value === 'bigint' ? BigInt(stackHigh) : stackHigh;
    try {
      this.flush();
    } catch {
      // The first failure is the one to report.
    }
  }

  #nullPageWritten(): boolean {
    // An unshared memory's growth leaves a view empty.
    if (!this.#nullPage?.length)
      this.#nullPage = new Int32Array(this.memory.buffer, this.#partition?.base, PAGE_WORDS);
    return !isZero(this.#nullPage, 0);
  }

  #checkNullPage(): void {
    if (this.#nullWriteSeen || !this.#nullPageWritten()) return;
    throw this.#fault('crash', `${NULL_WRITE} some time before this; ${FIND_NULL}`, new Error());
  }

  #fault(kind: FaultKind, cause: string, { stack = '' }: Error): Fault {
    return new Fault(kind, cause, this.symbols.frames(stack));
  }

  #enter(name: string, argument?: number): void {
    try {
      (this.instance.exports[name] as (argument?: number) => void)(argument);
    } catch (error) {
      this.terminateFor(error);
      throw error;
    }
  }

  /** Calls a thread's start routine, whatever its type, and catches what `pthread_exit` throws. */
  #callStart(pointer: number, argument: bigint, unwinding: number): bigint {
    const { __indirect_function_table: functions, __cpp_exception: tag } = this.instance.exports;
    const table = functions as WebAssembly.Table;
    const start = pointer < table.length && table.get(pointer);
    // A parameter of the other width refuses its argument before the routine begins.
    for (const value of start ? [argument, Number(BigInt.asIntN(32, argument))] : []) {
      try {
        const result: unknown = start(value);
        return typeof result === 'bigint' ? result : BigInt(Number(result) | 0);
      } catch (error) {
        const isException = error instanceof WebAssembly.Exception && error.is(tag as never);
        if (isException && Number(error.getArg(tag as never, 0)) === unwinding) return 0n;
        if (!(error instanceof TypeError)) throw error;
      }
    }
    throw new Fault(
      'crash',
      "bad function pointer: a thread's start routine is null, or takes more than one pointer",
    );
  }

  #noteThrow(address: number): void {
    this.#throws.delete(address);
    this.#throws.set(address, new Error());
    if (this.#throws.size > RECENT_THROWS) this.#throws.delete(this.#throws.keys().next().value as number);
  }

  /** If `error` is a C++ exception that has left the program, ends that through `std::terminate`, which throws. */
  terminateFor(error: unknown): void {
    const { __cpp_exception: tag, __tutti_uncaught: uncaught } = this.instance.exports as Record<
      string,
      unknown
    >;
    if (typeof uncaught !== 'function' || !(error instanceof WebAssembly.Exception)) return;
    if (!error.is(tag as WebAssembly.Tag)) return;
    const address = error.getArg(tag as WebAssembly.Tag, 0) as bigint;
    this.#fatalThrow = this.#throws.get(Number(address));
    uncaught(address);
  }

  #explain(error: unknown): unknown {
    if (error instanceof WebAssembly.Exception)
      return new Fault('crash', 'longjmp was called for a function that had returned');
    if (!(error instanceof Error) || error instanceof Fault) return error;
    if (isStackOverflow(error)) return this.#fault('stack', TOO_DEEP, error);
    if (!(error instanceof WebAssembly.RuntimeError)) return error;
    // A stack that runs past address 0 wraps around to the top.
    const top = Number(this.#stackPointer.value) >>> 0;
    const { stackLow, stackHigh } = this.#stack;
    if (top < stackLow || top > stackHigh) {
      const arrays =
        this.#stack === MAIN_STACK
          ? 'make large arrays static or malloc them'
          : 'malloc large arrays or ask for more with pthread_attr_setstacksize (in OpenMP, OMP_STACKSIZE)';
      // A thread's has a little more than was asked for.
      const bytes = stackHigh - stackLow;
      const size = bytes < 2 ** 20 ? `${bytes >> 10} KiB` : `${Math.round(bytes / 2 ** 20)} MiB`;
      return this.#fault(
        'stack',
        `stack overflow: the stack holds ${size}; ${arrays}, and check that recursion ends`,
        error,
      );
    }
    if (this.#nullPageWritten()) return this.#fault('crash', NULL_WRITE, error);
    const mismatch = /signature_mismatch:(\w+)/.exec(error.stack ?? '');
    if (mismatch)
      return this.#fault(
        'crash',
        `${mismatch[1]} was called with another type than it is defined with; declare it`,
        error,
      );
    return this.#fault(
      'crash',
      TRAPS.find(([pattern]) => pattern.test(error.message))?.[1] ?? error.message,
      error,
    );
  }
}

export function createMemory(
  { format, pages, threads }: Manifest,
  limit = MAX_PAGES * PAGE_BYTES,
  shared = threads,
): WebAssembly.Memory {
  const maximum = Math.min(Math.floor(limit / PAGE_BYTES), MAX_PAGES);
  const need = `the program's stack and static data need ${mebibytes(pages * PAGE_BYTES)}`;
  if (pages > maximum) throw new Fault('memory', `${need}, and its limit is ${mebibytes(limit)}`);
  try {
    if (format >= FIRST_WIDE_FORMAT) return new WebAssembly.Memory({ initial: pages, maximum, shared });
    return new WebAssembly.Memory({ initial: pages, ...(maximum < MAX_PAGES && { maximum }) });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Fault('memory', `${need}, which could not be had; use fewer ranks or smaller arrays`);
  }
}
