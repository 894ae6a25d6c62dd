// What makes the system calls of a rank's threads those of one process: one standard input, one table of descriptors,
// and processor time that adds up.

import type { Description, SharedDescriptors } from '../descriptors.ts';
import { FileError } from '../files/system.ts';
import { type State, Word } from './state.ts';

/** Reads from a pipe whose pieces `next` gives. What one thread leaves of a piece is there for the others. */
export function sharedInput(state: State, next: () => Uint8Array): (length: number) => Uint8Array {
  return (length) =>
    state.holding(Word.inputLock, () => {
      if (state.load(Word.inputStart) === state.load(Word.inputEnd)) {
        const piece = next();
        state.input.set(piece);
        state.store(Word.inputStart, 0);
        state.store(Word.inputEnd, piece.length);
      }
      const start = state.load(Word.inputStart);
      const end = Math.min(start + length, state.load(Word.inputEnd));
      state.store(Word.inputStart, end);
      return state.input.slice(start, end);
    });
}

/** The table is kept as text. Each worker has a copy, which it renews when another has changed the text. */
export function sharedDescriptors(state: State): SharedDescriptors {
  let version = 0;
  let text = '';
  return {
    isCurrent: () => state.load(Word.descriptorsVersion) === version,
    using: (restore, action, describe) =>
      state.holding(Word.descriptorsLock, () => {
        if (state.load(Word.descriptorsVersion) !== version) {
          version = state.load(Word.descriptorsVersion);
          text = new TextDecoder().decode(state.descriptors.slice(0, state.load(Word.descriptorsLength)));
          restore(JSON.parse(text) as Description[]);
        }
        const result = action();
        const changed = JSON.stringify(describe());
        if (changed === text) return result;
        const bytes = new TextEncoder().encode(changed);
        if (bytes.length > state.descriptors.length) {
          restore(JSON.parse(text) as Description[]);
          throw new FileError('ENFILE');
        }
        text = changed;
        state.descriptors.set(bytes);
        state.store(Word.descriptorsLength, bytes.length);
        version = state.add(Word.descriptorsVersion, 1);
        return result;
      }),
  };
}

/**
 * The time that each slot's threads have spent awake, in milliseconds. Others read it at any moment, so it is one
 * number: while the thread sleeps, that time negated, and otherwise the date at which it would have been zero.
 */
export class ProcessorTime {
  readonly #state: State;
  #before = 0;

  constructor(state: State) {
    this.#state = state;
  }

  /** A new thread runs in the slot. */
  begin(slot: number): void {
    this.#before = this.#of(slot);
    this.resume(slot);
  }

  resume(slot: number): void {
    this.#state.times[slot] = now() - this.#of(slot);
  }

  pause(slot: number): void {
    this.#state.times[slot] = -this.#of(slot);
  }

  ofThread(slot: number): number {
    return this.#of(slot) - this.#before;
  }

  get ofProcess(): number {
    let sum = 0;
    for (let slot = this.#state.load(Word.slots); slot >= 0; slot--) sum += this.#of(slot);
    return sum;
  }

  #of(slot: number): number {
    const value = this.#state.times[slot] as number;
    return value > 0 ? Math.max(0, now() - value) : -value;
  }
}

const { timeOrigin } = performance;
const now = () => timeOrigin + performance.now();
