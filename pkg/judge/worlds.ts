/** Runs a program in the sandbox under the referee, on workers that stay warm. It knows nothing of problems. */
import { messageOf, TuttiError } from '../error.ts';
import type { Files } from '../guest/files/system.ts';
import type { Partition } from '../guest/partition/rank.ts';
import { type AssetUrls, defaultHeapBytes, STACK_MIB } from '../host/options.ts';
import { LAUNCH } from '../host/program.ts';
import type { World } from '../host/types.ts';
import { createWorld } from '../host/world.ts';
import type { Launch } from '../worker/runtime.ts';
import { type FolderCall, FolderHost } from './sandbox/folder-host.ts';
import { OutputByRank } from './sandbox/output-by-rank.ts';
import { type Ending, type Limits, RUN_ENDED, type RunPlan, Transcript } from './sandbox/protocol.ts';
import type { Runnable } from './sandbox/runnable.ts';
import { withThreads } from './sandbox/threads/host.ts';
import { DEFAULT_STACK_BYTES } from './stack.ts';
import { plural } from './text.ts';
import { TimeLimit } from './time-limit.ts';
import type { RankOutput } from './types.ts';

export interface Network {
  /** In nanoseconds. */
  latency: number;
  bytesPerSecond: number;
}

type Input = string | Uint8Array;
const bytesOf = (input: Input) => (typeof input === 'string' ? new TextEncoder().encode(input) : input);

type Defaulted = 'stackBytes' | 'fileBytes';

export interface RunRequest {
  ranks: number;
  /** The cores of each rank, for a program that may start threads. By default 1. */
  threads?: number | undefined;
  limits: Omit<Limits, Defaulted> & { [Name in Defaulted]?: number | undefined } & { wallSeconds: number };
  args?: string[] | undefined;
  /** Rank 0's standard input. A function is called only if the program reads. */
  input?: Input | (() => Promise<Input>) | undefined;
  /** What the folder starts with. A name that ends in `/` is an empty folder. */
  files?: Files | undefined;
  network?: Network | undefined;
  /** Instructions in a nanosecond. By default 1. */
  speed?: number | undefined;
  /** The referee's features. */
  forbidden?: string[] | undefined;
  algorithms?: Record<string, string> | undefined;
  /** By rank, for a C program that was rewritten to run in them. */
  partitions?: Partition[] | undefined;
  /** Makes a run that has ended well pass the strict checks too. */
  check?: boolean | undefined;
}

export interface Run {
  ending: Exclude<
    Ending,
    { aborted: string } | { mistake: string } | { harnessFault: string } | { judgeFault: string }
  >;
  /** With which the program exited, unless it crashed or was stopped. */
  status: number | undefined;
  /** The bytes of `stdout`. */
  output: Uint8Array;
  stdout: string;
  stderr: string;
  byRank: RankOutput[];
  /** The bytes on both streams. */
  printed: number;
  printedLate: boolean;
  /** Whether it was the limit on real time that ended it. */
  overran: boolean;
  /** The files that it made or changed, and the names that it sought in vain. */
  written: Record<string, Uint8Array>;
  missing: string[];
  /** Whether a rank read what another had written, which no figure counts. */
  passedDataInFiles: boolean;
  /** Of the strict checks. */
  warnings: string[];
}

/** What was asked for cannot run, whatever the submission. */
export class SetupMistake {
  constructor(
    readonly about: 'algorithms' | 'harness',
    readonly message: string,
  ) {}
}

/** The harness failed in a way that no submission can cause. The message may quote the input. */
export class HarnessFault {
  constructor(readonly message: string) {}
}

export const DEFAULT_NETWORK: Network = { latency: 10_000, bytesPerSecond: 1e9 };

const [FILE_BYTES_PER_RANK, LEAST_FILE_BYTES] = [16 * 2 ** 20, 64 * 2 ** 20];
/** Node 20's optimised frames of QuickJS take 5.3 times what the meter counts, which is at most 32 MiB. */
const WORKER_STACK_MIB = 256;
/** The workers that are kept beside those in use. */
const SPARE_RANKS = 24;

export class WorldCache {
  readonly #urls: AssetUrls | undefined;
  /** By their ranks, the last one used at the end. */
  readonly #worlds = new Map<number, World>();

  constructor(urls: AssetUrls | undefined) {
    this.#urls = urls;
  }

