// Scaling studies of programs whose figures follow from the model.
import { compile } from 'tutti-mpi/cc';
import { NETWORKS, scale, scalingChart } from 'tutti-mpi/scale';
import { clangUrl } from '../c/support.js';
import { assert, environment, rejects, test } from '../harness/suite.js';

const SLOW = { timeout: 180_000 };
/** Each page loads the compiler anew, so one browser does for C. */
const IN_C = { ...SLOW, only: ['node', 'chromium'] };
const MILLISECOND = 1e6;

/** Rank 0 sends a file to each other rank. Then each does its share of some steps, and rank 0 writes how many. */
const SOURCE = `#include <mpi.h>
  #include <stdio.h>
  #include <stdlib.h>
  static char data[1 << 20];
  static volatile int steps;
  int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int length = rank == 0 ? fread(data, 1, sizeof data, fopen("data", "r")) : 0;
    for (int to = 1; rank == 0 && to < size; to++) MPI_Send(data, length, MPI_CHAR, to, 0, MPI_COMM_WORLD);
    if (rank > 0) MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int share = atoi(argv[1]) / size; steps < share;) steps++;
    if (rank == 0) fprintf(fopen("steps", "w"), "%d", steps), printf("%.0f", MPI_Wtime() * 1e9);
    MPI_Finalize();
  }`;
let compiled;
async function study(options) {
  compiled ??= compile({ 'a.c': SOURCE }, { clangUrl });
  return scale({ wasm: (await compiled).wasm }, { files: { data: new Uint8Array(1000) }, ...options });
}

test(
  'strong and weak scaling of C, with arguments and files',
  async () => {
    const heard = [];
    const { points } = await study({
      ranks: [4, 1],
      args: ['8000000'],
      onProgress: (progress) => heard.push(progress),
      onPoint: ({ ranks }) => heard.push(ranks),
    });
    assert.deepEqual(heard, [{ ranks: 1, done: 0, total: 2 }, { ranks: 4, done: 1, total: 2 }, 4, 1]);
    const [four, one] = points;
    assert.include(one, { speedup: 1, efficiency: 1, waiting: 0, messages: 0, time: one.instructions });
    assert.include(four, {
      messages: 3,
      bytes: 3000,
      speedup: one.time / four.time,
      efficiency: four.speedup / 4,
    });
    assert.closeTo(four.speedup, 3.98, 0.02);
    assert.equal(new TextDecoder().decode(four.written.steps), '2000000');

    const weak = await study({ ranks: [2, 4], weak: true, args: (ranks) => [String(2e6 * ranks)] });
    assert.include(weak.points[0], { speedup: 2, efficiency: 1 });
    assert.equal(weak.points[1].time, four.time);
    assert.equal(weak.points[1].efficiency, weak.points[0].time / four.time);
  },
  IN_C,
);

test(
  "the network and the processor's speed set the time, also on the program's clock",
  async () => {
    const point = async (options) => (await study({ ranks: [3], ...options })).points[0];
    const network = { latency: 100 * MILLISECOND, bytesPerSecond: 10_000 };
    for (const speed of [1, 4]) {
      const { time, waiting, stdout } = await point({ args: ['0'], network, speed });
      assert.closeTo(time, 2 * 200 * MILLISECOND, MILLISECOND);
      assert.closeTo(Number(stdout), time, MILLISECOND);
      assert.closeTo(waiting, 1, 0.001);
    }
    const slow = await point({ args: ['9000000'], network: 'infiniband' });
    const fast = await point({ args: ['9000000'], network: NETWORKS.infiniband, speed: 4 });
    assert.closeTo(slow.time / fast.time, 4, 0.01);
  },
  IN_C,
);

