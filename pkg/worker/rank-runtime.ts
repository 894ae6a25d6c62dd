/**
 * One rank's part in a job: the {@link Runtime} that its program sees, and how it begins and ends. A program has a
 * runtime of its own, which its stray timers find ended. A service has one for all its calls.
 */

import type { Endpoint } from '../endpoint.ts';
import { TuttiError } from '../error.ts';
import * as engine from '../generated/engine.js';
import { Alarm } from '../interface.ts';
import type { Warning } from '../report.ts';
import { type Packed, partsOf, transferOf } from '../values/packed.ts';
import { Wait, wordAt } from './doorbells.ts';
import { describeFailure, locate } from './failure.ts';
import {
  EMITS_AHEAD,
  type Ending,
  type FromWorker,
  type JobEntry,
  type JobHandle,
  KINDS,
  Kind,
  Mailbox,
  type MailMemory,
  OUTBOX_BYTES,
  type RunMessage,
  type RustRequest,
  type ToWorker,
} from './protocol.ts';
import type { Runtime, Stream } from './runtime.ts';

/** What a worker keeps from job to job. */
export interface Attachment {
  host: Endpoint<FromWorker, ToWorker>;
  /** Instantiates the engine, the first time. */
  exports(): engine.InitOutput;
  memory: WebAssembly.Memory;
  mail: MailMemory;
  localRank: number;
}

const NOTHING = new Uint8Array(0);

/** If there is no room for it now, the next call asks for a job, and hears why there is none. */
function nextJob(): JobHandle | undefined {
  try {
    return engine.createNextJob();
  } catch {
    return undefined;
  }
}

export class RankRuntime implements Runtime {
  readonly rank: number;
  readonly size: number;
  readonly host: number;
  readonly localSize: number;
  readonly inService: boolean;
  check = false;
  broken = false;
  program: unknown;
  readonly engine = engine;
  readonly memory: WebAssembly.Memory;

  readonly #host: Attachment['host'];
  readonly #exports: Attachment['exports'];
  readonly localRank: number;
  readonly #mail: Mailbox;
  readonly #words: Int32Array;
  readonly #fromText: boolean;
  readonly #inScript: boolean;
  /** What rank 0 has moved out of the inbox, to reach what lay behind it. */
  #posted: Packed[] = [];
  /** Those of the next posted value. */
  #attachments: ArrayBufferLike[] = [];
  #input: Uint8Array | undefined;
  #inputEnded = true;
  /** The job's alarm, as an index into the heap's words. */
  #alarm = 0;
  /** The sizes of live allocations, by address. */
  readonly #blocks = new Map<number, number>();
  #freedAny = false;
  /** Since the last call's end. If so, only a later message can tell the host that this rank's have all arrived. */
  #hasPosted = false;
  #failed = false;
  #ended = false;
  #threaded = false;

  constructor(worker: Attachment, { placement, program }: RunMessage) {
    this.rank = placement.firstRank + worker.localRank;
    this.size = placement.size;
    this.host = placement.host;
    this.localSize = placement.localSize;
    this.localRank = worker.localRank;
    this.#exports = worker.exports;
    this.memory = worker.memory;
    this.#host = worker.host;
    this.#mail = new Mailbox(worker.mail);
    this.#words = new Int32Array(worker.memory.buffer);
    this.inService = program.kind === 'open';
    this.#inScript = program.kind !== 'launch';
    this.#fromText = program.kind === 'script' && program.source.kind === 'function';
  }

  get exports(): engine.InitOutput {
    return this.#exports();
  }

