// Jobs on three Node machines that stay joined: what spans them, and how each kind of failure reaches all.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { folderWith } from '../harness/command.js';
import { assertAllFail, joinAll, openLab, outcomes, runOn } from './lab.js';

const timeout = 60_000;
let lab, server, agents;

before(async () => {
  lab = await openLab(3);
  agents = lab.machines.map((machine, host) => machine.agent('node', { hoursAhead: host >> 1 }));
  server = await lab.hub.serve(folderWith());
  await joinAll(agents, server);
  const warm = async (here, ranks) => {
    here.world = await here.createWorld({ ranks, network: here.network });
  };
  await Promise.all(agents.map((agent, host) => agent.call(warm, [1, 2, 2][host])));
});
after(() => lab.close());

/** Runs it on the warm worlds of 1 + 2 + 2 ranks. `options(host, here)` is evaluated on each machine. */
function run(program, options = () => ({})) {
  const start = (here, { source, options }) =>
    // biome-ignore lint/security/noGlobalEval: the function is the test's own
    here.world.run({ source }, eval(options)(here.network.hostIndex, here));
  const argument = { source: `export default ${program}`, options: String(options) };
  return outcomes(agents.map((agent) => agent.call(start, argument)));
}

async function succeed(program, options) {
  const [first, ...others] = await run(program, options);
  for (const outcome of [first, ...others]) if (outcome instanceof Error) throw outcome;
  for (const other of others) assert.deepEqual([other.results, other.stdout], [[], '']);
  return first;
}

test('the ranks of all machines are one world, and host 0 gets every result', { timeout }, async () => {
  const { results } = await succeed((comm, mpi) => [
    comm.rank,
    comm.size,
    mpi.host,
    comm.allreduce(comm.rank, 'sum'),
  ]);
  assert.deepEqual(
    results,
    [0, 1, 1, 2, 2].map((host, rank) => [rank, 5, host, 10]),
  );
});

test('an operation that does not commute keeps rank order, in any communicator', { timeout }, async () => {
  const { results } = await succeed((comm) => {
    const shuffled = comm.split(0, [3, 0, 4, 1, 2][comm.rank]);
    const join = (a, b) => a + b;
    return [comm, shuffled].flatMap((each) => [
      each.allreduce(`${comm.rank}`, join),
      each.scan(`${comm.rank}`, join),
    ]);
  });
  assert.deepEqual(results[2], ['01234', '012', '13402', '13402']);
  assert.deepEqual(results[4], ['01234', '01234', '13402', '134']);
});

test('a line printed before a message appears before any line printed after it', { timeout }, async () => {
  const { stdout } = await succeed((comm) => {
    // The token jumps between machines, often past host 0.
    const owner = (turn) => [1, 3, 2, 4, 0, 3, 4, 1, 0][turn % 9];
    for (let turn = 0; turn < 180; turn++) {
      if (owner(turn) !== comm.rank) continue;
      if (turn > 0) comm.recv(owner(turn - 1));
      console.log(turn);
      if (turn < 179) comm.send(0, owner(turn + 1));
    }
  });
  assert.equal(stdout, Array.from({ length: 180 }, (_, turn) => `${turn}\n`).join(''));
});

test('long arrays pass on every machine, and a shared one is refused by name', { timeout }, async () => {
  const { results } = await succeed(
    (_, { args, emit }) => {
      emit({ args });
      return { args, error: new RangeError('far') };
    },
    (host, here) => {
      here.lasts = [];
      const own = [[0], [1, 2], [3, 4]][host].map((rank) => new Int32Array(5000).fill(rank));
      return { args: here.perRank(own), onEmit: ({ args }, rank) => (here.lasts[rank] = args[4999]) };
    },
  );
  assert.deepEqual(
    results.map(({ args, error }) => [args, error.name]),
    [0, 1, 2, 3, 4].map((rank) => [new Int32Array(5000).fill(rank), 'RangeError']),
  );
  assert.deepEqual(await agents[0].call((here) => here.lasts), [0, 1, 2, 3, 4]);

  const refused = await run(
    () => {},
    (host, here) => ({ args: { image: host === 1 ? here.shared(Int8Array, 4).subarray(1) : null } }),
  );
  assertAllFail(refused, {
    code: 'invalid-argument',
    message: /a shared array \(at value\.image\) cannot be in a job across machines/,
  });
});

