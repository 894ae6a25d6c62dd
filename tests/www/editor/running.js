// The editor: running, output, errors on their lines, and what is stored and shared.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { shared } from '../driver.js';
import { editorText, program, run } from './steps.js';

const hasCompiler = async (tab) => (await tab.loaded()).some((url) => /\/cc-[\w-]+\.js$/.test(url));

export function running(test) {
  test('runs with its ranks and input, shows output as text, and survives a reload', async (tab) => {
    await tab.open('');
    await run(tab);
    await tab.sees('.line', /^078498 primes below 1000000$/);
    assert.equal(await hasCompiler(tab), false);

    const source = program(`for (const turn of [2, 0, 1, 2]) {
      if (turn === comm.rank) console.log('<b>' + mpi.args.join('|') + '</b>', mpi.stdin.trim());
      comm.barrier();
    }
    if (comm.rank === 1) return { mine: '<i>' };`);
    await tab.write(source);
    await tab.fill('Ranks', 3);
    await tab.press('Input');
    await tab.page.type('.inputs input', 'a "b c"');
    await tab.page.type('.inputs textarea', 'typed');
    await tab.page.reload();
    await tab.sees('.cm-line', /export default/);
    assert.equal(await editorText(tab), source);

    await tab.chord('Control', 'Enter');
    await tab.sees('.status', /^Done/);
    const [line, returned] = ['<b>a|b c</b> ', "1returned { mine: '<i>' }"];
    assert.deepEqual(await tab.texts('.output .line'), [
      `2${line}`,
      `0${line}typed`,
      `1${line}`,
      `2${line}`,
      returned,
    ]);
    await tab.press('Per rank');
    await tab.sees('.by-rank', /./);
    assert.deepEqual(await tab.texts('.by-rank section'), [`0${line}typed`, `1${line}`, `2${line}${line}`]);
  });

  test('stops a flood of output, of which it keeps the end', async (tab) => {
    await tab.open(
      shared({ source: program("for (let i = 0; ; i++) console.log(i % 500 ? i : 'x'.repeat(5000));") }),
    );
    await tab.press('Run');
    await tab.sees('.cuts', /The last \d+ lines of rank 0’s/);
    await tab.press('Stop');
    await tab.sees('.status', /^Stopped/);
    const lines = await tab.texts('.output pre');
    assert.equal(lines.length, 2000);
    assert.equal(Math.max(...lines.map(({ length }) => length)), 2000);
  });

  test('completes MPI calls, and marks JavaScript errors on their lines', async (tab) => {
    await tab.open('');
    await tab.write(program('const a = 1;\nconst b = ;'));
    assert.deepEqual(await tab.markedLines(), ['const b = ;']);

    await tab.write('comm');
    await tab.page.keyboard.type('.allreduceI');
    await tab.sees('.cm-tooltip-autocomplete li', /^allreduceInto\(send, recv, op\)$/);
    await tab.sees('.cm-completionInfo', /every rank gets the result/);

    for (const fault of ['if (comm.rank === 1) null.x;', 'comm.send(1, 99);']) {
      await tab.write(program(`comm.barrier();\n${fault}`));
      await run(tab, /^Failed/);
      assert.deepEqual(await tab.markedLines(), [fault]);
    }
  });

  test('compiles C with progress, completes it, and marks its errors', async (tab) => {
    await tab.open('');
    await tab.press('C');
    await tab.sees('.cm-line', /MPI_Init/);
    await tab.press('Run');
    await tab.sees('.status', /Loading the compiler, \d+ of 74 MB/);
    await tab.sees('.line', /^0ring: 6, reduce: 6$/);
    assert.equal(await hasCompiler(tab), true);
    await tab.sees('.status', /^Done/);

    const c = (line) => `#include <mpi.h>\nint main(void) {\nMPI_Init(0, 0);\n${line}\nMPI_Finalize();\n}`;
    for (const fault of ['undeclared++;', 'MPI_Send("", 1, MPI_CHAR, 99, 0, MPI_COMM_WORLD);']) {
      await tab.write(c(fault));
      await run(tab, /^Failed/);
      assert.deepEqual(await tab.markedLines(), [fault]);
    }

    await tab.write('MPI');
    await tab.page.keyboard.type('_Bca');
    await tab.sees('.cm-tooltip-autocomplete li', /^MPI_Bcast\(buf, count, datatype, root, comm\)$/);

    // It shows only under Check, with which it opens.
    await tab.choose('Examples', 'count-in-bytes.wrong.c');
    await tab.sees('h2', /count-in-bytes/);
    await run(tab, /^Failed/);
    assert.match((await tab.markedLines()).join(), /^ *MPI_Bcast\(values, sizeof values/);
  });

  test('a shared program waits for Run, and leaves the draft alone until asked', async (tab, newTab) => {
    const source = program("console.log('größer ≥', comm.size);");
    await tab.open('');
    await tab.write(source);
    await tab.fill('Ranks', 2);
    await tab.press('Share');
    const link = await tab.page.waitForFunction(() => document.querySelector('[aria-label=Link]')?.value);

    const reader = await newTab();
    await reader.open('');
    await reader.write('// mine');
    await reader.open(await link.jsonValue());
    await reader.sees('.notice', /Someone shared this program/);
    await reader.page.reload();
    await reader.sees('.cm-line:has(span)', /größer/);
    assert.equal(await editorText(reader), source);
    assert.deepEqual([reader.page.workers(), await reader.texts('.status')], [[], ['']]);
    await run(reader);
    await reader.sees('.line', /^1größer ≥ 2$/);

    await reader.press('Close');
    await reader.sees('.cm-content', /^\/\/ mine$/);
    await reader.choose('Examples', 'maxloc.js');
    await reader.press('Replace my JavaScript draft');
    await reader.control('C++');
    await reader.sees('.cm-content', /Collatz/);
  });

  test('reads stored links and drafts, and refuses newer or damaged ones', async (tab) => {
    const stored = JSON.parse(readFileSync(new URL('../stored/version-1.json', import.meta.url), 'utf8'));
    await tab.open(stored.link);
    await run(tab);
    await tab.sees('.line', /^0π on 3 ranks: one,two three, input$/);

    const refusals = [
      [shared({ source: '' }, 3), /newer playground: it has format 3/],
      [stored.link.slice(0, -9), /damaged/],
      [shared({ source: ' '.repeat(20e6) }), /at most 256 KiB/],
      [shared({ source: '', ranks: 1e6 }), /damaged/],
      ['#/editor/absent.js', /no example called absent\.js/],
    ];
    for (const [link, message] of refusals) {
      await tab.open(link);
      await tab.sees('[role=alert]', message);
    }

    const store = (entries) =>
      tab.page.evaluate((entries) => void Object.assign(localStorage, entries), entries);
    await store(stored.localStorage);
    await tab.open('#/editor');
    await tab.sees('.cm-content', /^\/\* stored \*\/$/);

    const newer = '{"version":3,"value":"precious"}';
    await store({ 'tutti:draft:js': newer });
    await tab.press('JavaScript');
    await tab.sees('.notice', /from a newer playground/);
    await tab.write('// typed');
    assert.equal(await tab.page.evaluate(() => localStorage['tutti:draft:js']), newer);
  });
}