  /** Runs the program as this rank, then waits for the others. Gives what the host must be told, if anything. */
  async complete(job: JobEntry, program: () => Promise<Packed | undefined>): Promise<Ending | undefined> {
    this.#begin(job);
    const ending: Ending = { type: 'ended' };
    try {
      engine.enterJob(job.address, this.rank);
      const result = await program();
      if (!this.#failed) this.#finish(ending, result);
    } catch (error) {
      this.report(error);
    }
    this.#ended = true;
    return this.inService ? this.#endCall(ending) : ending;
  }

  #endCall(ending: Ending): Ending | undefined {
    if (!this.broken && !engine.isBroken()) {
      ending.intact = true;
      if (this.localRank === 0) ending.next = nextJob();
    }
    const { finished, intact, result, warnings, next } = ending;
    const silent = Boolean(finished && intact) && !(result || warnings || next || this.#hasPosted);
    this.#hasPosted = false;
    if (this.#mail.countdown.end(this.localRank, silent)) ending.last = true;
    return silent && !ending.last ? undefined : ending;
  }

  /** Runs the program as further threads of this rank. */
  async assist(job: JobEntry, program: () => Promise<unknown>): Promise<void> {
    this.#begin(job);
    await program().catch((error) => this.report(error));
    this.#ended = true;
  }

  becomeThreaded(): void {
    this.#threaded = true;
  }

  wakeThreads(): void {
    this.#mail.wakeThreads();
  }

  finishFromThread(): void {
    const ending: Ending = { type: 'ended' };
    this.#finish(ending, undefined);
    this.post(ending);
  }

  post(message: FromWorker, transfer?: ArrayBuffer[]): void {
    this.#hasPosted = true;
    this.#host.post(message, transfer);
  }

  #begin({ stop, check }: JobEntry): void {
    this.check = check;
    this.#alarm = wordAt(stop);
    this.#failed = this.#ended = false;
    this.#posted = [];
    this.#attachments = [];
    this.#input = undefined;
    this.#inputEnded = this.rank !== 0;
  }

  #finish(ending: Ending, result: Packed | undefined): void {
    const warnings = (engine.finishJob() ?? []) as Warning[];
    for (const { code, message } of this.rank === 0 ? warnings : []) {
      this.write('stderr', new TextEncoder().encode(`warning[${code}]: ${message}\n`));
    }
    if (!this.inService) {
      engine.leaveJob();
      ending.retired = this.#retired();
    }
    if (result) ending.result = result;
    if (warnings.length > 0) ending.warnings = warnings;
    ending.finished = true;
  }

