// Projects in C and Python, threads and windows: all that needs a toolchain.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { root } from '../../../scripts/build/util.js';
import { serve } from '../../harness/browser.js';
import { fetchNumpy } from '../../python/numpy.js';
import { servePlayground } from '../driver.js';
import { fileNames, isInSight, openFolder, pick, run, saved, upload } from './steps.js';

const UNUSED = Array.from({ length: 12 }, (_, i) => `int unused${i};`).join('\n');

/** Two programs, of which the Makefile builds one with a macro. */
const ASSIGNMENT = {
  Makefile: 'sum: src/sum.c src/io.c\n\tmpicc -Iinclude -DOFFSET=100 -o sum src/sum.c src/io.c\n',
  'include/io.h': 'int read_int(const char *name, int index);\n',
  'src/io.c': `#include <stdio.h>
#include <stdlib.h>
int read_int(const char *name, int index) {
  int value;
  FILE *file = fopen(name, "rb");
  if (!file) exit(3);
  fseek(file, index * sizeof value, SEEK_SET);
  fread(&value, sizeof value, 1, file);
  return value;
}`,
  'src/serial.c': '#include <stdio.h>\nint main(void) { puts("serial"); }',
  'src/sum.c': `#include <mpi.h>
#include <stdio.h>
#include "io.h"
int main(int argc, char **argv) {
${UNUSED}
  int rank, sum;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int own = SCALE * read_int(argv[1], rank) + OFFSET;
  MPI_Reduce(&own, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  char name[20];
  sprintf(name, "out/%d.bin", rank);
  fwrite(&own, sizeof own, 1, fopen(name, "wb"));
  if (rank == 0) printf("sum %d\\n", sum);
  MPI_Finalize();
}`,
  'data/in.bin': new Uint8Array(new Int32Array([1, 2, 3, 4]).buffer),
  'out/.gitkeep': '',
};

const lines = async (tab) => (await tab.texts('.output .line')).sort();

