// A portable suite for the functions of cases/, which main.js has built.
import { createService, run, shared } from 'tutti-mpi';
import { assert, environment, rejects, test, world } from '../harness/suite.js';
import { CALLS } from './calls.js';

const built = (target) => new URL(`../../target/crate/${target}/cases.js`, import.meta.url);
const rust = built('bundler');

const call = async (entry, options, ranks = 2) => (await world(ranks)).run({ rust, entry }, options);

/** The line of faults.rs that ends with this comment. */
async function lineOf(comment) {
  const url = new URL('cases/src/faults.rs', import.meta.url);
  const text = await (environment === 'node'
    ? (await import('node:fs/promises')).readFile(url, 'utf8')
    : (await fetch(url)).text());
  return 1 + text.split('\n').findIndex((line) => line.endsWith(`// ${comment}`));
}

const places = ({ report }) => report.labels.map(({ rank, file, line }) => `${rank} ${file}:${line}`);

async function withService(rust, body) {
  const service = await createService({ rust }, { ranks: 2 });
  try {
    await service.call('load', Float64Array.of(1, 2, 3));
    await body(service, async () =>
      assert.deepEqual((await service.call('ends')).results, [Float64Array.of(2, 6), Float64Array.of(2, 6)]),
    );
  } finally {
    await service.close();
  }
}

for (const target of ['bundler', 'web', 'nodejs', 'shared']) {
  test(
    `runs what wasm-pack builds as ${target}`,
    async () => {
      const emitted = [];
      const options = { ranks: 3, args: ['a', 'é'], onEmit: (value) => emitted.push(value) };
      const { results, stdout, stderr } = await run({ rust: built(target) }, options);
      assert.deepEqual([results, emitted], [[3, 3, 3], [3]]);
      assert.deepEqual([stdout, stderr], ['3 ranks, ["a", "é"]\n', 'größe\n']);
    },
    { only: target === 'nodejs' ? ['node'] : undefined },
  );
}

for (const entry of CALLS) {
  test(`${entry} give the standard's results, and pass the strict checks`, async () => {
    for (const ranks of [1, 2, 3]) await call(entry, {}, ranks);
    assert.deepEqual((await call(entry, { check: true }, 3)).warnings, []);
  });
}

const FAULTS = {
  panic: ['rank-failed', /panicked at src\/faults.rs:\d+:\d+:\nno luck on 1/],
  truncate: ['truncate', /MPI_Recv/],
  rank: ['rank-failed', /there is no rank -1 among 2/],
  lengths: ['rank-failed', /2 items has as many results, but there is room for 3/],
  parts: ['rank-failed', /3 items do not make equal parts for 2 ranks/],
  partition: ['rank-failed', /the part of rank 1 ends at 4, in a slice of 3 items/],
  layout: ['rank-failed', /needs a slice of 4 items, and this one has 3/],
  'wide layout': ['rank-failed', /needs a slice of 1073741825 items/],
  'huge layout': ['invalid-argument', /MPI_Type_vector/],
  reversed: ['rank-failed', /the range 3..1 ends before it starts/],
  outside: ['invalid-argument', /MPI_Type_create_subarray/],
  root: ['rank-failed', /must call the form that ends in _root/],
  leak: ['rank-failed', /a request was leaked/],
};

for (const [args, [code, message]] of Object.entries(FAULTS)) {
  test(`the fault "${args}" fails the job with its message and place`, async () => {
    const error = await rejects(call('fault', { args }), { code, message, rank: 1 });
    const place = `src/faults.rs:${await lineOf(args)}`;
    assert.include(places(error), `1 ${place}`);
    assert.include(error.message, place);
  });
}

test("a deadlock and a mismatch give Rust's lines", async () => {
  const error = await rejects(call('fault', { args: 'deadlock' }), { code: 'deadlock' });
  for (const rank of [0, 1])
    assert.include(places(error), `${rank} src/faults.rs:${await lineOf(`deadlock ${rank}`)}`);
  const mismatch = await rejects(call('fault', { args: 'mismatch', check: true }), {
    code: 'collective-mismatch',
  });
  assert.include(places(mismatch), `1 src/faults.rs:${await lineOf('mismatch')}`);
});

test('a panic in a closure, an abort and an Err fail the job', async () => {
  await rejects(call('fault', { args: 'closure' }), {
    code: 'rank-failed',
    message: /faults.rs.*\nin a closure/,
  });
  await rejects(call('fault', { args: 'abort' }), { code: 'aborted', exitCode: 3, rank: 1 });
  await rejects(call('refuse'), { code: 'rank-failed', message: /not today/ });
});

test('a closure that communicates fails the job', () =>
  rejects(call('fault', { args: 'talkative' }), { code: 'invalid-argument', message: /MPI_Barrier/ }));

