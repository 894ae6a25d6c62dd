// Fetches the parts of a Python job, and counts their bytes together.

import { messageOf, TuttiError } from '../error.ts';

export class Downloads {
  readonly #signal: AbortSignal;
  readonly #report: (loaded: number, total: number) => void;
  #loaded = 0;
  #total = 0;

  constructor(signal: AbortSignal, report: (loaded: number, total: number) => void) {
    this.#signal = signal;
    this.#report = report;
  }

  /** `cure` ends the message of a failure. `url` in the result is the address after any redirection. */
  async fetch(url: URL, cure = ''): Promise<{ bytes: Uint8Array<ArrayBuffer>; url: string }> {
    try {
      const response = await fetch(url, { signal: this.#signal });
      if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
      this.#total += Number(response.headers.get('content-length'));
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform: (chunk, next) => {
          this.#loaded += chunk.length;
          // A compressed response is longer than its header says.
          this.#report(this.#loaded, Math.max(this.#loaded, this.#total));
          next.enqueue(chunk);
        },
      });
      const bytes = new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
      return { bytes, url: response.url };
    } catch (error) {
      this.#signal.throwIfAborted();
      throw new TuttiError('startup-failed', `could not load ${url}: ${messageOf(error)}${cure}`);
    }
  }
}
