/** Requests: calls that are under way. */
import { show } from '../values/kinds.ts';
import type { Backend, Status } from './backend.ts';
import { enter, invalid } from './errors.ts';

/** Builds a request's result from what the backend has just delivered. */
type Finish<T> = (backend: Backend) => T;

export const nothing: Finish<void> = () => {};

/** A nonblocking call. Its buffers are borrowed until it completes: neither change nor read them before. */
export class Request<T = void> {
  /** @internal Messages show it, and bundlers rename classes. */
  static readonly name: string = 'Request';

  /** @internal */
  protected readonly backend: Backend;
  /** @internal */
  protected handle: number;
  /** @internal `done` has a result that no wait has returned yet. */
  protected state: 'active' | 'done' | 'idle' = 'active';
  /** @internal That of the backend, when the request was started. */
  protected job: number | undefined;
  readonly #finish: Finish<T>;
  readonly #receives: boolean;
  #result: T | undefined;
  #status: Status | undefined;

  /** @internal */
  constructor(backend: Backend, handle: number, finish: Finish<T>, receives = false) {
    this.backend = backend;
    this.handle = handle;
    this.job = backend.job;
    this.#finish = finish;
    this.#receives = receives;
  }

  /** The source, tag and count of a receive, once it has completed. */
  get status(): Status | undefined {
    return this.#status;
  }

  /** Blocks until the call has completed, and gives its result. It may be called again. */
  wait(): T {
    enter('wait');
    return this.#collect();
  }

  #collect(): T {
    if (this.state === 'active') {
      this.backend.complete([this.#live()], true);
      this.#completed();
    }
    this.state = 'idle';
    return this.#result as T;
  }

  /** Takes what the backend has just delivered. */
  #completed(): void {
    this.state = 'done';
    if (this.#receives) this.#status = this.backend.status();
    this.#result = this.#finish(this.backend);
  }

  /** Whether the call has completed, so that `wait` would not block. */
  test(): boolean {
    enter('test');
    return this.state !== 'active' || Request.#complete([this], false) !== undefined;
  }

  /**
   * Withdraws a receive that no message has matched yet, and returns whether it did. `wait` then gives
   * `undefined`. Otherwise the request goes on.
   */
  cancel(): boolean {
    enter('cancel');
    if (this.state !== 'active' || !this.#receives || !this.backend.cancel(this.#live())) return false;
    this.#result = this.#status = undefined;
    this.state = 'idle';
    return true;
  }

  #live(): number {
    if (this.job === this.backend.job) return this.handle;
    throw invalid('this request was started in an earlier call of the service, and ended with it.');
  }

  static #complete<T>(active: Request<T>[], block: boolean): Request<T> | undefined {
    const backend = active[0]?.backend;
    const handles = active.map((request) => request.#live());
    const request = backend && active[backend.complete(handles, block)];
    if (request) request.#completed();
    return request;
  }

  /** @internal */
  static all<T>(requests: readonly Request<T>[]): T[] {
    return requests.map((request) => request.#collect());
  }

  /** @internal */
  static any<T>(requests: readonly Request<T>[], block: boolean): Completion<T> | undefined {
    const active = () => requests.filter(({ state }) => state === 'active');
    const request = requests.find(({ state }) => state === 'done') ?? Request.#complete(active(), block);
    if (!request) return undefined;
    request.state = 'idle';
    return { index: requests.indexOf(request), value: request.#result as T };
  }

  /** @internal Those that complete on the way stay to be collected. */
  static allDone(requests: readonly Request<unknown>[]): boolean {
    return requests.every((request) => request.state !== 'active' || Request.#complete([request], false));
  }
}

/** Which of several requests has completed, and its result. */
export interface Completion<T> {
  index: number;
  value: T;
}

/** A send or a receive that is set up once and started many times. */
export class PersistentRequest<T = void> extends Request<T> {
  /** @internal Messages show it, and bundlers rename classes. */
  static override readonly name: string = 'PersistentRequest';

  /** @internal */
  protected override state: 'active' | 'done' | 'idle' = 'idle';

  /** Starts the call again, with what its buffer now holds. The last one must have completed. */
  start(): this {
    enter('start');
    this.backend.start(this.#usable(false));
    this.state = 'active';
    this.job = this.backend.job;
    return this;
  }

  /** Lets go of the buffer. The request cannot be started again. */
  free(): void {
    enter('free');
    this.backend.freeRequest(this.#usable(Boolean(this.backend.job)), this.#underWay);
    this.handle = -1;
    if (this.state === 'active') this.state = 'idle';
  }

  get #underWay(): boolean {
    return this.state === 'active' && this.job === this.backend.job;
  }

  #usable(evenUnderWay: boolean): number {
    if (this.handle < 0) throw invalid('this request has been freed.');
    if (this.#underWay && !evenUnderWay) throw invalid('this request is still under way. Wait for it first.');
    return this.handle;
  }
}

export function requestList<T>(call: string, requests: readonly Request<T>[]): readonly Request<T>[] {
  enter(call);
  if (!Array.isArray(requests)) throw invalid(`expected an array of requests, but got ${show(requests)}.`);
  const stranger = requests.findIndex((request) => !(request instanceof Request));
  if (stranger >= 0) throw invalid(`item ${stranger} must be a request, but is ${show(requests[stranger])}.`);
  return requests;
}
