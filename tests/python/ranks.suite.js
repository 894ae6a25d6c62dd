// Python jobs that succeed, on one warm world. Those that fail cost a new interpreter each, and are in slow.js.
import { assert, environment, rejects, test } from '../harness/suite.js';
import { python } from './programs.js';

test('objects and buffers pass between ranks, and progress is reported', async () => {
  const phases = [];
  const { stdout, stderr } = await python(
    `
    from array import array
    word = comm.bcast({'word': 'héllo'} if rank == 0 else None)['word']
    total = array('d', [0] * 50000)
    comm.Allreduce(array('d', [rank + 1] * 50000), total)
    if rank == 1: print(word, set(total), comm.size)`,
    { onProgress: ({ phase }) => phases.push(phase) },
  );
  assert.deepEqual([stdout, stderr], ['héllo {3.0} 2\n', '']);
  assert.deepEqual(phases.slice(-2), ['start', 'run']);
  if (environment !== 'node') assert.equal(phases[0], 'load');
});

test('arguments, the environment and input arrive, and output keeps its order', async () => {
  const body = `
    for turn in range(4):
        if turn % 2 == rank: print(rank, sys.argv, os.environ['UNIT'], repr(sys.stdin.readline()))
        comm.Barrier()
    if rank: print('unfinished', end='', file=sys.stderr)`;
  const pieces = async function* () {
    yield* ['on', 'e\ntwo'];
  };
  for (const stdin of ['one\ntwo', pieces()]) {
    const program = { name: 'main.py', env: { UNIT: 'µs' } };
    const { stdout, stderr } = await python(body, program, { args: ['a "b"'], stdin });
    const lines = ["'one\\n'", "''", "'two'", "''"].map(
      (read, turn) => `${turn % 2} ['main.py', 'a "b"'] µs ${read}\n`,
    );
    assert.deepEqual([stdout, stderr], [lines.join(''), 'unfinished']);
  }
});

test("ranks share files, and the program's own modules come first", async () => {
  let written;
  const { stdout } = await python(
    `
    import token
    from lib import helper
    with open('log.txt', 'a') as log: log.write('x')
    file = MPI.File.Open(comm, 'data.bin', MPI.MODE_CREATE | MPI.MODE_WRONLY)
    file.Write_at_all(rank, bytes([65 + rank]))
    file.Close()
    if rank == 0:
        os.rename('in.txt', 'moved.txt')
        os.remove('moved.txt')
        forgotten = open('open.txt', 'w')
        forgotten.write('never closed')
        print(token.WORD, helper.WORD, open('data.bin').read(), os.path.exists('moved.txt'))`,
    {
      files: { 'token.py': 'WORD = 1', 'lib/helper.py': 'WORD = 2', 'in.txt': '' },
      onFiles: (files) => (written = files),
    },
  );
  assert.equal(stdout, '1 2 AB False\n');
  const texts = Object.entries(written).map(([name, bytes]) => [name, new TextDecoder().decode(bytes)]);
  assert.deepEqual(Object.fromEntries(texts), {
    'log.txt': 'xx',
    'data.bin': 'AB',
    'open.txt': 'never closed',
  });
});

test('ranks that create a file at the same moment all open it, unless they ask to be the only one', async () => {
  const { stdout } = await python(`
    alone = 0
    for index in range(150):
        comm.Barrier()
        with open(f'{index}.log', 'a') as log: log.write('x')
        comm.Barrier()
        try:
            open(f'{index}.lock', 'x').close()
            alone += 1
        except FileExistsError: pass
    alone = comm.allreduce(alone)
    if rank == 0: print({open(f'{index}.log').read() for index in range(150)}, alone)`);
  assert.equal(stdout, "{'xx'} 150\n");
});

test("a rank has its own process id, its machine's name, and a clock finer than a millisecond", async () => {
  const { stdout } = await python(`
    import platform, socket, time
    ids = comm.gather(os.getpid())
    class Timer: now, pause = time.time_ns, time.sleep
    Timer().pause(0)
    first = Timer().now()
    steps = set()
    while len(steps) < 20: steps.add(time.time_ns() - first)
    is_fine = any(1000 < step % 10**6 < 999000 for step in steps)
    if rank == 0: print(ids, {platform.node(), socket.gethostname(), MPI.Get_processor_name()}, is_fine)`);
  assert.equal(stdout, "[1001, 1002] {'tutti-0'} True\n");
});

