// A teacher's problems in the playground, as a student uses them.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after } from 'node:test';
import { folderWith } from '../harness/command.js';
import { exercise } from '../judge/packages.js';
import { problemOf } from '../judge/support.js';
import { courseOf, EVEN_ROWS, shortLife, startServer } from '../online/server.js';
import { playground } from './driver.js';

const STATEMENT = `Print <b>1</b>, for $5 or $6, as $a*b*c<d$. <pre><img src=x onerror="document.title = 'ran'"> [Here](javascript:alert(1))
is ![a "dot"](dot.svg) and [a link](https://example.org/?a="b").

<script>document.title = 'ran'</script>`;

const course = courseOf({
  life: { ...shortLife(), 'statement/problem.en.md': 'It names no group.' },
  colouring: { ...exercise('colouring'), 'mpi.yaml': 'ranks: 1\nharness: harness' },
  'é #1': problemOf('ranks: 1', undefined, {
    'statement/problem.en.md': STATEMENT,
    'statement/dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>',
  }),
});

playground(['chromium'], (test) => {
  test('samples run in the tab, and the server gives the marks', async (tab) => {
    const server = await startServer({ after }, course, ['--token', 'ours', '-j', '1']);
    const posts = [];
    tab.page.on('request', (request) => request.method() === 'POST' && posts.push(request.url()));
    await tab.open(`${server.url}#/exercises/life`);
    await tab.fill('Token', 'theirs');
    await tab.sees('.notice', /That token is wrong/);
    await tab.fill('Token', 'ours');
    await tab.sees('.sample', /\.\/life board\.csv 12 8 6.*board\.csv0,1\n.*life\.csv3,4\n/s);

    assert.deepEqual(await tab.texts('.marks li'), ['1-one-rank: 20', '2-even: 30', '3-uneven: 30']);

    await tab.write(EVEN_ROWS.replace(/export default .*\{/, "$& console.error('given ' + mpi.args);"));
    await tab.press('Run samples');
    await tab.sees('.notice h2', /^The samples pass$/);
    assert.deepEqual(posts, []);
    await tab.press('Submit');
    await tab.sees('.notice h2', /^Wrong answer: 50 of 80 marks$/);
    assert.deepEqual(await tab.texts('.groups tbody tr'), [
      '1-one-rankAC20 of 20',
      '2-evenAC30 of 30',
      '3-unevenWA0 of 30',
    ]);

    await tab.sees('.notice', /It fails secret\/\d on 2 ranks, in the group 3-uneven:.*That case is secret/s);
    assert.deepEqual(await tab.texts('[aria-label="Output of"] option'), ['sample/1 on 2 ranks']);
    assert.deepEqual(await tab.texts('.from-stderr pre'), Array(2).fill('given board.csv,12,8,6'));
    await tab.press('All exercises');
    await tab.sees('[href$=life]', /50 of 80 marks/);
    await tab.page.click('[href$=life]');

    const folder = folderWith({ 'rows.js': exercise('life')['submissions/accepted/rows.js'] });
    await (await tab.page.waitForSelector('[type=file]')).uploadFile(join(folder, 'rows.js'));
    await tab.sees('.notice h2', /^Accepted: 80 of 80 marks$/);
    await tab.sees('.notice', /about your rows\.js, not the text above/);
    await tab.press('All exercises');
    await tab.sees('[href$=life]', /Solved/);

    // Its validator is not public.
    await tab.page.click('[href$=colouring]');
    await tab.press('Run samples');
    await tab.sees('.notice pre', /the neighbours 0 and 4 both have colour 0/);
    assert.match(posts.at(-1), /colouring\/submissions\?cases=samples$/);

    await tab.press('All exercises');
    await (await tab.page.waitForSelector('[href$="%231"]')).click();
    await tab.sees('.statement', /Print <b>1<\/b>, for \$5 or \$6, as a\*b\*c<d\..*<script>/s);
    const drawn = await tab.page.$$eval('.statement :is(a, img, b, script)', (all) =>
      Promise.all(all.map((element) => element.href ?? element.decode().then(() => element.naturalWidth))),
    );
    assert.deepEqual(drawn, [7, 'https://example.org/?a=%22b%22']);

    await server.stop();
    await tab.press('Submit');
    await tab.sees('.notice', /The server does not answer/);
  });
});
