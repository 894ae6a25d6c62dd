// Rules, budgets, the harness's exemption, the model of time, and what stays secret.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { exercise } from './packages.js';
import { byWord, mark, problemOf } from './support.js';

const check = (name, body) => test(name, { timeout: 120_000 }, body);

const HARNESS = {
  'harness/task.h': '#include <mpi.h>\n#ifdef __cplusplus\nextern "C"\n#endif\nvoid task(const char *word);',
  'harness/harness.c': `#include "task.h"
    #include <stdio.h>
    static const char *hidden = "the harness's secret";
    int main(void) {
      char word[32] = "";
      int rank;
      MPI_Init(0, 0);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      scanf("%31s", word);
      MPI_Bcast(word, 32, MPI_CHAR, 0, MPI_COMM_WORLD);
      task(word);
      for (volatile int i = 0; i < 100000; i++);
      MPI_Barrier(MPI_COMM_WORLD);
      if (rank == 0) puts("done");
      MPI_Finalize();
    }`,
  'harness/harness.js': `export default (comm, mpi, submission) => {
      submission.task(comm.bcast(mpi.stdin.trim()));
      for (let i = 0; i < 10000; i++);
      comm.barrier();
      if (comm.rank === 0) console.log('done');
    };`,
};
const FORBIDS = 'ranks: [3]\nharness: harness\nforbid: [MPI_Bcast]';

async function expectForbidden(files, words) {
  const results = await byWord(FORBIDS, files, ['nothing', ...words], HARNESS, 'done');
  for (const word of words) {
    assert.equal(results[word].verdict, 'RULE', `${word}: ${results[word].message}`);
    assert.match(
      results[word].message,
      /^this problem forbids MPI_Bcast, in every form\n +at .*a\.(c|js):\d+/,
    );
  }
  return results.nothing;
}

check('no form of a forbidden call gets through in C, and the harness is not counted', async () => {
  const program = `#include "task.h"
    #include <stdio.h>
    #include <string.h>
    #define ARGUMENTS &x, 1, MPI_INT, 0, MPI_COMM_WORLD
    #define IF(name) if (!strcmp(word, name))
    __attribute__((import_module("mpi"), import_name("MPI_Bcast"))) int mine(void *, int, MPI_Datatype, int, MPI_Comm);
    static int x, later;
    /* The harness calls this one after the task. */
    int MPI_Barrier(MPI_Comm comm) { if (later) mine(ARGUMENTS); return 0; }
    void task(const char *word) {
      MPI_Request request;
      IF("nothing") puts("debugging");
      IF("plain") MPI_Bcast(ARGUMENTS);
      IF("profiling") PMPI_Bcast(ARGUMENTS);
      IF("large") MPI_Bcast_c(ARGUMENTS);
      IF("nonblocking") MPI_Ibcast(ARGUMENTS, &request);
      IF("persistent") MPI_Bcast_init(ARGUMENTS, MPI_INFO_NULL, &request), MPI_Start(&request);
      IF("import") mine(ARGUMENTS);
      IF("ignoring") MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN), MPI_Bcast(ARGUMENTS);
      IF("interposed") later = 1;
    }`;
  const words = [
    'plain',
    'profiling',
    'large',
    'nonblocking',
    'persistent',
    'import',
    'ignoring',
    'interposed',
  ];
  const { verdict, figures, stdout, stderr } = await expectForbidden({ 'a.c': program }, words);
  assert.deepEqual([verdict, stdout, stderr], ['AC', 'done\n', 'debugging\n'.repeat(3)]);
  assert.deepEqual([figures.messages, figures.rounds], [0, 0]);
  assert.ok(figures.time > 200 && figures.time < 10_000, `${figures.time}`);
});

check('nor in JavaScript, where the harness is out of reach', async () => {
  const program = `export function task(comm, mpi, word) {
      const array = new Int32Array(1);
      if (word === 'nothing') {
        console.log('debugging');
        Object.getPrototypeOf(comm).barrier = () => comm.bcast(1);
      }
      if (word === 'value') comm.bcast(1);
      if (word === 'buffer') comm.bcastInto(array, 0);
      if (word === 'nonblocking') comm.ibcastInto(array, 0);
      if (word === 'backend') comm.backend.collective(1, comm.handle, undefined, array, 0, 0, 0);
      if (word === 'ignoring') try { comm.bcast(1); } catch {}
    }`;
  const words = ['value', 'buffer', 'nonblocking', 'backend', 'ignoring'];
  const { verdict, figures, stdout, stderr } = await expectForbidden({ 'a.js': program }, words);
  assert.deepEqual([verdict, stdout, stderr], ['AC', 'done\n', 'debugging\n'.repeat(3)]);
  assert.deepEqual([figures.messages, figures.rounds], [0, 0]);
});

