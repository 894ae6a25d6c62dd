// Traces of jobs whose messages are known. Lines count from a function's first.
import { formatSummary, toChromeTrace } from 'tutti-mpi/trace';
import { program, read } from '../c/support.js';
import { assert, rejects, test, world } from '../harness/suite.js';

const run = async (ranks, program, options) => (await world(ranks)).run(program, { trace: true, ...options });
const traceOf = async (...job) => (await run(...job)).trace;
const named = ({ rank, call, line }) => `${rank} ${call}:${line}`;

test('calls and messages have their lines, peers, bytes and payloads', async () => {
  const program = (comm) => {
    if (comm.rank === 0) comm.send(Uint8Array.of(1, 2, 3), 1, 5);
    if (comm.rank === 0) return comm.send(new Uint8Array(300_000).fill(7), 1, 6);
    const long = comm.irecv(0, 6);
    comm.recv(0, 5);
    long.wait();
  };
  const { version, ranks, calls, messages, dropped, summary } = await traceOf(2, program, {
    trace: { payloadBytes: 4 },
  });
  assert.deepEqual([version, ranks, dropped], [1, 2, 0]);
  assert.deepEqual(calls.map(named).sort(), ['0 send:2', '0 send:3', '1 irecv:4', '1 recv:5', '1 wait:6']);
  assert.isTrue(calls.every(({ file, start, end }) => file === 'program.js' && 0 <= start && start <= end));
  assert.deepEqual(
    messages.map((each) => [
      each.from,
      each.to,
      each.tag,
      each.bytes,
      [...each.payload],
      named(calls[each.sendCall]),
      named(calls[each.receiveCall]),
    ]),
    [
      [0, 1, 5, 3, [1, 2, 3], '0 send:2', '1 recv:5'],
      [0, 1, 6, 300_000, [7, 7, 7, 7], '0 send:3', '1 irecv:4'],
    ],
  );
  assert.isTrue(messages.every(({ sent, received }) => sent <= received && received <= summary.duration));
  assert.deepEqual(
    [summary.bytes, summary.messages],
    [
      [
        [0, 300_003],
        [0, 0],
      ],
      [
        [0, 2],
        [0, 0],
      ],
    ],
  );
});

const collective = (comm, mpi) => {
  const [own, all] = [Int32Array.of(comm.rank, 100), new Int32Array(2 * comm.size)];
  if (mpi.args === 'bcast') comm.bcastInto(own, 0);
  if (mpi.args === 'allgather') comm.allgatherInto(own, all);
  if (mpi.args === 'allreduce') comm.iallreduceInto(mpi.IN_PLACE, own, 'sum').wait();
  if (mpi.args === 'reduce') comm.reduceInto(own, all.subarray(0, 2), 'sum', 0);
};

test("a collective's rounds are those of its algorithm, also under check", async () => {
  const cases = [
    ['bcast', 'linear', 'tuned', [1, 1, 1]],
    ['bcast', 'binomial', 'tuned', [1, 2]],
    ['reduce', 'binomial', 'tuned', [2, 1]],
    ['allgather', 'ring', 'tuned', [4, 4, 4]],
    ['allreduce', 'recursive_doubling', 'tuned', [4, 4]],
    ['allgather', 'flat', 'shm', [12]],
  ];
  for (const [kind, algorithm, component, perRound] of cases) {
    for (const check of [false, true]) {
      const { calls, messages } = await traceOf(4, collective, {
        args: kind,
        algorithms: { [kind]: algorithm },
        check,
      });
      const rounds = [];
      for (const { step, sendCall, receiveCall, tag } of messages) {
        rounds[step.round] = (rounds[step.round] ?? 0) + 1;
        assert.isUndefined(tag);
        for (const call of [sendCall, receiveCall]) {
          assert.deepEqual(calls[call].collective, {
            kind,
            communicator: 0,
            sequence: 0,
            component,
            algorithm,
          });
        }
      }
      assert.deepEqual(rounds, perRound, `${kind} by ${algorithm}`);
    }
  }
});

test("a collective's message says which bytes it carried", async () => {
  const options = { args: 'allgather', algorithms: { allgather: 'ring' }, trace: { payloadBytes: 8 } };
  const { messages } = await traceOf(4, collective, options);
  assert.lengthOf(messages, 12);
  for (const { from, step, payload } of messages) {
    const owner = (from + 4 - step.round) % 4;
    assert.deepEqual([...new Int32Array(payload.buffer)], [owner, 100]);
    assert.deepEqual(step.target, { area: 'recv', part: 0, offset: 8 * owner });
  }
});

