/** How a module that a worker has loaded finds its rank, though it may have a copy of the package to itself. */
import type { Runtime } from './runtime.ts';

/** Where a worker keeps its `Server`. */
export const SERVER: unique symbol = Symbol.for('tutti.server');

/** That of the job or call under way. */
export const currentRuntime = (): Runtime | undefined =>
  (globalThis as { [SERVER]?: { running?: Runtime } })[SERVER]?.running;
