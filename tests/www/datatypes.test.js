// The datatype explorer.
import assert from 'node:assert/strict';
import { playground } from './driver.js';

const cells = (tab) => tab.texts('.grid title');
/** The label, size, lower bound, upper bound, extent and true extent, for the type and for the resized one. */
const figures = (tab) =>
  tab.page.$$eval('.measures tbody tr', (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(' ')),
  );

async function declare(tab, source) {
  await tab.write(source);
  await tab.settled();
}

playground(['chromium'], (test) => {
  test('it shows the tile mistake and its cure, and every other case is sound', async (tab) => {
    await tab.open('#/datatypes/mistake');
    await tab.sees('[role=alert]', /rank 1's part would start at byte 1296 of 288/);
    await tab.sees('.ruler .note', /^starts at 18 × 72 = 1296$/);
    await tab.fill('Extent', 8);
    await tab.fill('Displacements', '0, 1, 2, 3');
    await tab.sees('h2', /after the gather/);
    assert.deepEqual(
      await cells(tab),
      Array.from({ length: 72 }, (_, i) => `Byte ${4 * i}: rank ${(i % 8) >> 1}`),
    );
    assert.deepEqual(await figures(tab), ['type 72 0 288 288 264', 'resized 72 0 8 8 264']);

    for (const [name, untouched] of [
      ['A grid of tiles', 0],
      ['Columns', 0],
      ['A struct', 4 * 7],
      ['Diagonals', 40],
    ]) {
      await tab.press(name);
      await tab.settled();
      assert.deepEqual(await tab.texts('[role=alert]'), [], name);
      assert.equal((await cells(tab)).filter((text) => text.endsWith('untouched')).length, untouched, name);
    }
  });

  test('it takes counts and displacements, and works out those of 3×3 tiles in a 6×6 array', async (tab) => {
    const owners = async () => (await cells(tab)).map((text) => text.at(-1)).join('');
    await tab.open('#/datatypes/struct');
    await declare(
      tab,
      'const array = { rows: 6, columns: 6, of: MPI_INT }, type = vector(3, 3, 6, MPI_INT);',
    );
    await tab.sees('.notice', /start at bytes 0, 12, 72, 84\..* extent of 12, .* displacements 0, 1, 6, 7\./);
    await tab.press('Use these');
    await tab.sees('h2', /after the gather/);
    assert.equal(await owners(), '000111'.repeat(3) + '222333'.repeat(3));

    await tab.fill('Counts', '2 0 1 1');
    await tab.fill('Displacements', '{6, 0, 1, 0}');
    await tab.settled();
    assert.equal(await owners(), '333222'.repeat(3) + '000000'.repeat(3));

    for (const [name, list, complaint] of [
      ['Displacements', '0, 1, 6', /there are 4 ranks, and the list has 3/],
      ['Counts', '1.5', /“1\.5” is not/],
      ['Counts', '1, 0, ...', /-1 does not/],
    ]) {
      await tab.fill(name, list);
      await tab.sees('[role=alert]', complaint);
    }
  });

  test("any type gets its figures, and a mistake gets the reader's own line", async (tab) => {
    await tab.open('#/datatypes/struct?ranks=2');
    const bytes = 'const array = { rows: size, columns: type.extent, of: MPI_BYTE };';
    for (const [source, expected, said] of [
      [
        `const type = record({ name: char[50], mass: double, id: int });\n${bytes}`,
        '62 0 72 72 68',
        /2 × 72/,
      ],
      [
        `const type = record({ name: char[500], mass: double });\n${bytes}`,
        '508 0 512 512 512',
        /drawn up to/,
      ],
      [
        `const type = vector(1e6, 1, 2, MPI_LONG);\n${bytes}`,
        '8000000 0 15999992 15999992 15999992',
        /Too large/,
      ],
      [
        'const type = struct([1, 1], [0, sizeof(double)], [MPI_DOUBLE, MPI_CHAR]);',
        '9 0 16 16 9',
        /no array/,
      ],
      [`const type = vector(2, 2, 1, MPI_INT);\n${bytes}`, '16 0 12 12 12', /own blocks overlap/],
      ['const type = vector(3, 1, -2, MPI_SHORT), array = 7;', '6 -8 2 10 10', /array needs whole numbers/],
    ]) {
      await declare(tab, source);
      assert.deepEqual(await figures(tab), [`type ${expected}`], source);
      await tab.sees('.layouts', said);
    }

    for (const [source, complaint] of [
      ['const n = 2;\n\nconst type = vector(n, 1, 4, MPI_INTT);', /^Line 3: .*MPI_INTT is not defined$/],
      ['// a column\nconst type = vector(-2, 1, 4, MPI_INT);', /^Line 2: vector: count/],
      ['const n = 2;\nconst type = vector(n, 1 4, MPI_INT);', /^Line 2: Unexpected token$/],
      ['// a column\nMPI_Type_vector(3, 1, 4, MPI_INT, &t);', /^Line 2: .*JavaScript.* vector\(count, /],
      ['const n = 2;\nint lengths[2] = {1, 2};', /^Line 2: .*JavaScript.* lengths = \[1, 2]/],
      ['const type = indexed(2, [1, 1], [0, 3], MPI_INT);', /^Line 1: .*Leave out the count/],
      ['const column = vector(2, 1, 4, MPI_INT);', /^Declare a datatype named type/],
    ]) {
      await declare(tab, source);
      assert.match((await tab.texts('[role=alert]'))[0], complaint);
      const line = complaint.source.match(/Line (\d)/)?.[1];
      if (line) assert.deepEqual(await tab.markedLines(), [source.split('\n')[line - 1]]);
    }
  });

  test('typed code is kept, a case can be reset, and code in a link waits for its reader', async (tab, newTab) => {
    const source = 'const type = contiguous(7, MPI_FLOAT); // 100% & more + #1';
    async function showsIt(tab) {
      await tab.sees('.measures tbody tr', /^type28/);
      assert.deepEqual(await tab.texts('.cm-line'), [source]);
    }
    await tab.open('#/datatypes/columns?ranks=2');
    await tab.write(source);
    for (const name of ['Tiles', 'Columns', 'Editor', 'Datatypes']) await tab.press(name);
    await showsIt(tab);
    await tab.page.reload();
    await showsIt(tab);

    await tab.press('Reset');
    await tab.sees('.cm-line', /vector\(6/);
    assert.equal(await tab.address(), '#/datatypes/columns');
    await tab.page.goBack();
    await showsIt(tab);

    const other = await newTab();
    await other.open(await tab.address());
    await other.settled();
    assert.deepEqual(await other.texts('.measures'), []);
    await other.press('Run this code');
    await showsIt(other);
  });
});