test('the critical path follows the work from rank to rank, by message and by a late receive', async () => {
  const program = (comm, mpi) => {
    const work = () => {
      for (const end = mpi.wtime() + 0.1; mpi.wtime() < end; );
    };
    const steps = [
      [work, () => comm.send(0, 1), () => comm.recv(2)],
      [() => comm.recv(0), work, () => comm.recv(2)],
      [() => comm.ssend(0, 1), work, () => comm.send(0, 0)],
    ];
    comm.barrier();
    for (const step of steps[comm.rank]) step();
  };
  const { criticalPath, duration, ranks } = (await traceOf(3, program)).summary;
  const long = criticalPath.filter(({ kind, start, end }) => kind === 'computing' && end - start >= 0.099);
  assert.deepEqual(
    long.slice(-3).map(({ rank }) => rank),
    [0, 1, 2],
  );
  assert.deepEqual(
    criticalPath.slice(1).map(({ start }) => start),
    criticalPath.slice(0, -1).map(({ end }) => end),
  );
  assert.equal(criticalPath.at(-1).end, duration);
  for (const { computing, waiting } of ranks)
    assert.isTrue(computing >= 0.099 && computing + waiting <= duration + 1e-6);
  assert.isAbove(ranks[0].waiting, 0.1);
});

test('a full trace keeps the latest events, and counts them all', async () => {
  const program = (comm) => {
    for (let tag = 0; tag < 500; tag++) comm.rank === 0 ? comm.send(new Int32Array(2), 1, tag) : comm.recv(0);
  };
  const trace = await traceOf(2, program, { trace: { maxEvents: 40 } });
  assert.equal(trace.dropped, 2000 - 40);
  assert.deepEqual(
    trace.messages.map(({ tag }) => tag),
    Array.from({ length: 10 }, (_, i) => 490 + i),
  );
  assert.isTrue(trace.messages.every(({ received }) => received > 0));
  assert.equal(trace.summary.bytes[0][1], 4000);
  assert.isAtMost(trace.summary.ranks[0].completeAfter, trace.messages[1].sent);
  assert.include(formatSummary(trace), 'The oldest 1960 events were dropped');
});

test('a polling loop does not fill the trace', async () => {
  const program = (comm) => {
    for (let i = 0; i < 2000; i++) comm.iprobe(0);
  };
  const { calls } = await traceOf(1, program);
  assert.equal(
    calls.reduce((sum, { polls = 1 }) => sum + polls, 0),
    2000,
  );
  assert.isBelow(calls.length, 1000);
});

test('a failed job has its trace, even of a rank that had to be terminated', async () => {
  const program = (comm, mpi) => {
    comm.barrier();
    if (comm.rank === 0) comm.recv(1);
    if (comm.rank === 1) for (comm.send('lost', 2, 9); ; );
    comm.probe(1);
    mpi.abort(3);
  };
  const { trace } = await rejects(run(3, program), { code: 'aborted' });
  const last = (rank) => trace.calls.findLast((call) => call.rank === rank);
  assert.deepEqual(
    [1, 2].map((rank) => named(last(rank))),
    ['1 send:4', '2 probe:5'],
  );
  assert.doesNotHaveAnyKeys(
    trace.messages.find(({ tag }) => tag === 9),
    ['received', 'receiveCall'],
  );
});

test('the calls of a deadlock are unfinished', async () => {
  const program = (comm) => comm.recv(comm.bcast(1 - comm.rank, 0) - comm.rank);
  const { trace } = await rejects(run(2, program), { code: 'deadlock' });
  const stuck = trace.calls.filter(({ unfinished }) => unfinished);
  assert.deepEqual(stuck.map(named).sort(), ['0 recv:1', '1 recv:1']);
  assert.isTrue(stuck.every(({ end }) => end === trace.summary.duration));
});

test("Chrome's format has an arrow from slice to slice for each message", async () => {
  const program = (comm) => {
    for (let i = 0; i < 50; i++) comm.sendrecv(i, (comm.rank + 1) % 3, (comm.rank + 2) % 3);
  };
  const trace = await traceOf(3, program);
  const { traceEvents } = JSON.parse(JSON.stringify(toChromeTrace(trace)));
  const around = ({ tid, ts }) =>
    traceEvents.filter((it) => it.ph === 'X' && it.tid === tid && it.ts <= ts && ts <= it.ts + it.dur);
  const [tails, heads] = ['s', 'f'].map((phase) => traceEvents.filter(({ ph }) => ph === phase));
  assert.deepEqual([tails.length, heads.length], [150, 150]);
  for (const [index, tail] of tails.entries()) {
    const head = heads[index];
    assert.deepEqual([head.id, head.tid], [tail.id, (tail.tid % 3) + 1]);
    assert.isBelow(tail.ts, head.ts);
    assert.deepEqual(
      [...around(tail), ...around(head)].map(({ name }) => name),
      ['sendrecv', 'sendrecv'],
    );
  }
});

