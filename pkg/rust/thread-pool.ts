/** Starts a wasm-bindgen-rayon pool on workers that the page makes. Firefox can hang in a worker that makes its own. */
import { TuttiError } from '../error.ts';
import { currentRuntime } from '../worker/current.ts';
import type { Runtime } from '../worker/runtime.ts';

interface WithPool {
  initThreadPool(threads: number): Promise<unknown>;
}

/** A module has one pool for as long as its worker lives. */
const pools = new WeakMap<WithPool, Promise<void>>();

async function start(runtime: Runtime, crate: WithPool, threads: number): Promise<void> {
  const { Worker } = globalThis;
  // wasm-bindgen-rayon only posts to a worker and listens to it, which a port can do too.
  function portToWorker(url: URL | string, options?: WorkerOptions): MessagePort {
    const port = runtime.askHost({ kind: 'worker', url: new URL(url, location.href).href, options });
    port.start();
    return port;
  }
  Object.assign(globalThis, { Worker: portToWorker });
  try {
    await crate.initThreadPool(threads);
  } finally {
    Object.assign(globalThis, { Worker });
  }
}

/**
 * Inside `withRust`, starts the crate's wasm-bindgen-rayon pool with so many threads, unless it has been started.
 * The threads end with the rank's worker, and one that cannot be loaded fails the job.
 */
export async function startThreadPool(crate: WithPool, threads: number): Promise<void> {
  const runtime = currentRuntime();
  const invalid = (problem: string) => new TuttiError('invalid-argument', `startThreadPool: ${problem}`);
  if (!runtime) throw invalid('only a rank can start a pool');
  if (!globalThis.location) throw invalid('wasm-bindgen-rayon runs only in a page');
  if (!Number.isInteger(threads) || threads < 1) throw invalid(`a pool has 1 thread or more, not ${threads}`);
  if (typeof crate.initThreadPool !== 'function')
    throw invalid('the crate has no pool; it needs `pub use wasm_bindgen_rayon::init_thread_pool;`');
  if (!pools.has(crate)) pools.set(crate, start(runtime, crate, threads));
  return pools.get(crate);
}
