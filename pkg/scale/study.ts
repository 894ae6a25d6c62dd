/** Runs one program on each count of ranks in the judge's model, and compares the runs. */
import { type ErrorCode, TuttiError } from '../error.ts';
import type { Tally } from '../judge/sandbox/protocol.ts';
import { mostThreads } from '../judge/sandbox/threads/plan.ts';
import { plural } from '../judge/text.ts';
import type { Verdict } from '../judge/types.ts';
import { type Run, SetupMistake, WorldCache } from '../judge/worlds.ts';
import { checkRoom, type Placed, place } from './memories.ts';
import {
  checkLayout,
  checkScaleOptions,
  DEFAULT_MEMORY_BYTES,
  DEFAULT_RANKS,
  inputFor,
  NETWORKS,
} from './options.ts';
import { prepare } from './program.ts';
import type { ScaledProgram, ScaleOptions, ScalingPoint, ScalingStudy } from './types.ts';

/** The sandbox needs limits. These are meant to stop nobody. */
const LIMITS = { instructions: 1e15, outputBytes: 64 * 2 ** 20, fileBytes: 2 ** 30, wallSeconds: Infinity };

/** Any other verdict is `rank-failed`. */
const CODES: Partial<Record<Verdict, ErrorCode>> = {
  CE: 'invalid-argument',
  MLE: 'out-of-memory',
  DEADLOCK: 'deadlock',
  MPI_ERROR: 'invalid-argument',
};

type Model = Omit<ScalingStudy, 'points'>;
type Finished = Run & { tally: Tally };

function failureOf({ ending, status, stdout, stderr }: Run, ranks: number): TuttiError {
  const code = ('verdict' in ending && CODES[ending.verdict]) || 'rank-failed';
  const why = 'message' in ending ? ending.message : '';
  const error = new TuttiError(code, `on ${plural(ranks, 'rank')}: ${why}`, { exitCode: status });
  return Object.assign(error, { stdout, stderr });
}

async function runOn(
  ranks: number,
  { runnable, partitions, memoryBytes }: Placed,
  { network, speed, threads }: Model,
  options: ScaleOptions,
): Promise<Finished> {
  const { algorithms, timeoutMs, signal, urls } = options;
  const request = {
    ranks,
    threads,
    limits: { ...LIMITS, memoryBytes },
    args: [...(await inputFor('args', options.args ?? [], ranks))],
    files: await inputFor('files', options.files ?? {}, ranks),
    input: () => inputFor('stdin', options.stdin ?? '', ranks),
    network,
    speed,
    algorithms,
    partitions,
  };
  checkLayout(request.files);
  const expired = new AbortController();
  const late = `on ${plural(ranks, 'rank')}: the run did not end within ${timeoutMs} ms of real time`;
  const timer = timeoutMs && setTimeout(() => expired.abort(new TuttiError('timeout', late)), timeoutMs);
  // No count comes twice, so its workers need not stay.
  const worlds = new WorldCache(urls);
  try {
    const run = await worlds.run(
      runnable,
      request,
      AbortSignal.any([expired.signal, ...(signal ? [signal] : [])]),
    );
    if (run.missing.length > 0) options.onMissing?.(run.missing);
    if ('tally' in run.ending) return { ...run, tally: run.ending.tally };
    throw failureOf(run, ranks);
  } catch (error) {
    throw error instanceof SetupMistake ? new TuttiError('invalid-argument', error.message) : error;
  } finally {
    clearTimeout(timer);
    await worlds.close();
  }
}

/** `ideal` is the time that perfect scaling would give. */
function pointOf(ranks: number, run: Finished, ideal: number, { speed, threads }: Model): ScalingPoint {
  const { tally, stdout, stderr, written } = run;
  const { messages, bytes, instructions } = tally;
  const time = timeOf(run);
  const efficiency = ideal / time;
  // A time is rounded to a nanosecond, which must not show as waiting.
  const waiting = Math.max(0, 1 - Math.ceil(instructions / speed / ranks / threads) / time);
  const figures = {
    ranks,
    time,
    speedup: efficiency * ranks,
    efficiency,
    messages,
    bytes,
    waiting,
    instructions,
  };
  return { ...figures, stdout, stderr, written };
}

const timeOf = ({ tally }: Finished) => Math.max(tally.time, 1);

/**
 * Runs a program on several counts of ranks of a model machine, and tells how it scales. The figures come from counted
 * instructions and messages, so they need no more cores than one, and repeat exactly. A run that fails rejects with a
 * `TuttiError` that names its count.
 *
 * ```js
 * const { points } = await scale({ wasm }, { ranks: [1, 4, 16, 64], args: ['1000'], network: 'infiniband' });
 * ```
 */
export async function scale(program: ScaledProgram, options: ScaleOptions = {}): Promise<ScalingStudy> {
  checkScaleOptions(options);
  const {
    ranks: counts = DEFAULT_RANKS,
    weak = false,
    network = 'default',
    speed = 1,
    threads = 1,
  } = options;
  const { memoryBytes = DEFAULT_MEMORY_BYTES, signal, onProgress, onPoint } = options;
  signal?.throwIfAborted();
  const most = Math.max(...counts);
  if (threads > mostThreads(most)) {
    const limit = `on ${plural(most, 'rank')}, each can have at most ${mostThreads(most)} threads`;
    throw new TuttiError('invalid-argument', `scale: ${limit}`);
  }
  const { latency, bytesPerSecond } = typeof network === 'string' ? NETWORKS[network] : network;
  const model = { weak, network: { latency, bytesPerSecond }, speed, threads };
  const runnable = await prepare(program, memoryBytes);
  if (threads > 1 && !('threaded' in runnable.program && runnable.program.threaded)) {
    const cure = 'that takes C or C++ with OpenMP (-fopenmp) or threads';
    throw new TuttiError(
      'invalid-argument',
      `scale: the program cannot use ${threads} cores on a rank; ${cure}`,
    );
  }
  checkRoom(runnable, most);
  let done = 0;
  const run = async (ranks: number) => {
    signal?.throwIfAborted();
    onProgress?.({ ranks, done: done++, total: counts.length });
    return runOn(ranks, await place(program, runnable, ranks, options.memoryBytes), model, options);
  };
  const fewest = Math.min(...counts);
  const base = await run(fewest);
  const points: ScalingPoint[] = [];
  for (const ranks of counts) {
    const ideal = weak ? timeOf(base) : (timeOf(base) * fewest) / ranks;
    const point = pointOf(ranks, ranks === fewest ? base : await run(ranks), ideal, model);
    points.push(point);
    onPoint?.(point);
  }
  return { ...model, points };
}