export function languages(test) {
  test('does an assignment in C: a Makefile, flags, an input file and written files', async (tab) => {
    await tab.open('');
    await openFolder(
      tab,
      'sum',
      Object.fromEntries(Object.entries(ASSIGNMENT).map(([path, each]) => [`sum/${path}`, each])),
    );
    await tab.sees('.file-bar [aria-current]', /^src\/sum\.c$/);
    await tab.press('src/io.c');
    await run(tab, /^Failed/);
    await tab.sees('.file-bar [aria-current]', /^src\/sum\.c$/);
    assert.match((await tab.markedLines()).join(), /SCALE/);

    await tab.press('Input and flags');
    await tab.fill('Compiler flags', '-DSCALE=10');
    await tab.fill('Arguments', 'in.bin');
    await run(tab, /^Failed/);
    assert.deepEqual(await tab.texts('.missing'), [
      'The program could not open in.bin. The project has data/in.bin.',
    ]);
    await tab.fill('Arguments', 'data/in.bin');
    await run(tab);
    assert.deepEqual(await lines(tab), ['0sum 500']);
    await tab.sees('.warnings summary', /^The compiler gave 12 warnings$/);
    assert.ok(await isInSight(tab, '.output pre', 'sum 500'));
    await tab.sees('.results footer', /^Compiled only src\/sum\.c, src\/io\.c, as Makefile says\.$/);

    await tab.press('View out/2.bin');
    await tab.choose('Show as', 'int');
    await tab.sees('dialog pre', /^ *0: +130$/);
    const one = await saved(tab, () => tab.press('Save'));
    assert.deepEqual([one.name, one.bytes.readInt32LE()], ['2.bin', 130]);
    const all = unzipSync((await saved(tab, () => tab.press('Save all as a zip'))).bytes);
    assert.deepEqual(Object.keys(all).sort(), ['out/0.bin', 'out/1.bin', 'out/2.bin', 'out/3.bin']);
    await tab.press('Add to the project');
    await tab.sees('.file-bar [aria-current]', /^out\/2\.bin$/);

    await tab.press('src/serial.c');
    await pick(tab, 'This file', 'Start the program here');
    await tab.fill('Ranks', 1);
    await run(tab);
    assert.deepEqual(await lines(tab), ['0serial']);
  });

  test('runs the examples of a project, of OpenMP and of one-sided calls', async (tab) => {
    await tab.open('#/editor/life-project');
    await run(tab);
    assert.deepEqual(await fileNames(tab), ['main.c', 'board.c', 'board.h', 'glider.txt']);
    await tab.press('View trail.pgm');
    await tab.sees('dialog', /32 × 32 pixels/);
    const white = await tab.page.$eval(
      'dialog canvas',
      (canvas) =>
        canvas
          .getContext('2d')
          .getImageData(0, 0, 32, 32)
          .data.filter((level, at) => at % 4 === 0 && level === 255).length,
    );
    assert.equal(white, 5, 'a glider has five cells');

    await tab.open('#/editor/openmp.c?ranks=2');
    await tab.press('Input and flags');
    await tab.fill('OpenMP threads', 3);
    await run(tab);
    assert.deepEqual(
      (await lines(tab)).map((line) => line.replace(/ took.*/, '')),
      [
        '0pi is 3.14159265',
        ...[0, 1].flatMap((rank) => [0, 1, 2].map((thread) => `${rank}thread ${thread} of 3`)),
      ],
    );

    await tab.open('#/editor/one-sided.c?ranks=3');
    await tab.sees('.cm-line', /One-sided/);
    await run(tab);
    assert.deepEqual(
      await lines(tab),
      [4, 0, 1].map((given, rank) => `${rank}was given ${given}; the squares add up to 5`),
    );
  });

  test('runs Python with its modules and files, marks its errors, and has NumPy if the site does', async (tab) => {
    await tab.open('#/editor?language=py');
    await tab.fill('Ranks', 2);
    await tab.press('Run');
    await tab.sees('.status', /Python/);
    await tab.press('Stop');
    await tab.sees('.status', /^Stopped$/);
    await tab.press('Run');
    await tab.sees('.line', /^0ring: 1, reduce: 1$/);
    await tab.sees('.status', /^Done/);

    await tab.write(
      `\ufefffrom mpi4py import MPI\nimport helper\nif MPI.COMM_WORLD.rank == 0:\n    open("out.txt", "w").write(str(helper.share(open("in.txt"))))`,
    );
    await upload(tab, 'Files to add', {
      'helper.py': 'def share(file):\r\n    return 12 // int(file.read())\r\n',
      'in.txt': '4',
    });
    await tab.control('in.txt');
    await run(tab);
    assert.deepEqual(await tab.texts('.written code'), ['out.txt']);
    await tab.press('View out.txt');
    await tab.sees('dialog pre', /^3$/);
    await tab.page.keyboard.press('Escape');
    await tab.press('in.txt');
    await tab.sees('.cm-content', /^4$/);
    await tab.write('0');
    await run(tab, /^Failed/);
    await tab.sees('.file-bar [aria-current]', /^helper\.py$/);
    assert.deepEqual(await tab.markedLines(), ['    return 12 // int(file.read())']);

    await tab.open('#/editor/arrays.py?ranks=1');
    await tab.sees('.cm-line', /numpy/);
    await run(tab, /^Failed/);
    assert.doesNotMatch((await tab.sees('[role=alert]', /.*this site does not have it.*/s))[0], /pip/);
    const site = await servePlayground(['--wheels', join(root, fetchNumpy(), '..')]);
    try {
      await tab.open(`${site.url}#/editor/arrays.py?ranks=2`);
      await run(tab);
      await tab.sees('.line', /^0the columns add up to \[18\.0, 22\.0, 26\.0\]$/);
    } finally {
      site.close();
    }
  });

  test('says in a student’s words that a download failed', async (tab) => {
    const site = await serve(join(root, 'dist/www'));
    try {
      for (const [language, message] of [
        [
          'c',
          /^error\[startup-failed\]This site does not have the compiler for C and C\+\+\. Tell whoever runs it\.$/,
        ],
        ['py', /does not have Python\. Tell whoever runs it\.$/],
      ]) {
        await tab.open(`${site.url}/#/editor?language=${language}`);
        await tab.sees('.file-bar', new RegExp(`program\\.${language}`));
        await run(tab, /^Failed/);
        await tab.sees('[role=alert]', message);
      }
    } finally {
      site.close();
    }
    await run(tab, /^Failed/);
    await tab.sees('[role=alert]', /The download of Python failed\. Check your connection, and try again\.$/);
  });
}
