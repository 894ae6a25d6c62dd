// The caller's side of the compiler's worker: starts it on demand, queues builds, and ends it to cancel one.

import type { Thread } from '../endpoint.ts';
import { messageOf, TuttiError } from '../error.ts';
import { spawn } from '../platform.ts';
import { baseUrl, installedClang } from './environment.ts';
import type { Progress, Reply, Request, Result } from './protocol.ts';

export interface CompilerOptions {
  /** The URL of a copy of `@yowasp/clang`'s `gen` folder, where the installed one is not found. */
  clangUrl?: string | URL | undefined;
  /** The URL of a copy of `tutti-mpi/cc-worker.js`, where a CSP forbids `blob:` workers. */
  workerUrl?: string | URL | undefined;
  /** The most memory that clang may use. A build that needs more is a `compile-error`. */
  memoryBytes?: number | undefined;
}

export interface BuildOptions {
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Stops the build, which rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

function locateClang(clangUrl: string | URL | undefined): string {
  if (clangUrl === undefined) return installedClang();
  return new URL('llvm.core.wasm', new URL(String(clangUrl).replace(/\/?$/, '/'), baseUrl())).href;
}

export class Client {
  readonly #options: CompilerOptions;
  #thread: Thread<Request, Reply> | undefined;
  #listener: ((reply: Reply) => void) | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  readonly #closing = new AbortController();

  constructor(options: CompilerOptions = {}) {
    this.#options = options;
  }

  build(
    args: string[],
    place: Request['place'],
    { onProgress, signal: own }: BuildOptions = {},
  ): Promise<Result> {
    const signal = AbortSignal.any([this.#closing.signal, ...(own ? [own] : [])]);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      // A build that is cancelled while it waits its turn rejects at once too.
      const cancel = () => reject(signal.reason);
      signal.addEventListener('abort', cancel);
      const { clangUrl, memoryBytes } = this.#options;
      const request = { clang: locateClang(clangUrl), memoryBytes, args, place };
      this.#queue = this.#queue
        .then(() => this.#send(request, signal, onProgress))
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', cancel));
    });
  }

  async close(): Promise<void> {
    this.#closing.abort(new TuttiError('invalid-argument', 'the compiler was closed'));
    await this.#queue;
    await this.#stop();
  }

  async #stop(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.terminate();
  }

  async #start(): Promise<Thread<Request, Reply>> {
    const thread = spawn<Request, Reply>(
      this.#options.workerUrl ?? (await import('script:./worker.ts')).default,
    );
    const deliver = (reply: Reply) => thread === this.#thread && this.#listener?.(reply);
    thread.onMessage(deliver);
    thread.onError((error) => {
      deliver({ failure: `the compiler's worker failed: ${messageOf(error)}` });
      if (thread === this.#thread) void this.#stop();
    });
    thread.keepAlive(false);
    return thread;
  }

  async #send(
    request: Request,
    signal: AbortSignal,
    onProgress: BuildOptions['onProgress'],
  ): Promise<Result> {
    this.#thread ??= await this.#start();
    signal.throwIfAborted();
    const thread = this.#thread;
    let cancel = () => {};
    try {
      return await new Promise((resolve, reject) => {
        cancel = () => reject(signal.reason);
        signal.addEventListener('abort', cancel);
        this.#listener = (reply) => {
          try {
            if ('failure' in reply) throw new TuttiError('startup-failed', reply.failure);
            if ('result' in reply) resolve(reply.result);
            else onProgress?.(reply.progress);
          } catch (error) {
            reject(error);
          }
        };
        thread.keepAlive(true);
        thread.post(request);
      });
    } catch (error) {
      // The worker may be in the middle of the build, where nothing else can interrupt it.
      await this.#stop();
      throw error;
    } finally {
      signal.removeEventListener('abort', cancel);
      this.#listener = undefined;
      thread.keepAlive(false);
    }
  }
}