  report(error: unknown): void {
    const follows = error instanceof TuttiError && error.code === 'aborted' && this.#stopped();
    if (!this.#failed && !follows) {
      const failure = locate(describeFailure(error, this.#fromText), this.rank, this.#inScript);
      this.post({ type: 'failed', failure });
    }
    this.#failed = true;
  }

  fail(error: unknown): never {
    this.report(error);
    throw error;
  }

  askHost(request: RustRequest, ports: MessagePort[] = []): MessagePort {
    const { port1, port2: port } = new MessageChannel();
    // The list takes a port in every runtime, but their types for one differ.
    this.post({ type: 'rust', request, port }, [port, ...ports] as never);
    return port1;
  }

  write(stream: Stream, bytes: Uint8Array): void {
    if (bytes.length > 0) this.#send(Kind[stream], bytes);
  }

  emit(value: Packed): void {
    if (this.#ended) return;
    if (this.inService) this.throwIfStopped();
    const ahead = () => Atomics.load(this.#mail.emitsAhead, this.localRank);
    this.waitUntil(() => ahead() < EMITS_AHEAD);
    Atomics.add(this.#mail.emitsAhead, this.localRank, 1);
    const { bytes, attachments } = partsOf(value);
    const attached = (attachments as ArrayBuffer[]).reduce((sum, { byteLength }) => sum + byteLength, 0);
    if (attached > 0) this.post({ type: 'emit', value }, transferOf(value));
    this.#send(Kind.emit, attached > 0 ? NOTHING : bytes);
    // As if they had passed through the outbox, so that long values never pile up before a slow page.
    if (attached > OUTBOX_BYTES) this.waitUntil(() => ahead() === 0);
  }

  read(check?: () => void): Uint8Array {
    if (this.#inputEnded) return NOTHING;
    this.post({ type: 'stdin' });
    this.waitUntil(() => {
      check?.();
      return this.#collectUntil(() => this.#input !== undefined);
    });
    const piece = this.#input ?? NOTHING;
    this.#input = undefined;
    this.#inputEnded = piece.length === 0;
    return piece;
  }

  take(): Packed {
    this.waitUntil(() => this.#hasPost('take'));
    return this.#posted.shift() ?? NOTHING;
  }

  poll(): Packed | undefined {
    this.throwIfStopped();
    return this.#hasPost('poll') ? this.#posted.shift() : undefined;
  }

  notify(message: unknown): void {
    this.post({ type: 'notify', message });
  }

  waitUntil(ready: () => boolean): void {
    const { wakes } = this.#mail;
    for (let seen = Atomics.load(wakes, 0); !ready(); seen = Atomics.load(wakes, 0)) {
      if (!this.#threaded) return void this.#waitInEngine(ready);
      this.throwIfStopped();
      Atomics.wait(wakes, 0, seen);
    }
  }

  #waitInEngine(ready: () => boolean): void {
    const { waiting } = this.#mail;
    // Register, then check: whatever the host does after the check, it will also wake this rank.
    const registerAndCheck = () =>
      Atomics.store(waiting, this.localRank, Wait.forHost) === Wait.forHost && ready();
    if (!engine.waitForHost(registerAndCheck)) {
      // Inside a custom operation the engine is busy, and cannot wait for us.
      while (!registerAndCheck()) {
        this.throwIfStopped();
        Atomics.wait(waiting, this.localRank, Wait.forHost);
      }
    }
    Atomics.store(waiting, this.localRank, Wait.none);
  }

  sleep(milliseconds: number): void {
    if (!engine.sleepFor(milliseconds / 1000))
      Atomics.wait(this.#words, this.#alarm, Alarm.none, milliseconds);
    this.throwIfStopped();
  }

  alloc(bytes: number): number {
    const address = engine.allocate(bytes);
    this.#blocks.set(address, bytes);
    return address;
  }

  free(address: number): void {
    const bytes = this.#blocks.get(address);
    if (bytes === undefined) {
      throw new TuttiError('invalid-argument', 'free: this rank did not allocate the array, or has freed it');
    }
    this.#blocks.delete(address);
    this.#freedAny = true;
    engine.deallocate(address, bytes);
  }

  /** A freed array still reaches its bytes, and nobody knows who has them next: no job may use this heap again. */
  #retired(): number {
    if (this.#freedAny) return Number.POSITIVE_INFINITY;
    const overhead = 64;
    return [...this.#blocks.values()].reduce((sum, bytes) => sum + bytes + overhead, 0);
  }

  #send(kind: number, bytes: Uint8Array): void {
    // A timer of a finished program must not write into the next job.
    if (this.#ended) return;
    const message = { tag: kind + KINDS * this.rank, rest: bytes };
    this.waitUntil(() => {
      const written = this.#mail.outbox.write(message);
      if (Atomics.exchange(this.#mail.outboxAnnounced, 0, 1) === 0) this.post({ type: 'outbox' });
      return written;
    });
  }

  #hasPost(call: string): boolean {
    if (this.rank !== 0) {
      throw new TuttiError(
        'invalid-argument',
        `${call}: only rank 0 receives posted values; broadcast them from there`,
      );
    }
    return this.#collectUntil(() => this.#posted.length > 0);
  }

  /** Reads the inbox until `found`, and tells whether it was. */
  #collectUntil(found: () => boolean): boolean {
    while (!found()) {
      const message = this.#mail.inbox.read();
      if (Atomics.exchange(this.#mail.inboxFull, 0, 0) === 1) this.post({ type: 'inbox' });
      if (!message) return false;
      const { tag, bytes } = message;
      if (tag === Kind.stdin) this.#input = bytes;
      else if (tag === Kind.attachment) this.#attachments.push(bytes.buffer);
      else this.#posted.push({ bytes, attachments: this.#attachments.splice(0) });
    }
    return true;
  }

  #stopped(): boolean {
    return (Atomics.load(this.#words, this.#alarm) & Alarm.stopped) !== 0;
  }

  throwIfStopped(): void {
    if (this.#ended || this.#stopped())
      throw new TuttiError('aborted', this.#ended ? 'the job has ended' : 'the job was stopped');
  }
}