test('a stored trace is read, and a newer one refused', async () => {
  const stored = JSON.parse(await read('../explain/trace-1.json'));
  assert.equal(`${formatSummary(stored)}\n`, await read('../explain/trace-1.txt'));
  for (const use of [formatSummary, toChromeTrace]) {
    assert.throws(() => use({ ...stored, version: 2 }), /version 2.*update tutti-mpi/);
    assert.throws(() => use(undefined), /not a trace/);
  }
});

test('options that make no sense, or do not fit, are refused', async () => {
  const refused = (trace, expected) =>
    rejects(
      run(1, () => {}, { trace }),
      expected,
    );
  await refused({ events: 5 }, { code: 'invalid-argument', message: /maxEvents, payloadBytes/ });
  await refused({ payloadBytes: 65_537 }, { code: 'invalid-argument', message: /up to 65536 bytes/ });
  await refused({ maxEvents: 2 ** 32 - 1 }, { code: 'out-of-memory', message: /lower maxEvents/ });
});

test('an access to a window is a message from its origin to its target', async () => {
  const accumulating = await program('../../examples/mistakes/puts-to-one-place.right.c');
  const accessesOf = async (options) => {
    const { calls, messages } = await traceOf(2, accumulating, options);
    const accesses = messages.filter(({ oneSided, from, to }) => oneSided && from !== to);
    assert.isTrue(accesses.every(({ tag, sent, received }) => tag === undefined && sent <= received));
    return accesses.map(({ from, to, bytes, sendCall }) => [from, to, calls[sendCall].call, bytes]);
  };
  assert.deepEqual(await accessesOf(), [[1, 0, 'MPI_Accumulate', 4]]);
  const [request, reply] = await accessesOf({ seed: 1 });
  assert.deepEqual(
    [request.slice(0, 3), reply.slice(0, 2)],
    [
      [1, 0, 'MPI_Accumulate'],
      [0, 1],
    ],
  );
});

test('a call on a window has its target and bytes, whichever way they travel', async () => {
  const program = (comm) => {
    const win = comm.createWindow(new Int32Array(4));
    win.fence();
    if (comm.rank === 0) win.put(Int32Array.of(1, 2), 1, 0);
    win.fence();
    if (comm.rank === 1) {
      win.lock(0);
      win.get(new Int32Array(3), 0, 0);
      win.flush(0);
      win.accumulate(Int32Array.of(1), 'sum', 0, 3);
      win.unlock(0);
    }
    win.free();
  };
  for (const check of [false, true]) {
    const { trace } = await (await world(2, true)).run(program, { trace: true, check });
    assert.deepEqual(
      trace.calls.flatMap(({ rank, access }) => (access ? [[rank, ...Object.values(access)]] : [])),
      [
        [0, 'put', 1, 8],
        [1, 'exclusive-lock', 0, 0],
        [1, 'get', 0, 12],
        [1, 'flush', 0, 0],
        [1, 'accumulate', 0, 4],
        [1, 'unlock', 0, 0],
      ],
    );
    assert.isFalse(trace.messages.some(({ unreceived }) => unreceived));
  }
});

test('a receive has what it asked for, and a message that nobody took says so', async () => {
  const program = (comm, mpi) => {
    if (comm.rank === 0) for (const tag of [0, 5, 6]) comm.send(tag, 1, tag);
    if (comm.rank === 0) return;
    comm.recv(0, 0);
    comm.probe(mpi.ANY_SOURCE, 6);
    comm.recv(0);
    comm.recv(0, 7);
  };
  const { trace } = await rejects(run(2, program), { code: 'deadlock' });
  assert.deepEqual(
    trace.calls.filter(({ rank }) => rank === 1).map(({ wants }) => wants),
    [{ source: 0, tag: 0 }, { tag: 6 }, { source: 0 }, { source: 0, tag: 7 }],
  );
  assert.deepEqual(
    trace.messages.map(({ unreceived }) => unreceived),
    [undefined, undefined, true],
  );
});

