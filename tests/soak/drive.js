// Drives jobs.js or threads.js in one page, and watches the browser's memory from outside.
import { execFileSync } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { launch, serve } from '../harness/browser.js';

/** The resident KiB of a process and of each of its descendants, by process id. */
function family(pid) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const from = (row) => [row, ...rows.filter(([, parent]) => parent === row[0]).flatMap(from)];
  return new Map(from(rows.find(([id]) => id === pid)).map(([id, , kiB]) => [id, kiB]));
}

/** Measures the processes that run now, in MiB. Browsers start services of their own later, which hold nothing of a page. */
function memoryReader(pid) {
  const ids = [...family(pid).keys()];
  return () => {
    const now = family(pid);
    return Math.round(ids.reduce((sum, id) => sum + (now.get(id) ?? 0), 0) / 1024);
  };
}

/** Chromium lets a spinning worker run for two seconds after it is terminated. */
async function workersGone(page) {
  const deadline = Date.now() + 30_000;
  while (page.workers().length > 0) {
    if (Date.now() > deadline) throw new Error(`${page.workers().length} workers were left behind`);
    await pause(50);
  }
}

/** Runs jobs in batches of ten while `more(jobsSoFar)`, and gives the memory after each batch. A hang is an error. */
export async function soak(browserName, { more, plain = false, seed = 1, jobs = 'jobs.js' }) {
  const url = `/tests/soak/${jobs}`;
  const server = await serve();
  const browser = await launch(browserName, { protocolTimeout: 60_000 });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}/blank`);
    await page.evaluate(async (url, seed) => (await import(url)).seed?.(seed), url, seed);
    const residentMiB = memoryReader(browser.process().pid);
    const samples = [];
    while (more(samples.length * 10)) {
      await page.evaluate(
        async (url, plain) => {
          const { oneJob } = await import(url);
          for (let job = 0; job < 10; job++) await oneJob(plain);
        },
        url,
        plain,
      );
      samples.push(residentMiB());
    }
    await page.evaluate(async (url) => (await import(url)).closeWorld(), url);
    await workersGone(page);
    return samples;
  } finally {
    server.close();
    await browser.close();
  }
}

/** Memory rises and falls with the collector, so this compares the low points of the second and last quarters. */
export function growthMiB(samples) {
  const quarter = Math.floor(samples.length / 4);
  return Math.min(...samples.slice(-quarter)) - Math.min(...samples.slice(quarter, 2 * quarter));
}