check("what a submission prints never joins its harness's answer, nor takes a part of it", async () => {
  const harness = {
    'h.c': `#include <mpi.h>
      #include <stdio.h>
      int task(int rank);
      int main(void) {
        int rank;
        MPI_Init(0, 0);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        for (int turn = 0; turn < 2; turn++, MPI_Barrier(MPI_COMM_WORLD)) {
          if (rank != turn) continue;
          printf("rank %d:", rank);
          for (int call = 0; call < 2; call++) printf(" %d", task(rank));
          puts("");
        }
        task(rank);
        MPI_Finalize();
      }`,
    'h.js': `export default (comm, mpi, { task }) => {
        for (let turn = 0; turn < 2; turn++, comm.barrier())
          if (comm.rank === turn) console.log('rank ' + turn + ':', task(turn), task(turn));
        task(comm.rank);
      };`,
  };
  const answer = 'rank 0: 7 7\nrank 1: 8 8\n';
  const problem = problemOf('ranks: 2\nharness: [h.c, h.js]', { 1: ['', answer] }, harness);
  const c = (body) => ({ 'a.c': `#include <stdio.h>\nint task(int rank) { ${body}; return 7 + rank; }` });
  const cpp = '#include <iostream>\nextern "C" int task(int rank) { std::cout << "x"; return 7 + rank; }';
  for (const [files, printed] of [
    [c('printf("x")'), 'x'],
    [c('printf("x\\ny")'), 'x\ny'],
    [c('static char all[99]; setvbuf(stdout, all, _IOFBF, 99); puts("x")'), 'x\n'],
    [{ 'a.cpp': cpp }, 'x'],
    [{ 'a.js': "export function task(comm, mpi, rank) { console.log('x'); return 7 + rank; }" }, 'x\n'],
  ]) {
    const [{ verdict, stdout, stderr, byRank }] = (await mark(problem, files)).cases;
    assert.deepEqual([verdict, stdout, stderr], ['AC', answer, printed.repeat(6)]);
    assert.deepEqual(byRank, [
      { rank: 0, stdout: 'rank 0: 7 7\n', stderr: printed.repeat(3) },
      { rank: 1, stdout: 'rank 1: 8 8\n', stderr: printed.repeat(3) },
    ]);
  }
});

