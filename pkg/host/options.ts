/** The options of `run` and `createWorld`, their limits, and their checking. */
import { TuttiError } from '../error.ts';
import type { Network } from '../net/types.ts';
import type { Undeclared } from '../rank/mpi.ts';
import type { Trace, TraceOptions } from '../trace/types.ts';
import { isA, isBytes } from '../values/realm.ts';
import { MAX_RANKS } from '../worker/protocol.ts';

export { MAX_RANKS };

/** A network keeps its `Uplink` under this key. Each entry point may hold its own copy of this module. */
export const UPLINK = Symbol.for('tutti.uplink');

/** Under this key, the judge asks for the MiB of each worker's stack. Only Node can choose them. */
export const STACK_MIB = Symbol('stack');

/** Where a piece of output came from. */
export interface OutputOrigin {
  rank: number;
  stream: 'stdout' | 'stderr';
}

/** Files of the package that an app serves itself, where its Content-Security-Policy forbids `blob:`. */
export interface AssetUrls {
  /** A copy of `tutti-mpi/worker.js`, on the page's origin. */
  worker?: string | URL;
  /** A copy of `tutti-mpi/engine.wasm`, to fetch in place of the embedded one. */
  wasm?: string | URL;
  /** A copy of `tutti-mpi/extended.js`, for the `extended` option. */
  extended?: string | URL;
}

export interface WorldOptions {
  /** How many ranks run on this machine, from 1 to 256. By default, its core count. */
  ranks?: number;
  /** The size of the memory that the ranks share, up to 2 GiB. By default 256 MiB, and more above 64 ranks. */
  heapBytes?: number;
  /**
   * Extra threads that share reductions and packs of 1 MiB or more in `mpi.alloc` memory. Only as many start as
   * there are cores beyond the ranks. By default none.
   */
  helperThreads?: number;
  /** Gives JavaScript programs windows and intercommunicators, whose code a page otherwise does not download. */
  extended?: boolean;
  /** From `join` of `tutti-mpi/webrtc`. Jobs then span its machines, each of which must start them in the same order. */
  network?: Network | undefined;
  urls?: AssetUrls;
  /** Starts the world on workers of your own. Give jobs the same function, as `{ worker }`, and they keep those. */
  worker?: () => object;
  /** @internal */
  [STACK_MIB]?: number;
}

export interface JobOptions<Args = unknown, Emitted = Undeclared> {
  /** `mpi.args`: any value for JavaScript, or `perRank` of one for each rank; strings for C. */
  args?: Args;
  /** Rank 0's standard input. An iterable is read only as far as the program reads. */
  stdin?: string | Uint8Array | AsyncIterable<string | Uint8Array>;
  /** Fails the job with `timeout` this long after its ranks have started. */
  timeoutMs?: number;
  /** Cancels the job, which rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Output as it comes. While a promise that this returns is pending, nothing more is delivered. */
  onOutput?(text: string, origin: OutputOrigin): unknown;
  /** Takes the output as bytes instead. It is then neither decoded nor kept. */
  onBytes?(bytes: Uint8Array, origin: OutputOrigin): unknown;
  /** What ranks pass to `mpi.emit`. A rank waits when it is four values ahead, so a promise paces it. */
  onEmit?(value: Emitted, rank: number): unknown;
  /** Pins the algorithms of collectives, as in `{ bcast: 'binomial' }`. */
  algorithms?: Record<string, string>;
  /** Checks the program strictly. */
  check?: boolean;
  /** Makes wildcard receives match in an order that follows from this number alone, from 0 to 2³² − 1. */
  seed?: number;
  /** Records the job's calls and messages, for the `trace` of its result or its error. */
  trace?: boolean | TraceOptions;
  /** Gets that trace before the job settles, however it ends. It is the only way to the trace of a cancelled job. */
  onTrace?(trace: Trace): void;
}

export type RunOptions<Args = unknown, Emitted = Undeclared> = WorldOptions & JobOptions<Args, Emitted>;

const MiB = 1 << 20;
const MAX_HEAP_BYTES = 2048 * MiB;
/** The most that `setTimeout` can wait: nearly 25 days. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export function defaultHeapBytes(ranks: number): number {
  return Math.max(256, 128 + 2 * ranks) * MiB;
}

/** Below this, not even the workers' stacks fit. */
export function leastHeapBytes(ranks: number): number {
  return (4 + ranks / 2) * MiB;
}

