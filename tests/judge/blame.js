// A fault in the problem's own code is an error. A student's fault that surfaces in that code is still a verdict.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mark, problemOf } from './support.js';

const check = (name, body) => test(name, { timeout: 120_000 }, body);

async function expectVerdict(problem, files, verdict, message) {
  const judgement = await mark(problem, files);
  assert.equal(judgement.verdict, verdict, judgement.message);
  assert.match(judgement.message ?? '', message);
}

const including = (files) =>
  problemOf(
    'ranks: 1',
    undefined,
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`include/${name}`, text])),
  );

check('an included C file that does not compile is an error, which does not stop a class', async () => {
  const student = { 'a.c': '#include "util.h"\nint main(void) {}' };
  const faults = [
    [
      { 'c/helper.c': 'int one(void) { return 1 }' },
      /^the problem's helper\.c does not compile.*\nhelper\.c:1/,
    ],
    [{ 'c/helper.c': '#include <stdoi.h>' }, /'stdoi\.h' file not found/],
    [{ 'c/util.h': 'int one(void)\nint two(void);' }, /^the problem's util\.h does not compile/],
  ];
  for (const [files, message] of faults)
    await assert.rejects(mark(including({ 'c/util.h': '', ...files }), student), {
      code: 'rank-failed',
      message,
    });
});

check("a student's fault that surfaces in an included C file is the student's", async () => {
  const problem = including({
    'c/main.c': '#include "own.h"\nint count;\nint main(void) { return solve(); }',
    'c/util.h': 'size_t length(int items);',
  });
  const header = { 'own.h': 'int solve(void);' };
  const solve = 'int solve(void) { return 0; }';
  const faults = [
    [{ 'a.c': solve }, /main\.c:1.*'own\.h' file not found/],
    [{ 'a.c': solve, 'own.h': 'int solve(void);\ndouble count(void);' }, /main\.c:2.*redefinition/],
    [{ ...header, 'a.c': 'int slove(void) { return 0; }' }, /undefined symbol: solve/],
    [{ ...header, 'a.c': `#include "util.h"\n${solve}` }, /util\.h:1.*unknown type name/],
    [
      { ...header, 'a.c': `#include <stddef.h>\n#define items 3\n#include "util.h"\n${solve}` },
      /util\.h:1.*expected/,
    ],
  ];
  for (const [files, message] of faults) await expectVerdict(problem, files, 'CE', message);
});

check("a problem's file that needs its includer or a Makefile is not at fault", async () => {
  const problem = problemOf('ranks: 1\nharness: harness', undefined, {
    'harness/main.c': '#include <mpi.h>\n#include "solve.h"\nint main(void) { return solve(0, 0); }',
    'harness/solve.h': 'int solve(MPI_Comm, int);',
  });
  const solve = '#include "solve.h"\nlong solve(MPI_Comm comm, int n) { return n; }';
  await expectVerdict(problem, { 'a.c': `#include <mpi.h>\n${solve}` }, 'CE', /conflicting types/);
  await expectVerdict(problem, { 'a.c': solve }, 'CE', /expected identifier/);
  const main = { 'a.c': 'int main(void) {}' };
  const sized = including({ 'c/table.c': 'int table[SIZE];' });
  await expectVerdict(sized, main, 'CE', /'SIZE'/);
  await expectVerdict(sized, { ...main, Makefile: 'a: a.c\n\tmpicc -DSIZE=4 -o a a.c' }, 'AC', /^$/);
  const asking = including({ 'c/table.c': '#ifndef SIZE\n#error "define SIZE"\n#endif' });
  await expectVerdict(asking, main, 'CE', /define SIZE/);
});

check("a student's error that an unused module also has is the student's", async () => {
  for (const line of ["require('fs');", "import 'node:path';", 'const one = (;']) {
    const problem = including({ 'javascript/plot.js': line });
    await expectVerdict(problem, { 'main.js': `${line}\nexport default () => {};` }, 'CE', /Error/);
  }
});

check('an included module is at fault only if it fails to load in the same way by itself', async () => {
  const student = { 'main.js': "import { one } from './util.js';\nexport default () => one();" };
  for (const [text, cause] of [
    ['export const one = (;', /SyntaxError/],
    ['export const one = tow;', /ReferenceError/],
    ["import 'node:path';\nexport const one = () => {};", /cannot import node:path/],
  ]) {
    const message = new RegExp(`^the problem's util\\.js does not load.*${cause.source}`);
    await assert.rejects(mark(including({ 'javascript/util.js': text }), student), {
      code: 'rank-failed',
      message,
    });
  }
  const problem = including({
    'javascript/main.js':
      "import { solve } from './own.js';\nMath.abs(1);\nexport default () => JSON.parse(solve());",
  });
  const solve = 'export const solve = () => 1;';
  await expectVerdict(problem, { 'own.js': solve }, 'AC', /^$/);
  await expectVerdict(problem, { 'other.js': solve }, 'CE', /cannot import own\.js/);
  await expectVerdict(problem, { 'own.js': 'export const slove = 1;' }, 'CE', /export 'solve'/);
  await expectVerdict(problem, { 'own.js': `delete globalThis.Math;${solve}` }, 'CE', /ReferenceError/);
  await expectVerdict(problem, { 'own.js': `delete globalThis.JSON;${solve}` }, 'RTE', /ReferenceError/);
});

const harnessed = (body, samples, more) =>
  problemOf('ranks: 2\nharness: harness.js\nlimits: { instructions: 2e7 }', samples, {
    'harness.js': `export default (comm, mpi, submission) => {\n${body}\n};`,
    ...more,
  });
const solving = (body, before = '') => ({ 'a.js': `${before}\nexport function solve(comm) { ${body} }` });

check("a harness's fault that no submission can cause is an error, which tells no secret", async () => {
  const faults = [
    ['submission.solve(); consol.log(1);', /ReferenceError: .*consol.*\n.*harness\.js:2/],
    ['mpi.stdin.trimm(); submission.solve();', /TypeError/],
    ['comm.recv(); submission.solve();', /wait for each other/],
    ['comm.send(1, 5); submission.solve();', /5/],
    ['for (;;);', /it passed the time limit/],
  ];
  for (const [body, cause] of faults) {
    const message = new RegExp(`^on sample/1, the harness failed: .*${cause.source}`);
    await assert.rejects(mark(harnessed(body), solving('')), { code: 'rank-failed', message });
  }
  const secret = { 'data/secret/private.in': 'private', 'data/secret/private.ans': '' };
  const telling = harnessed('if (comm.rank === 0) throw new Error(mpi.stdin);', {}, secret);
  await assert.rejects(mark(telling, solving('')), { message: 'on secret/1, the harness failed' });
  await assert.rejects(mark(telling, solving(''), { reveal: true }), { message: /Error: private/ });
});

check("a student's fault that surfaces in the harness is the student's", async () => {
  const reading = harnessed('JSON.parse(submission.solve().text);');
  await expectVerdict(reading, solving(''), 'RTE', /TypeError.*\n.*harness\.js:2/);
  await expectVerdict(reading, solving("return { text: '{' };"), 'RTE', /SyntaxError/);
  await expectVerdict(reading, solving('return nothing;'), 'RTE', /ReferenceError.*\n.*a\.js:2/);
  await expectVerdict(reading, { 'a.js': 'export const slove = 1;' }, 'CE', /export function solve/);
  await expectVerdict(reading, solving('', 'for (;;);'), 'TLE', /time limit/);
  await expectVerdict(reading, solving('return { text: 1 };', 'delete globalThis.JSON;'), 'AC', /^$/);
  // Rank 0 never calls the submission, and still hears from it.
  const listening = harnessed('if (comm.rank === 0) comm.recv().trim(); else submission.solve();');
  await expectVerdict(listening, solving('comm.send(1, 0);'), 'RTE', /TypeError/);
  await expectVerdict(listening, solving(''), 'DEADLOCK', /./);
});

check('a harness keeps all its time when the strict checks ask for its line', async () => {
  const busy = harnessed('comm.barrier(); for (let i = 0; i < 1e6; i++); submission.solve();', undefined, {
    'mpi.yaml': 'ranks: 2\nharness: harness.js\ncheck: true',
  });
  await expectVerdict(busy, solving(''), 'AC', /^$/);
});