  async #world(ranks: number): Promise<World> {
    const warm = this.#worlds.get(ranks);
    this.#worlds.delete(ranks);
    for (const [size, spare] of this.#worlds) {
      if ([...this.#worlds.keys()].reduce((sum, each) => sum + each) <= SPARE_RANKS) break;
      this.#worlds.delete(size);
      void spare.close();
    }
    // The engine sizes its segments and its eager messages by the heap, so that depends on the ranks alone.
    const heapBytes = defaultHeapBytes(ranks);
    const world =
      warm ??
      (await createWorld({ ranks, heapBytes, urls: this.#urls ?? {}, [STACK_MIB]: WORKER_STACK_MIB }));
    this.#worlds.set(ranks, world);
    return world;
  }

  /**
   * Throws a {@link SetupMistake}, a {@link HarnessFault}, or a `TuttiError` if the machine fails. The strict checks
   * add messages and waits, so they get a run of their own, and change no figure.
   */
  async run(runnable: Runnable, request: RunRequest, signal: AbortSignal): Promise<Run> {
    const plain = await this.#runOnce(runnable, { ...request, check: false }, signal);
    if (!request.check || !('tally' in plain.ending)) return plain;
    // At worst, the checks make the ranks work one after another, and each report to rank 0 and hear back.
    const limits = { ...request.limits, instructions: 2 * request.ranks * request.limits.instructions };
    const strict = await this.#runOnce(runnable, { ...request, limits }, signal);
    return 'tally' in strict.ending ? { ...plain, warnings: strict.warnings } : strict;
  }

  async #runOnce({ runner, program }: Runnable, request: RunRequest, signal: AbortSignal): Promise<Run> {
    const { ranks, args = [], input = '', files = {}, forbidden = [], algorithms = {} } = request;
    const { network = DEFAULT_NETWORK, speed = 1, check = false } = request;
    const {
      wallSeconds,
      stackBytes = DEFAULT_STACK_BYTES,
      fileBytes = Math.max(LEAST_FILE_BYTES, ranks * FILE_BYTES_PER_RANK),
      ...limits
    } = request.limits;
    const folder = new FolderHost(files, fileBytes, async () =>
      bytesOf(typeof input === 'function' ? await input() : input),
    );
    const plan: RunPlan<unknown> = {
      program,
      limits: { ...limits, stackBytes, fileBytes },
      speed,
      args,
      input: typeof input === 'function' ? undefined : bytesOf(input),
      folderChanges: folder.changes,
      transcript: Transcript.allocate(limits.outputBytes),
      outputByRank: OutputByRank.allocate(ranks),
    };
    const transcript = new Transcript(plan.transcript);
    // The referee's unit of time is the instruction.
    const referee = {
      latency: Math.max(1, Math.round(network.latency * speed)),
      bytesPerSecond: Math.max(1, Math.round(network.bytesPerSecond / speed)),
      deadline: Math.min(limits.instructions, Number.MAX_SAFE_INTEGER),
      forbidden,
    };
    const plain: Launch = {
      runner,
      program: plan,
      config: { referee },
      onMessage: (message) => folder.serve(message as FolderCall),
      begin: () =>
        request.partitions?.map((partition) => ({ kind: 'launch', runner, program: { ...plan, partition } })),
    };
    const launch =
      'threaded' in program && program.threaded ? withThreads(plain, request.threads ?? 1) : plain;
    const world = await this.#world(ranks);
    const expired = new AbortController();
    const limit = new TimeLimit('the run', wallSeconds, expired, () => transcript.begun === ranks);
    let failure: unknown;
    let warnings: string[] = [];
    try {
      const stop = AbortSignal.any([signal, expired.signal]);
      const result = await world.run({ [LAUNCH]: launch } as never, { signal: stop, algorithms, check });
      warnings = (result.warnings ?? []).map(({ code, message }) => `warning[${code}]: ${message}`);
    } catch (error) {
      signal.throwIfAborted();
      // No rank has started, and the engine takes nothing else from the request unchecked.
      if (error instanceof TuttiError && error.code === 'invalid-argument' && error.rank === undefined)
        throw new SetupMistake('algorithms', error.message);
      failure = error;
    } finally {
      limit.stop();
    }
    let { ending } = transcript;
    if (ending && 'aborted' in ending && messageOf(failure).endsWith(RUN_ENDED))
      ending = { verdict: 'RTE', message: ending.aborted };
    let overran = false;
    // Whatever a submission does, a rank records it. What is left is the time limit, and failures of the machine.
    if (!ending || 'aborted' in ending) {
      if (!limit.usedUp) throw failure;
      overran = true;
      ending = { verdict: 'TLE', message: `it did not end within ${wallSeconds} s of real time` };
    }
    if ('mistake' in ending) throw new SetupMistake('harness', ending.mistake);
    if ('harnessFault' in ending) throw new HarnessFault(ending.harnessFault);
    if ('judgeFault' in ending) {
      const code = transcript.begun < ranks ? 'startup-failed' : 'rank-failed';
      throw new TuttiError(code, `the judge failed to run ${plural(ranks, 'rank')}: ${ending.judgeFault}`);
    }
    if ('tally' in ending) ending.tally.time = Math.round(ending.tally.time / speed);
    const output = transcript.bytes('stdout');
    return {
      ending,
      status: 'tally' in ending ? 0 : 'status' in ending ? ending.status : undefined,
      overran,
      printed: transcript.printed,
      printedLate: transcript.printedLate,
      output,
      stdout: new TextDecoder().decode(output),
      stderr: new TextDecoder().decode(transcript.bytes('stderr')),
      byRank: new OutputByRank(plan.outputByRank).read(),
      warnings,
      ...folder.outcome(),
    };
  }

  async close(): Promise<void> {
    const worlds = [...this.#worlds.values()];
    this.#worlds.clear();
    await Promise.all(worlds.map((world) => world.close()));
  }
}
