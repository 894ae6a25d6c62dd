// `tutti judge` on archives, and on what Canvas and Moodle export.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { folderWith, tutti } from '../harness/command.js';
import { inFolder, tar, tarGz, zip } from './archives.js';
import { problemOf } from './support.js';

const check = (name, body) => test(name, { timeout: 120_000 }, body);
const problem = folderWith(problemOf('ranks: 1', { 1: ['', '42'] }));
const [RIGHT, WRONG] = [42, 0].map((n) => `export default () => console.log(${n});`);
const TWO_FILES = {
  'main.js': "import { n } from './lib.js'; export default () => console.log(n);",
  'lib.js': 'export const n = 42;',
};

/** Checks that the rows are these, in order, and that each matches its `VERDICT message notes`. */
async function expectRows(files, args, expected, expectedStatus = 0) {
  const cwd = folderWith(files);
  const before = readdirSync(cwd, { recursive: true });
  const { status, stdout, stderr } = await tutti(['judge', problem, ...args, '--json', '-j', '1'], { cwd });
  assert.equal(status, expectedStatus, stderr);
  const rows = stdout.trimEnd().split('\n').map(JSON.parse);
  assert.deepEqual(
    rows.map(({ student, submission }) => student ?? basename(submission)),
    Object.keys(expected),
  );
  for (const [at, pattern] of Object.values(expected).entries()) {
    const { verdict, message, notes = [] } = rows[at];
    assert.match([verdict, message, ...notes].filter(Boolean).join(' '), pattern);
  }
  assert.deepEqual(readdirSync(cwd, { recursive: true }), before);
}

/** A copy with the bytes at `at` replaced. */
const patched = (bytes, at, ...values) =>
  Buffer.from(bytes).fill(Buffer.from(values), at, at + values.length);
const STORED = { level: 0 };