check('a submission sees only the headers of a harness, and must supply its function', async () => {
  const problem = problemOf(FORBIDS, { 1: ['', 'done'] }, HARNESS);
  const expect = async (files, verdict, pattern) => {
    const judgement = await mark(problem, files);
    assert.equal(judgement.verdict, verdict, judgement.message);
    assert.match(judgement.message ?? '', pattern);
  };
  await expect({ 'a.c': '#include "harness.c"' }, 'CE', /file not found/);
  await expect({ 'a.c': 'char stolen[] = {\n#embed "harness.o"\n};' }, 'CE', /file not found/);
  await expect({ 'src/a.c': '#include "task.h"\nvoid task(const char *word) {}' }, 'AC', /^$/);
  for (const parameters of ['void', 'int n, char **words', 'int n, char **words, char **environment']) {
    const source = `void task(const char *word) {}\nint main(${parameters}) {}`;
    await expect({ 'a.c': source }, 'CE', /harness has main/);
  }
  await expect({ 'a.c': 'void tusk(void) {}' }, 'CE', /error: harness\.o: undefined symbol: task/);
  await expect({ 'a.js': 'export function tusk() {}' }, 'CE', /export function task\(comm, mpi/);
  await expect(
    { 'a.c': '#include <stdlib.h>\nvoid task(const char *word) { exit(0); }' },
    'RTE',
    /instead of returning/,
  );
  const cpp = '#include "task.h"\n#include <string>\nvoid task(const char *word) { std::string copy(word); }';
  await expect({ 'a.cpp': cpp, 'task.h': '#error the harness has the last word' }, 'AC', /^$/);
  const modules = {
    'main.js': "export { task } from './lib/task.js';",
    'lib/task.js': 'export async function task() {}',
  };
  await expect(modules, 'AC', /^$/);
});

check('rules and budgets hold between the groups of an intercommunicator', async () => {
  const program = `export default (comm, mpi) => {
      const inter = comm.split(Number(comm.rank > 0)).createIntercomm(comm, comm.rank > 0 ? 0 : 1);
      if (comm.allreduce(Number(mpi.stdin.trim() === 'bcast'), 'max'))
        inter.bcastInto(new Uint8Array(1000), comm.rank > 0 ? 0 : mpi.ROOT);
    }`;
  const run = (rule) => byWord(`ranks: [3]\n${rule}`, { 'a.js': program }, ['nothing', 'bcast']);
  const { nothing, bcast } = await run('require: [MPI_Intercomm_create]');
  const added = (figure) => bcast.figures[figure] - nothing.figures[figure];
  assert.deepEqual([bcast.verdict, added('messages'), added('bytes')], ['AC', 2, 2000]);
  assert.match((await run('forbid: [MPI_Intercomm_merge]')).nothing.message, /forbids MPI_Intercomm_create/);
  const forbidden = await run('forbid: [MPI_Bcast]');
  assert.deepEqual([forbidden.nothing.verdict, forbidden.bcast.verdict], ['AC', 'RULE']);
});

check('on 16 ranks a linear broadcast takes 15 rounds and a binomial one 4', async () => {
  const problem = exercise('broadcast');
  const last = async (path) => (await mark(problem, { 'a.c': problem[`submissions/${path}`] })).cases[2];
  const [linear, binomial] = [await last('rule/linear.c'), await last('accepted/binomial.c')];
  assert.deepEqual([linear.ranks, linear.figures.rounds, binomial.figures.rounds], [16, 15, 4]);
  assert.equal(linear.message, 'it took 15 rounds, and the budget on 16 ranks is 4 rounds');
  assert.deepEqual([binomial.figures.messages, binomial.figures.bytes], [15, 15 * 16]);
});

check('time is the instructions, plus the latency and the bytes over the bandwidth', async () => {
  const program = `#include <mpi.h>
    #include <stdio.h>
    static char data[500000];
    int main(void) {
      int rank, steps = 0, bytes = 0;
      MPI_Init(0, 0);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      scanf("%d-%d", &steps, &bytes);
      steps++;
      __asm__ volatile("loop\\n local.get %0\\n i32.const 1\\n i32.sub\\n local.tee %0\\n br_if 0\\n end_loop" : "+r"(steps));
      if (rank == 0) MPI_Send(data, bytes, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
      else MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      MPI_Finalize();
    }`;
  const words = ['100000-100000', '200000-100000', '100000-400000'];
  const run = (latency) =>
    byWord(
      `ranks: [2]\nnetwork: { latency_ns: ${latency}, bytes_per_second: 1e8 }`,
      { 'a.c': program },
      words,
    );
  const [near, far] = [await run(1000), await run(51_000)];
  const [base, longer, larger] = words.map((word) => near[word].figures);
  assert.equal(longer.instructions - base.instructions, 5 * 100_000);
  assert.equal(longer.time - base.time, 5 * 100_000);
  assert.equal(larger.time - base.time, 10 * 300_000);
  assert.equal(far[words[0]].figures.time - base.time, 50_000);
});

check(
  "nothing of a secret case reaches a student, but all of it can reach the problem's author",
  async () => {
    const leak = `export default (comm, mpi) => {
      const [how, secret] = comm.bcast(mpi.stdin.split(' '));
      console.log(secret);
      console.error(secret);
      if (how === 'throw') throw new Error(secret);
      if (how === 'tag') comm.recv(0, Number(secret));
      if (how === 'rank') comm.send(0, Number(secret));
      if (how === 'bytes' && comm.rank === 0) comm.send(new Uint8Array(Number(secret)), 1);
      if (how === 'bytes' && comm.rank === 1) comm.recv();
    };`;
    const ways = ['bytes', 'print', 'rank', 'tag', 'throw'];
    const data = ways.flatMap((how) => [
      [`data/secret/${how}-91537.in`, `${how} 91537`],
      [`data/secret/${how}-91537.ans`, how === 'print' ? '24680' : '91537 91537'],
    ]);
    const problem = problemOf('ranks: [2]\nbudgets: { bytes: 100 }', {}, Object.fromEntries(data));
    const heard = [];
    const judgement = await mark(problem, { 'a.js': leak }, { onCase: (result) => heard.push(result) });
    assert.deepEqual(
      judgement.cases.map(({ verdict }) => verdict),
      ['RULE', 'WA', 'MPI_ERROR', 'DEADLOCK', 'RTE'],
    );
    assert.deepEqual(heard, judgement.cases);
    assert.doesNotMatch(JSON.stringify(judgement), /91,?5|24680/);
    for (const { message } of (await mark(problem, { 'a.js': leak }, { reveal: true })).cases)
      assert.match(message, /91,?5/);
  },
);

check('the whole JavaScript API works in the sandbox', async () => {
  const program = `export default async (comm, mpi) => {
      const { rank, size } = comm;
      const grid = Float64Array.from({ length: 6000 }, (_, i) => rank * 10000 + i);
      const column = mpi.types.vector(2000, 1, 3, mpi.types.f64);
      const requests = [
        comm.irecvInto(mpi.view(grid, column), (rank + 1) % size),
        comm.isend(mpi.view(grid, column, { offset: 2 }), (rank + size - 1) % size),
        comm.isend(Array(9000).fill(rank), rank, 5),
      ];
      grid[1] = -1;
      const own = comm.recv(rank, 5);
      mpi.waitAll(requests);
      const sums = mpi.alloc(Int32Array, 2).fill(rank + 1);
      comm.iallreduceInto(mpi.IN_PLACE, sums, { apply: (a, b) => a.forEach((x, i) => { b[i] += x; }) }).wait();
      const half = comm.split(rank % 2);
      const results = [
        [...grid.slice(0, 4)], own.length, [...sums], half.allgather(new Map([[rank, 1n]])).map((map) => [...map.keys()]),
        comm.scan(String(rank), (a, b) => a + b), comm.cartesian([3], { periods: [true] }).shift(0),
      ];
      try { comm.allreduceInto(sums, sums, 'sum'); } catch (error) { results.push(error.code); }
      mpi.free(sums);
      await null;
      if (rank === 2) console.log(JSON.stringify(results));
    };`;
  const answer = '[[2,-1,20002,5],9000,[6,6],[[0],[2]],"012",{"source":1,"dest":0},"invalid-argument"]';
  const { verdict, message } = await mark(problemOf('ranks: [3]', { 1: ['', answer] }), { 'a.js': program });
  assert.equal(verdict, 'AC', message);
});

check('an access to a window obeys the rules, and costs a message and a reply', async () => {
  const program = `#include <mpi.h>
    #include <stdio.h>
    #include <string.h>
    #define IF(name) if (rank == 0 && !strcmp(word, name))
    static char exposed[500000], own[500000];
    int main(void) {
      char word[32] = "";
      int rank;
      MPI_Win win;
      MPI_Datatype column;
      MPI_Init(0, 0);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      scanf("%31s", word);
      MPI_Type_vector(2, 1, 2, MPI_CHAR, &column), MPI_Type_commit(&column);
      MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
      exposed[499999] = rank;
      MPI_Win_fence(0, win);
      IF("get") MPI_Get(own, 500000, MPI_CHAR, 1, 0, 500000, MPI_CHAR, win);
      IF("put") MPI_Put(own, 1, MPI_CHAR, 1, 0, 1, MPI_CHAR, win);
      IF("column") MPI_Get(own, 2, MPI_CHAR, 1, 0, 1, column, win);
      MPI_Win_fence(0, win);
      MPI_Win_free(&win);
      MPI_Finalize();
      IF("get") return own[499999] != 1;
    }`;
  const rules = 'ranks: [2]\nforbid: [MPI_Put, datatypes]';
  const { nothing, get, put, column } = await byWord(rules, { 'a.c': program }, [
    'nothing',
    'get',
    'put',
    'column',
  ]);
  assert.deepEqual(
    [nothing, get, put, column].map(({ verdict }) => verdict),
    ['AC', 'AC', 'RULE', 'RULE'],
  );
  assert.match(put.message, /forbids MPI_Put/);
  assert.equal(get.figures.messages - nothing.figures.messages, 2);
  // Two latencies of 10 µs, and the bytes at 1 GB/s. The fence overlaps with one of the latencies, at most.
  const extra = get.figures.time - nothing.figures.time;
  assert.ok(extra > 505_000 && extra < 535_000, `${extra}`);
});