test(
  'JavaScript has modules, arguments, files and input, and waits for a rank that is late',
  async () => {
    const source = `import { readFileSync } from 'node:fs';
    import { work } from '../work.js';
    const word = readFileSync('word', 'utf8');
    export default (comm, mpi) => {
      if (comm.rank === 0) work(), console.log(word, mpi.args[0], mpi.readLine());
      comm.barrier();
    };`;
    const modules = { 'work.js': 'export const work = () => { for (let i = 0; i < 300000; i++); };' };
    const { points } = await scale(
      { source, name: 'src/main.js', modules },
      { ranks: [1, 2], args: ['b'], files: { word: 'a' }, stdin: async (ranks) => `${ranks}\n` },
    );
    assert.deepEqual(
      points.map(({ stdout }) => stdout),
      ['a b 1\n', 'a b 2\n'],
    );
    assert.closeTo(points[1].speedup, 1, 0.01);
    assert.closeTo(points[1].waiting, 0.5, 0.02);
  },
  SLOW,
);

test(
  'a failure names its count of ranks, and a study can be stopped',
  async () => {
    const source = "export default (comm) => { console.log('before'); if (comm.rank > 0) comm.recv(0); };";
    await rejects(scale({ source }, { ranks: [1, 2] }), {
      code: 'deadlock',
      message: /^on 2 ranks: .*program\.js:1/s,
      stdout: /before/,
    });
    const endless = { source: 'export default () => { for (;;); };' };
    await rejects(scale(endless, { ranks: [1], timeoutMs: 100 }), { code: 'timeout' });
    await rejects(scale(endless, { ranks: [1], signal: AbortSignal.timeout(100) }), { name: 'TimeoutError' });
  },
  SLOW,
);

test('what cannot be studied is refused', async () => {
  const program = { source: 'export default () => {};' };
  const refused = (given, options, message) =>
    rejects(scale(given, options), { code: 'invalid-argument', message });
  for (const ranks of [[], [0], [257], [1.5], [2, 2], 4]) await refused(program, { ranks }, /ranks must be/);
  for (const network of ['wifi', 'toString', { latency: 5 }])
    await refused(program, { network }, /network must be/);
  await refused(program, { args: () => [1] }, /args\(1\) must give an array of strings/);
  await refused(program, { rank: [1] }, /there is no option rank/);
  await refused(program, { files: { a: '', 'a/b': '' } }, /both a file and the folder/);
  await refused(program, { threads: 2 }, /cannot use 2 cores/);
  await refused(program, { ranks: [100], threads: 4 }, /at most 3 threads/);
  await refused('main.c', {}, /a program is/);
  await refused({ wasm: new Uint8Array(8) }, {}, /not valid wasm/);
  await rejects(scale({ source: 'export const a = 1;' }, { ranks: [1] }), { message: /export 'default'/ });
  if (environment === 'chromium')
    await rejects(scale(program, { ranks: [1, 256] }), { message: /room for 120 ranks of JavaScript/ });
});

test('a chart places each point, and a title stays text', () => {
  const point = (ranks, speedup) => ({ ranks, time: 1e6, speedup, efficiency: speedup / ranks, waiting: 0 });
  const model = { weak: false, network: NETWORKS.default, speed: 1, threads: 1 };
  const title = '<script>&\0';
  const svg = scalingChart({ ...model, points: [point(16, 4), point(1, 1), point(4, 2)] }, title);
  const dots = [...svg.matchAll(/<circle cx="(.*?)" cy="(.*?)"/g)].map(([, x, y]) => [Number(x), Number(y)]);
  assert.deepEqual(dots.slice(0, 3), [
    [60, 346],
    [217.5, 283.5],
    [375, 221],
  ]);
  assert.notMatch(svg, /<script/);
  assert.notMatch(scalingChart({ ...model, points: [point(1, 1)] }), /NaN|Infinity/);
  if (environment === 'node') return;
  const image = new DOMParser().parseFromString(svg, 'image/svg+xml');
  assert.equal(image.querySelector('svg > title').textContent, '<script>&\uFFFD');
});
