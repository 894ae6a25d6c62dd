/** The host's end of the inbox: posted values and standard input, on their way to rank 0. */
import { pack, partsOf } from '../values/packed.ts';
import { isBytes } from '../values/realm.ts';
import { Kind, type Mailbox } from '../worker/protocol.ts';
import type { Outgoing } from '../worker/ring.ts';
import { refusing } from './args.ts';
import type { JobOptions } from './options.ts';

/** From this length on, a posted array's snapshot shrinks as it enters the inbox, so that only one copy exists. */
const SHRINKING_BYTES = 1 << 20;

const allocate = (length: number) =>
  new ArrayBuffer(length, length < SHRINKING_BYTES ? {} : { maxByteLength: length });

export class Input {
  /** Messages wait here until the job runs, and while the inbox is full. */
  #backlog: Outgoing[] | undefined = [];
  #reader: { mail: Mailbox; wake: () => void } | undefined;
  #stdin: AsyncGenerator<Uint8Array> | undefined;

  connect(mail: Mailbox, stdin: JobOptions['stdin'], wake: () => void, longest = Infinity): void {
    mail.inbox.clear();
    this.#reader = { mail, wake };
    this.#stdin = pieces(stdin ?? '', longest);
    this.flush();
  }

  /** From now on, posts are dropped. */
  close(): void {
    this.#backlog = undefined;
    this.#reader = undefined;
  }

  /** A running rank receives no message, so the attachments of the value too go through the inbox. */
  post(value: unknown): void {
    const { bytes, attachments } = partsOf(refusing('post', () => pack(value, { allocate })));
    for (const each of attachments) {
      this.#backlog?.push({ tag: Kind.attachment, rest: new Uint8Array(each as ArrayBuffer) });
    }
    this.#send(Kind.post, bytes);
  }

  /** Sends the next piece of standard input, or an empty one at its end. */
  async supplyStdin(): Promise<void> {
    this.#send(Kind.stdin, (await this.#stdin?.next())?.value ?? new Uint8Array(0));
  }

  flush(): void {
    if (!this.#reader || !this.#backlog) return;
    const { inbox, inboxFull } = this.#reader.mail;
    // Raised before trying, so that room made at any later moment is reported.
    Atomics.store(inboxFull, 0, 1);
    const stuck = this.#backlog.findIndex((message) => {
      const written = inbox.write(message);
      const memory = message.rest.buffer as ArrayBuffer;
      if (message.tag === Kind.attachment && memory.resizable) memory.resize(message.rest.length);
      return !written;
    });
    if (stuck < 0) Atomics.store(inboxFull, 0, 0);
    this.#backlog.splice(0, stuck < 0 ? this.#backlog.length : stuck);
    this.#reader.wake();
  }

  #send(tag: number, rest: Uint8Array): void {
    this.#backlog?.push({ tag, rest });
    this.flush();
  }
}

async function* pieces(stdin: NonNullable<JobOptions['stdin']>, longest: number): AsyncGenerator<Uint8Array> {
  for await (const piece of typeof stdin === 'string' || isBytes(stdin) ? [stdin] : stdin) {
    const bytes = typeof piece === 'string' ? new TextEncoder().encode(piece) : piece;
    for (let at = 0; at < bytes.length; at += longest) yield bytes.subarray(at, at + longest);
  }
}
