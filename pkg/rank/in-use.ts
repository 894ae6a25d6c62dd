/**
 * What the calls under way are using: their buffers, which may be neither collected nor freed, and their custom
 * operations. A request keeps both until it completes, and a persistent one until it is freed. Every backend has one.
 */
import { FIRST_CUSTOM_OP, When } from '../interface.ts';
import type { Kernel } from './backend.ts';

/** The numbers of custom operations start again after this many, so that they stay small integers. */
const CUSTOM_OPS = 2 ** 28;

export class InUse<Buffer> {
  /** By handle. Handles are small numbers, and are used again. */
  readonly #requests: ({ buffers: Buffer[]; op: number; persistent: boolean } | undefined)[] = [];
  readonly #kernels = new Map<number, Kernel>();
  readonly #release: (buffer: Buffer) => void;
  #made = 0;

  constructor(release: (buffer: Buffer) => void) {
    this.#release = release;
  }

  /** The engine's number for an operation. A custom one is in use until `dropOp`, or as long as its request. */
  addOp(op: number | Kernel): number {
    if (typeof op === 'number') return op;
    this.#made = (this.#made + 1) % CUSTOM_OPS;
    const code = FIRST_CUSTOM_OP + 2 * this.#made + Number(op.commutative);
    this.#kernels.set(code, op);
    return code;
  }

  kernel(code: number): Kernel | undefined {
    return this.#kernels.get(code);
  }

  dropOp(code: number): void {
    if (code >= FIRST_CUSTOM_OP) this.#kernels.delete(code);
  }

  addRequest(request: number, buffers: Buffer[], op: number, when: When): void {
    this.#requests[request] = { buffers, op, persistent: when === When.prepared };
  }

  /** The request has completed, or was cancelled. */
  complete(request: number): void {
    if (!this.#requests[request]?.persistent) this.dropRequest(request);
  }

  dropRequest(request: number): void {
    const used = this.#requests[request];
    if (!used) return;
    this.#requests[request] = undefined;
    this.dropOp(used.op);
    for (const buffer of used.buffers) this.#release(buffer);
  }

  /** A service's job has ended, and with it all requests but the persistent ones. */
  endJob(): void {
    for (const request of this.#requests.keys()) this.complete(request);
  }

  /** Whether a request has a buffer that passes the test. */
  has(test: (buffer: Buffer) => boolean): boolean {
    return this.#requests.some((used) => used?.buffers.some(test));
  }
}
