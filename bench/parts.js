// The parts of the benchmark. Each measures, and gives tables: a title, and columns of figures by row.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { native, withGcc } from './contenders.js';
import { measureMemory } from './memory.js';
import { alternate, medians, only, pooled, quickestRatios, ratios, summary } from './rounds.js';
import { measureServices } from './services/index.js';
import { measureDownload, measureStartup, measureWaiting } from './startup.js';
import { describeStates, STATES, stateDuring, whileSampling } from './states.js';

const NATIVE = 'Open MPI';
const PRINTED_LINES = 1_000_000;
const MiB = 2 ** 20;
/** A run of one or two cases takes this many times longer, or it would time little but the JIT compiler. */
const PAST_WARM_UP = 10;
/** `rust` takes only the quickest batch of each case, so short ones serve. In its first pass the JIT compiler is busy. */
const IN_RUST = { shorter: 10, passes: 2 };

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** A contender for each place, with a label that says where. */
const inEach = (places, label, make) =>
  Object.fromEntries(places.map((place) => [`${label}${label && ', '}${place.name}`, make(place)]));

const withSummary = (column) => (Object.keys(column).length > 2 ? { ...column, ...summary(column) } : column);

/** Times, and the ratios of all contenders to Open MPI. */
function besideNative(title, runs) {
  const { [NATIVE]: theirs, ...ours } = runs;
  return [
    { title: `${title}: microseconds`, columns: mapValues(runs, medians) },
    {
      title: `${title}: time over Open MPI's`,
      columns: mapValues(ours, (rounds) => withSummary(ratios(rounds, theirs))),
    },
  ];
}

/** Runs the contenders, and gives those tables for each state of the cores, from the batches that ran in it. */
async function byState(title, contenders, rounds) {
  const { result: runs, samples } = await whileSampling(() => alternate(contenders, rounds));
  const inState = (state) =>
    mapValues(runs, (each) => pooled(only(each, (batch) => stateDuring(batch, samples) === state)));
  const tables = STATES.flatMap((state) => besideNative(`${title}, cores ${state}`, inState(state)));
  return [{ title: `${title}: a cache line's round trip`, columns: describeStates(samples) }, ...tables];
}

/** The ratios of the contenders labelled `ours` to those labelled `theirs`, place by place. */
const pairwise = (title, runs, places, ours, theirs) => ({
  title,
  columns: inEach(places, '', ({ name }) => ratios(runs[`${ours}, ${name}`], runs[`${theirs}, ${name}`])),
});

const cProgram = (program, ranks, args, places) => ({
  [NATIVE]: native(program, ranks, args),
  ...inEach(places, 'C', (place) => place.tutti(program, ranks, args)),
});

const script = (places, label, args, file = 'bench.js') =>
  inEach(places, label, (place) => place.tutti(file, 2, args));

/** The cases of `NAME.c`, from C and by `NAME.js` from both kinds of array. */
const microBenchmark =
  (name) =>
  async ({ places, rounds, args, languages }) => {
    const contenders = {
      ...cProgram(name, 2, args, languages.includes('c') ? places : []),
      ...(languages.includes('js') && {
        ...script(places, 'JS', args, `${name}.js`),
        ...script(places, 'alloc', [...args, 'alloc'], `${name}.js`),
      }),
    };
    return byState(`${name}.c, 2 ranks`, contenders, rounds);
  };

/** A contender that prints the time of all that `contender` does. */
const timedWhole = (label, contender) => async () => {
  const start = performance.now();
  await contender();
  return `${label} ${(performance.now() - start) * 1000}`;
};

