/** `mpi.yaml`: the ranks, rules, budgets and model of a problem. */
import { resolvePath } from '../../guest/files/system.ts';
import { mostThreads } from '../sandbox/threads/plan.ts';
import { isSerial } from '../text.ts';
import type { Figures, Machine } from '../types.ts';
import type { Field } from './field.ts';
import { SINCE_FORMAT_2 } from './format.ts';
import { isWithin } from './names.ts';
import { featuresOf, nameOf } from './rules.ts';
import { KiB, MiB } from './units.ts';

/** Of ranks, and of the threads of each. */
const MAX_COUNT = 64;
const HUGE = 1e15;
const MAX_STACK_KIB = 32_768;

export const BUDGETS = ['rounds', 'messages', 'bytes', 'instructions', 'time'] as const;

/** What one run of a case must keep to: at most each budget, and at least the speed-up. */
export type Demands = Partial<Figures> & Machine;

export const withoutBudgets = ({
  rounds,
  messages,
  bytes,
  instructions,
  time,
  speedup,
  ...run
}: Demands): Demands => run;

export interface Settings {
  forbidden: string[];
  /** Of each list, one feature must be used. */
  required: string[][];
  harness: Field[];
  flags: string[];
  algorithms: Field;
  latency: number;
  bytesPerSecond: number;
  instructions: number | undefined;
  /** By default, as much as the platform can give. */
  stackBytes: number | undefined;
  /** The room for the files that a run writes. */
  folderBytes: number | undefined;
  wallSeconds: number;
  check: boolean;
  /** Whether a rank may start threads. */
  threaded: boolean;
  /** The file that is judged, in place of standard output. */
  outputFile: string | undefined;
  outputIsBinary: boolean;
  validatorIsPublic: boolean;
  /** By the case's name, in ascending order of ranks, and then of threads. */
  demands: Map<string, Demands[]>;
}

function countsOf(field: Field): number[] | undefined {
  const counts = field.items().map((item) => item.number(1, MAX_COUNT) ?? item.refuse('is empty'));
  return counts.length > 0 ? [...new Set(counts)].sort((a, b) => a - b) : undefined;
}

/** How a map of budgets or speed-ups names one run: `4`, or `2x4` for 2 ranks of 4 threads. */
const keyOf = ({ ranks, threads }: Machine) => (threads === undefined ? `${ranks}` : `${ranks}x${threads}`);

/** One number for any run, or a map from runs to numbers. `machines` are those that it may name. */
function byMachine(
  field: Field,
  machines: Machine[],
  kind?: 'number',
): (machine: Machine) => number | undefined {
  if (!field.isMap) {
    const value = field.number(0, HUGE, kind);
    return () => value;
  }
  const keys = [...new Set(machines.map(keyOf))];
  const known =
    machines[0]?.threads === undefined ? 'count in ranks, which has' : 'run. As ranks x threads, they are';
  const values = new Map(
    field.entries().map(([written, value]) => {
      const key = String(Number(written) || written);
      if (!keys.includes(key)) value.refuse(`names no ${known} ${keys.join(', ')}`);
      return [key, value.number(0, HUGE, kind)];
    }),
  );
  return (machine) => values.get(keyOf(machine));
}

/** What the top of the file, or one entry of `cases`, asks of a run. */
function demandsOf({ budgets, speedup }: Record<'budgets' | 'speedup', Field>, machines: Machine[]) {
  if (speedup.filled('a factor for a count of ranks').present && !speedup.isMap)
    speedup.refuse('must map counts of ranks to factors, as in { 8: 6 }');
  const readers = Object.entries(budgets.keys(...BUDGETS)).map(
    ([name, field]) => [name, byMachine(field, machines)] as const,
  );
  const all = [...readers, ['speedup', byMachine(speedup, machines, 'number')] as const];
  return (machine: Machine): Partial<Figures> =>
    Object.fromEntries(
      all.map(([name, read]) => [name, read(machine)]).filter(([, value]) => value !== undefined),
    );
}

/** The keys that an entry of `cases` has too. */
export const PLAN_KEYS = ['ranks', 'threads', 'budgets', 'speedup'] as const;
type Plan = Record<(typeof PLAN_KEYS)[number], Field>;

/** The entry of `cases` that asks for these runs. */
export function planOf(runs: Demands[]) {
  const byRun = (name: keyof Figures) =>
    Object.fromEntries(runs.filter((run) => name in run).map((run) => [keyOf(run), run[name]]));
  return {
    ranks: [...new Set(runs.map(({ ranks }) => ranks))],
    ...(runs[0]?.threads && { threads: [...new Set(runs.map(({ threads }) => threads))] }),
    budgets: Object.fromEntries(BUDGETS.map((name) => [name, byRun(name)])),
    speedup: byRun('speedup'),
  };
}

