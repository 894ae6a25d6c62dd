// No correct program of the repository raises an alarm under `check`. tests/c/examples.js does the same for
// examples/c, and gallery.test.js for the corrected twins.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { after, test } from 'node:test';
import { compile } from 'tutti-mpi/cc';
import { closeWorlds, world } from '../harness/suite.js';

const url = (path) => new URL(`../../${path}`, import.meta.url);
const read = (path) => readFileSync(url(path), 'utf8');
const list = (folder) =>
  existsSync(url(folder)) ? readdirSync(url(folder)).map((name) => `${folder}/${name}`) : [];
const isScript = (path) => path.endsWith('.js');

after(closeWorlds);

async function load(paths) {
  const [first, submission] = paths.map(url);
  if (paths[0].endsWith('.py')) return { python: read(paths[0]) };
  if (!isScript(paths[0])) {
    const files = Object.fromEntries(paths.map((path) => [basename(path), read(path)]));
    return { wasm: (await compile(files, { flags: ['--check', '-O1'] })).wasm, files };
  }
  if (!submission) return first;
  // As under the judge, the submission's functions get a communicator of their own before the harness's arguments.
  const source = `
    import harness from "${first}";
    import * as submission from "${submission}";
    export default async (comm, mpi) => {
      const own = comm.dup();
      const bound = Object.entries(submission).map(([name, call]) => [name, call.bind(null, own, mpi)]);
      await harness(comm, mpi, Object.fromEntries(bound));
      own.free();
    };`;
  return { source };
}

/** `paths` are a script, a harness and its submission, or C's files. `races` are lines that race on purpose. */
function passes(paths, { ranks = 4, races = [], leaks = false, expected, ...options } = {}) {
  test(paths.at(-1), { timeout: 120_000 }, async () => {
    const { warnings, stdout } = await (await world(ranks)).run(await load(paths), {
      args: [],
      ...options,
      check: true,
    });
    const meant = ({ code, report }) => (code === 'leak' ? leaks : races.includes(report.labels[0].line));
    assert.deepEqual(
      warnings.filter((warning) => !meant(warning)).map(({ message }) => message),
      [],
    );
    expected?.(stdout);
  });
}

const linesWith = (path, text) =>
  read(path)
    .split('\n')
    .flatMap((line, index) => (line.includes(text) ? index + 1 : []));

for (const path of list('examples').filter(isScript)) {
  passes([path], { ranks: Number(read(path).match(/tutti run -n (\d+)/)[1]) });
}

passes(['bench/bench.js'], { ranks: 2, args: ['0.0001'] });
passes(['bench/varied.js'], { ranks: 2, args: ['0.0001'] });
passes(['bench/timing.h', 'bench/bench.c'], { ranks: 2, args: ['0.0001'] });
passes(['bench/timing.h', 'bench/varied.c'], { ranks: 3, args: ['0.0001'] });
passes(['bench/programs/jacobi.c'], { args: ['20', '10'] });
passes(['bench/programs/samplesort.c'], { args: ['5000'] });

// NumPy is not installed here. tests/www/editor.slow.js runs its example.
for (const path of list('www/programs/editor').filter((path) => !/deadlock|arrays\.py/.test(path)))
  passes(extname(path) ? [path] : list(path));
passes(['www/programs/demos/pi.js'], { args: { strips: 1000, passes: 1 } });
passes(['www/programs/demos/sort.js'], { args: { count: 20, skew: 2 } });
const mandelbrot = 'www/programs/demos/mandelbrot.js';
passes([mandelbrot], {
  args: { width: 8, height: 64, x: 0, y: 0, span: 3, limit: 20, dynamic: true },
  races: linesWith(mandelbrot, 'mpi.ANY'),
});

test('www/programs/demos/heat.js', { timeout: 60_000 }, async () => {
  const [stop, options] = [new AbortController(), { args: { width: 16, height: 16, steps: 3 }, check: true }];
  // It runs until it is cancelled, which is here at its first frame.
  const onEmit = () => stop.abort('a frame');
  const job = (await world(4)).run(url('www/programs/demos/heat.js'), {
    ...options,
    onEmit,
    signal: stop.signal,
  });
  job.post({ from: { x: 4, y: 4 }, to: { x: 8, y: 8 } });
  await assert.rejects(job, (reason) => reason === 'a frame');
});

// The judge's own tests cover those that ask for `check`.
const isUnchecked = (path) =>
  existsSync(url(`${path}/mpi.yaml`)) && !/^check: true/m.test(read(`${path}/mpi.yaml`));
for (const exercise of list('exercises').filter(isUnchecked)) {
  for (const submission of list(`${exercise}/submissions/accepted`)) {
    const harness = list(`${exercise}/harness`).filter((path) => isScript(path) === isScript(submission));
    const [stdin, answer] = ['in', 'ans'].map((kind) => read(`${exercise}/data/sample/1.${kind}`));
    // Without a harness, an answer need only be close. With a validator, there are many.
    const isExact = harness.length > 0 && !existsSync(url(`${exercise}/output_validator`));
    const expected = (stdout) => !isExact || assert.equal(stdout.trim(), answer.trim());
    passes([...harness, submission], { stdin, expected });
  }
}

// Random datatypes and collectives, which must also give the results that they give without it.
for (const [name, ranks] of Object.entries({ datatypes: 2, collectives: 5 })) {
  const folder = 'tests/c/conformance';
  const lines = read(`${folder}/expected/${name}.n${ranks}.txt`).trimEnd().split('\n');
  passes([`${folder}/common.h`, `${folder}/${name}.c`], {
    ranks,
    // It frees none of its types, so that warning is true.
    leaks: name === 'datatypes',
    args: ['1', String(Number.parseInt(lines.at(-1), 10) + 1)],
    expected: (stdout) =>
      assert.deepEqual(
        lines.filter((line) => !stdout.includes(line)),
        [],
      ),
  });
}
