// axe-core finds nothing serious in any view: in both themes, on a desktop and on a phone, and with results shown.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import axe from 'axe-core';
import { courseOf, EVEN_ROWS, shortLife, startServer } from '../online/server.js';
import { DESKTOP, PHONE, playground, shared } from './driver.js';

const SETTINGS = [
  ['light', DESKTOP],
  ['dark', PHONE],
  ['light', PHONE],
  ['dark', DESKTOP],
];

async function findings(tab) {
  if (!(await tab.page.evaluate(() => 'axe' in window))) await tab.page.evaluate(axe.source);
  const found = new Set();
  for (const [theme, viewport] of SETTINGS) {
    await tab.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: theme }]);
    await tab.page.setViewport(viewport);
    const violations = await tab.page.evaluate(async () => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      return (await window.axe.run({ resultTypes: ['violations'] })).violations;
    });
    for (const { id, impact, nodes } of violations) {
      const [{ target, any }] = nodes;
      if (impact === 'serious' || impact === 'critical')
        found.add(`${id} on ${nodes.length}, ${theme}: ${target} ${any[0]?.message ?? ''}`);
    }
  }
  return [...found];
}

const visit = (path, selector, pattern) => async (tab) => {
  await tab.open(`#/${path}`);
  await tab.sees(selector, pattern);
};

const picture = (path) => async (tab) => {
  await tab.open(`#/${path}`);
  await tab.settled();
};

const running = (source, selector, pattern) => async (tab) => {
  await tab.open(shared({ source, check: true }));
  await tab.press('Run');
  await tab.sees(selector, pattern);
};

const WRITES_A_FILE = `#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
  int unused;
  MPI_Init(&argc, &argv);
  fputs("text", fopen("out.txt", "w"));
  fprintf(stderr, "a complaint\\n");
  MPI_Finalize();
}`;

const LOSES_A_MESSAGE = 'export default (comm) => (comm.rank === 0 ? comm.send(1, 1, 5) : comm.recv(0, 6));';

/** For each view, its states. Each starts from the one before, and may give another tab to look at. */
const views = {
  editor: {
    draft: visit('editor', '.cm-content', /export default/),
    async run(tab) {
      await tab.press('Run');
      await tab.sees('.trace header', /calls/);
      await tab.press('Share');
      await tab.control('Link');
    },
    async selection(tab) {
      await tab.page.focus('canvas');
      await tab.page.keyboard.press('ArrowRight');
      await tab.press('Project');
    },
    async traffic(tab) {
      await tab.press('Project');
      await tab.press('Traffic');
    },
    example: visit('editor/ring.c', '.cm-content', /MPI_Init/),
    async stopped(tab) {
      await running('export default (comm) => { console.log("begun"); for (;;); };', '.line', /begun/)(tab);
      await tab.press('Stop');
      await tab.sees('.status', /^Stopped/);
    },
    async 'warnings and files'(tab) {
      await tab.open(shared({ source: WRITES_A_FILE, language: 'c', ranks: 1 }));
      await tab.press('Input and flags');
      await tab.press('Run');
      await tab.control('View out.txt');
    },
    async dialog(tab) {
      await tab.press('View out.txt');
      await tab.sees('dialog', /text/);
    },
    deadlock: running(LOSES_A_MESSAGE, '[role=alert]', /deadlock/),
    'no such page': visit('nothing', 'h2', /no such page/),
  },
  scaling: {
    form: visit('scaling?ranks=1,2', '.empty', /Press Run/),
    async curves(tab) {
      await tab.press('The program');
      await tab.press('Run');
      await tab.sees('.status', /^Done/);
    },
  },
  demos: {
    async mandelbrot(tab) {
      await picture('demos?x=2&span=0.1')(tab);
      await tab.press('The program that the ranks run');
      await tab.sees('.cm-content', /strips/);
    },
    heat: visit('demos/heat?paused=true', '.figures', /Frames\d/),
    pi: picture('demos/pi?ranks=3&strips=1e7'),
    sort: picture('demos/sort?stage=2'),
  },
  collectives: {
    round: picture('collectives?call=reduce&ranks=9&round=2'),
    reductions: picture('collectives/reductions?round=1'),
  },
  datatypes: {
    refusal: picture('datatypes/mistake'),
    async mistake(tab) {
      await tab.write('const type = nonsense;');
      await tab.sees('[role=alert]', /Line 1/);
    },
    linked: picture('datatypes/struct?source=0'),
  },
  exercises: {
    list: visit('exercises', 'main a', /./),
    async statement(tab) {
      await tab.page.click('main a[href^="#/exercises/"]');
      await tab.press('JavaScript');
      await tab.sees('.cm-content', /comm/);
    },
    async verdict(tab) {
      await tab.press('Submit');
      await tab.sees('.notice h2', /Wrong/);
    },
    async "a teacher's marks"(tab) {
      const server = await startServer({ after }, courseOf({ life: shortLife() }), ['-j', '1']);
      await tab.open(`${server.url}#/exercises/life?language=js`);
      await tab.write(EVEN_ROWS);
      await tab.press('Submit');
      await tab.sees('.notice h2', /marks$/);
    },
  },
  room: {
    form: visit('room', 'button', /Open a room/),
    async open(tab) {
      await tab.press('Open a room');
      await tab.control('Link');
    },
    async leaving(tab) {
      await tab.press('Demos');
      await tab.sees('dialog[open]', /Leave the room/);
    },
    async invited(tab, newTab) {
      const guest = await newTab();
      await guest.open(await tab.held('Link'));
      await guest.control('Join and run');
      return guest;
    },
  },
};

playground(['chromium'], (test) => {
  test('every view of the header is checked', async (tab) => {
    await views.editor.draft(tab);
    const titles = await tab.texts('[aria-label=Views] a');
    assert.deepEqual(titles.map((title) => title.toLowerCase()).sort(), Object.keys(views).sort());
  });

  for (const [view, states] of Object.entries(views)) {
    test(view, async (tab, newTab) => {
      const found = [];
      for (const [state, reach] of Object.entries(states)) {
        const shown = (await reach(tab, newTab)) ?? tab;
        found.push(...(await findings(shown)).map((finding) => `${state}: ${finding}`));
      }
      assert.deepEqual(found, []);
    });
  }
});
