// Marks by group in both versions of the format, and the validators that a problem brings.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeProblem, publicPart } from 'tutti-mpi/judge';
import { mark, problemOf } from './support.js';

const check = (name, body) => test(name, { timeout: 120_000 }, body);
const CURRENT = 'problem_format_version: 2025-09\ntype: scoring';

/** Each case has its own name as input and answer. `groups` has the text of each folder's `file`. */
function scored(metadata, names, file, groups, more = {}) {
  return {
    'problem.yaml': metadata,
    'mpi.yaml': 'ranks: 1',
    ...Object.fromEntries(
      names.flatMap((name) => ['in', 'ans'].map((ending) => [`data/${name}.${ending}`, name])),
    ),
    ...Object.fromEntries(Object.entries(groups).map(([name, text]) => [`data/${name}/${file}`, text])),
    ...more,
  };
}

const failing = (...names) => ({
  'a.js': `export default (comm, mpi) => {
    if (comm.rank === 0) console.log(${JSON.stringify(names)}.includes(mpi.stdin.trim()) ? 'wrong' : mpi.stdin);
  };`,
});

const marksOf = ({ score, maxScore, groups }) =>
  [
    `${score}/${maxScore}`,
    ...groups.map((group) => `${group.verdict ?? '-'} ${group.score}/${group.maxScore}`),
  ].join(', ');

/** Each row has the cases that fail, the marks, and how many cases run. Running the others changes no mark. */
async function expectMarks(problem, rows) {
  for (const [names, marks, ran] of rows) {
    const judgement = await mark(problem, failing(...names), { keepGoing: false });
    assert.deepEqual([marksOf(judgement), judgement.cases.length], [marks, ran]);
    const whole = await mark(problem, failing(...names));
    assert.deepEqual(
      [marksOf(whole), whole.cases.length, whole.verdict],
      [marks, whole.total, judgement.verdict],
    );
  }
}

const NAMES = [
  'sample/1',
  'secret/a/1',
  'secret/a/2',
  'secret/b/1',
  'secret/b/2',
  'secret/b/x/3',
  'secret/c/1',
];
const GROUPS = {
  'secret/a': 'max_score: 20',
  'secret/b': 'max_score: 50\nscore_aggregation: sum',
  'secret/c': 'max_score: 30\nscore_aggregation: min\nrequire_pass: [sample, secret/a]',
};

check('groups of 2025-09 are pass-fail, summed or least, and may require others', async () => {
  const problem = scored(CURRENT, NAMES, 'test_group.yaml', GROUPS);
  await expectMarks(problem, [
    [[], '100/100, AC 20/20, AC 50/50, AC 30/30', 7],
    [['secret/b/1'], '83.3333333333/100, AC 20/20, WA 33.3333333333/50, AC 30/30', 7],
    [['secret/a/1'], '50/100, WA 0/20, AC 50/50, - 0/30', 5],
    [['sample/1'], '70/100, AC 20/20, AC 50/50, - 0/30', 6],
  ]);
  const { cases } = await mark(problem, failing());
  assert.deepEqual([cases[0].group, cases[5].group, cases[5].name], [undefined, 'secret/b', 'secret/5']);
  assert.equal(marksOf(await mark(problem, { 'a.js': 'let let' })), '0/100, - 0/20, - 0/50, - 0/30');
  assert.equal((await mark(problem, failing(), { samplesOnly: true })).score, undefined);
  const { maxScore, groups } = describeProblem(problem);
  assert.deepEqual([maxScore, groups[1]], [100, { name: 'secret/b', maxScore: 50 }]);
  await expectMarks(scored(CURRENT, NAMES.slice(1, 5), '', {}), [[['secret/a/1'], '75/100, WA 75/100', 4]]);
});

check('a case earns its marks only if it passes on every count of ranks', async () => {
  const mpi = 'ranks: 1\ncases: { secret/c: { ranks: [1, 2], speedup: { 2: 1.9 } } }';
  const judgement = await mark(
    scored(CURRENT, NAMES, 'test_group.yaml', GROUPS, { 'mpi.yaml': mpi }),
    failing(),
  );
  assert.equal(marksOf(judgement), '70/100, AC 20/20, AC 50/50, RULE 0/30');
});

