// What the problem package format can ask for is either done or refused by name, and format 1 keeps its verdicts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeProblem, exampleSubmissions, publicPart } from 'tutti-mpi/judge';
import { folderWith, tutti } from '../harness/command.js';
import { exercise, exerciseNames, filesOf } from './packages.js';
import { mark, problemOf } from './support.js';

const check = (name, body) => test(name, { timeout: 120_000 }, body);
const encode = (text) => new TextEncoder().encode(text);
const decode = (content) => (typeof content === 'string' ? content : new TextDecoder().decode(content));
const script = (body) => ({
  'a.js': `import fs from 'node:fs';\nexport default (comm, mpi) => { if (comm.rank === 0) { ${body} } };`,
});
const ECHO = script('console.log(mpi.stdin)');
const verdicts = ({ cases }) => cases.map(({ verdict }) => verdict).join(' ');
const secret = (name, input, answer = input) => ({
  [`data/secret/${name}.in`]: input,
  [`data/secret/${name}.ans`]: answer,
});

/** Format 1 passed over each of these. */
const ONCE_IGNORED = [
  [
    { 'data/sample/test_group.yaml': 'output_validator_arg: []' },
    /^data\/sample\/test_group\.yaml:1: output_validator_arg is not a key/,
  ],
  [{ 'data/testdata.yaml': 'on_rejec: break' }, /^data\/testdata\.yaml:1: on_rejec is not a key/],
  [{ 'data/sample/1.yaml': 'hint: a\narg: [1]' }, /^data\/sample\/1\.yaml:2: arg is not a key/],
  [{ 'data/sample/1.yaml': 'args: [[1]]' }, /^data\/sample\/1\.yaml:1: args\[0\] must be text/],
  [{ 'data/sample/1.yaml': 'args: [' }, /^data\/sample\/1\.yaml:1: /],
  [{ 'data/sample/1.yaml': 'output_validator_args: [exact]' }, /output_validator_args has exact/],
  [{ 'data/sample/1.yaml': 'full_feedback: maybe' }, /full_feedback must be true or false/],
  [{ 'data/sample/1.yml': '' }, /^data\/sample\/1\.yml: it would never be read/],
  [{ 'data/sample/testgroup.yaml': '' }, /^data\/sample\/testgroup\.yaml: it would never be read/],
  [{ 'data/sample/2.files/a': '' }, /^data\/sample\/2\.files\/: it belongs to no case/],
  [{ 'data/sample/1.files/a.txt': Uint8Array.of(0xff, 0xfe, 97, 0) }, /a\.txt is not UTF-8/],
  [{ 'static_validator/style.py': '' }, /^static_validator\/style\.py: it is in another language \(Python\)/],
  [
    { 'data/sample/test_group.yaml': 'static_validation_score: 1' },
    /there is no program in static_validator\//,
  ],
  [{ 'data/sample/test_group.yaml': 'max_score: 5' }, /max_score is for scoring problems/],
  [{ 'data/testdata.yaml': 'grader_flags: always_accept' }, /grader_flags is for scoring problems/],
  [{ 'data/testdata.yaml': 'grading: custom' }, /grading is for scoring problems/],
  [{ 'problem.yaml': 'languages: [c++]' }, /^problem\.yaml:1: languages has c\+\+, which is not the code/],
  [{ 'problem.yaml': 'languages: [python3]' }, /languages allows only python3/],
  [{ 'problem.yaml': 'constants: { n: { tex: 1 } }' }, /constants\.n has variants, and no value/],
  [{ 'problem.yaml': 'limits: { validation_time: long }' }, /validation_time must be a number/],
];