test('long output, emitted values and results cross whole, and a slow page paces a far rank', {
  timeout,
}, async () => {
  const { results, stdout } = await succeed(
    (comm, mpi) => {
      if (comm.rank !== 4) return undefined;
      console.log('é'.repeat(400_000));
      for (let frame = 0; frame < 12; frame++) mpi.emit({ frame, sent: Date.now() });
      return new Float64Array(300_000).fill(0.5);
    },
    (_, here) => {
      here.frames = [];
      const onEmit = async (value, rank) => {
        here.frames.push({ ...value, rank, seen: Date.now() });
        await new Promise((resolve) => setTimeout(resolve, 10));
      };
      return { onEmit };
    },
  );
  assert.equal(stdout, `${'é'.repeat(400_000)}\n`);
  assert.deepEqual(results[4], new Float64Array(300_000).fill(0.5));
  const frames = await agents[0].call((here) => here.frames);
  assert.deepEqual(
    frames.map(({ frame, rank }) => [frame, rank]),
    Array.from({ length: 12 }, (_, frame) => [frame, 4]),
  );
  assert.ok(frames[11].sent >= frames[6].seen, 'the rank ran more than five values ahead');
});

test('a rank that waits for the page is no deadlock, however long the others sleep', {
  timeout,
}, async () => {
  const start = (here) => {
    const job = here.world.run((comm, mpi) => comm.bcast(comm.rank === 0 ? mpi.take() : undefined));
    setTimeout(() => job.post('late'), 700);
    return job;
  };
  const [{ results }] = await Promise.all(agents.map((agent) => agent.call(start)));
  assert.deepEqual(results, Array(5).fill('late'));
});

test("host 0's choice of algorithms holds on every machine", { timeout }, async () => {
  const { results } = await succeed(
    (comm) =>
      comm.allreduceInto(new Int32Array(9).fill(comm.rank), new Int32Array(9), 'sum') ??
      comm.allgather(comm.rank),
    (host) => ({ algorithms: [{ allreduce: 'ring' }, {}, { allgather: 'linear' }][host] }),
  );
  assert.deepEqual(results[3], [0, 1, 2, 3, 4]);
});

test('jobs that are started together run in their order', { timeout }, async () => {
  const start = (here) =>
    Promise.all(
      [1, 2, 3].map((args) => here.world.run((comm, mpi) => comm.allreduce(mpi.args, 'sum'), { args })),
    );
  const [jobs] = await Promise.all(agents.map((agent) => agent.call(start)));
  assert.deepEqual(
    jobs.map(({ results }) => results[4]),
    [5, 10, 15],
  );
});

test('a broadcast value reaches the other machines', { timeout }, async () => {
  await agents[1].call((here) => here.network.broadcast({ next: 'pi', n: 10n }));
  await succeed(() => {});
  const heard = await Promise.all(agents.map((agent) => agent.call((here) => here.heard)));
  const note = { value: { next: 'pi', n: 10n }, host: 1 };
  assert.deepEqual(heard, [[note], [], [note]]);
});

test('a deadlock across machines is reported on each, with the ranks of all', { timeout }, async () => {
  const errors = await run((comm) => comm.rank === 0 || comm.recv(comm.rank === 4 ? 1 : comm.rank + 1, 7));
  assertAllFail(errors, { code: 'deadlock', rank: 1, message: /rank 1\b.*rank 2\b.*rank 3\b.*rank 4\b/s });
  for (const { report } of errors)
    assert.deepEqual([report.deadlock.cycle, report.deadlock.finished], [[1, 2, 3, 4], [0]]);
});

