/** What hosts say to each other beside the engine's packets, and the check that each must pass on arrival. */

import { MAX_RANKS } from '../host/options.ts';
import { isBytes } from '../values/realm.ts';
import { MAX_HOSTS } from './limits.ts';

type Check<T> = (value: unknown) => value is T;
type Checked<Checks> = { [Name in keyof Checks]: Checks[Name] extends Check<infer T> ? T : never };

const anything = (_value: unknown): _value is unknown => true;
export const text = (value: unknown) => typeof value === 'string';
const finite = (value: unknown): value is number => Number.isFinite(value);
const bytes = isBytes;
const record = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;
export const whole =
  (least = 0, most = Number.MAX_SAFE_INTEGER) =>
  (value: unknown): value is number =>
    Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
export const optional =
  <T>(check: Check<T>) =>
  (value: unknown): value is T | undefined =>
    value === undefined || check(value);
const listOf =
  <T>(check: Check<T>) =>
  (value: unknown): value is T[] =>
    Array.isArray(value) && value.every(check);
export const shaped =
  <Checks extends Record<string, Check<unknown>>>(checks: Checks) =>
  (value: unknown): value is Checked<Checks> =>
    record(value) && Object.entries(checks).every(([name, check]) => check(value[name]));

/** The JSON in `source`, if it is any and passes the check. */
export function parseJson<T>(source: unknown, check: Check<T>): T | undefined {
  try {
    const value = JSON.parse(String(source));
    return check(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const hostCount = whole(1, MAX_HOSTS);
export const hostNumber = whole(0, MAX_HOSTS - 1);

const failure = shaped({
  code: text,
  message: text,
  stack: optional(text),
  rank: optional(whole()),
  exitCode: optional(whole(Number.MIN_SAFE_INTEGER)),
  report: optional(record),
});

const fields = {
  // While joining: from host 0, but for `meshed`.
  refused: { reason: text },
  progress: { joined: hostCount, hosts: hostCount },
  assign: { hostIndex: hostNumber, hosts: hostCount },
  /** An offer or an answer between joiners, to or from `host`. */
  relay: { host: hostNumber, sdp: text },
  /** The joiner that made the offer has taken in the answer. It travels like `relay`. */
  accepted: { host: hostNumber },
  meshed: {},
  go: {},

  broadcast: { value: anything },
  /** The sender leaves. It had seen `jobs` jobs to their end, and is `late` if it has waited for others in vain. */
  bye: { jobs: whole(), reason: optional(text), late: anything },

  // Whatever follows one of these two belongs to its job.
  start: {
    job: whole(),
    engine: whole(),
    program: shaped({ language: text, digest: optional(text) }),
    ranks: whole(1, MAX_RANKS),
    heapBytes: whole(1, 2 ** 31),
    settings: record,
  },
  failed: { job: whole(), failure },

  output: { records: listOf(shaped({ tag: whole(), bytes })) },
  /** Host 0 has delivered the last `output`. */
  printed: {},
  /** That of the sender's next rank. */
  result: { result: optional(bytes) },
  /** The trace of one of the sender's ranks. It comes before the results, or before `failed`. */
  log: { rank: whole(), origin: finite, bytes, threads: optional(bytes) },
  /** Asks host 0 for its time, or gives it. */
  clock: { time: optional(finite) },
  /** Host 0 has all results. */
  done: {},
};

export type Message<Type extends keyof typeof fields = keyof typeof fields> = {
  [Each in Type]: { type: Each } & Checked<(typeof fields)[Each]>;
}[Type];

export function isMessage(value: unknown): value is Message {
  const type = record(value) ? String(value.type) : '';
  return Object.hasOwn(fields, type) && shaped(fields[type as Message['type']])(value);
}
