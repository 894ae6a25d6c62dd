/** Writes a job's output to the command's own streams, in its order. Lines that arrive together share a system call. */
import { once } from 'node:events';
import type { OutputOrigin } from '../host/options.ts';

export class Printer {
  #stream: OutputOrigin['stream'] = 'stdout';
  #parts: Uint8Array[] = [];
  /** While a stream is full. */
  #drained: Promise<unknown> | undefined;

  /** The job waits for what it returns. */
  readonly print = (bytes: Uint8Array, { stream }: OutputOrigin): Promise<unknown> | undefined => {
    if (stream !== this.#stream) this.#flush();
    this.#stream = stream;
    if (this.#parts.push(bytes) === 1) queueMicrotask(() => this.#flush());
    return this.#drained;
  };

  #flush(): void {
    if (this.#parts.length === 0) return;
    const destination = process[this.#stream];
    if (destination.write(Buffer.concat(this.#parts.splice(0)))) return;
    this.#drained ??= once(destination, 'drain').then(() => {
      this.#drained = undefined;
    });
  }
}