check("legacy groups inherit their keys, and follow the default grader's flags", async () => {
  const groups = {
    '.': 'on_reject: continue\ngrader_flags: ignore_sample',
    secret: 'grader_flags: accept_if_any_accepted',
    'secret/a': 'on_reject: break\naccept_score: 20\ngrader_flags: max min',
    'secret/b': 'accept_score: 30\nreject_score: 3\ngrader_flags: avg always_accept',
  };
  await expectMarks(scored('type: scoring', NAMES, 'testdata.yaml', groups), [
    [[], '51/51, AC 20/20, AC 30/30, AC 1/1', 7],
    [['sample/1', 'secret/a/1', 'secret/b/x/3'], '22/51, WA 0/20, WA 21/30, AC 1/1', 6],
  ]);
  // By default each case is worth 1, samples too, and the first failure ends the judging.
  await expectMarks(scored('type: scoring', NAMES.slice(0, 4), '', {}), [
    [['secret/a/2'], '2/4, AC 1/1, WA 1/2, - 0/1', 3],
  ]);
});

test('scores that cannot be meant are refused', () => {
  const mistakes = [
    [{ 'secret/a': '' }, /^data\/secret\/a\/test_group\.yaml: max_score is missing/],
    [
      { 'secret/a': 'max_score: 40' },
      /^data\/secret\/test_group\.yaml: max_score is 100 by default, and its groups are worth 120/,
    ],
    [
      { 'secret/a': 'max_score: 20\nrequire_pass: secret/b' },
      /require_pass is "secret\/b", but the groups before/,
    ],
    [
      { 'secret/a': 'max_score: 20\nscore_aggregation: avg' },
      /score_aggregation must be one of pass-fail, sum, min/,
    ],
    [{ secret: 'max_score:' }, /^data\/secret\/test_group\.yaml:1: max_score is empty/],
    [{ 'secret/b/x': 'max_score: 1' }, /max_score belongs in data\/secret, or in a folder directly in it/],
    [{}, /^data\/secret\/d\.in: it is in no group/, { 'data/secret/d.in': '', 'data/secret/d.ans': '' }],
    [{}, /accept_score is of the legacy format/, { 'data/testdata.yaml': 'accept_score: 2' }],
  ];
  for (const [change, message, more] of mistakes) {
    const problem = scored(CURRENT, NAMES, 'test_group.yaml', { ...GROUPS, ...change }, more);
    assert.throws(() => describeProblem(problem), { code: 'invalid-argument', message });
  }
});

const printing = (expression) => ({ 'a.js': `export default (comm, mpi) => console.log(${expression});` });

/** Both accept any divisor of the input that is at least the first argument. */
const DIVISOR = {
  'output_validators/divisor/v.c': `#include <stdio.h>
    #include <stdlib.h>
    #include "codes.h"
    int main(int argc, char **argv) {
      int n, d;
      char path[99];
      fscanf(fopen(argv[1], "r"), "%d", &n);
      if (scanf("%d", &d) == 1 && d >= atoi(argv[4]) && n % d == 0) return YES;
      sprintf(path, "%steammessage.txt", argv[3]);
      fprintf(fopen(path, "w"), "it does not divide %d\\n", n);
      sprintf(path, "%sjudgemessage.txt", argv[3]);
      fprintf(fopen(path, "w"), "try %c\\n", fgetc(fopen(argv[2], "r")));
      return 43;
    }`,
  'output_validator/v.js': `const fs = require('fs');
    const [input, answer, feedback, least] = process.argv.slice(2);
    const [n, d] = [input, 0].map((file) => Number(fs.readFileSync(file, 'utf8')));
    if (d >= least && n % d === 0) process.exit({{yes}});
    fs.writeFileSync(feedback + 'teammessage.txt', 'it does not divide ' + n);
    fs.writeFileSync(feedback + 'judgemessage.txt', 'try ' + fs.readFileSync(answer, 'utf8'));
    process.exit(43);`,
};