test('one trace holds all machines, whatever their clocks say, also when the job fails', {
  timeout,
}, async () => {
  const ring = (comm, mpi) => {
    if (comm.rank > 0) comm.recv(comm.rank - 1);
    if (comm.rank < 4) comm.send(new Uint8Array(100), comm.rank + 1);
    if (mpi.args && comm.rank === 4) comm.recv(0);
  };
  const { trace } = await succeed(ring, (host) => ({ trace: host === 0 }));
  assert.deepEqual(
    trace.messages.map(({ from, to, bytes }) => [from, to, bytes]),
    [0, 1, 2, 3].map((from) => [from, from + 1, 100]),
  );
  assert.ok(trace.messages.every(({ sent, received }) => received >= sent));
  assert.ok(trace.summary.duration < 60, 'the clock of host 2 is an hour ahead');

  const [error] = await run(ring, (host) => ({ trace: host === 0, args: true }));
  assert.deepEqual(
    error.trace.calls.filter(({ unfinished }) => unfinished).map(({ rank }) => rank),
    [4],
  );
});

test('check finds a wrong type, and an unsafe send, between machines', { timeout }, async () => {
  const strictly = (host) => ({ check: host === 0 });
  const mistyped = (comm) => {
    if (comm.rank === 1) comm.send(new Int32Array(2), 4);
    if (comm.rank === 4) comm.recvInto(new Float64Array(1), 1, 0);
  };
  assertAllFail(await run(mistyped, strictly), { code: 'type-mismatch' });
  const headToHead = (comm) => comm.rank % 4 || [comm.send(1, 4 - comm.rank), comm.recv(4 - comm.rank)];
  assertAllFail(await run(headToHead, strictly), { code: 'deadlock' });
  const right = (comm) =>
    comm.rank > 0 ? comm.send(comm.rank, 0) : [1, 2, 3, 4].map(() => comm.recv()).sort();
  assert.deepEqual((await succeed(right, strictly)).results[0], [1, 2, 3, 4]);
});

test('an abort on one machine ends all, after its last words', { timeout }, async () => {
  const program = (comm, mpi) => {
    if (comm.rank !== 3) for (;;) comm.barrier();
    console.log('giving up');
    mpi.abort(42);
  };
  // Host 0 stalls, and then finds the words, the failure and the third machine's echo of it all waiting.
  const stall = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200)';
  for (const afterMs of [1, 3, 6, 10]) {
    await succeed((comm) => comm.barrier());
    const errors = await run(program, `(host) => (host || setTimeout(() => ${stall}, ${afterMs}), {})`);
    assertAllFail(errors, { code: 'aborted', rank: 3, exitCode: 42 });
    assert.equal(errors[0].stdout, 'giving up\n');
  }
});

test("a rank's exception reaches every machine with its stack", { timeout }, async () => {
  const errors = await run(function faulty(comm) {
    if (comm.rank === 2) throw new RangeError('no such cell');
    comm.alltoall(Array(5).fill(new Float64Array(50_000)));
  });
  assertAllFail(errors, { code: 'rank-failed', rank: 2, message: /no such cell/, stack: /faulty/ });
});

test('a machine that cancels is named by the others, even before the job has begun', {
  timeout,
}, async () => {
  const endless = (comm) => {
    for (;;) comm.barrier();
  };
  const cancellers = {
    TimeoutError: (host) => ({ signal: host === 2 ? AbortSignal.timeout(300) : undefined }),
    AbortError: (host) => ({ signal: host === 2 ? AbortSignal.abort() : undefined }),
  };
  for (const [name, options] of Object.entries(cancellers)) {
    const [first, second, third] = await run(endless, options);
    const message = name === 'AbortError' ? 'host 2 stopped the job' : /^host 2 stopped the job: .*timeout/;
    assertAllFail([first, second], { code: 'aborted', message });
    assert.equal(third.name, name);
  }
});

