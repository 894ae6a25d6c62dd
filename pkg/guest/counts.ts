// Counters that the ranks of a machine share, if they were started together.

/** How many ranks have started, are ready, have ended, omitted `MPI_Finalize`, and had a warning. */
export const Count = { started: 0, ready: 1, ended: 2, unfinalized: 3, warned: 4 } as const;

/** How long a rank that gives up lets the others go on. */
const GRACE_MILLISECONDS = 300;

export const newCounts = (): Int32Array =>
  new Int32Array(new SharedArrayBuffer(Object.keys(Count).length * Int32Array.BYTES_PER_ELEMENT));

export function count(counts: Int32Array, index: number): void {
  Atomics.add(counts, index, 1);
  Atomics.notify(counts, index);
}

/** Often every rank gives up and only rank 0 says why. Failing the job at once would lose its words. */
export function giveUp(counts: Int32Array, size: number): void {
  count(counts, Count.ended);
  const deadline = performance.now() + GRACE_MILLISECONDS;
  for (
    let ended = Atomics.load(counts, Count.ended);
    ended < size;
    ended = Atomics.load(counts, Count.ended)
  ) {
    if (Atomics.wait(counts, Count.ended, ended, deadline - performance.now()) === 'timed-out') return;
  }
}