test('exit handlers may use MPI, which is finalised after them', async () => {
  const { stdout, stderr } = await python(`
    import atexit
    atexit.register(lambda: print(comm.allreduce(1)))
    sys.exit()`);
  assert.deepEqual([stdout, stderr], ['2\n2\n', '']);
});

test('a job finds nothing of the one before it', async () => {
  const body = `
    import builtins, json, random
    if rank == 0:
        print(hasattr(builtins, 'left'), hasattr(json, 'left'), 'LEFT' in os.environ, os.path.exists('/tmp/left'),
              'colorsys' in sys.modules, os.getcwd(), comm.Get_name(), os.open('/dev/null', os.O_RDONLY), comm.Iprobe())
        print(random.random(), file=sys.stderr)
        import colorsys
        builtins.left = json.left = os.environ['LEFT'] = 'yes'
        open('/tmp/left', 'w').close()
        os.chdir('/tmp')
        comm.Set_name('left')
        os.close(1)
    try: open(os.path.dirname(MPI.__file__) + '/left.py', 'w')
    except PermissionError: pass
    else: sys.exit('the library can be changed')`;
  const [first, second] = [await python(body), await python(body)];
  assert.match(first.stdout, /^False False False False False \/job MPI_COMM_WORLD \d False\n$/);
  assert.equal(second.stdout, first.stdout);
  assert.notEqual(second.stderr, first.stderr);
});

test("MPI's errors are exceptions, also on a communicator from Idup, and callbacks run", async () => {
  const { stdout } = await python(`
    copy, request = comm.Idup()
    request.Wait()
    try: copy.send(1, dest=7)
    except MPI.Exception as error: is_rank = error.Get_error_class() == MPI.ERR_RANK
    def larger(left, right, _): right[0] = max(left[0], right[0])
    data = bytearray([rank + 5])
    copy.Allreduce(MPI.IN_PLACE, data, MPI.Op.Create(larger, commute=True))
    print(is_rank, data[0])`);
  assert.equal(stdout, 'True 6\nTrue 6\n');
});

test('waitsome gives every request that has completed', async () => {
  const { stdout } = await python(`
    if rank == 0: requests = [comm.irecv(source=1, tag=tag) for tag in range(3)]
    else: [comm.send(tag, 0, tag) for tag in range(3)]
    comm.Barrier()
    if rank == 0: print(MPI.Request.waitsome(requests))`);
  assert.equal(stdout, '([0, 1, 2], [0, 1, 2])\n');
});

test("the trace has Python's lines", async () => {
  const { trace } = await python(
    'from helper import meet\ncomm.Barrier()\nmeet(comm)',
    { files: { 'helper.py': 'def meet(comm):\n  comm.Barrier()' } },
    { trace: true },
  );
  const barriers = trace.calls.filter(({ rank, call }) => rank === 1 && call === 'MPI_Barrier');
  assert.deepEqual(
    barriers.map(({ file, line }) => `${file}:${line}`),
    ['program.py:3', 'helper.py:2'],
  );
});

test('a source runs however it was saved', async () => {
  const text = "print('é')\r\n";
  const latin = Uint8Array.from(`# coding: latin-1\n${text}`, (letter) => letter.charCodeAt(0));
  for (const saved of [`\ufeff${text}`, new TextEncoder().encode(`\ufeff${text}`), latin])
    assert.equal((await python('', { python: saved })).stdout, 'é\né\n');
});

test('bad options are refused by name', async () => {
  const refused = (program, message, options) =>
    rejects(python('', program, options), { code: 'invalid-argument', message });
  await refused({ python: 5 }, /the program's text/);
  await refused({}, /array of strings/, { args: [1] });
  await refused({ wheels: 5 }, /wheels must be/);
  await rejects(python('', { pyodideUrl: new URL('nowhere', import.meta.url) }), {
    code: 'startup-failed',
    message: /nowhere/,
  });
});