export type Rule = [expected: string, accepts: (value: unknown) => boolean];

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
/** An array or a `Map` has no named entries to check. */
const isRecord = (value: unknown, accepts: (entry: [string, unknown]) => boolean) =>
  isObject(value) && !(Symbol.iterator in value) && Object.entries(value).every(accepts);
const MAX_WORD = 2 ** 32 - 1;
const isWord = (value: unknown) => typeof value === 'number' && value >>> 0 === value;
export const callback: Rule = ['a function', (value) => typeof value === 'function'];
const flag: Rule = ['true or false', (value) => typeof value === 'boolean'];
export const wholeUpTo = (most: number): Rule => [
  `a whole number from 1 to ${most}`,
  (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most,
];

export const worldRules: Record<keyof WorldOptions & string, Rule> = {
  ranks: wholeUpTo(MAX_RANKS),
  heapBytes: wholeUpTo(MAX_HEAP_BYTES),
  helperThreads: ['a whole number, 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0],
  extended: flag,
  network: ['what join has resolved to', (value) => isObject(value) && UPLINK in value],
  worker: callback,
  urls: [
    '{ worker, wasm, extended } with URLs',
    (value) =>
      isRecord(
        value,
        ([name, url]) =>
          ['worker', 'wasm', 'extended'].includes(name) &&
          (url === undefined || typeof url === 'string' || isA(url, 'URL')),
      ),
  ],
};

export const jobRules: Record<keyof JobOptions, Rule> = {
  args: ['a value', () => true],
  stdin: [
    'a string, a Uint8Array or an async iterable of them',
    (value) =>
      typeof value === 'string' || isBytes(value) || (isObject(value) && Symbol.asyncIterator in value),
  ],
  timeoutMs: [
    `a number above 0 and up to ${MAX_TIMEOUT_MS}`,
    (value) => typeof value === 'number' && value > 0 && value <= MAX_TIMEOUT_MS,
  ],
  signal: ['an AbortSignal', (value) => isA(value, 'AbortSignal')],
  onOutput: callback,
  onBytes: callback,
  onEmit: callback,
  onTrace: callback,
  algorithms: [
    "an object like { bcast: 'binomial' }",
    (value) => isRecord(value, ([, name]) => typeof name === 'string'),
  ],
  check: flag,
  seed: [`a whole number from 0 to ${MAX_WORD}`, isWord],
  trace: [
    'true, false or { maxEvents, payloadBytes } with whole numbers',
    (value) =>
      typeof value === 'boolean' ||
      isRecord(
        value,
        ([name, each]) =>
          ['maxEvents', 'payloadBytes'].includes(name) && (each === undefined || isWord(each)),
      ),
  ],
};

/** The options that go into the engine's `Config` as they are. Across machines, host 0's count. */
const engineOptions = ['algorithms', 'check', 'seed'] as const satisfies (keyof JobOptions)[];

export function engineSettings(options: JobOptions): Record<string, unknown> {
  const { maxEvents, payloadBytes = 0 } = typeof options.trace === 'object' ? options.trace : {};
  return Object.fromEntries([
    ...engineOptions.flatMap((name) =>
      options[name] === undefined || options[name] === false ? [] : [[name, options[name]]],
    ),
    ...(options.trace ? [['trace', { maxEvents, payloadBytes }]] : []),
  ]);
}

/** `misplaced` may say where an option that these rules lack does belong. */
export function checkOptions(
  call: string,
  options: unknown,
  rules: Record<string, Rule>,
  misplaced?: (name: string) => string | false,
): void {
  const refuse = (problem: string): never => {
    throw new TuttiError('invalid-argument', `${call}: ${problem}`);
  };
  if (!isObject(options)) refuse(`the options must be an object, as in { ranks: 4 }, not ${show(options)}`);
  for (const [name, value] of Object.entries(options as object)) {
    const [expected, accepts] =
      (Object.hasOwn(rules, name) ? rules[name] : undefined) ??
      refuse(
        misplaced?.(name) || `there is no option ${name}. The options are ${Object.keys(rules).join(', ')}.`,
      );
    if (value !== undefined && !accepts(value)) refuse(`${name} must be ${expected}, not ${show(value)}`);
  }
}

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  return isObject(value) || typeof value === 'function' ? `this ${typeof value}` : String(value);
}
