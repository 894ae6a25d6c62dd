// A virtual machine's two cores may share a cache at one moment and not at the next. This tells which it was.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/build/util.js';
import { builtWithGcc } from './contenders.js';
import { median } from './rounds.js';

/** A cache line's round trip takes less than this between cores that are `near`, and more if they are `far`. */
const LEAST_FAR_NS = 200;
/** A batch is in a state if this share of the samples in and around it is. */
const LEAST_SHARE = 0.85;
const MARGIN_MS = 10;
export const STATES = ['near', 'far'];

const stateOf = (nanoseconds) => (nanoseconds < LEAST_FAR_NS ? 'near' : 'far');

/** Runs `work` while round-trip.c samples. Gives its result, and the samples as `[when, nanoseconds]`. */
export async function whileSampling(work) {
  const program = join(root, builtWithGcc('round-trip'));
  const log = openSync(`${program}.log`, 'w');
  const sampler = spawn(program, { stdio: ['ignore', log, 'inherit'] });
  try {
    const result = await work();
    const lines = readFileSync(`${program}.log`, 'utf8').split('\n').slice(0, -1);
    return { result, samples: lines.map((line) => line.split(' ').map(Number)) };
  } finally {
    sampler.kill();
    await once(sampler, 'close');
    closeSync(log);
  }
}

/** The state in which a batch ran, or `undefined` if that changed meanwhile or is not known. */
export function stateDuring({ start, end }, samples) {
  const around = samples.filter(([when]) => when >= start - MARGIN_MS && when <= end + MARGIN_MS);
  const share = (state) => around.filter(([, time]) => stateOf(time) === state).length / around.length;
  return STATES.find((state) => share(state) >= LEAST_SHARE);
}

/** Columns that say how long a round trip took in each state that occurred, and how often. */
export function describeStates(samples) {
  const times = STATES.map((state) => [
    state,
    samples.map(([, time]) => time).filter((time) => stateOf(time) === state),
  ]);
  const column = (figure) =>
    Object.fromEntries(
      times.filter(([, each]) => each.length > 0).map(([state, each]) => [state, figure(each)]),
    );
  return {
    nanoseconds: column(median),
    '% of the time': column((each) => (100 * each.length) / samples.length),
  };
}
