/**
 * Lets the ranks of a machine read long messages straight from each other's memories, as C's do. Each has made its
 * own memory, so they exchange them once, before the first job.
 */
import { shareForMessages } from '../guest/copy.ts';
import type { Runtime } from '../worker/runtime.ts';
import { answerOn } from './requests.ts';

/** How often a rank that waits for the others looks whether the job has been stopped. */
const STOP_CHECK_MS = 20;

interface Peer {
  memory: WebAssembly.Memory;
  /** 1 while the rank may read the others' memories. */
  reading: Int32Array;
}

export class Peers {
  readonly #own: Peer;
  /** By local rank. */
  readonly #all: Peer[];

  constructor(own: Peer, all: Peer[]) {
    this.#own = own;
    this.#all = all;
  }

  get memories(): WebAssembly.Memory[] {
    return this.#all.map(({ memory }) => memory);
  }

  /** The job must be found running after this, or another rank may have missed it. */
  startReading(): void {
    Atomics.store(this.#own.reading, 0, 1);
  }

  stopReading(): void {
    Atomics.store(this.#own.reading, 0, 0);
    Atomics.notify(this.#own.reading, 0);
  }

  /** In a job that has been stopped, waits until no rank can take what this one does next for a message. */
  awaitReaders(): void {
    this.stopReading();
    for (const { reading } of this.#all) Atomics.wait(reading, 0, 1);
  }
}

/** Firefox loses a memory on its way if the port that sent it has been transferred before, or is collected. */
const senders: MessagePort[] = [];

async function exchange(runtime: Runtime, memory: WebAssembly.Memory | null): Promise<Peers | undefined> {
  const own = memory && {
    memory,
    reading: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
  };
  const channels = Array.from({ length: runtime.localSize }, () => new MessageChannel());
  const ports = channels.map(({ port2 }) => port2);
  const answer = answerOn<MessagePort[]>(runtime.askHost({ kind: 'peers', ports }, ports));
  for (const { port1 } of channels) {
    port1.postMessage(own);
    senders.push(port1);
  }
  const all = await Promise.all((await answer).map(answerOn<Peer | null>));
  // The engine finds this rank among them by its memory, of which it has received another object.
  return own && all.every((peer) => peer !== null)
    ? new Peers(own, all.with(runtime.localRank, own))
    : undefined;
}

const exchanges = new WeakMap<WebAssembly.Memory, Promise<Peers | undefined>>();

/** All ranks must call it. They all get `undefined` if they should not share their memories, or if one is not `able` to. */
export async function meetPeers(
  runtime: Runtime,
  memory: WebAssembly.Memory,
  able: boolean,
): Promise<Peers | undefined> {
  if (!exchanges.has(memory))
    exchanges.set(
      memory,
      shareForMessages(runtime.localSize)
        ? exchange(runtime, able ? memory : null)
        : Promise.resolve(undefined),
    );
  let timer: ReturnType<typeof setInterval> | undefined;
  const stopped = new Promise<never>((_, reject) => {
    timer = setInterval(() => {
      try {
        runtime.throwIfStopped();
      } catch (error) {
        reject(error);
      }
    }, STOP_CHECK_MS);
  });
  return Promise.race([exchanges.get(memory), stopped]).finally(() => clearInterval(timer));
}