for (const [path, source] of Object.entries(DIVISOR)) {
  check(`${path} decides, and what it says reaches only those who may hear it`, async () => {
    const problem = problemOf(
      'ranks: 1',
      { 1: ['12', '2'] },
      {
        'problem.yaml': 'constants: { yes: 42 }',
        'data/test_group.yaml': 'output_validator_args: [2]',
        'data/secret/1.in': '9000',
        'data/secret/1.ans': '2',
        [path]: source,
        [path.replace(/v\.\w+$/, 'codes.h')]: '#define YES {{yes}}',
      },
    );
    const messages = async (divisor, options) =>
      (await mark(problem, printing(divisor), options)).cases.map(
        ({ verdict, message }) => `${verdict} ${message}`,
      );
    assert.deepEqual(await messages(3), ['AC undefined', 'AC undefined']);
    assert.deepEqual(await messages(1), [
      'WA the output is wrong\nit does not divide 12',
      'WA the output is wrong',
    ]);
    assert.equal(
      (await messages(7, { reveal: true }))[1],
      'WA the output is wrong\nit does not divide 9000\ntry 2',
    );
  });
}

check("a validator's fault is an error that tells no secret, and never a verdict", async () => {
  const withValidator = (name, source) =>
    problemOf(
      'ranks: 1',
      {},
      {
        'problem.yaml': 'limits: { validation_time: 0.2, validation_memory: 32, validation_output: 1 }',
        'data/secret/private.in': '',
        'data/secret/private.ans': '',
        [`output_validator/${name}`]: source,
      },
    );
  const faults = [
    ['', /exited with status 0, where 42 accepts and 43 rejects$/],
    ["throw new Error('private')", /failed with RTE$/],
    ['for (;;);', /failed with TLE$/],
    ['new Uint8Array(2 ** 26)', /failed with (MLE|RTE)$/],
    ["console.log('x'.repeat(2 ** 21))", /failed with (OLE|TLE)$/],
    ['let let', /failed with RTE$/],
  ];
  for (const [source, ending] of faults) {
    const message = new RegExp(`^on secret/1, the output validator ${ending.source}`);
    await assert.rejects(mark(withValidator('v.js', source), printing(1)), { code: 'rank-failed', message });
  }
  await assert.rejects(mark(withValidator('v.js', faults[1][0]), printing(1), { reveal: true }), {
    message: /^on secret\/private, .*\n.*private/,
  });
  await assert.rejects(mark(withValidator('v.c', 'int int'), printing(1)), {
    code: 'invalid-argument',
    message: /^output_validator: the validator does not compile:\nv\.c:1/,
  });
  // It is not asked about a run that crashed.
  assert.equal((await mark(withValidator('v.js', ''), printing('nothing'))).verdict, 'RTE');
});

check('a validator may give scores, within the rules of the format', async () => {
  const validator = {
    'output_validator/v.js': `import fs from 'node:fs';
      const { status = 42, ...files } = JSON.parse(fs.readFileSync(0, 'utf8'));
      for (const [name, text] of Object.entries(files)) fs.writeFileSync(process.argv[4] + name + '.txt', String(text));
      process.exit(status);`,
  };
  const scoreOf = async (group, says, metadata = CURRENT, file = 'test_group.yaml') => {
    const problem = scored(
      metadata,
      ['sample/1', 'secret/1', 'secret/2'],
      file,
      { secret: group },
      validator,
    );
    const { score, maxScore } = await mark(problem, printing(JSON.stringify(JSON.stringify(says))));
    return `${score}/${maxScore}`;
  };
  assert.equal(await scoreOf('', { score_multiplier: 0.25 }), '25/100');
  assert.equal(await scoreOf('score_aggregation: min', { score: '7e1' }), '70/100');
  assert.equal(await scoreOf('max_score: unbounded', { score: 400 }), '800/undefined');
  assert.equal(
    await scoreOf('range: 0 9', { score: 3 }, 'type: scoring\nvalidation: custom score', 'testdata.yaml'),
    '9/undefined',
  );
  await assert.rejects(
    scoreOf('range: 0 5', { score: 3 }, 'type: scoring\nvalidation: custom score', 'testdata.yaml'),
    {
      code: 'rank-failed',
      message: /scores come to 6, past the bound of 5$/,
    },
  );
  const faults = [
    ['', { score: 51 }, /gave a score outside 0 to 50$/],
    ['', { score_multiplier: -0.1 }, /gave a score outside 0 to 1$/],
    ['', { score: 'NaN' }, /wrote a score\.txt that is not one number$/],
    ['', { score: 1, score_multiplier: 1 }, /wrote both/],
    ['', { score: 1, status: 43 }, /gave a score to an output that it rejected$/],
    ['score_aggregation: pass-fail', { score: 1 }, /secret is pass-fail$/],
    ['max_score: unbounded', {}, /wrote no score\.txt/],
  ];
  for (const [group, says, message] of faults)
    await assert.rejects(scoreOf(group, says), { code: 'rank-failed', message });
});

