// Submissions that misbehave get their verdicts, with the line where there is one.
import { lineOf } from '../c/support.js';
import { assert, rejects, test } from '../harness/suite.js';
import { byWord, mark, problemOf, source } from './support.js';

const MPI = 'ranks: [2]\nlimits: { instructions: 1e8 }';
const LIMITS = { 'problem.yaml': 'limits: { memory: 32, output: 1 }' };
const SLOW = { timeout: 180_000 };

const COMMON = {
  loop: ['TLE', /^rank 1: it passed the time limit of 100,000,000 instructions/],
  poll: ['TLE'],
  operation: ['TLE'],
  allocate: ['MLE', /^rank 1: it needs more than 32 MiB/],
  recurse: ['RTE', /stack overflow: .* the limit of (256|32,768) KiB/],
  'recurse-a-little': ['AC'],
  deadlock: ['DEADLOCK'],
  abort: ['RTE', /3/],
  communicator: ['MPI_ERROR', /communicator/],
  request: ['MPI_ERROR', /request/],
  surroundings: ['AC'],
};

async function expectVerdicts(file, expected, lines) {
  const results = await byWord(MPI, await source(file), Object.keys(expected), LIMITS);
  for (const [word, [verdict, message]] of Object.entries(expected)) {
    assert.equal(results[word].verdict, verdict, `${word}: ${results[word].message}`);
    if (message) assert.match(results[word].message, message, word);
  }
  for (const word of lines) {
    assert.include(results[word].message, `${file}:${await lineOf(`../judge/programs/${file}`, word)}`);
  }
}

test(
  'C that loops, allocates, prints or recurses without end, or passes wild pointers and handles',
  () =>
    expectVerdicts(
      'unruly.c',
      {
        ...COMMON,
        'ping-pong': ['TLE'],
        sleep: ['TLE'],
        fill: ['TLE'],
        print: ['OLE', /limit of 1 MiB/],
        complain: ['OLE'],
        pointer: ['RTE', /bad address/],
        buffer: ['MPI_ERROR', /MPI_Send: .*memory/],
        count: ['MPI_ERROR', /MPI_Send/],
        datatype: ['MPI_ERROR', /datatype/],
        status: ['RTE', /status 4/],
      },
      ['loop', 'pointer', 'deadlock'],
    ),
  SLOW,
);

test(
  'JavaScript that does so, even where it catches every error',
  () =>
    expectVerdicts(
      'unruly.js',
      {
        ...COMMON,
        print: ['OLE', /far more than the answer/],
        regexp: ['TLE'],
        promises: ['TLE'],
        throw: ['RTE', /TypeError/],
        never: ['RTE', /nothing can settle/],
        pointer: ['MPI_ERROR', /malformed/],
        import: ['RTE', /cannot import node:net/],
      },
      ['loop', 'throw', 'deadlock'],
    ),
  SLOW,
);

test(
  'C++ cannot catch its way past a limit, and its exceptions and jumps are metered',
  () => {
    const { loop, allocate, recurse, deadlock, abort } = COMMON;
    return expectVerdicts(
      'unruly.cpp',
      {
        ...{ loop, allocate, recurse, deadlock, abort },
        print: ['OLE'],
        throw: ['TLE'],
        uncaught: ['RTE', /std::runtime_error: the bottom/],
        thread: ['RTE', /only one thread/],
        'jump-often': ['AC'],
        'throw-often': ['AC'],
        openmp: ['AC'],
      },
      ['loop', 'thread'],
    );
  },
  SLOW,
);

const RECURSIONS = {
  'a.js': `const dive = (depth) => { if (depth < 9000) console.error(''); return dive(depth + 1) + 1; };
    export default () => dive(0);`,
  'a.c': `#include <stdio.h>
    int dive(int depth) {
      if (depth < 20000) fputs("\\n", stderr);
      int below = dive(depth + 1);
      return below ^ getchar();
    }
    int main(void) { return dive(0); }`,
};

/** Enough runs for the JavaScript engine to optimise the code, which changes the size of its frames. */
async function recursionMessages(file, limits = '') {
  const words = Array.from({ length: 12 }, (_, run) => `run${run}`);
  const results = await byWord(`ranks: [1]\n${limits}`, { [file]: RECURSIONS[file] }, words);
  return Object.values(results).map(({ verdict, message }) => `${verdict} ${message}`);
}

for (const file of Object.keys(RECURSIONS)) {
  test(
    `the default limit on the stack comes before the engine's own, in ${file}`,
    async () => {
      for (const message of await recursionMessages(file))
        assert.match(message, /^RTE .* pass the limit of (256|32,768) KiB/);
    },
    SLOW,
  );

  test(
    `a browser's own stack overflowing is explained too, in ${file}`,
    async () => {
      for (const message of await recursionMessages(file, 'limits: { stack_kib: 16384 }'))
        assert.match(message, /^RTE rank 0: stack overflow: the recursion is endless, or too deep/);
    },
    { ...SLOW, only: ['chromium', 'firefox'] },
  );
}

