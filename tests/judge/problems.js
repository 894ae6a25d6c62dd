// Reading a problem: its mistakes, the forms in which people save it, and the output validator.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeProblem } from 'tutti-mpi/judge';
import { exercise, filesOf } from './packages.js';
import { mark, problemOf } from './support.js';

const check = (name, body) => test(name, { timeout: 120_000 }, body);
const ECHO = { 'a.js': 'export default (comm, mpi) => console.log(JSON.parse(mpi.stdin));' };

/** Gives a case's result for each row of a validator's flags, an answer and an output. */
async function compare(rows) {
  const group = (index) => String(index).padStart(2, '0');
  const samples = rows.map(([, answer, output], index) => [
    `${group(index)}/case`,
    [JSON.stringify(output), answer],
  ]);
  const flags = rows.map(([text], index) => [
    `data/sample/${group(index)}/testdata.yaml`,
    `output_validator_flags: ${text}`,
  ]);
  const problem = problemOf('ranks: 1', Object.fromEntries(samples), Object.fromEntries(flags));
  return (await mark(problem, ECHO)).cases;
}

test('a mistake is reported with its file, line and key', () => {
  const mistakes = [
    [{ 'mpi.yaml': 'forbid: []' }, /^mpi\.yaml:1: ranks is missing/],
    [
      { 'mpi.yaml': 'ranks: [1,\n  0]' },
      /^mpi\.yaml:2: ranks\[1\] must be a whole number from 1 to 64, not 0$/,
    ],
    [{ 'mpi.yaml': 'ranks: 1, 2' }, /ranks must be a whole number .* not "1, 2"/],
    [{ 'mpi.yaml': 'ranks: [1]\nforbidden: [MPI_Bcast]' }, /^mpi\.yaml:2: forbidden is not a key here/],
    [{ 'mpi.yaml': 'ranks: [1]\nforbid: [MPI_Ibcast]' }, /^mpi\.yaml:2: forbid\[0\] .*Write MPI_Bcast, /],
    [{ 'mpi.yaml': 'ranks: [1]\nforbid: [MPI_Wtime]' }, /The names are collectives, /],
    [
      { 'mpi.yaml': 'ranks: [2]\nforbid: collectives\nrequire: MPI_Scan' },
      /^mpi\.yaml:3: require cannot be met/,
    ],
    [
      { 'mpi.yaml': 'ranks: [4]\nbudgets:\n  rounds: { 8: 3 }' },
      /^mpi\.yaml:3: budgets\.rounds\.8 names no count/,
    ],
    [{ 'mpi.yaml': 'ranks: [4]\nbudgets:\n  round: 3' }, /^mpi\.yaml:3: budgets\.round is not a key/],
    [{ 'mpi.yaml': 'ranks: [4]\nspeedup: { 4: 3 }' }, /^mpi\.yaml:2: speedup .* needs 1 in its ranks/],
    [{ 'mpi.yaml': 'ranks: [4]\ncases: { big: {} }' }, /^mpi\.yaml:2: cases\.big is not a test case/],
    [
      { 'mpi.yaml': 'ranks: [4]\nharness: driver' },
      /^mpi\.yaml:2: harness is "driver", where the problem has no/,
    ],
    [{ 'mpi.yaml': 'ranks: [4]\nharness:' }, /^mpi\.yaml:2: harness is empty\. Give it the harness's folder/],
    [{ 'mpi.yaml': 'ranks: [4]\nbudgets:\n  rounds: # 2' }, /^mpi\.yaml:3: budgets\.rounds is empty/],
    [{ 'mpi.yaml': 'ranks: [4]\nbudgets: { rounds: { 4 } }' }, /^mpi\.yaml:2: budgets\.rounds\.4 is empty/],
    [{ 'mpi.yaml': 'ranks: [1, 4]\nspeedup:' }, /^mpi\.yaml:2: speedup is empty/],
    [{ 'harness/main.c': '' }, /^mpi\.yaml: harness is missing, so harness\/ would not be used/],
    [{ 'data/secrets/1.in': '' }, /^data\/secrets\/1\.in: it would never run/],
    [{ 'data/secret/1.IN': '' }, /^data\/secret\/1\.IN: it would never run/],
    [{ 'mpi.yaml': 'ranks: [4]\nranks: [5]' }, /^mpi\.yaml:2: .*unique/],
    [{ 'mpi.yaml': 'format:\u00A01\nranks: 1' }, /^mpi\.yaml:1: .* no-break space/],
    [{ 'mpi.yaml': 'format: 3\nnovelty: 1' }, /^mpi\.yaml:1: format is 3, .* up to 2\. Update/],
    [{ 'mpi.yaml': 'r\0a\0n\0k\0s\0' }, /^mpi\.yaml: it is UTF-16/],
    [{ 'mpi.yaml': undefined }, /^mpi\.yaml: the problem has no such file/],
    [
      { 'problem.yaml': 'problem_format_version: 2040-01' },
      /^problem\.yaml:1: problem_format_version is "2040-01"/,
    ],
    [
      { 'problem.yaml': 'limits:\n  memory: lots' },
      /^problem\.yaml:2: limits\.memory must be a whole number/,
    ],
    [{ 'problem.yaml': 'validation: custom' }, /^problem\.yaml:1: validation is "custom"/],
    [
      { 'problem.yaml': 'validator_flags: float_tolerance' },
      /^problem\.yaml:1: validator_flags needs a tolerance/,
    ],
    [
      { 'data/testdata.yaml': 'output_validator_flags: exact' },
      /^data\/testdata\.yaml:1: output_validator_flags has exact/,
    ],
    [{ 'output_validators/v.py': '' }, /^output_validators\/v\.py: it is in another language \(Python\)/],
    [{ 'data/secret/2.in': '' }, /^data\/secret\/2\.ans: it is missing/],
    [{ 'data/sample/1.in': undefined, 'data/sample/1.ans': undefined }, /^data: there are no/],
  ];
  for (const [change, message] of mistakes) {
    const files = Object.entries(problemOf('ranks: [1]', undefined, change)).filter(
      ([, text]) => text !== undefined,
    );
    assert.throws(() => describeProblem(Object.fromEntries(files)), { code: 'invalid-argument', message });
  }
});

test("blank lists, and the format's cases for validators, are no mistakes", () => {
  const problem = problemOf('ranks: [1]\nforbid:\nlimits:', undefined, { 'data/invalid_input/1.in': '' });
  assert.equal(describeProblem(problem).samples.length, 1);
});

check('a mistake that shows only in a run is no verdict on the submission', async () => {
  const rejected = (mpi, more, files, message) =>
    assert.rejects(mark(problemOf(`ranks: [1]\n${mpi}`, undefined, more), files), {
      code: 'invalid-argument',
      message,
    });
  await rejected('algorithms: { bcast: psychic }', {}, ECHO, /^mpi\.yaml:2: algorithms is wrong: .*psychic/);
  for (const flag of ['--fast', '-lblas', '-shared', '-finput-charset=runes']) {
    const message = new RegExp(`^mpi\\.yaml: the compiler refuses flags:\\n.*${flag.split('=')[0]}`);
    await rejected(`flags: [${flag}]`, {}, { 'a.c': 'int main() {}' }, message);
  }
  await rejected(
    'harness: h.js',
    { 'h.js': 'let let' },
    ECHO,
    /^mpi\.yaml: the harness does not load: SyntaxError/,
  );
  await rejected(
    'harness: h.c',
    { 'h.c': 'int int' },
    { 'a.c': '' },
    /the harness does not compile:\nh\.c:1/,
  );
});

test("a student's view of a problem has its samples and nothing secret", () => {
  const problem = exercise('broadcast');
  const summary = describeProblem(problem);
  assert.deepEqual(Object.keys(summary.attachments), ['starter.c', 'starter.js', 'broadcast.h']);
  assert.deepEqual(summary.samples, [
    { name: 'sample/1', input: '4 3\n10 20 30 40\n', answer: '10 20 30 40\n', ranks: [1, 5, 16] },
  ]);
  assert.ok(!JSON.stringify(summary).includes(problem['data/secret/long.ans'].slice(0, 20)));
});

check('a stored problem of format 1 is judged alike as Windows saves it', async () => {
  const problem = filesOf('tests/judge/format-1');
  // Blank lines are part of an input. The last newline of any file may be missing.
  const saved = (text, name = '') =>
    `\uFEFF${name.endsWith('.in') ? text.slice(0, -1) : `${text}\n \n`}`.replaceAll('\n', '\r\n');
  const windows = Object.fromEntries(
    Object.entries(problem).map(([name, text]) => [name.replaceAll('/', '\\'), saved(text, name)]),
  );
  for (const name of ['lines.c', 'lines.js']) {
    const solution = problem[`submissions/accepted/${name}`];
    const verdicts = ({ cases }) => cases.map(({ name, ranks, verdict }) => `${name} ${ranks} ${verdict}`);
    const expected = ['sample/1 1 AC', 'sample/1 2 AC', 'secret/1 3 AC'];
    assert.deepEqual(verdicts(await mark(problem, { [name]: solution })), expected);
    assert.deepEqual(verdicts(await mark(windows, { [name]: saved(solution) })), expected);
  }
});

check('an input keeps its blank lines and its spaces', async () => {
  const inputs = [
    ['a\n\n\n', 'a\n\n\n'],
    ['\uFEFFa \r\n \r\n\r\n', 'a \n \n\n'],
    ['\n', '\n'],
    ['a\n ', 'a\n \n'],
    ['', ''],
  ];
  const problem = problemOf('ranks: 1', { ...inputs.map(([saved]) => [saved, '']) });
  for (const files of [
    { 'a.js': 'export default (comm, mpi) => console.log(mpi.stdin + ".");' },
    {
      'a.c':
        '#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); puts("."); }',
    },
  ]) {
    const { cases } = await mark(problem, files);
    assert.deepEqual(
      cases.map(({ stdout }) => stdout),
      inputs.map(([, read]) => `${read}.\n`),
    );
  }
});

check('to C the input is a redirected file, and no stream is a terminal', async () => {
  const program = `#include <stdio.h>
    #include <unistd.h>
    int main(void) {
      fseek(stdin, 0, SEEK_END);
      long size = ftell(stdin);
      rewind(stdin);
      printf("%ld %c %d", size, getchar(), isatty(0) + isatty(1) + isatty(2));
    }`;
  const { cases } = await mark(problemOf('ranks: 1', { 1: ['abc\n'] }), { 'a.c': program });
  assert.equal(cases[0].stdout, '4 a 0');
});

check('a tolerance holds for numbers that a double cannot', async () => {
  const [RELATIVE, ABSOLUTE] = ['float_relative_tolerance 1e-6', 'float_absolute_tolerance 0.5'];
  const huge = `1${'0'.repeat(400)}`;
  const rows = [
    [RELATIVE, huge, '0', 'WA'],
    [RELATIVE, '1e400', '-5', 'WA'],
    [RELATIVE, '1e400', '2e400', 'WA'],
    [RELATIVE, '1e400', 'inf', 'WA'],
    [RELATIVE, huge, '1.000001e400', 'AC'],
    [RELATIVE, `-${huge}`, '-.9999989E+400', 'WA'],
    [RELATIVE, '1e-400', '0', 'WA'],
    [RELATIVE, '0', '1e-400', 'WA'],
    [RELATIVE, '1e-400', '+10.00001e-401', 'AC'],
    [RELATIVE, '0', '-0.0e999999999999', 'AC'],
    [RELATIVE, '1', '1e999999999999999999999999', 'WA'],
    [RELATIVE, '1', '9'.repeat(20_000), 'WA'],
    [RELATIVE, '1', `1.${'0'.repeat(20_000)}1`, 'AC'],
    [RELATIVE, 'inf nan', 'INF NaN', 'AC'],
    [RELATIVE, 'inf', '1e999', 'WA'],
    ['float_relative_tolerance 1.5', '1.7e308', '-1.7e308', 'WA'],
    [ABSOLUTE, '9007199254740993', '9007199254740992', 'WA'],
    [ABSOLUTE, '9007199254740993', '9007199254740993.5', 'AC'],
    [ABSOLUTE, '1e-999999999999', '0', 'AC'],
    [ABSOLUTE, '1e23', '99999999999999991611392.000000', 'AC'],
    ['float_tolerance 0', '0.1', '0.10000000000000001', 'AC'],
    ['float_tolerance 0.1', '1.0', '1.1', 'AC'],
  ];
  const cases = await compare(rows);
  const shown = (verdict, index) => `${rows[index].slice(0, 3).join(' | ').slice(0, 100)}: ${verdict}`;
  assert.deepEqual(cases.map(({ verdict }) => verdict).map(shown), rows.map((row) => row[3]).map(shown));
});

check('the validator compares tokens, and names the first difference', async () => {
  const rows = [
    ['', 'Yes  1\n2', ' yes\t1 2\n\n', undefined],
    ['', '1 2\n3 4', '1 2\n3  5 6', 'line 2, column 4: expected "4", found "5"\n  5 6'],
    ['', '1 2', '1', 'the output ends where "2" is expected'],
    ['', '1', '', 'the output is empty where "1" is expected'],
    ['', '1', '1\n0', 'line 2, column 1: expected the end of the output, found "0"'],
    ['', '1.0', '1', 'line 1, column 1: expected "1.0", found "1"'],
    ['', 'a', '\x1b[2J', 'line 1, column 1: expected "a", found "\uFFFD[2J"'],
    ['case_sensitive', 'Yes', 'yes', 'line 1, column 1: expected "Yes", found "yes"'],
    ['space_change_sensitive', 'a b\n', 'a b\r\n\r\n', undefined],
    ['space_change_sensitive', 'a b', 'a  b', 'line 1, column 2: expected " ", found "  "\n    b'],
    ['float_tolerance 1e-3', '0.0314 2000 x', '3.14000000e-2 2001.9 X', undefined],
    ['float_tolerance 1e-3', '1', 'nan', 'line 1, column 1: expected "1", found "nan"'],
    ['float_tolerance 1e-3', '16', '0x10', 'line 1, column 1: expected "16", found "0x10"'],
    ['float_absolute_tolerance 1e-3', '2000', '2001.9', 'line 1, column 1: expected "2000", found "2001.9"'],
    ['float_relative_tolerance 1e-3', '0', '1e-9', 'line 1, column 1: expected "0", found "1e-9"'],
  ];
  const cases = await compare(rows);
  assert.deepEqual(
    cases.map(({ message }) => message),
    rows.map((row) => row[3]),
  );
});