check('in a multi-pass problem, the validator gives the next input', async () => {
  const problem = (passes) =>
    problemOf(
      'ranks: 1',
      { 1: ['1', '8'] },
      {
        'problem.yaml': `type: multi-pass\nlimits: { validation_passes: ${passes} }`,
        'output_validator/v.js': `const fs = require('fs');
        const [input, answer, output] = [...process.argv.slice(2, 4), 0].map((file) => Number(fs.readFileSync(file, 'utf8')));
        fs.appendFileSync(process.argv[4] + 'teammessage.txt', output + ' ');
        if (output !== 2 * input) process.exit(43);
        if (output < answer) fs.writeFileSync(process.argv[4] + 'nextpass.in', String(output));
        process.exit(42);`,
      },
    );
  const [{ verdict, message }] = (await mark(problem(3), printing('2 * mpi.stdin'))).cases;
  assert.deepEqual([verdict, message], ['AC', '2 4 8']);
  assert.equal((await mark(problem(3), printing(2))).message, 'the output is wrong\n2 2');
  await assert.rejects(mark(problem(2), printing('2 * mpi.stdin')), {
    message: /more passes than problem\.yaml allows$/,
  });
});

/** It rejects a source that has its first argument, and gives the share of the marks that is its second. */
const STYLE = {
  'mpi.yaml': 'format: 2\nranks: 1',
  'static_validator/style.js': `const fs = require('fs');
    const [language, entry, feedback, word, share] = process.argv.slice(2);
    const name = entry || 'a.c';
    const found = fs.readFileSync(name, 'utf8').includes(word);
    if (found) fs.writeFileSync(feedback + 'teammessage.txt', [language, name, 'has', word].join(' '));
    else if (share) fs.writeFileSync(feedback + 'score_multiplier.txt', share);
    fs.writeFileSync(feedback + 'judgemessage.txt', 'for the author');
    process.exit(found ? 43 : 42);`,
};
const styled = (score, args = 'goto') =>
  `static_validation_score: ${score}\nstatic_validator_args: [${args}]`;
const withGoto = (files) => ({ 'a.js': `${files['a.js']} // goto` });

check("a static validator judges a submission's source", async () => {
  const groups = { sample: styled('pass-fail', 'eval'), secret: styled('pass-fail') };
  const problem = scored('', ['sample/1', 'secret/1'], 'test_group.yaml', groups, STYLE);
  const { cases } = await mark(problem, failing());
  assert.deepEqual(
    cases.map(({ name, verdict }) => `${name} ${verdict}`),
    ['sample/static validation AC', 'sample/1 AC', 'secret/1 AC', 'secret/2 AC'],
  );
  const { verdict, message } = await mark(problem, withGoto(failing()));
  assert.deepEqual(
    [verdict, message],
    ['WA', 'the static validator rejects the source\njavascript a.js has goto'],
  );
  assert.match((await mark(problem, { 'a.c': 'int eval; int main() {}' })).message, /\nc a\.c has eval$/);
  assert.equal((await mark(problem, withGoto(failing()), { answers: true })).verdict, 'AC');
  const { summary, files } = publicPart(problem);
  assert.deepEqual([summary.samples.length, (await mark(files, failing())).total], [1, 1]);
  await assert.rejects(mark({ ...problem, 'static_validator/style.js': '' }, failing()), {
    code: 'rank-failed',
    message: /^on sample\/static validation, the static validator exited with status 0/,
  });
  // The first release passed over it.
  assert.equal((await mark({ ...problem, 'mpi.yaml': 'ranks: 1' }, withGoto(failing()))).verdict, 'AC');
});

