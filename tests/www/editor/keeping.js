// No work is lost: to another tab, to a replacement, or to a change of language, file or address.
import assert from 'node:assert/strict';
import { shared } from '../driver.js';
import { editorText, fillStorage, isInSight, pick, program, run, undo } from './steps.js';

export function keeping(test) {
  test('two tabs build on each other’s changes, and each keeps its language', async (first, newTab) => {
    await first.open('');
    await first.sees('.cm-line', /countPrimes/);
    const second = await newTab(first);
    await second.open('');
    await second.sees('.cm-line', /countPrimes/);

    await first.page.bringToFront();
    await first.write('// from the first');
    await second.page.bringToFront();
    await second.sees('.cm-content', /^\/\/ from the first$/);
    await second.fill('Ranks', 7);
    await second.press('C');
    await second.sees('.cm-line', /MPI_Init/);
    await second.write('// C, from the second');

    await first.page.bringToFront();
    await first.page.reload();
    await first.sees('.cm-content', /^\/\/ from the first$/);
    assert.equal(await first.held('Ranks'), '7');
    await first.press('C');
    await first.sees('.cm-content', /^\/\/ C, from the second$/);

    // What the other tab does to the text can be undone here.
    await second.page.bringToFront();
    await second.write('// pasted over it');
    await first.page.bringToFront();
    await first.sees('.cm-content', /^\/\/ pasted over it$/);
    await undo(first);
    await first.sees('.cm-content', /^\/\/ C, from the second$/);
  });

  test('undo outlasts a change of language, file or view, and the address holds the place', async (tab) => {
    await tab.open('');
    await tab.write('// one');
    await tab.write('// two');
    await pick(tab, 'Add a file', 'New file…');
    await tab.fill('Name', 'lib/util.js');
    await tab.sees('.file-bar [aria-current]', /^lib\/util\.js$/);
    await tab.write('// util');
    await tab.press('Per rank');
    assert.equal(await tab.address(), '#/editor?language=js&file=lib%2Futil.js&order=ranks');
    await tab.press('Python');
    await tab.sees('.cm-line', /mpi4py/);
    await tab.press('Collectives');
    await tab.control('Forward');
    await tab.press('Editor');
    await tab.press('JavaScript');
    await tab.sees('.cm-content', /^\/\/ two$/);
    await undo(tab);
    await tab.sees('.cm-content', /^\/\/ one$/);

    await tab.press('lib/util.js');
    await tab.page.reload();
    await tab.sees('.cm-content', /^\/\/ util$/);
  });

  test('every replacement has a way back, even after a reload', async (tab) => {
    await tab.open('');
    await tab.write('// mine');
    await tab.choose('Examples', 'maxloc.js');
    await tab.press('Replace my JavaScript draft');
    await tab.sees('.notice output', /Took maxloc\.js in place of your JavaScript draft/);
    await tab.page.reload();
    await tab.press('Undo');
    await tab.sees('.cm-content', /^\/\/ mine$/);

    // Two in a row leave the first among the earlier versions.
    await pick(tab, 'Project', 'Back to the starter');
    await tab.sees('.cm-line', /countPrimes/);
    await tab.open(shared({ source: '// theirs' }));
    await tab.press('Replace my JavaScript draft');
    await tab.sees('.notice output', /Took a shared program/);
    await pick(tab, 'Project', 'Earlier versions…');
    await tab.sees('.versions pre', /mine/);
    const row = (await tab.texts('.versions pre')).indexOf('// mine');
    await (await tab.page.$$('.versions button'))[row].click();
    await tab.sees('.cm-content', /^\/\/ mine$/);

    for (const [address, text] of [
      [shared({ source: '// theirs' }), /^\/\/ theirs$/],
      ['#/editor/maxloc.js', /Collatz/],
    ]) {
      await tab.open(address);
      await tab.sees('.cm-content', text);
      await tab.write('// changed');
      await tab.fill('Ranks', 9);
      await tab.page.reload();
      await tab.sees('.cm-content', /^\/\/ changed$/);
      assert.match(await tab.address(), /ranks=9/);
      await tab.press('Back to the original');
      await tab.sees('.cm-content', text);
      assert.doesNotMatch(await tab.address(), /ranks/);
      await tab.press('Undo');
      await tab.sees('.cm-content', /^\/\/ changed$/);
    }
  });

  test('says when storage is full, and keeps the work while the page is open', async (tab) => {
    await tab.open('');
    await tab.write('// stored');
    await fillStorage(tab, 0);
    await tab.write(`// ${'longer '.repeat(20)}`);
    await tab.sees('.tone-warn', /storage is full/);
    await tab.press('Python');
    await tab.sees('.cm-line', /mpi4py/);
    await tab.press('JavaScript');
    await tab.sees('.cm-content', /^\/\/ longer/);
    await tab.page.reload();
    await tab.sees('.cm-content', /^\/\/ stored$/);
  });

  test('the arrow keys browse the examples, and a mistake links to its correction', async (tab) => {
    await tab.open('#/editor/pi.js?ranks=3');
    assert.equal(await tab.held('Ranks'), '3');
    await (await tab.control('Examples')).focus();
    const names = await tab.texts('.examples option');
    const at = names.indexOf('pi.js');
    for (const [key, name] of [
      ['ArrowDown', names[at + 1]],
      ['ArrowDown', names[at + 2]],
      ['ArrowUp', names[at + 1]],
    ]) {
      await tab.page.keyboard.press(key);
      await tab.sees('.project h2', new RegExp(`^${name}$`));
    }
    const mistakes = names.filter((name) => name.includes('.wrong.'));
    assert.ok(mistakes.length >= 56);
    for (const name of mistakes)
      assert.equal(names[names.indexOf(name) + 1], name.replace('.wrong.', '.right.'));

    await tab.choose('Examples', 'barrier-in-a-branch.wrong.js');
    await tab.sees('.notice', /has a mistake/);
    const [ranks, wrong] = [await tab.held('Ranks'), await editorText(tab)];
    await run(tab, /^Failed/);
    await tab.press('its correction');
    await tab.sees('.project h2', /^barrier-in-a-branch\.right\.js$/);
    // The mistake's failure must not stand under its correction.
    await tab.sees('.results .empty', /Press Run/);
    assert.equal(await tab.held('Ranks'), ranks);
    await run(tab);
    await tab.press('a mistake');
    await tab.sees('.notice', /has a mistake/);
    assert.equal(await editorText(tab), wrong);
  });

  test('runs on the number of ranks that has just been typed', async (tab) => {
    await tab.open(
      shared({ source: program("if (comm.rank === 0) console.log('on', comm.size);\nreturn 1;") }),
    );
    await (await tab.control('Ranks')).focus();
    await tab.chord('Control', 'a');
    await tab.page.keyboard.type('16');
    await tab.chord('Control', 'Enter');
    assert.equal((await tab.sees('.line', /^0on (\d+)$/))[1], '16');
    await tab.sees('.status', /^Done/);
    assert.ok(await isInSight(tab, '.output pre', 'on 16'), 'what the ranks returned hides the output');
  });
}
