// npm run soak -- [--minutes 10] [--in chromium] [--seed 1]
// Random jobs, cancels and failures in one page, then C jobs with threads.
// It fails on a wrong outcome, a hang or growing memory.
import { parseArgs } from 'node:util';
import { growthMiB, soak } from './drive.js';

const { values } = parseArgs({
  options: {
    minutes: { type: 'string', default: '10' },
    in: { type: 'string', default: 'chromium' },
    seed: { type: 'string', default: '1' },
  },
});

const ALLOWED_GROWTH_MIB = 64;
const THREADED_JOBS = 200;

async function measure(what, options) {
  const samples = await soak(values.in, options);
  const step = Math.ceil(samples.length / 30);
  const growth = growthMiB(samples);
  console.log(`${samples.length * 10} ${what} in ${values.in} ended as they must.`);
  console.log(`Resident MiB: ${samples.filter((_, i) => i % step === 0).join(' ')}`);
  console.log(`Peak ${Math.max(...samples)} MiB, growth ${growth} MiB (at most ${ALLOWED_GROWTH_MIB}).`);
  if (growth > ALLOWED_GROWTH_MIB) process.exitCode = 1;
}

const end = Date.now() + values.minutes * 60_000;
await measure('jobs', { more: (jobs) => jobs < 40 || Date.now() < end, seed: Number(values.seed) });
const threaded = { jobs: 'threads.js', more: (jobs) => jobs < THREADED_JOBS };
await measure('threaded jobs in one world', threaded);
await measure('threaded jobs in worlds of their own', { ...threaded, plain: true });
