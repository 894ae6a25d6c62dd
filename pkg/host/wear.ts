/**
 * What jobs leave behind in a pool of workers for good, and when that is reason to start a new pool.
 *
 * No JavaScript engine unloads a module, so all that its top level reaches stays until its worker ends. A page
 * cannot ask how much that is. It is bounded here by the number of modules, and by the time that they had to fill it.
 */
import type { Program } from './types.ts';

/** The share of the heap that may be out of use. */
const RETIRED_SHARE = 1 / 16;
/** Each run of a `{ source }` is a new module. */
const MOST_SOURCES = 16;
/** How many times as long as the workers took to start such modules may run, which bounds the cost of restarts. */
const SOURCE_TIME_FACTOR = 4;
/** A module with a URL loads once, so only a program that makes up URLs has many. */
const MOST_URLS = 64;

export class Wear {
  startupMs = 0;
  readonly #heapBytes: number;
  #retiredBytes = 0;
  #sources = 0;
  #sourceMs = 0;
  readonly #urls = new Set<string>();

  constructor(heapBytes: number) {
    this.#heapBytes = heapBytes;
  }

  /** Counts heap bytes that no later job may use. */
  retire(bytes: number): void {
    this.#retiredBytes += bytes;
  }

  ran(program: Program<never>, milliseconds: number): void {
    if ('href' in program) this.#urls.add(program.href);
    if (!('source' in program || 'rust' in program)) return;
    this.#sources++;
    this.#sourceMs += milliseconds;
  }

  get heapSpent(): boolean {
    return this.#retiredBytes > this.#heapBytes * RETIRED_SHARE;
  }

  get tooManyModules(): boolean {
    const ranLong = this.#sources > 1 && this.#sourceMs > SOURCE_TIME_FACTOR * this.startupMs;
    return ranLong || this.#sources >= MOST_SOURCES || this.#urls.size >= MOST_URLS;
  }
}
