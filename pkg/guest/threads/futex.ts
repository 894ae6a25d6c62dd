// Futexes: sleeping on a word of the program's memory, with an exact count of the threads that are not asleep for good.
//
// A thread writes the futex's address into its slot, looks at the futex once more, and sleeps on its slot. A waker changes
// the futex first and then searches the slots, so one of the two sees the other. The waker puts the sleeper back on the
// count before it clears the slot. So the count is never too low, and at zero nobody is left to wake anyone.

import { Bell } from '../../interface.ts';
import { wordAt } from '../../worker/doorbells.ts';
import { Ending, Field, type State, Word } from './state.ts';

/** As pkg/cc/runtime/threads/futex.c reads them. */
export const Woke = { woken: 0, differs: 1, timedOut: 2, interrupted: 3 } as const;

/** In a slot, beside the address: the thread has no time limit, and is off the count. */
const COUNTED = 1;
/** In a slot, in place of an address: a sleep that no futex ends. */
const NO_FUTEX = 2;

export class Futexes {
  readonly #state: State;
  readonly #memory: WebAssembly.Memory;
  readonly #heap: Int32Array;
  readonly #onDeadlock: () => void;
  #words: Int32Array;

  /** `onDeadlock` is called by the thread that brings the count to zero. */
  constructor(state: State, memory: WebAssembly.Memory, heap: WebAssembly.Memory, onDeadlock: () => void) {
    this.#state = state;
    this.#memory = memory;
    this.#heap = new Int32Array(heap.buffer);
    this.#onDeadlock = onDeadlock;
    this.#words = new Int32Array(memory.buffer);
  }

  /** Without an `address`, it only sleeps. It also returns when the program ends. */
  wait(slot: number, address: number | undefined, expected: number, milliseconds: number): number {
    const state = this.#state;
    const word = state.at(slot, Field.futex);
    const interrupted = state.at(slot, Field.interrupted);
    const counted = milliseconds === Infinity;
    const words = address === undefined ? undefined : this.#reaching(address);
    const entry = (address ?? NO_FUTEX) | (counted ? COUNTED : 0);
    state.store(state.at(slot, Field.ticket), state.add(Word.tickets, 1));
    state.store(word, entry);

    const differs = words && Atomics.load(words, (address as number) >>> 2) !== expected;
    const givesUp = differs || state.load(interrupted) || state.load(Word.ending) !== Ending.none;
    // If a waker has come first, it has counted this thread a second time.
    if (!(givesUp && state.change(word, entry, 0))) {
      if (counted) this.countOut();
      const woken = state.await(word, (value) => value === 0, milliseconds);
      if (!woken && state.change(word, entry, 0)) return Woke.timedOut;
    }
    if (state.change(interrupted, 1, 0)) return Woke.interrupted;
    return differs ? Woke.differs : Woke.woken;
  }

  /** Wakes up to `count` sleepers, oldest first, and returns how many. */
  wake(address: number, count: number): number {
    const state = this.#state;
    const sleepers: number[] = [];
    for (let slot = state.load(Word.slots); slot >= 0; slot--) {
      if ((state.load(state.at(slot, Field.futex)) & ~COUNTED) === (address | 0)) sleepers.push(slot);
    }
    const ticket = (slot: number) => state.load(state.at(slot, Field.ticket));
    if (sleepers.length > count) sleepers.sort((a, b) => (ticket(a) - ticket(b)) | 0);
    let woken = 0;
    for (const slot of sleepers) if (woken < count && this.#rouse(slot, address | 0)) woken++;
    return woken;
  }

  /** Ends the slot's present or next wait. */
  interrupt(slot: number): void {
    this.#state.store(this.#state.at(slot, Field.interrupted), 1);
    this.#rouse(slot);
  }

  wakeAll(): void {
    for (let slot = this.#state.load(Word.slots); slot >= 0; slot--) this.#rouse(slot);
  }

  /** Zeroes a word and wakes those who wait on it. */
  clear(address: number): void {
    Atomics.store(this.#reaching(address), address >>> 2, 0);
    this.wake(address, Infinity);
  }

  /** Takes the calling thread off the count. */
  countOut(): void {
    if (this.#state.add(Word.running, -1) === 0) return void this.#onDeadlock();
    // A thread that waits in MPI may now be the last that runs. It must look again, to count its rank as asleep.
    const bell = wordAt(this.#state.load(Word.doorbell) >>> 0);
    if (bell && Atomics.compareExchange(this.#heap, bell, Bell.preparing, Bell.awake) === Bell.preparing)
      Atomics.notify(this.#heap, bell);
  }

  /** Wakes the slot's thread if it sleeps, on `address` if one is given. */
  #rouse(slot: number, address?: number): boolean {
    const state = this.#state;
    const word = state.at(slot, Field.futex);
    const entry = state.load(word);
    if (entry === 0 || (address !== undefined && (entry & ~COUNTED) !== address)) return false;
    const counted = entry & COUNTED;
    state.add(Word.running, counted);
    const roused = state.change(word, entry, 0);
    if (roused) state.notify(word);
    else state.add(Word.running, -counted);
    return roused;
  }

  /** The memory's words. Another thread may have grown it. */
  #reaching(address: number): Int32Array {
    if (address >>> 2 < this.#words.length) return this.#words;
    this.#memory.grow(0);
    this.#words = new Int32Array(this.#memory.buffer);
    if (address >>> 2 < this.#words.length) return this.#words;
    throw new WebAssembly.RuntimeError('memory access out of bounds');
  }
}