test('a message whose receipt was forgotten does not count as unreceived', async () => {
  const program = (comm) => {
    comm.rank === 0 ? comm.send(0, 1) : comm.recv(0);
    for (let i = 0; i < 50 * comm.rank; i++) comm.sendrecv(0, 1, 1);
  };
  const { messages, summary } = await traceOf(2, program, { trace: { maxEvents: 40 } });
  assert.deepEqual(
    summary.ranks.map((rank) => 'completeAfter' in rank),
    [false, true],
  );
  assert.doesNotHaveAnyKeys(messages[0], ['received', 'unreceived']);
  assert.equal(messages[0].from, 0);
});

/** Cancels a job once it has printed, and gives its trace. */
async function cancelled(ranks, program, options) {
  const [stop, reason, traces] = [new AbortController(), new Error('enough'), []];
  const job = run(ranks, program, {
    ...options,
    signal: stop.signal,
    onOutput: () => stop.abort(reason),
    onTrace: (trace) => traces.push(trace),
  });
  assert.strictEqual(await job.catch((error) => error), reason);
  assert.doesNotHaveAnyKeys(reason, ['trace']);
  assert.lengthOf(traces, 1);
  return traces[0];
}

test('onTrace gets the trace of a cancelled job, which shows where each rank was', async () => {
  const program = (comm, mpi) => {
    if (comm.rank === 0) comm.ssend(0, 2);
    if (comm.rank === 1) for (comm.send(0, 2); ; );
    comm.probe(0);
    comm.recv(1);
    console.log('now');
    try {
      for (;;) mpi.throwIfCancelled();
    } catch {
      comm.barrier();
    }
  };
  const { calls, summary } = await cancelled(3, program);
  const last = (rank) => calls.findLast((call) => call.rank === rank);
  assert.deepEqual(
    [0, 1, 2].map((rank) => [named(last(rank)), last(rank).unfinished, summary.ranks[rank].unfinished]),
    [
      ['0 ssend:2', true, true],
      ['1 send:3', undefined, true],
      ['2 recv:5', undefined, true],
    ],
  );
  assert.isTrue(summary.ranks.every(({ end }) => end === summary.duration));
});

test('a cancelled job lasts until the cancel, though no rank is in MPI', async () => {
  const program = (_, mpi) => {
    for (const end = mpi.wtime() + 0.1; mpi.wtime() < end; );
    for (console.log('now'); ; );
  };
  assert.isAbove((await cancelled(1, program)).summary.ranks[0].computing, 0.099);
});

test('onTrace gets the same trace as a result or an error', async () => {
  const traces = [];
  const onTrace = (trace) => traces.push(trace);
  const { trace } = await run(1, () => {}, { onTrace });
  const error = await rejects(
    run(1, (comm) => comm.recv(0), { onTrace }),
    { code: 'deadlock' },
  );
  assert.sameOrderedMembers(traces, [trace, error.trace]);
});

test('threads have their own calls, and the times at which they slept', async () => {
  const threaded = await program('../explain/threads.c', { flags: ['-fopenmp'] });
  const trace = await traceOf(2, threaded);
  const of = ({ calls }, rank, thread) =>
    calls.filter((call) => call.rank === rank && call.thread === thread);
  const names = (calls) => calls.map(({ call }) => call.slice('MPI_'.length)).join(' ');
  assert.equal(names(of(trace, 0, 1)), 'Isend Recv');
  assert.equal(names(of(trace, 1, 1)), 'Recv Send Recv Send');
  const [long, send] = [of(trace, 0, 1)[1], of(trace, 0, undefined)[1]];
  assert.isTrue(send.call === 'MPI_Send' && send.end < long.end);
  const { start, end, waiting } = trace.summary.ranks[0];
  assert.isTrue(long.end - long.start <= waiting + 1e-6 && waiting <= end - start);
  assert.deepEqual(
    trace.threads.map(({ rank, thread }) => `${rank}.${thread}`),
    ['0.0', '0.1', '1.0', '1.1'],
  );
  assert.isAtLeast(trace.threads[3].asleep.filter(({ start, end }) => end - start > 0.09).length, 2);
  const { traceEvents } = toChromeTrace(trace);
  const { tid } = traceEvents.find(({ args }) => args?.name === 'rank 0, thread 1');
  assert.lengthOf(
    traceEvents.filter((event) => event.ph === 'X' && event.tid === tid),
    2,
  );

  const stopped = await cancelled(2, threaded, { args: ['endless'] });
  const [main, looping] = stopped.threads.slice(2).map(({ asleep }) => asleep.at(-1).end);
  assert.deepEqual([main, looping < main], [stopped.summary.duration, true]);
  assert.deepEqual(stopped.calls.filter(({ unfinished }) => unfinished).map(named), ['0 MPI_Recv:20']);
});
