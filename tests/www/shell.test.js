// What all views share: settings in the address, number fields, and the layout on a phone.
import assert from 'node:assert/strict';
import { PHONE, playground, shared } from './driver.js';

const held = (tab, names) => Promise.all(names.map((name) => tab.held(name)));

playground(['chromium'], (test) => {
  test("a collective's settings survive a reload, Back, the header's links and a copied link", async (tab, newTab) => {
    const names = ['Call', 'Algorithm', 'Ranks', 'Root', 'Round'];
    async function isSet(tab) {
      await tab.sees('.stepper output', /^Round 3 of 4$/);
      assert.deepEqual(await held(tab, names), ['bcast', 'pipeline', '5', '3', '3']);
    }
    await tab.open('#/collectives');
    await tab.choose('Call', 'bcast');
    await tab.choose('Algorithm', 'pipeline');
    await tab.fill('Ranks', 5);
    await tab.fill('Root', 3);
    await tab.settled();
    for (const _ of [2, 3]) await tab.press('Forward');
    await isSet(tab);
    await tab.page.reload();
    await isSet(tab);
    for (const back of [() => tab.page.goBack(), () => tab.press('Collectives')]) {
      await tab.press('Editor');
      await tab.control('Run');
      await back();
      await isSet(tab);
    }

    const phone = await newTab();
    await phone.page.setViewport(PHONE);
    await phone.open(await tab.address());
    await isSet(phone);

    await tab.open('#/collectives/none?call=constructor&algorithm=pipeline&ranks=-7&root=x&round=1e99&op=');
    await tab.sees('.stepper output', /^The result$/);
    assert.deepEqual(await held(tab, names.slice(0, 3)), ['allreduce', 'recursive_doubling', '2']);
  });

  test("a demo's address restores its picture", async (tab) => {
    const keys = () => tab.page.$$eval('.keys circle', (dots) => dots.map(({ style }) => style.transform));
    await tab.open('#/demos/sort?ranks=2');
    await tab.settled();
    const first = await keys();
    await tab.press('New keys');
    await tab.settled();
    assert.notDeepEqual(await keys(), first);
    for (const name of ['Skewed keys', 'Forward']) await tab.press(name);
    await tab.settled();
    const chosen = await keys();
    await tab.page.reload();
    await tab.settled();
    assert.deepEqual(await keys(), chosen);

    for (const name of ['Mandelbrot', 'Equal blocks', 'Zoom in', 'Sample sort', 'Mandelbrot'])
      await tab.press(name);
    assert.equal(await tab.address(), '#/demos?schedule=blocks&x=-0.7&y=0&span=1.9');
  });

  test('a number counts as soon as it is typed', async (tab) => {
    await tab.open(
      shared({
        source: 'export default (comm) => { if (comm.rank === 0) console.log("on", comm.size); };',
        ranks: 4,
      }),
    );
    await (await tab.control('Ranks')).focus();
    await tab.chord('Control', 'a');
    await tab.page.keyboard.type('16');
    await tab.chord('Control', 'Enter');
    await tab.sees('main', /on 16/);
    await tab.page.keyboard.type('0');
    assert.equal(await tab.held('Ranks'), '64');
  });

  test('on a phone, each picture lies within the first screen', async (tab) => {
    await tab.page.setViewport(PHONE);
    for (const [path, picture] of [
      ['demos?x=2&span=0.1', 'canvas'],
      ['demos/heat?paused=true', 'canvas'],
      ['demos/pi?ranks=2&strips=1e7', '.plot svg'],
      ['demos/sort', '.keys svg'],
      ['collectives', '.diagram svg'],
      ['datatypes/blocks', '.grid svg'],
      ['datatypes/mistake', '[role=alert]'],
    ]) {
      await tab.open(`#/${path}`);
      await tab.page.waitForSelector(
        `nav [aria-current][href$="${path.split('?')[0]}"], nav [aria-current][href*="${path.split('?')[0]}?"]`,
      );
      const { x, y, width, height } = await (
        await tab.page.waitForSelector(picture, { visible: true })
      ).boundingBox();
      assert.ok(y + height <= PHONE.height && x + width <= PHONE.width, path);
      assert.ok((await tab.page.evaluate(() => document.documentElement.scrollWidth)) <= PHONE.width, path);
    }
    const hidden = await tab.page.$eval('[aria-label=Views]', (nav) => nav.scrollWidth - nav.clientWidth);
    assert.equal(hidden, 0, "the header's links all show");
  });
});