check('static validation has its own marks in a group, or is a group by itself', async () => {
  const groups = {
    secret: styled(10, 'eval'),
    'secret/a': `max_score: 60\nscore_aggregation: sum\n${styled(20, 'goto, 0.5')}`,
    'secret/style': `max_score: 30\n${styled('pass-fail')}`,
  };
  const problem = scored(CURRENT, NAMES.slice(0, 3), 'test_group.yaml', groups, STYLE);
  await expectMarks(problem, [
    [[], '90/100, AC 50/60, AC 30/30', 6],
    [['secret/a/1'], '70/100, WA 30/60, AC 30/30', 6],
  ]);
  assert.equal(marksOf(await mark(problem, withGoto(failing()))), '50/100, WA 40/60, WA 0/30');
  const mistakes = [
    [{ secret: styled('pass-fail') }, /must be pass-fail in a pass-fail group, and a number in any other/],
    [{ sample: styled(1) }, /^data\/sample\/test_group\.yaml: static_validation_score must be pass-fail/],
    [{ secret: styled(11) }, /its groups are worth 101/],
    [{ secret: styled(101) }, /is more than the group's 100 marks/],
    [{ secret: 'static_validator_args: [a]' }, /static_validator_args needs static_validation_score/],
    [{ '.': styled(1) }, /belongs in data\/sample or data\/secret/],
    [{}, /must be pass-fail in a problem without scores/, ''],
    [{}, /submit-answer, which cannot have a static validator/, 'type: scoring submit-answer'],
  ];
  for (const [change, message, metadata = CURRENT] of mistakes) {
    const wrong = scored(metadata, NAMES.slice(0, 3), 'test_group.yaml', { ...groups, ...change }, STYLE);
    assert.throws(() => describeProblem(wrong), { code: 'invalid-argument', message });
  }
});

/** Both give the square of the cases accepted, and reject fewer than their argument. */
const SQUARE = {
  'graders/square.c': `#include <stdio.h>
    #include <stdlib.h>
    int main(int argc, char **argv) {
      char code[9];
      double score, sum = 0;
      while (scanf("%s %lf", code, &score) == 2) sum += *code == 'A' ? score : 0;
      printf("%s %g\\n", sum < atoi(argv[1]) ? "WA" : "AC", sum * sum);
    }`,
  'graders/square/main.js': `const sum = require('fs').readFileSync(0, 'utf8').match(/^AC 1$/gm)?.length ?? 0;
    console.log(sum < process.argv[2] ? 'WA' : 'AC', sum * sum);`,
};

const graded = (least, more) =>
  scored(
    'type: scoring',
    ['sample/1', 'secret/a/1', 'secret/a/2', 'secret/a/3', 'secret/b/1'],
    'testdata.yaml',
    {
      '.': 'grader_flags: ignore_sample',
      'secret/a': `grading: custom\ngrader_flags: ${least}\non_reject: continue\nrange: 0 9`,
    },
    more,
  );

for (const [path, source] of Object.entries(SQUARE)) {
  check(`${path} gives a group its score, and says whether it passes`, async () => {
    await expectMarks(graded(2, { [path]: source }), [
      [[], '10/10, AC 9/9, AC 1/1', 5],
      [['secret/a/1'], '5/10, WA 4/9, AC 1/1', 5],
      [['secret/a/1', 'secret/a/3'], '1/10, WA 1/9, - 0/1', 4],
    ]);
    const { verdict, message } = await mark(graded(4, { [path]: source }), failing());
    assert.deepEqual([verdict, message], ['WA', "the problem's grader rejects it"]);
  });
}

check("a grader's fault is an error, and one that cannot run is refused by name", async () => {
  for (const [source, message] of [
    ["console.log('AC many')", /^the grader did not print one verdict and one score$/],
    ['process.exit(1)', /^the grader exited with status 1/],
    ["console.log('AC 10')", /scores come to 10, past the bound of 9$/],
  ])
    await assert.rejects(mark(graded(0, { 'graders/g.js': source }), failing()), {
      code: 'rank-failed',
      message,
    });
  for (const [files, message] of [
    [{}, /^data\/secret\/a\/testdata\.yaml:1: grading is "custom", and there is no program in graders\//],
    [{ 'graders/g.py': '' }, /^graders\/g\.py: it is in another language \(Python\)/],
    [{ 'graders/a.c': '', 'graders/b.c': '' }, /^graders: it has several programs/],
  ])
    assert.throws(() => describeProblem(graded(0, files)), { code: 'invalid-argument', message });
});

check('a validator with a build script is built from its sources, and the script never runs', async () => {
  const problem = problemOf('ranks: 1', undefined, {
    'output_validator/build': '#!/bin/sh\nexit 1',
    'output_validator/v.c': 'int main(void) { return 42; }',
  });
  assert.equal((await mark(problem, printing(1))).verdict, 'AC');
});