check('a bad archive costs only its own student, says why, and writes nothing', async () => {
  const stored = zip({ 'a.js': [RIGHT, STORED] });
  const large = zip({ 'a.js': RIGHT.padEnd(2 ** 20) });
  const directoryOf = (archive) => archive.indexOf('PK\x01\x02');
  const zeros = gzipSync(Buffer.alloc(2 ** 24));
  const archives = {
    'absolute.tar': [tar({ '/home/a.js': RIGHT }), /^AC$/],
    'backslashes.zip': [
      zip({ 'w\\main.js': TWO_FILES['main.js'], 'w\\lib.js': TWO_FILES['lib.js'] }),
      /^AC$/,
    ],
    'bomb.tar.gz': [
      Buffer.concat(Array(100).fill(zeros)),
      /^CE .*bomb\.tar\.gz expands to more than 128 MiB/,
    ],
    'checksum.zip': [patched(stored, stored.indexOf('42'), 0x33), /^CE .*damaged \(a\.js fails its checksum/],
    'cut.tar.gz': [tarGz({ 'a.js': RIGHT }).subarray(0, 60), /^CE .*cut\.tar\.gz is damaged/],
    'cut.zip': [stored.subarray(0, 60), /^CE .*cut\.zip is damaged/],
    'deep.zip': [
      zip({ 'b.zip': zip({ 'c.zip': zip({ 'd.zip': stored }) }) }),
      /^CE .*nested more than 3 deep/,
    ],
    'empty.zip': [zip({}), /^CE .*it is empty/],
    'escape.tgz': [tarGz({ 'w/../../a.js': RIGHT }), /^CE .*w\/\.\.\/\.\.\/a\.js leads out of its folder/],
    'escape.zip': [zip({ '../a.js': RIGHT }), /^CE .*leads out of its folder/],
    'large.zip': [large, /^CE .*larger than 128 KiB/],
    'link.zip': [
      zip({ 'a.js': [problem, { os: 3, attrs: 0o120777 << 16 }] }),
      /^CE .*a\.js is a symbolic link/,
    ],
    'lying.zip': [patched(large, directoryOf(large) + 24, 9, 0, 0, 0), /^CE .*damaged \(too many bytes/],
    'misnamed.tar.gz': [stored, /^AC$/],
    'nested.zip': [
      zip({ 'w.tar.gz': tarGz(inFolder('./w', TWO_FILES)), 'data.zip': 'x' }),
      /^AC data\.zip is not/,
    ],
    'password.zip': [
      patched(large, directoryOf(large) + 8, 1).fill(0, directoryOf(large) + 26, directoryOf(large) + 28),
      /^CE .*has a password/,
    ],
    'report.zip': [zip({ 'report.pdf': '' }), /^CE .*no C, C\+\+ or JavaScript file, only report\.pdf/],
    'spare.zip': [zip({ 'a.js': RIGHT, 'old.zip': zip({ 'a.js': WRONG }) }), /^AC did not open old\.zip/],
    'stray.zip': [
      zip({ 'plot.js': 'module.exports = 1;', 'work.zip': zip({ 'a.js': RIGHT }) }),
      /^AC left out plot\.js, as the program is in work\.zip$/,
    ],
    'unexported.zip': [
      zip({ 'a.js': 'console.log(42);', 'data.zip': zip({ 'in.txt': '' }) }),
      /^CE a\.js must have a function/,
    ],
    'work.rar': ['Rar!', /^CE .*opens only zip, tar and tar\.gz/],
  };
  const column = (at) => Object.fromEntries(Object.entries(archives).map(([name, row]) => [name, row[at]]));
  await expectRows(inFolder('class', column(0)), ['class'], column(1));
});

check("Canvas's files are gathered by student, from a folder or a zip", async () => {
  const files = {
    'anon_Ab3xZ_77_a.js': RIGHT,
    'one_101_9001_main-2.js': TWO_FILES['main.js'],
    'one_101_9002_lib-1.js': TWO_FILES['lib.js'],
    'one_101_9003_report.pdf': '',
    'one_102_9004_work.tar-1.gz': tarGz({ 'a.js': WRONG }),
    'student_two_LATE_103_9005_main.js': TWO_FILES['main.js'].replace('lib', 'part-1'),
    'student_two_LATE_103_9006_part-1.js': TWO_FILES['lib.js'],
    'three_104_text.html': '',
  };
  const rows = {
    anon_Ab3xZ: /^AC$/,
    one_101: /^AC$/,
    one_102: /^WA/,
    student_two_103: /^AC Canvas marks it late$/,
    three_104: /^CE .*only text\.html/,
  };
  await expectRows(inFolder('class', files), ['class'], rows);
  await expectRows({ 'submissions.zip': zip(files) }, ['submissions.zip'], rows);
});

check("names that only look like Canvas's stay a submission each", () =>
  expectRows({ 'hw_1_a.js': RIGHT, 'hw_1_b.js': WRONG, 'hw_2_c.js': RIGHT }, ['.'], {
    'hw_1_a.js': /^AC$/,
    'hw_1_b.js': /^WA/,
    'hw_2_c.js': /^AC$/,
  }),
);

check("Moodle's folders and flat names are gathered by student", () => {
  const files = {
    ...inFolder('Étudiant A_11_assignsubmission_file_', TWO_FILES),
    'Étudiant A_11_assignsubmission_onlinetext_/onlinetext.html': '',
    'Student B_12_assignsubmission_file/work.zip': zip({ 'a.js': WRONG, '__MACOSX/._a.js': '\0' }),
    'Student C_13_assignsubmission_file_main.js': TWO_FILES['main.js'],
    'Student C_13_assignsubmission_file_lib.js': TWO_FILES['lib.js'],
  };
  const rows = { 'Étudiant A_11': /^AC$/, 'Student B_12': /^WA/, 'Student C_13': /^AC$/ };
  return expectRows({ 'export.tar.gz': tarGz(inFolder('course', files)) }, ['export.tar.gz'], rows);
});

check("an archive is a class or one student's work, by what is in it", async () => {
  const files = {
    'mine.zip': zip(inFolder('work', TWO_FILES)),
    'all.zip': zip({ 'a/a.js': RIGHT, 'b.js': WRONG }),
  };
  await expectRows(files, ['mine.zip'], { 'mine.zip': /^AC$/ });
  await expectRows(files, ['all.zip'], { a: /^AC$/, 'b.js': /^WA/ });
  await expectRows(files, ['all.zip', '--single'], { 'all.zip': /^CE .*several JavaScript files/ });
});

check("damage to the teacher's export is no student's verdict", async () => {
  const whole = zip({ 'a.js': [RIGHT, STORED], 'b.js': RIGHT, '../c.js': RIGHT });
  const files = { 'class.zip': patched(whole, whole.indexOf('42'), 0x33), 'cut.zip': whole.subarray(0, 99) };
  const rows = {
    '..': /^CE .*leads out of its folder/,
    'a.js': /^JE .*class\.zip is damaged/,
    'b.js': /^AC$/,
  };
  await expectRows(files, ['class.zip'], rows, 1);
  const { status, stdout, stderr } = await tutti(['judge', problem, 'cut.zip'], { cwd: folderWith(files) });
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /^error\[invalid-argument\]: cut\.zip is damaged/);
});

check('what a problem of format 1 accepted stays accepted, however it is packaged', async () => {
  const main = (body) => `#include <stdio.h>\nint n(void);\nint main(void) {\n${body}\n}`;
  const files = {
    'class/built/main.js': TWO_FILES['main.js'].replace('./', './build/'),
    'class/built/build/lib.js': TWO_FILES['lib.js'],
    'class/debug/a.c': main('#ifdef DEBUG\nputs("start");\n#endif\nputs("42");'),
    'class/debug/Makefile': 'a:\n\tmpicc -DDEBUG a.c',
    'class/notes/a.js': RIGHT,
    'class/notes/notes.c.txt': 'to do',
    'class/signed/a.c': main('printf("%d", (char)-1 + 43);'),
    'class/signed/Makefile': 'a:\n\tmpicc -funsigned-char a.c',
    'class/wrong/a.c': main('puts("0");'),
    'class/wrong/Makefile': 'a:\n\tmpicc a.c',
  };
  const again = (verdict) => new RegExp(`^AC .*it gets ${verdict} as it is packaged`);
  const rows = {
    built: again('CE'),
    debug: again('WA'),
    notes: again('CE'),
    signed: again('WA'),
    wrong: /^WA/,
  };
  await expectRows(files, ['class'], rows);
});

check("names with a year or an exercise's number are not merged as Canvas's are", async () => {
  const years = { 'smith_2024_jane_copy.js': WRONG, 'smith_2024_john.js': RIGHT, 'tran_2023_b.js': RIGHT };
  const numbers = { 'homework_01_d.js': RIGHT, 'hw_1_a.js': RIGHT, 'hw_1_b.js': WRONG };
  for (const files of [years, numbers]) {
    const rows = Object.entries(files).map(([name, text]) => [name, text === RIGHT ? /^AC/ : /^WA/]);
    await expectRows(files, ['.'], Object.fromEntries(rows));
  }
});

check('an export that is packed once more is still a class', async () => {
  const moodle = zip({ 'A_1_assignsubmission_file/a.js': RIGHT, 'B_2_assignsubmission_file/a.js': WRONG });
  await expectRows({ 'mail.zip': zip({ 'moodle.zip': moodle }) }, ['mail.zip'], { A_1: /^AC/, B_2: /^WA/ });
});

check('files and folders whose names are not UTF-8 are marked', async (t) => {
  if (process.platform !== 'linux') return t.skip('macOS and Windows cannot have such names');
  const cwd = folderWith({});
  const at = (path) => Buffer.from(`${cwd}/${path}`, 'latin1');
  mkdirSync(at('Müller/Übung'), { recursive: true });
  for (const path of ['Müller/Übung/lösung.js', 'Müller/résumé.pdf', 'Søren.js'])
    writeFileSync(at(path), RIGHT);
  const { stdout } = await tutti(['judge', problem, '.', '--json', '-j', '1'], { cwd });
  const rows = stdout.trimEnd().split('\n').map(JSON.parse);
  assert.deepEqual(
    rows.map(({ verdict }) => verdict),
    ['AC', 'AC'],
  );
});
