/** The host's part for ranks whose Rust has a shared memory. It loads when the first of them asks. */
import type { RustRequest } from '../worker/protocol.ts';

/** The rank that asks. */
interface Asker {
  /** Its number on this machine, and how many ranks that has. */
  rank: number;
  ranks: number;
  /** The ranks' workers have been ended. */
  ended: AbortSignal;
  /** Fails the rank even while it is blocked, and gives up the workers. */
  fail(error: unknown): void;
}

/** For each set of workers, the ports of those that wait for the rest, by rank. */
const gatherings = new WeakMap<AbortSignal, Map<number, MessagePort>>();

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

/** The ranks pass their memories to each other, since one that had come through here would be collected late. */
function connectPairs(port: MessagePort, { rank, ranks, ended }: Asker): void {
  const waiting = (gatherings.get(ended) ?? new Map<number, MessagePort>()).set(rank, port);
  gatherings.set(ended, waiting);
  if (waiting.size < ranks) return;
  gatherings.delete(ended);
  const ends = Array.from({ length: ranks }, (): (MessagePort | null)[] => []);
  for (const [lower, own] of ends.entries()) {
    own.push(null);
    for (const other of ends.slice(lower + 1)) {
      const { port1, port2 } = new MessageChannel();
      own.push(port1);
      other.push(port2);
    }
    waiting.get(lower)?.postMessage(
      own,
      own.filter((end) => end !== null),
    );
  }
}

export function serve({ request, port }: { request: RustRequest; port: MessagePort }, asker: Asker): void {
  if (asker.ended.aborted) return;
  if (request.kind === 'peers') connectPairs(port, asker);
  else if (request.kind === 'worker')
    relay(port, new Worker(request.url, request.options), request.url, asker);
  else {
    listen(request.name, asker);
    port.postMessage(null);
  }
}
