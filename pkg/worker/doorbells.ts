/**
 * How the host wakes and stops ranks. It runs no engine code, so it writes the words of src/transport/doorbell.rs
 * itself: each rank's doorbell, which the rank sleeps on, and the job's alarm, which every wait reads.
 */
import { Alarm, Bell } from '../interface.ts';
import type { JobHandle, Mailbox } from './protocol.ts';

/** The states of a rank's word in {@link Mailbox.waiting}. */
export const Wait = { none: 0, forHost: 1 } as const;

interface Memories {
  heap: WebAssembly.Memory;
  mail: Mailbox;
}

export const wordAt = (address: number) => address / Int32Array.BYTES_PER_ELEMENT;

/** Wakes the ranks that wait for the host. */
export function wakeRanks({ heap, mail }: Memories, job: JobHandle): void {
  const { waiting } = mail;
  mail.wakeThreads();
  const words = new Int32Array(heap.buffer);
  job.doorbells.map(wordAt).forEach((bell, localRank) => {
    if (Atomics.exchange(waiting, localRank, Wait.none) === Wait.none) return;
    Atomics.notify(waiting, localRank);
    if (Atomics.compareExchange(words, bell, Bell.preparing, Bell.awake) === Bell.preparing)
      Atomics.notify(words, bell);
  });
}

/** Makes every call of the job, blocked or yet to come, fail with `aborted`. */
export function stopRanks(memories: Memories, job: JobHandle): void {
  const words = new Int32Array(memories.heap.buffer);
  Atomics.or(words, wordAt(job.stop), Alarm.stopped);
  Atomics.notify(words, wordAt(job.stop));
  for (const bell of job.doorbells.map(wordAt)) {
    Atomics.store(words, bell, Bell.awake);
    Atomics.notify(words, bell);
  }
  wakeRanks(memories, job);
}
