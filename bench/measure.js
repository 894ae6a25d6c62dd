// The cases and the method of bench.c, for any way of passing messages from JavaScript.
//
// An untimed pass first checks what each case delivers. Only the ends of a message change between steps, so buffers are warm.

const BATCHES = 5;
const SIZES = [1, 1024, 131072];

/** What the ranks of one case work on. `n` is doubles per message. */
class Work {
  n = 1;
  stamp = 0;

  constructor({ rank, size, allocate }) {
    const capacity = SIZES.at(-1) * Math.max(4, size);
    Object.assign(this, { rank, size, out: allocate(capacity), into: allocate(capacity) });
  }

  /** It moves on each step, which limits how far calls overlap and hide latency. */
  get root() {
    return this.stamp % this.size;
  }

  advance() {
    const { out, n, size } = this;
    const stamp = ++this.stamp;
    out[1] = stamp;
    for (let r = 0; r < size; r++) out[r * n] = out[r * n + n - 1] = stamp;
  }
}

const value = (rank, i) => rank * 1e7 + i + 1;
const previous = ({ rank, size }, i) => value((rank + size - 1) % size, i);
const summed = ({ n, size }, i) => i < n && ((value(0, i) + value(size - 1, i)) * size) / 2;
const gathered = ({ n, size }, i) => i < n * size && value(Math.floor(i / n), i % n);

/** `expected` is what `into[i]` holds after a step in which rank `r` sent `value(r, i)`, or false where anything may. */
const bufferCases = {
  pingpong: { legs: 2, expected: ({ rank, n }, i) => rank < 2 && i < n && value(0, i) },
  barrier: { doubles: [1], bytes: 0, expected: () => false },
  bcast: { expected: ({ rank, root, n }, i) => rank !== root && i < n && value(root, i) },
  gather: { expected: (work, i) => work.rank === work.root && gathered(work, i) },
  reduce: { expected: (work, i) => work.rank === work.root && summed(work, i) },
  allreduce: { expected: summed },
  allgather: { expected: gathered },
  alltoall: {
    expected: ({ rank, n, size }, i) => i < n * size && value(Math.floor(i / n), rank * n + (i % n)),
  },
  strided: {
    doubles: [1024, 32768],
    expected: (work, i) => i < 8 * work.n && i % 8 === 0 && previous(work, i),
  },
  structs: {
    doubles: [1024, 32768],
    expected: (work, i) => i < work.n && (i % 4 === 1 || i % 4 === 2) && previous(work, i),
  },
};

/** Each passes on `out[0]`, as a number or within {@link smallObject}, and stores what arrives in `into[0]`. */
const valueCases = {
  allreduce_number: { doubles: [1], expected: summed },
  bcast_object: { doubles: [1], expected: ({ root }, i) => i === 0 && value(root, 0) },
};

export const smallObject = (step) => ({ step, label: 'frame', scale: 0.5, done: false });

/** Reads `[SECONDS_PER_CASE [CASE]]`, among which `extras` and any of the `known` words may stand. */
export function parseArguments(args, ...known) {
  const words = ['extras', ...known];
  const [seconds = '0.2', only, ...rest] = args.filter((arg) => !words.includes(arg));
  const names = Object.keys({ ...bufferCases, ...valueCases });
  if (!(Number(seconds) > 0) || (only && !names.includes(only)) || rest.length > 0) {
    throw new Error(`expected [SECONDS_PER_CASE [${names.join('|')}]] [${words.join('] [')}]`);
  }
  const cases = only ? [only] : Object.keys(args.includes('extras') ? valueCases : bufferCases);
  return { seconds: Number(seconds), cases };
}

async function verify(name, expected, work, step) {
  const { rank, out, into } = work;
  for (let i = 0; i < out.length; i++) out[i] = value(rank, i);
  into.fill(0);
  await step();
  for (let i = 0; i < into.length; i++) {
    const wanted = expected(work, i);
    if (wanted && into[i] !== wanted)
      throw new Error(`${name} delivered a wrong element ${i} to rank ${rank}`);
  }
}

/** What `timeCase` needs of a rank that passes its messages by Tutti. */
export const subjectOf = (comm) => ({
  rank: comm.rank,
  barrier: () => comm.barrier(),
  max: (number) => comm.allreduce(number, 'max'),
  print: (line) => console.log(line),
});

const epochMs = () => performance.timeOrigin + performance.now();

/** Times `repeat(steps)` and prints its batches, as timing.h does. `label` is "case bytes". */
export async function timeCase(subject, label, legs, seconds, repeat) {
  async function batch(steps) {
    await subject.barrier();
    const start = performance.now();
    await repeat(steps);
    return subject.max((performance.now() - start) / 1000);
  }
  let steps = 2;
  // Two long batches in a row end the calibration, so that one cold batch cannot.
  for (let slow = 0; slow < 2; ) {
    slow = (await batch(steps)) >= seconds / BATCHES / 2 ? slow + 1 : 0;
    if (slow === 0) steps *= 2;
  }
  const lines = [];
  while (lines.length < BATCHES) {
    const start = epochMs();
    const microseconds = ((await batch(steps)) / steps / legs) * 1e6;
    lines.push(`${label} ${microseconds.toFixed(4)} ${start.toFixed(1)} ${epochMs().toFixed(1)}`);
  }
  if (subject.rank === 0) subject.print(lines.join('\n'));
}

/**
 * Runs on every rank. `subject` has `rank`, `size`, `allocate(length)`, `barrier()`, `max(number)` and `print(line)`;
 * `steps[name](work)`, which makes the function for one step; and `repeat(count, work, step)`.
 */
export async function measure(subject, { seconds, cases }) {
  if (subject.size < 2) throw new Error('the benchmark needs at least 2 ranks');
  const work = new Work(subject);
  for (const name of cases) {
    const { legs = 1, doubles = SIZES, bytes, expected } = bufferCases[name] ?? valueCases[name];
    for (const n of doubles) {
      work.n = n;
      const step = subject.steps[name](work);
      await verify(name, expected, work, step);
      await timeCase(subject, `${name} ${bytes ?? 8 * n}`, legs, seconds, (steps) =>
        subject.repeat(steps, work, step),
      );
    }
  }
}