export const parts = {
  repeated: microBenchmark('bench'),

  varied: microBenchmark('varied'),

  windows: ({ places, rounds, args }) =>
    byState('windows.c, 2 ranks', cProgram('windows', 2, args, places), rounds),

  async crowded({ places, rounds, args, crowds }) {
    const tables = [];
    for (const ranks of crowds) {
      tables.push(
        ...(await byState(`bench.c, ${ranks} ranks`, cProgram('bench', ranks, args, places), rounds)),
      );
    }
    return tables;
  },

  async rust({ places, rounds, args: [seconds, name = 'all'] }) {
    const args = [seconds / IN_RUST.shorter, name, IN_RUST.passes];
    const from = (label, program) => inEach(places, label, (place) => place.tutti(program, 2, args));
    const contenders = {
      ...from('shared', 'rust-shared'),
      ...from('C', 'bench'),
      ...from('plain', 'rust-plain'),
    };
    const { result: runs, samples } = await whileSampling(() =>
      alternate(contenders, Math.floor(rounds / IN_RUST.passes) || 1),
    );
    const inStates = STATES.map((state) => (batch) => stateDuring(batch, samples) === state);
    return ['shared', 'plain'].map((build) => ({
      title: `bench.c in Rust with a ${build} memory, 2 ranks: time over C's`,
      columns: inEach(places, '', ({ name }) =>
        withSummary(quickestRatios(runs[`${build}, ${name}`], runs[`C, ${name}`], inStates)),
      ),
    }));
  },

  async postmessage({ places, rounds, args }) {
    const theirs = inEach(places, 'postMessage', (place) => place.postMessage(2, args));
    const runs = await alternate({ ...script(places, 'JS', args), ...theirs }, rounds);
    return [pairwise("Typed arrays, 2 ranks: time over postMessage's", runs, places, 'JS', 'postMessage')];
  },

  async values({ places, rounds, args: [seconds] }) {
    const args = [seconds * PAST_WARM_UP, 'extras'];
    const theirs = inEach(places, 'postMessage', (place) => place.postMessage(2, args));
    const runs = await alternate({ ...script(places, 'JS', args), ...theirs }, rounds);
    return [
      { title: 'Value calls: microseconds', columns: mapValues(runs, medians) },
      pairwise("Value calls: time over postMessage's", runs, places, 'JS', 'postMessage'),
    ];
  },

  async views({ places, rounds, args: [seconds] }) {
    const args = [seconds * PAST_WARM_UP, 'strided'];
    const [view, loop] = [script(places, 'view', args), script(places, 'loop', [...args, 'by-hand'])];
    const runs = await alternate({ ...view, ...loop }, rounds);
    return [
      pairwise('A strided view: time over that of a loop that packs by hand', runs, places, 'view', 'loop'),
    ];
  },

  async programs({ places, rounds }) {
    const runs = {};
    for (const file of readdirSync(new URL('programs', import.meta.url))) {
      const own = await alternate(cProgram(`programs/${basename(file, '.c')}`, 2, [], places), rounds);
      for (const [label, each] of Object.entries(own))
        runs[label] = each.map((cases, round) => ({ ...runs[label]?.[round], ...cases }));
    }
    return besideNative('Whole programs, 2 ranks', runs);
  },

  async files({ node, places, rounds, args }) {
    const onDisk = { [`C, ${node.name}, --dir`]: node.tutti('files', 2, args, ['--dir', '.']) };
    const runs = await alternate({ ...cProgram('files', 2, args, places), ...onDisk }, rounds);
    return besideNative('files.c, 2 ranks', runs);
  },

  async printing({ places, rounds }) {
    const contenders = cProgram('printing', 2, [PRINTED_LINES], places);
    const timed = mapValues(contenders, (contender) => timedWhole(`lines ${PRINTED_LINES}`, contender));
    return besideNative('printing.c, 2 ranks, from start to end', await alternate(timed, rounds));
  },

  async serial({ places, rounds }) {
    const ours = inEach(places, '', (place) => place.tutti('serial', 1, []));
    const { gcc, ...runs } = await alternate({ gcc: withGcc('serial', []), ...ours }, rounds);
    const columns = mapValues(runs, (each) => withSummary(ratios(each, gcc)));
    return [{ title: "serial.c, one rank: time over gcc's", columns }];
  },

  async shared({ places, rounds, args: [seconds] }) {
    const on = (label, program) =>
      inEach(places, label, (place) => place.tutti(program, 2, [seconds, label]));
    const contenders = {
      ...on('plain', 'loads'),
      ...on('own', 'shared-windows'),
      ...on('window', 'shared-windows'),
    };
    const runs = await alternate(contenders, rounds);
    const title = (where) =>
      `A program with a shared window, on arrays in ${where}: time over a plain program's`;
    return [
      pairwise(title('its own memory'), runs, places, 'own', 'plain'),
      pairwise(title('the window'), runs, places, 'window', 'plain'),
    ];
  },

  async openmp({ places, rounds, args: [seconds] }) {
    const on = (threads) => inEach(places, threads, (place) => place.tutti('openmp', 1, [threads, seconds]));
    const runs = await alternate({ libgomp: withGcc('openmp', [2, seconds]), ...on(2), ...on(1) }, rounds);
    const onTwo = inEach(places, '', ({ name }) => runs[`2, ${name}`]);
    return [
      {
        title: 'OpenMP, 2 threads: microseconds',
        columns: mapValues({ libgomp: runs.libgomp, ...onTwo }, medians),
      },
      {
        title: "OpenMP, 2 threads: time over libgomp's",
        columns: mapValues(onTwo, (ours) => ratios(ours, runs.libgomp)),
      },
      pairwise('OpenMP: time on 1 thread over that on 2', runs, places, 1, 2),
    ];
  },

  async python({ places, rounds, args: [seconds] }) {
    const ours = inEach(places, 'Python', (place) => place.tutti('bench.py', 2, [seconds]));
    const runs = await alternate({ [NATIVE]: native('bench.py', 2, [seconds]), ...ours }, rounds);
    const tables = Object.entries({ buffers: /^[A-Z]/, objects: /^[a-z]/ }).flatMap(([kind, labels]) => {
      const ofKind = (cases) =>
        Object.fromEntries(Object.entries(cases).filter(([name]) => labels.test(name)));
      return besideNative(
        `bench.py, ${kind}, 2 ranks`,
        mapValues(runs, (each) => each.map(ofKind)),
      );
    });
    // One round, since each starts Python on four ranks.
    const starts = await alternate(
      inEach(places, '', (place) => place.warmPython()),
      1,
    );
    return [
      ...tables,
      { title: 'Python jobs on one world of 4 ranks: milliseconds', columns: mapValues(starts, medians) },
    ];
  },

  async startup({ rounds }) {
    const columns = {};
    for (const place of ['node', 'chromium']) {
      columns[place] = { ...(await measureStartup(place, { rounds })), ...(await measureWaiting(place)) };
    }
    return [
      {
        title: 'Starting 4 ranks: milliseconds and ratios; CPU milliseconds a second, idle and waiting',
        columns,
      },
      {
        title: 'What a page downloads for JavaScript',
        columns: { kB: { gzipped: (await measureDownload()) / 1000 } },
      },
    ];
  },

  memory: measureMemory,

  services: measureServices,

  async helpers({ node, rounds }) {
    const contenders = {
      alone: node.script('helper-threads.js', 0),
      helped: node.script('helper-threads.js', 1),
    };
    const runs = await alternate(contenders, rounds);
    const columns = { ...mapValues(runs, medians), ratio: ratios(runs.helped, runs.alone) };
    return [{ title: "One rank's local reduction with one helper thread: microseconds", columns }];
  },

  async growth({ node, rounds }) {
    const table = async (title, rows) => {
      const runs = await alternate(
        mapValues(rows, (args) => node.script('growth.js', ...args)),
        rounds,
      );
      const figures = mapValues(runs, (each) => Object.values(medians(each)));
      const columns = ['bcast µs', 'allreduce µs', 'memory MiB'].map((name, index) => [
        name,
        mapValues(figures, (row) => row[index]),
      ]);
      return { title, columns: Object.fromEntries(columns) };
    };
    const rows = (numbers, unit, args) => Object.fromEntries(numbers.map((n) => [`${n} ${unit}`, args(n)]));
    return [
      await table(
        '8 bytes, by rank count',
        rows([2, 4, 8, 16, 32, 64], 'ranks', (ranks) => [ranks, 8]),
      ),
      await table(
        '2 ranks, by size',
        rows([1, 3, 10, 30, 100], 'MiB', (size) => [2, size * MiB]),
      ),
    ];
  },
};
