// Stands in for tests/harness/suite.js, which lies beside it as original.js. Every world has the bundled workers.
import { createWorld } from 'tutti-mpi';

export * from './original.js';

/** The page sets `worker`. */
export const program = {};

const worlds = new Map();

export function world(ranks, extended = false) {
  const key = `${ranks} ${extended}`;
  if (!worlds.has(key)) worlds.set(key, createWorld({ ranks, extended, worker: program.worker }));
  return worlds.get(key);
}