test('what the judge cannot do, and what is misspelt, is refused by name', () => {
  const mistakes = [
    ...ONCE_IGNORED,
    [{ 'problem.yaml': 'type: [scoring, interactive]' }, /interactive problems are not supported/],
    [{ 'problem.yaml': 'validation: custom interactive' }, /interactive problems are not supported/],
    [{ 'problem.yaml': 'type: submit-answer multi-pass' }, /cannot be both submit-answer and multi-pass/],
    [{ 'problem.yaml': 'type: multi-pass' }, /there is no program in output_validator\//],
    [{ 'output_validator/V.java': '' }, /^output_validator\/V\.java: it is in another language \(Java\)/],
    [
      { 'output_validator/run': '', 'output_validator/v.c': '' },
      /^output_validator\/run: it is in another language \(a shell script\)/,
    ],
    [{ 'problem.yaml': 'validation: default', 'output_validators/v.c': '' }, /v\.c would not be used/],
    [{ 'include/util.h': '' }, /^include\/util\.h: it would never be included/],
    [{ 'data/sample/1.in': Uint8Array.of(0xe9) }, /^data\/sample\/1\.in is not UTF-8/],
    [{ 'data/sample/1.in': 1 }, /1\.in in the problem is not text or bytes/],
    [{ 'mpi.yaml': 'format: 1\nranks: 1\ncheck: true' }, /^mpi\.yaml:3: check is a key of format 2/],
    [
      { 'mpi.yaml': 'ranks: 1\noutput_file: ../a' },
      /output_file must name a file in the submission's folder/,
    ],
    [{ 'mpi.yaml': 'ranks: 1\ncases: { sam: {} }' }, /cases\.sam is not a test case or a group/],
    [
      { 'mpi.yaml': 'ranks: 1\noutput_file: a', 'problem.yaml': 'allow_file_writing: no' },
      /allow_file_writing is false/,
    ],
  ];
  for (const [change, message] of mistakes) {
    const problem = problemOf('format: 2\nranks: 1', undefined, change);
    assert.throws(() => describeProblem(problem), { code: 'invalid-argument', message });
  }
});

check('a problem of format 1 still opens with any of what it ignored, and accepts what it did', async () => {
  const stricter = [
    { 'problem.yaml': 'languages: [c]' },
    { 'problem.yaml': 'allow_file_writing: false' },
    { 'data/sample/1.yaml': 'output_validator_args: [case_sensitive]' },
    { 'data/sample/testdata.yaml': 'output_validator_args: [case_sensitive]' },
  ];
  const program = script("fs.writeFileSync('a', 'b'); console.log('YES')");
  const verdictOf = async (format, change) =>
    (await mark(problemOf(`${format}\nranks: 1`, { 1: ['', 'yes'] }, change), program)).verdict;
  for (const change of [...ONCE_IGNORED.map(([change]) => change), ...stricter])
    for (const format of ['format: 1', ''])
      assert.equal(await verdictOf(format, change), 'AC', JSON.stringify([format, change]));
  for (const change of stricter)
    assert.notEqual(await verdictOf('format: 2', change), 'AC', JSON.stringify(change));

  const misspelt = { 'data/sample/test_group.yaml': 'hints: a\noutput_validator_args: [float_tolerance, 1]' };
  assert.equal(
    verdicts(await mark(problemOf('format: 1\nranks: 1', { 1: ['1', '2'] }, misspelt), ECHO)),
    'AC',
  );
  const looser = { 'data/sample/1.yaml': 'output_validator_args: [float_tolerance, 1]' };
  assert.equal(verdicts(await mark(problemOf('format: 1\nranks: 1', { 1: ['1', '2'] }, looser), ECHO)), 'AC');
});

test('a problem that names no format has format 2 if format 1 would have refused it', () => {
  const newer = [
    { 'mpi.yaml': 'ranks: 1\ncheck: true' },
    { 'mpi.yaml': 'ranks: 1\nlimits: { folder_mib: 1 }' },
    { 'mpi.yaml': 'ranks: 1\ncases: { sample/1: { threads: 2 } }' },
    { 'problem.yaml': 'type: scoring' },
    { 'output_validator/v.js': '' },
    { 'include/default/a.h': '' },
  ];
  const misspelt = { 'data/sample/1.yaml': 'arg: [1]' };
  for (const change of newer) {
    const problem = problemOf('ranks: 1', undefined, { ...misspelt, ...change });
    assert.throws(() => describeProblem(problem), { message: /arg is not a key/ }, JSON.stringify(change));
  }
});

test('a solution that lies beside the statement is never taken for it', () => {
  const statementWith = (files) => describeProblem(problemOf('ranks: 1', undefined, files)).statement;
  for (const name of ['statement/solution.tex', 'problem-solution.md', 'statement/problem.sol.md']) {
    assert.equal(statementWith({ [name]: 'secret' }), '', name);
    assert.equal(statementWith({ [name]: 'secret', 'statement/problem.en.tex': 'public' }), 'public', name);
  }
});

test('a statement in English comes first, and then one in Markdown', () => {
  const choices = [
    ['problem.en.tex', 'problem.sv.md'],
    ['problem.tex', 'problem.de.md'],
    ['problem.en-GB.tex', 'problem.pt-BR.md'],
    ['problem.en.md', 'problem.en.tex'],
    ['statement.md', 'problem.en.tex'],
    ['problem.sv.md', 'problem.de.tex'],
  ];
  for (const names of choices) {
    const files = Object.fromEntries(names.map((name) => [`statement/${name}`, name]));
    assert.equal(describeProblem(problemOf('ranks: 1', undefined, files)).statement, names[0]);
  }
});

check('the command names what a problem of format 1 does not enforce', async () => {
  const ignored = { 'problem.yaml': 'languages: [c]', 'data/sample/test_group.yaml': 'arg: [1]' };
  const problem = folderWith(problemOf('format: 1\nranks: 1', undefined, ignored));
  const { stdout, stderr } = await tutti(['judge', problem, 'a.js'], { cwd: folderWith(ECHO) });
  assert.match(stdout, /^a\.js: AC/);
  assert.match(stderr, /^warning: problem\.yaml: languages .* ignored in format 1; write "format: 2"/m);
  assert.match(stderr, /^warning: data\/sample\/test_group\.yaml:1: arg is not a key here/m);
});

check('in a submit-answer problem, a program prints the answers, and the command says so', async () => {
  const problem = problemOf(
    'ranks: 1',
    { 1: ['42', '42'] },
    { 'problem.yaml': 'type: pass-fail submit-answer' },
  );
  const { stdout, stderr } = await tutti(['judge', folderWith(problem), 'a.js'], { cwd: folderWith(ECHO) });
  assert.match(stdout, /^a\.js: AC/);
  assert.match(stderr, /^warning: problem\.yaml: type is submit-answer, so a submission is a program/);
});

check('a case has its own arguments, files and flags, or those of its nearest group', async () => {
  const problem = problemOf(
    'format: 2\nranks: 2',
    { 1: ['', 'GROUP 007 -'], 2: ['', 'two words 1e3 a,b'], 3: ['', 'GROUP 007 -'] },
    {
      'problem.yaml': 'constants: { agent: "007" }',
      'data/test_group.yaml': 'args: [far]',
      'data/sample/test_group.yaml': 'args: [group, "{{agent}}"]',
      'data/sample/2.yaml': 'args: [two words, 1e3]\noutput_validator_args: [space_change_sensitive]',
      'data/sample/2.files/in/board.csv': encode('\uFEFFa,b\r\n'),
      'data/sample/2.files/not-a-case.in': '',
      'data/sample/3.yaml': 'output_validator_args: [case_sensitive]\nhint: Shout.',
    },
  );
  const program = script(`const name = 'in/board.csv';
    console.log(...mpi.args, fs.existsSync(name) ? fs.readFileSync(name, 'utf8') : '-')`);
  const judgement = await mark(problem, program);
  assert.equal(verdicts(judgement), 'AC AC WA');
  assert.match(judgement.message, /expected "GROUP", found "group".*\nHint: Shout\.$/s);
  const [, { args, files }] = describeProblem(problem).samples;
  assert.deepEqual([args, decode(files['in/board.csv'])], [['two words', '1e3'], 'a,b\n']);
});

check('a file that the submission writes can be what is judged, as text or as bytes', async () => {
  const text = problemOf('ranks: 2\noutput_file: ./out.csv', { 1: ['', '1,2'] });
  const writing = (name, content) => script(`console.log('0.3 s'); fs.writeFileSync('${name}', ${content})`);
  assert.equal((await mark(text, writing('out.csv', "'1,2'"))).verdict, 'AC');
  assert.match(
    (await mark(text, writing('out.csv', "'1,3'"))).message,
    /^out\.csv: line 1, column 1: expected "1,2"/,
  );
  assert.equal(
    (await mark(text, writing('Out.csv', "'1,2'"))).message,
    'the program did not write out.csv; it wrote Out.csv',
  );

  const bytes = Uint8Array.of(0, 13, 10, 255);
  const binary = problemOf(
    'ranks: 1\noutput_file: out\noutput_binary: true',
    { 1: ['', bytes] },
    { 'data/sample/1.files/in.bin': bytes },
  );
  assert.equal((await mark(binary, writing('out', "fs.readFileSync('in.bin')"))).verdict, 'AC');
  assert.equal(
    (await mark(binary, writing('out', 'Uint8Array.of(0, 13, 10, 254)'))).message,
    'out: at offset 3: expected the byte 255, found 254',
  );
});

check('limits.folder_mib bounds the files, and files are no way round a rule', async () => {
  const large = script("fs.writeFileSync('a', new Uint8Array(2 ** 21))");
  assert.equal((await mark(problemOf('ranks: 1\nlimits: { folder_mib: 1 }'), large)).verdict, 'OLE');
  const gossip = {
    'a.js': `import fs from 'node:fs';
      export default (comm) => {
        if (comm.rank === 0) fs.writeFileSync('note', '7');
        comm.barrier();
        if (comm.rank === 1) console.log(fs.readFileSync('note', 'utf8'));
      };`,
  };
  assert.equal((await mark(problemOf('ranks: 2', { 1: ['', '7'] }), gossip)).verdict, 'AC');
  assert.equal(
    (await mark(problemOf('ranks: 2\nforbid: MPI_Bcast', { 1: ['', '7'] }), gossip)).verdict,
    'RULE',
  );
});

check('check fails an exchange that needs buffering', async () => {
  const exchange = { 'a.js': 'export default (comm) => { comm.send(1, 1 - comm.rank); comm.recv(); };' };
  assert.equal((await mark(problemOf('ranks: 2'), exchange)).verdict, 'AC');
  assert.equal((await mark(problemOf('ranks: 2\ncheck: true'), exchange)).verdict, 'DEADLOCK');
});

test('cases go by their base names, and cases: can name a group', () => {
  const names = ['a', 'a-b', 'a.b', 'b/2', 'b/x/1', 'b-c', 'c10', 'c9'];
  const mpi =
    'ranks: 1\ncases: { sample/b/2: { ranks: 4 }, sample/b: { ranks: [2, 3] }, sample: { ranks: 5 } }';
  const problem = problemOf(mpi, Object.fromEntries(names.toReversed().map((name) => [name, ['']])));
  assert.deepEqual(
    describeProblem(problem).samples.map(({ name, ranks }) => `${name.slice('sample/'.length)}:${ranks}`),
    ['a:5', 'a-b:5', 'a.b:5', 'b/2:4', 'b/x/1:2,3', 'b-c:5', 'c10:5', 'c9:5'],
  );
});

test('a title comes from problem.yaml or the statement, which has its constants replaced', () => {
  const described = (files) =>
    describeProblem(
      problemOf('ranks: 1', undefined, {
        'problem.yaml': 'constants: { n: { value: 1000, tex: 10^3 } }',
        ...files,
      }),
    );
  const latex = described({
    'problem_statement/problem.de.tex': '\\problemname{Ringe}',
    'problem_statement/problem.tex':
      '% \\problemname{Old}\n\\problemname{Rings \\& {T}rees}\n\\constant{n.tex} {{n}}',
  });
  assert.deepEqual([latex.title, latex.statementFormat], ['Rings & {T}rees', 'latex']);
  assert.match(latex.statement, /\n10\^3 \{\{n\}\}$/);
  const plain = '\\problemname{$x^2$}\n%% plainproblemname: x squared';
  assert.equal(described({ 'statement/problem.en.tex': plain }).title, 'x squared');
  assert.equal(
    described({ 'statement/problem.en.md': '{{n}} {{n.value}} {{m}}' }).statement,
    '1000 1000 {{m}}',
  );
});

check('languages tells C from C++, and include/ joins a submission of its language', async () => {
  const problem = problemOf(
    'ranks: 1',
    { 1: ['', '6'] },
    {
      'problem.yaml': 'languages: [c, javascript, python3]\nconstants: { n: 3 }\nlimits: { memory: 8192 }',
      'include/c/main.c':
        '#include <stdio.h>\nint twice(int);\nint main(void) { printf("%d", twice({{n}})); }',
      'include/default/main.js':
        "import { twice } from './twice.js';\nexport default () => console.log(twice({{n}}));",
    },
  );
  const twice = 'int twice(int n) { return 2 * n; }';
  assert.equal((await mark(problem, { 'twice.c': twice, 'main.c': 'replaced' })).verdict, 'AC');
  assert.equal((await mark(problem, { 'twice.js': 'export const twice = (n) => 2 * n;' })).verdict, 'AC');
  assert.equal(
    (await mark(problem, { 'twice.cpp': twice })).message,
    'this problem takes only C and JavaScript',
  );
});

check('a secret case is shown only if it has full_feedback and fails', async () => {
  const problem = problemOf(
    'format: 2\nranks: 1',
    {},
    {
      ...secret('g/a', 'seen', 'other'),
      ...secret('g/b', 'passed'),
      ...secret('h', 'hidden', 'other'),
      'data/secret/g/test_group.yaml': 'full_feedback: true',
      'data/secret/h.yaml': 'hint: hidden',
    },
  );
  const shown = JSON.stringify(await mark(problem, ECHO));
  assert.match(shown, /seen/);
  assert.doesNotMatch(shown, /passed|hidden/);
});

check('a reference solution gives the answers, and samples can run alone', async () => {
  const long = 'x'.repeat(10_000);
  const unanswered = {
    'problem.yaml': '',
    'mpi.yaml': 'ranks: [2, 3]\nrequire: MPI_Send\nbudgets: { instructions: 1 }',
    'data/sample/1.in': 'a',
    'data/secret/2.in': long,
  };
  const { verdict, total, answers } = await mark(unanswered, ECHO, { answers: true });
  assert.deepEqual([verdict, total], ['AC', 2]);
  assert.deepEqual(answers, {
    'data/sample/1.ans': encode('a\n\n'),
    'data/secret/2.ans': encode(`${long}\n\n`),
  });
  const answered = { ...unanswered, ...answers, 'mpi.yaml': 'ranks: [2, 3]' };
  assert.equal(verdicts(await mark(answered, ECHO)), 'AC AC AC AC');
  const samples = await mark(answered, ECHO, { samplesOnly: true });
  assert.deepEqual([verdicts(samples), samples.total], ['AC AC', 2]);
});

check('the public part has nothing secret, and judges samples as the problem does', async () => {
  const problem = problemOf(
    `# SECRET
ranks: [1, 2]
budgets: { instructions: { 2: 1, 31: 424242 } }
cases: { secret/SECRET: { ranks: 31 }, sample/2: { ranks: 3 } }`,
    { 1: ['1.04', '1'], 2: ['2', '3'] },
    {
      'problem.yaml': 'type: scoring # SECRET\nconstants: { seed: SECRET }\nvalidator_flags: case_sensitive',
      'data/test_group.yaml': 'output_validator_args: [float_tolerance, 0.1] # SECRET',
      'data/sample/1.yaml': 'description: SECRET\nargs: [a]',
      'data/sample/1.files/a.bin': 'public',
      ...secret('SECRET', 'SECRET'),
      ...Object.fromEntries(
        [
          'data/secret/SECRET.files/a',
          'submissions/accepted/a.c',
          'solution/solution.md',
          'generators/a.js',
          'notes.md',
        ].map((name) => [name, 'SECRET']),
      ),
    },
  );
  const { summary, files } = publicPart(problem);
  assert.doesNotMatch(
    JSON.stringify([summary, Object.keys(files), Object.values(files).map(decode)]),
    /SECRET|424242/,
  );
  const judgement = await mark(files, ECHO);
  assert.equal(verdicts(judgement), 'AC RULE WA');
  assert.deepEqual(judgement, await mark(problem, ECHO, { samplesOnly: true }));

  const checked = { ...problemOf('ranks: 1'), 'output_validator/v.js': 'process.exit(43)' };
  assert.equal(publicPart(checked).files, undefined);
  const opened = publicPart({ ...checked, 'mpi.yaml': 'ranks: 1\npublic_validator: true' });
  assert.equal((await mark(opened.files, ECHO)).verdict, 'WA');

  for (const stored of [...exerciseNames.map(exercise), filesOf('tests/judge/format-1')]) {
    const part = publicPart(stored);
    if (part.files) assert.deepEqual(describeProblem(part.files).samples, part.summary.samples);
  }
});

test('an example submission is held to its folder and to submissions.yaml', () => {
  const files = [
    'accepted/a.c',
    'accepted/b/main.js',
    'accepted/b/util.js',
    'accepted/c.py',
    'wrong_answer/a.c',
  ];
  const more = [
    'time_limit_exceeded/a.c',
    'run_time_error/a.c',
    'partially_accepted/a.c',
    'old/a.c',
    'own/a.cpp',
  ];
  const problem = problemOf('ranks: 1', undefined, {
    'problem.yaml': 'problem_format_version: 2025-09\nconstants: { n: 5 }',
    ...secret('1-easy', ''),
    ...Object.fromEntries([...files, ...more].map((name) => [`submissions/${name}`, '{{n}}'])),
    'submissions/submissions.yaml': `own/*.{c,cpp}:
  score: [20, 30]
  secret/*-easy: { required: [WA], message: too long }`,
  });
  const examples = Object.fromEntries(exampleSubmissions(problem).map((example) => [example.path, example]));
  assert.deepEqual(examples['accepted/b'].files, { 'main.js': '5', 'util.js': '5' });
  assert.deepEqual(
    Object.keys(examples).filter((path) => examples[path].skipped),
    ['accepted/c.py', 'old/a.c'],
  );
  const rows = [
    ['accepted/a.c', 'AC AC', undefined],
    ['accepted/a.c', 'AC RULE', 'it gets RULE on secret/1-easy, and may get only AC'],
    ['accepted/a.c', '', 'it gets CE, and may get only AC'],
    ['wrong_answer/a.c', 'AC WA', undefined],
    ['wrong_answer/a.c', 'AC AC', 'it gets AC, and should get WA'],
    ['time_limit_exceeded/a.c', 'WA TLE', 'it gets WA on sample/1, and may get only AC, TLE, RULE'],
    ['run_time_error/a.c', 'AC MLE', undefined],
    ['partially_accepted/a.c', 'AC WA', undefined, 40],
    ['partially_accepted/a.c', 'AC AC', 'it scores 100, and should earn a part of the marks', 100],
    ['own/a.cpp', 'AC WA', undefined, 25],
    ['own/a.cpp', 'AC WA', 'it scores 31, and should score 20 to 30', 31],
    ['own/a.cpp', 'WA AC', 'it gets AC on secret/*-easy, and should get WA', 25],
  ];
  for (const [path, got, expected, score] of rows) {
    const cases = (got.match(/\w+/g) ?? []).map((verdict, index) => ({
      name: ['sample/1', 'secret/1-easy'][index],
      verdict,
      message: 'the path is too long',
    }));
    assert.equal(
      examples[path].unmet({ verdict: cases[0]?.verdict ?? 'CE', cases, score, maxScore: 100 }),
      expected,
    );
  }
  assert.throws(
    () => exampleSubmissions({ ...problem, 'submissions/submissions.yaml': 'own: { permited: [AC] }' }),
    {
      message: /^submissions\/submissions\.yaml:1: own\.permited matches no test case, and is not a key/,
    },
  );
});