test('machines with different programs are told so, but line ends do not count', { timeout }, async () => {
  const runEach = (sources) =>
    outcomes(
      agents.map((agent, host) => agent.call((here, source) => here.world.run({ source }), sources[host])),
    );
  const source = 'export default (comm) =>\n  comm.rank;\n';
  assertAllFail(await runEach([source, source, source.replace('rank', 'size')]), {
    code: 'startup-failed',
    message: /hosts 0 and 2 run different programs/,
  });
  const [{ results }] = await runEach([source, source.replaceAll('\n', '\r\n'), `\ufeff${source}`]);
  assert.deepEqual(results, [0, 1, 2, 3, 4]);
});

test('256 MiB for a slow receiver pass through little memory', { timeout: 120_000 }, async () => {
  await Promise.all(agents.map((agent) => agent.call((here) => here.world.close())));
  const pair = agents.slice(0, 2);
  await joinAll(pair, server);
  const transfer = async (here) => {
    globalThis.gc();
    const start = process.memoryUsage.rss();
    let peak = start;
    const sampling = setInterval(() => {
      peak = Math.max(peak, process.memoryUsage.rss());
    }, 20);
    const program = (comm, mpi) => {
      const bytes = new Uint8Array(256 << 20).fill(comm.rank + 1);
      if (comm.rank === 0) return comm.send(bytes, 1);
      comm.probe(0, 0);
      const request = comm.irecvInto(bytes, 0, 0);
      const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
      // Long enough for the sender to push a good part, if nothing held it back.
      pause(2500);
      while (!request.test()) pause(1);
      return [mpi.host, bytes.indexOf(2)];
    };
    const { results } = await here.run(program, { ranks: 1, heapBytes: 16 << 20, network: here.network });
    clearInterval(sampling);
    return { results, growth: (peak - start) / 2 ** 20 - 256 };
  };
  const [sender, receiver] = await Promise.all(pair.map((agent) => agent.call(transfer)));
  assert.deepEqual(sender.results[1], [1, -1]);
  for (const { growth } of [sender, receiver]) assert.ok(growth < 128, `${growth} MiB beside the array`);
});

const DAMAGE = {
  'sent a record of an unknown kind': () => new Uint8Array(16).fill(77),
  'sent a record that is cut short': (packet) => packet.subarray(0, 20),
  'sent a frame of 70000 bytes, which is too long': () => new Uint8Array(70_000).fill(1),
  'sent a malformed frame': () => 'text',
  'sent a malformed message': () => Uint8Array.of(130, 0xc1),
};

for (const [problem, damage] of Object.entries(DAMAGE)) {
  test(`the job fails where a host ${problem}`, { timeout }, async () => {
    const pair = agents.slice(0, 2);
    await joinAll(pair, server);
    await agents[1].call(async (_, damage) => {
      const { prototype } = (await import('node-datachannel/polyfill')).RTCDataChannel;
      const { send } = prototype;
      prototype.send = function (packet) {
        if (packet[0] !== 1) return send.call(this, packet);
        prototype.send = send;
        // biome-ignore lint/security/noGlobalEval: the function is the test's own
        return send.call(this, eval(damage)(packet));
      };
    }, String(damage));
    const [first, second] = await runOn(pair, [1, 1], (comm) => comm.barrier());
    assertAllFail([first], { code: 'peer-lost', message: `host 1 ${problem}` });
    assertAllFail([second], { code: 'peer-lost' });
  });
}

test('a machine that leaves closes the network', { timeout }, async () => {
  await joinAll(agents, server);
  await agents[2].call((here) => here.network.close());
  const closed = (here) => here.network.closed.then(({ code, message }) => [code, message]);
  for (const agent of agents.slice(0, 2))
    assert.deepEqual(await agent.call(closed), ['peer-lost', 'host 2 has left']);
  assertAllFail(await runOn(agents.slice(0, 2), [1, 1], () => {}), {
    code: 'peer-lost',
    message: 'host 2 has left',
  });
});
