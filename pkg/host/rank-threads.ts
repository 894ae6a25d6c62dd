/** The host's part in threads that a rank's program runs outside MPI, as a rayon pool does. Only pages have them. */
import type { ThreadRequest } from '../worker/protocol.ts';

export class RankThreads {
  readonly #channels = new Map<string, BroadcastChannel>();
  readonly #workers: Worker[] = [];

  /** `fail` hears why a thread of the asking rank has failed. */
  serve(request: ThreadRequest, fail: (message: string) => void): void {
    if ('channel' in request) {
      if (this.#channels.has(request.channel)) return;
      const channel = new BroadcastChannel(request.channel);
      channel.onmessage = ({ data }) => fail(String(data));
      // Or it would keep a Node process alive.
      (channel as { unref?(): void }).unref?.();
      this.#channels.set(request.channel, channel);
      return;
    }
    const { url, options, port } = request;
    try {
      const worker = new Worker(url, options);
      this.#workers.push(worker);
      port.onmessage = ({ data }) => worker.postMessage(data);
      worker.onmessage = ({ data }) => port.postMessage(data);
      worker.onerror = ({ message }) => fail(`a thread failed: ${message || `could not load ${url}`}`);
    } catch (error) {
      fail(`a thread could not start: ${error}`);
    }
  }

  close(): void {
    for (const channel of this.#channels.values()) channel.close();
    for (const worker of this.#workers) worker.terminate();
  }
}