test('a communicator of an earlier job is refused', async () => {
  const warm = await world(2, true);
  await warm.run({ rust, entry: 'fault' }, { args: 'keep' });
  await rejects(warm.run({ rust, entry: 'fault' }, { args: 'stale' }), {
    message: /belongs to an earlier job/,
  });
});

test('says what is wrong with a program', async () => {
  await rejects(run({ rust: rust.href }), { code: 'invalid-argument', message: /URL object/ });
  await rejects(createService({ rust: new URL('cases_bg.wasm', rust) }), { message: /JavaScript file/ });
  await rejects(call('absent'), { code: 'invalid-argument', message: /no function absent\. .* messages/ });
  await rejects(run({ rust: built('absent') }, { ranks: 1 }), { code: 'startup-failed', message: /absent/ });
  await rejects(run({ rust: new URL('plain.js', import.meta.url) }, { ranks: 1 }), {
    message: /does not use the crate/,
  });
});

const library = new URL(`../../dist/${environment === 'node' ? 'node' : 'browser'}/rust.js`, import.meta.url);
const moduleWith = (body) => `
  import { withRust } from '${library}';
  import * as crate from '${built('web')}';
  export default withRust(crate, (comm) => { ${body} });`;
const source = moduleWith('crate.collectives(); return comm.allgather(crate.rank());');

test('a rank module mixes the calls of JavaScript and of Rust', async () => {
  assert.deepEqual((await run({ source }, { ranks: 2, extended: true })).results[1], [0, 1]);
});

test('an exception that has passed through Rust fails the job even if it is caught', () => {
  const source = moduleWith("try { crate.fault('exception'); } catch {}");
  return rejects(run({ source }, { ranks: 2, extended: true }), { rank: 1, message: /passed through Rust/ });
});

// It fails after a --dev build, which has no lean engine.
test(
  'a rank module on the lean engine names the option that it needs',
  () => rejects(run({ source }, { ranks: 1 }), { code: 'unsupported', message: /extended: true/ }),
  { only: ['chromium', 'firefox'] },
);

test('a service keeps its state, communicators and layouts through cancels and failed calls', () =>
  withService(rust, async (service, expectState) => {
    await expectState();
    for (const how of ['barrier', 'test', 'compute']) {
      const controller = new AbortController();
      const options = { signal: controller.signal, onEmit: () => controller.abort('enough') };
      assert.equal(await rejects(service.call('endless', how, options)), 'enough');
      await expectState();
    }
    for (const fault of ['deadlock', 'truncate'])
      await rejects(service.call('fault', fault), { code: fault });
    await rejects(service.call('refuse'), { message: /not today/ });
    for (const name of CALLS) await service.call(name, undefined, { check: true });
    await service.call('load', Float64Array.of(1, 3), { check: true });
    await expectState();
  }));

for (const [fault, message] of Object.entries({ panic: /no luck/, exception: /SyntaxError/ })) {
  test(`a service gives up its state after the fault "${fault}", which runs no destructors`, () =>
    withService(rust, async (service, expectState) => {
      await rejects(service.call('fault', fault), { message });
      await rejects(service.call('ends'), { code: 'state-lost' });
      await service.call('load', Float64Array.of(1, 3));
      await expectState();
    }));
}

/** A module with two memories. */
const hasMultiMemory = WebAssembly.validate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 5, 5, 2, 0, 0, 0, 0));
const newFlag = () => shared(Int32Array, 1);

test("ranks with shared memories give the same results, and read each other's long messages", async () => {
  const [warm, rust] = [await world(3), built('shared')];
  for (const entry of CALLS) await warm.run({ rust, entry });
  if (hasMultiMemory) await warm.run({ rust, entry: 'unaided' }, { args: newFlag() });
  await rejects(warm.run({ rust, entry: 'fault' }, { args: 'panic' }), { message: /no luck/ });
});

test('they do so in each call of a service, and read nothing that a cancelled call has taken back', () =>
  withService(built('shared'), async (service, expectState) => {
    const [flag, controller] = [newFlag(), new AbortController()];
    const options = { signal: controller.signal, onEmit: () => controller.abort('enough') };
    assert.equal(await rejects(service.call('withdrawn', flag, options)), 'enough');
    await expectState();
    assert.equal(flag[0], 1);
    if (hasMultiMemory) await service.call('unaided', newFlag());
  }));

test('a rank with a shared memory may use Rust while another does not', async () => {
  const source = `
    import { withRust } from '${library}';
    import * as crate from '${built('shared')}';
    const inRust = withRust(crate, () => crate.rank());
    export default (comm, mpi) => (comm.rank === 1 ? inRust(comm, mpi) : 'none');`;
  assert.deepEqual((await run({ source }, { ranks: 2, extended: true })).results, ['none', 1]);
});
