/** Connects a module that wasm-pack has built to this worker's rank. crate/src/host.rs is the other side. */
import { TuttiError } from '../error.ts';
import { isShared } from '../guest/copy.ts';
import { type Mpi as Library, openMpi } from '../guest/mpi.ts';
import { hostnameOf } from '../guest/surroundings.ts';
import type { Mpi } from '../rank/mpi.ts';
import type { SourceLine } from '../worker/frames.ts';
import type { Runtime, Stream } from '../worker/runtime.ts';
import { meetPeers, type Peers } from './peers.ts';
import { failureChannel } from './requests.ts';

/** `VERSION` of crate/src/host.rs. */
const VERSION = 1;

/** What the crate `tutti-mpi` adds to a module's exports. */
interface Exports {
  __tutti_version(): number;
  __tutti_memory(): WebAssembly.Memory;
  __tutti_attach(host: Attachment, failureChannel: string | undefined): void;
  __tutti_set_running(running: boolean): void;
  __tutti_detach(): void;
  __tutti_place(): string | undefined;
  __tutti_stack_position(): number;
  __tutti_malloc(bytes: number): number;
  __tutti_free(address: number): void;
}

/** A service's, from call to call. */
const attachments = new WeakMap<Runtime, Attachment>();

function checked(crate: object): Exports {
  const version = (crate as Partial<Exports>).__tutti_version?.();
  if (version === VERSION) return crate as Exports;
  throw new TuttiError(
    'invalid-argument',
    version === undefined
      ? 'this module does not use the crate tutti-mpi. Give all exports of what wasm-pack built from a crate that does.'
      : 'this module was built with another release of the crate tutti-mpi. Build it again, with node_modules/tutti-mpi/crate.',
  );
}

/** Starts MPI for the crate, unless it has been started. `onAllRanks` says that all ranks call this in the present job. */
export async function attach(runtime: Runtime, crate: object, onAllRanks: boolean): Promise<Attachment> {
  if (!('MPI_Init' in runtime.exports))
    throw new TuttiError(
      'unsupported',
      'in a page, Rust needs the option { extended: true } of run or createWorld',
    );
  const exports = checked(crate);
  const memory = exports.__tutti_memory();
  // Only a shared memory can have threads, or be reached by other ranks.
  const [channel, peers] = isShared(memory)
    ? await Promise.all([
        failureChannel(runtime),
        onAllRanks ? meetPeers(runtime, memory, !attachments.has(runtime)) : undefined,
      ])
    : [];
  const attachment = attachments.get(runtime) ?? new Attachment(runtime, exports, channel, peers);
  if (attachment.crate === crate) return attachment;
  throw new TuttiError('invalid-argument', 'a rank can use only one Rust module; link the crates into one');
}

/** Its methods from `connect` on are the crate's imports. None throws, since that would skip Rust's destructors. */
class Attachment {
  readonly crate: Exports;
  readonly #runtime: Runtime;
  readonly #peers: Peers | undefined;
  readonly #stackAtRest: number;
  #library: Library | undefined;
  /** That of the rank function under way. */
  #mpi: Mpi | undefined;

  constructor(runtime: Runtime, crate: Exports, channel: string | undefined, peers: Peers | undefined) {
    this.crate = crate;
    this.#runtime = runtime;
    this.#peers = peers;
    this.#stackAtRest = crate.__tutti_stack_position();
    crate.__tutti_attach(this, channel);
    attachments.set(runtime, this);
  }

  /** Calls `body`, during which the crate's functions can use MPI. */
  async run<T>(mpi: Mpi, body: () => T): Promise<T> {
    if (this.#mpi) return body();
    const runtime = this.#runtime;
    this.#mpi = mpi;
    runtime.engine.resumeCBinding();
    this.crate.__tutti_set_running(true);
    try {
      this.#peers?.startReading();
      runtime.throwIfStopped();
      const result = await body();
      if (this.#isAtRest) return result;
      throw new TuttiError(
        'rank-failed',
        "an exception has passed through Rust without running its destructors; give the import that threw wasm-bindgen's `catch`",
      );
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) runtime.broken = true;
      throw error;
    } finally {
      this.#mpi = undefined;
      this.#peers?.stopReading();
      runtime.broken ||= !this.#isAtRest;
      if (!runtime.broken) this.#end();
    }
  }

  /** If not, frames were left without their destructors, and may hold locks and borrows. */
  get #isAtRest(): boolean {
    return this.crate.__tutti_stack_position() === this.#stackAtRest;
  }

  #end(): void {
    this.crate.__tutti_set_running(false);
    if (this.#runtime.inService) return;
    attachments.delete(this.#runtime);
    this.crate.__tutti_detach();
    this.#library?.leave();
  }

  #place(): SourceLine | undefined {
    const [, line, file] = this.crate.__tutti_place()?.match(/^(\d+) (.*)$/s) ?? [];
    return file === undefined ? undefined : { file, line: Number(line) };
  }

  /** The stack is wasm's and the glue's, which says nothing of the program's source. */
  #report(error: TuttiError, place: SourceLine | undefined): void {
    const frame = place ? `\n    at ${place.file}:${place.line}` : '';
    error.stack = `${error.name}: ${error.message}${frame}`;
    this.#runtime.report(error);
  }

  /** Gives whether `step` succeeded. If not, the job has stopped, and no request will touch its buffer again. */
  #attempt(step: () => void): boolean {
    try {
      step();
      return true;
    } catch (error) {
      this.#runtime.report(error);
      this.#awaitStop();
      return false;
    }
  }

  #awaitStop(): void {
    try {
      this.#runtime.waitUntil(() => false);
    } catch (error) {
      if (!(error instanceof TuttiError)) throw error;
    }
    // The program is about to free or change buffers that it has lent.
    this.#peers?.awaitReaders();
  }

  connect(table: WebAssembly.Table, list: string, indices: Uint32Array): void {
    // The indices are a view of the memory, which may grow.
    const [names, places] = [list.split(' '), [...indices]];
    const library = openMpi(this.#runtime, names, {
      hostname: hostnameOf(this.#runtime),
      peers: this.#peers?.memories,
      warnOnce: (text) => this.write('stderr', new TextEncoder().encode(text)),
      place: () => this.#place(),
      fail: (error) => {
        const place = this.#place();
        if (place && !error.report) error.message += `\n    at ${place.file}:${place.line}`;
        this.#report(error, place);
        this.#awaitStop();
      },
    });
    const { __tutti_malloc: malloc, __tutti_free: free } = this.crate;
    const memory = this.crate.__tutti_memory();
    library.attach({ exports: { memory, __indirect_function_table: table, malloc, free } });
    for (const [index, name] of names.entries()) table.set(places[index] as number, library.imports[name]);
    this.#library = library;
  }

  panicked(message: string, file: string, line: number): void {
    this.#runtime.broken = true;
    this.#report(new TuttiError('rank-failed', message), { file, line });
  }

  emit(value: unknown): boolean {
    return this.#attempt(() => this.#mpi?.emit(value));
  }

  isRunning(): boolean {
    return this.#attempt(() => this.#runtime.throwIfStopped());
  }

  write(stream: Stream, bytes: Uint8Array): void {
    // A copy, since a closure of a reduction may grow the memory while the output waits.
    this.#attempt(() => this.#runtime.write(stream, bytes.slice()));
  }
}
