// How long the playground takes to stop a job whose ranks print without pause: from the press of Stop to the first
// frame that says so. The clock is outside the page, so it counts the time for which the press has to wait.
//   npm run build && node bench/stop.js [RANKS] [chromium | firefox]
import { setTimeout as sleep } from 'node:timers/promises';
import { launch } from '../tests/harness/browser.js';
import { servePlayground, shared, Tab } from '../tests/www/driver.js';

const [ranks = 4, name = 'chromium'] = process.argv.slice(2);
const RUNS = 5;
const FLOOD_MS = 1500;
const LINES = { 'short lines': 'i', 'lines of 2,000 characters': "String(i).padEnd(2000, ' x')" };

async function timeStop(tab) {
  await tab.press('Run');
  await tab.page.waitForSelector('.status.running');
  await tab.page.waitForSelector('.output .line');
  const { x, y } = await (await tab.control('Stop')).clickablePoint();
  await sleep(FLOOD_MS);
  const start = performance.now();
  await tab.page.mouse.click(x, y);
  await tab.page.waitForSelector('.status.stopped');
  await tab.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  return performance.now() - start;
}

const server = await servePlayground();
const browser = await launch(name, { defaultViewport: { width: 1280, height: 800 } });
try {
  for (const [title, line] of Object.entries(LINES)) {
    const tab = new Tab(await browser.newPage(), server.url);
    const source = `export default () => { for (let i = 0; ; i++) console.log(${line}); };`;
    await tab.open(shared({ source, ranks: Number(ranks) }));
    const times = [];
    while (times.length < RUNS) times.push(Math.round(await timeStop(tab)));
    times.sort((a, b) => a - b);
    console.log(`${title}: median ${times[RUNS >> 1]} ms, worst ${times.at(-1)} ms`);
    await tab.page.close();
  }
} finally {
  await browser.close();
  server.close();
}
