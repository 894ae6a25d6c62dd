/** The host's part for ranks whose Rust has a shared memory. It loads when the first of them asks. */
import type { RustRequest } from '../worker/protocol.ts';

/** The rank that asks. */
interface Asker {
  /** Its number on this machine. */
  rank: number;
  /** The ranks' workers have been ended. */
  ended: AbortSignal;
  /** Fails the rank even while it is blocked, and gives up the workers. */
  fail(error: unknown): void;
}

/** Where a rank listens for the answer, and the ports that it has for each rank. */
interface Waiting {
  port: MessagePort;
  ports: MessagePort[];
}

/** For each set of workers, those that wait for the rest, by rank. */
const gatherings = new WeakMap<AbortSignal, Map<number, Waiting>>();

function listen(name: string, { ended, fail }: Asker): void {
  const channel = new BroadcastChannel(name);
  channel.onmessage = ({ data }) => fail(data);
  // Or it would keep a Node process alive.
  (channel as { unref?(): void }).unref?.();
  ended.addEventListener('abort', () => channel.close());
}

function relay(port: MessagePort, worker: Worker, url: string, { ended, fail }: Asker): void {
  port.onmessage = ({ data }) => worker.postMessage(data);
  worker.onmessage = ({ data }) => port.postMessage(data);
  worker.onerror = ({ message }) => fail(`a thread failed: ${message || `could not load ${url}`}`);
  ended.addEventListener('abort', () => worker.terminate());
}

/** The memories stay in their ports, since one that had been received here would be collected late. */
function allToAll(port: MessagePort, ports: MessagePort[], { rank, ended }: Asker): void {
  const waiting = gatherings.get(ended) ?? new Map<number, Waiting>();
  gatherings.set(ended, waiting.set(rank, { port, ports }));
  if (waiting.size < ports.length) return;
  gatherings.delete(ended);
  for (const [to, { port }] of waiting) {
    const arrivals = ports.map((_, from) => waiting.get(from)?.ports[to] as MessagePort);
    port.postMessage(arrivals, arrivals);
  }
}

export function serve({ request, port }: { request: RustRequest; port: MessagePort }, asker: Asker): void {
  if (asker.ended.aborted) return;
  if (request.kind === 'peers') allToAll(port, request.ports, asker);
  else if (request.kind === 'worker')
    relay(port, new Worker(request.url, request.options), request.url, asker);
  else {
    listen(request.name, asker);
    port.postMessage(null);
  }
}
