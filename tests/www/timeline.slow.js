// The timeline of programs that need the compiler or Python.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { playground } from './driver.js';
import { keys, project, run, said, walk } from './timeline.js';

const threads = readFileSync(new URL('../explain/threads.c', import.meta.url), 'utf8');

const python = `from array import array
from mpi4py import MPI
comm = MPI.COMM_WORLD
if comm.rank == 0: comm.Send(array('i', [1, 2, 3]), 1, 5)
else: comm.Recv(array('i', [0] * 3), 0, 5)
win = MPI.Win.Allocate(16, 4, comm=comm)
win.Fence()
if comm.rank == 0: win.Accumulate(array('i', [1, 2]), 1)
win.Fence()
win.Free()
`;

/** Rank 0 can take the last message only while it waits for another. */
const stuck = `from mpi4py import MPI
comm = MPI.COMM_WORLD
if comm.rank == 0: proof = comm.irecv(source=1, tag=1); comm.send('hello', 1); comm.recv(source=1, tag=9)
comm.recv(source=0); comm.ssend(0, 0, tag=1)
print('looping')
while True: pass
`;

const names = (stops) => stops.map(({ headline }) => headline.split(' · ').slice(0, 2).join(' '));

playground(['chromium'], (test) => {
  test('each OpenMP thread has a lane with its own calls, and its own place after Stop', async (tab) => {
    await run(tab, project('c', { 'threads.c': threads }), /^Done/);
    await tab.sees('.selection', /A thin line is a thread asleep/);
    const second = await walk(tab, 1);
    assert.deepEqual(names(second), [
      'Rank 0, thread 1: MPI_Isend line 18',
      'Rank 0, thread 1: MPI_Recv line 20',
    ]);
    assert.deepEqual(second[1].links, ['from rank 1 · tag 4 · 4 bytes']);
    assert.match(names(await walk(tab, 2)).join(), /Rank 1, thread 0: asleep/);

    await tab.open(project('c', { 'threads.c': threads }, { args: 'endless' }));
    await tab.sees('.trace .empty', /./);
    await tab.press('Run');
    await tab.sees('.output', /looping/);
    await tab.press('Stop');
    await tab.sees('.whereabouts', /./);
    assert.deepEqual(await tab.texts('.whereabouts li'), [
      '0 thread 0: asleep after MPI_Send on line 24\nthread 1: in MPI_Recv on line 20, waiting for a message from rank 1 with tag 4',
      '1 thread 0: asleep\nthread 1: computing after MPI_Recv on line 30',
    ]);
  });

  test('calls in Python have their lines, messages and accesses, and Stop ends an endless loop', async (tab) => {
    await run(tab, project('py', { 'a.py': python }), /^Done/);
    const calls = await walk(tab);
    const at = (line) => calls.find(({ headline }) => headline.includes(` · line ${line} · `));
    assert.deepEqual(at(4).links, ['to rank 1 · tag 5 · 12 bytes']);
    assert.equal(at(4).source, python.split('\n')[3]);
    assert.match(at(7).headline, /^Rank 0: MPI_Win_fence/);
    assert.equal(at(8).links[0], 'accumulates 8 bytes into rank 1’s window');
    assert.match(at(8).links[1], /^to rank 1 · for a window · \d+ bytes with its header$/);

    await tab.open(project('py', { 'a.py': stuck }));
    await tab.sees('.trace .empty', /./);
    await tab.press('Run');
    await tab.sees('.output', /looping/);
    await tab.press('Stop');
    await tab.sees('.whereabouts li', /^1 computing after MPI_\w+ on line 4$/);
    await tab.sees(
      '.whereabouts li',
      /^0 in MPI_Mprobe on line 3, waiting for a message from rank 1 with tag 9$/,
    );
    await keys(tab, 'ArrowRight', 'ArrowRight');
    assert.match((await said(tab, /^Rank 0: MPI_Send/)).links[0], /^to rank 1 · tag 0 · \d+ bytes$/);
  });
});