const inNode = (name, body) => test(name, body, { only: ['node'] });
const main = (body, before = '') => ({ 'a.c': `#include <mpi.h>\n${before}\nint main(void) { ${body} }` });

async function refused(files, message, more, verdict = 'CE') {
  const judgement = await mark(problemOf('ranks: [1]', undefined, more), files);
  assert.deepEqual([judgement.verdict, judgement.cases], [verdict, []], judgement.message);
  assert.match(judgement.message, message);
}

inNode('what does not compile, or is no submission', async () => {
  await refused(main('return x;'), /a\.c:3:\d+: error: use of undeclared identifier 'x'/);
  await refused({ 'a.js': 'export default () => {\n  let let;\n};' }, /SyntaxError.*\n.*a\.js:2/);
  await refused(main('', '#error unknown argument'), /a\.c:2:\d+: error: unknown argument/);
  await refused({ 'a.js': 'export const main = () => {};' }, /export default/);
  await refused({ 'a.js': '', 'b.js': '' }, /main\.js/);
  await refused({ 'a.js': '', 'a.c': '' }, /a mix/);
  await refused({ 'a.f90': '' }, /no such file/);
  await refused({ 'a.py': '' }, /refuses Python.*no sandbox/);
  await refused({ 'a.c': [...'int main() {}'].join('\0') }, /UTF-16/);
  await refused({ 'a.c': ' '.repeat(129 << 10) }, /larger than 128 KiB/);
});

inNode('C reaches no file and no import beyond those allowed, and cannot slip the meter', async () => {
  await refused(main('', '#include "/etc/passwd"'), /file not found/);
  await refused(main('', '#include "../data/sample/1.ans"'), /file not found/);
  for (const [module, name] of [
    ['mpi', 'allocate'],
    ['mpi', 'catchUp'],
    ['env', 'constructor'],
  ]) {
    const declaration = `__attribute__((import_module("${module}"), import_name("${name}"))) void out(void);`;
    await refused(main('out();', declaration), /not available/);
  }
  const tail =
    '__attribute__((target("tail-call"), noinline)) int f(MPI_Comm c) { [[clang::musttail]] return MPI_Barrier(c); }';
  await refused(main('return f(MPI_COMM_WORLD);', tail), /tail call, which the judge cannot meter/);
  await refused(
    main('return big[MPI_Wtime() > 1];', 'volatile char big[200 << 20];'),
    /need 20\d MiB/,
    LIMITS,
    'MLE',
  );
});

inNode('all the memory that is allowed can be had, in one block or in many', async () => {
  // Of 64 MiB, 8 are the stack.
  const problem = problemOf(
    'ranks: 1',
    { 1: ['1 55'], 2: ['55 1'], 3: ['2 26'], 4: ['1 57'], 5: ['57 1'] },
    { 'problem.yaml': 'limits: { memory: 64 }' },
  );
  const files = {
    'a.c': `#include <stdio.h>
      #include <stdlib.h>
      void *volatile block;
      int main(void) {
        int count, mebibytes;
        scanf("%d %d", &count, &mebibytes);
        while (count--) block = malloc(mebibytes << 20);
        return !block;
      }`,
  };
  const { cases } = await mark(problem, files);
  assert.equal(cases.map(({ verdict }) => verdict).join(' '), 'AC AC AC MLE MLE');
});

inNode('the compiler has limits on time and memory, and is as good as new after them', async () => {
  const doubling = Array.from({ length: 40 }, (_, level) => `#define M${level + 1} M${level} M${level}`);
  const bomb = main('M40', ['#define M0 ;', ...doubling].join('\n'));
  await refused(bomb, /compiling took more than 1 s/, { 'problem.yaml': 'limits: { compilation_time: 1 }' });
  const table = main('return table[MPI_Wtime() > 1];', 'int table[1 << 26] = { [0 ... (1 << 26) - 1] = 1 };');
  await refused(table, /out of memory/, { 'problem.yaml': 'limits: { compilation_memory: 128 }' });
  assert.equal((await mark(problemOf('ranks: [1]'), main(''))).verdict, 'AC');
});

inNode('a program that prints a lot and then loops in silence has run out of time', async () => {
  const files = { 'a.js': "export default () => { console.error('x'.repeat(50000)); for (;;); };" };
  const { verdict, cases } = await mark(problemOf(MPI), files);
  assert.deepEqual([verdict, cases[0].stderr[0]], ['TLE', 'x']);
});

inNode('the wall clock stops what the count would not, and a signal cancels', async () => {
  const endless = { 'a.js': 'export default () => { for (;;); };' };
  const problem = (seconds) =>
    problemOf(`ranks: [1, 2]\nlimits: { instructions: 1e13, wall_seconds: ${seconds} }`);
  const { verdict, message, cases } = await mark(problem(0.5), endless);
  assert.deepEqual([verdict, message, cases.length], ['TLE', 'it did not end within 0.5 s of real time', 1]);
  await rejects(mark(problem(50), endless, { signal: AbortSignal.timeout(300) }), { name: 'TimeoutError' });
  assert.equal((await mark(problem(50), { 'a.js': 'export default () => {};' })).verdict, 'AC');
});