/** Each count of ranks with each count of threads. Of `plans`, the last that has a list gives it. */
function machinesOf(plans: Plan[]): Machine[] {
  const last = (key: 'ranks' | 'threads') => plans.findLast((plan) => countsOf(plan[key]))?.[key];
  const [ranks, threads] = [countsOf(last('ranks') as Field) as number[], last('threads')];
  if (!threads) return ranks.map((ranks) => ({ ranks }));
  return ranks.flatMap((ranks) =>
    (countsOf(threads) as number[]).map((count) => {
      if (count > mostThreads(ranks))
        threads.refuse(
          `has ${count}, and each of ${ranks} ranks can have at most ${mostThreads(ranks)} threads`,
        );
      return { ranks, threads: count };
    }),
  );
}

/** What holds for a case is the top of the file, then each entry of `cases` that covers it, the narrowest last. */
function planCases(top: Plan & { cases: Field }, names: string[]): Map<string, Demands[]> {
  if (!countsOf(top.ranks)) top.ranks.refuse('is missing. List the counts to run on, as in [1, 3, 4]');
  if (top.threads.present && !countsOf(top.threads))
    top.threads.refuse('is empty. List the counts to run on, as in [1, 4]');
  const entries = top.cases.entries().map(([key, field]) => {
    const name = key.replace(/\/$/, '');
    if (!names.some((test) => isWithin(test, name)))
      field.refuse(`is not a test case or a group of them. A case is named as ${names[0]} is`);
    const plan = field.keys(...PLAN_KEYS);
    if (plan.threads.present && !top.threads.present)
      plan.threads.refuse('needs "threads" at the top of the file too, which is what allows them');
    return { name, plan };
  });
  const layers = [{ name: '', plan: top }, ...entries.sort((a, b) => a.name.length - b.name.length)];
  const over = (name: string) => layers.filter((layer) => isWithin(name, layer.name));
  const machinesFor = (name: string) => machinesOf(over(name).map(({ plan }) => plan));
  const readers = new Map(
    layers.map(({ name, plan }) => {
      const within = layers.filter((layer) => isWithin(layer.name, name));
      return [
        plan,
        demandsOf(
          plan,
          within.flatMap((layer) => machinesFor(layer.name)),
        ),
      ];
    }),
  );
  return new Map(
    names.map((name) => {
      const plans = over(name).map(({ plan }) => plan);
      const runs = machinesFor(name).map(
        (machine): Demands =>
          Object.assign({}, machine, ...plans.map((plan) => readers.get(plan)?.(machine))),
      );
      if (!runs.some(isSerial) && runs.some((run) => run.speedup !== undefined)) {
        const lists = top.threads.present ? 'ranks and its threads' : 'ranks';
        plans
          .findLast(({ speedup }) => speedup.present)
          ?.speedup.refuse(`compares with one rank, so ${name} needs 1 in its ${lists}`);
      }
      return [name, runs];
    }),
  );
}

function outputFileOf(field: Field): string | undefined {
  const name = field.filled('the name of a file').text();
  if (name !== undefined && /^$|^\/|\/$|\\|(^|\/)\.\.(\/|$)/.test(name))
    field.refuse("must name a file in the submission's folder, such as result.csv");
  return name && resolvePath('/', name).slice(1);
}

const times = (count: number | undefined, unit: number) => count && count * unit;

export function readSettings(file: Field, caseNames: string[]): Settings {
  const top = file.keys(
    ...(['format', ...PLAN_KEYS, 'forbid', 'require', 'cases'] as const),
    ...(['harness', 'flags', 'algorithms', 'network', 'limits'] as const),
    ...SINCE_FORMAT_2,
  );
  const network = top.network.keys('latency_ns', 'bytes_per_second');
  const limits = top.limits.keys('instructions', 'stack_kib', 'wall_seconds', 'folder_mib');
  const forbidden = featuresOf(top.forbid);
  const required = top.require.items().map((item) => {
    const features = featuresOf(item);
    if (features.length === 0) item.refuse('is empty');
    const allowed = features.filter((feature) => !forbidden.includes(feature));
    return allowed.length > 0
      ? allowed
      : item.refuse(`cannot be met: forbid has ${features.map(nameOf).join(', ')}`);
  });
  return {
    forbidden,
    required,
    harness: top.harness.filled("the harness's folder or files").items(),
    flags: top.flags.words(),
    algorithms: top.algorithms,
    latency: network.latency_ns.number(100, 1e9) ?? 10_000,
    bytesPerSecond: network.bytes_per_second.number(1e3, 1e13) ?? 1e9,
    instructions: limits.instructions.number(1e3, 1e13),
    stackBytes: times(limits.stack_kib.number(64, MAX_STACK_KIB), KiB),
    folderBytes: times(limits.folder_mib.number(1, 1024), MiB),
    wallSeconds: limits.wall_seconds.number(0.1, 3600, 'number') ?? 60,
    threaded: top.threads.present,
    check: top.check.boolean() ?? false,
    outputFile: outputFileOf(top.output_file),
    outputIsBinary: top.output_binary.boolean() ?? false,
    validatorIsPublic: top.public_validator.boolean() ?? false,
    demands: planCases(top, caseNames),
  };
}
