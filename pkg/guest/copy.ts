/**
 * Moves bytes between a C program's memory and the heap, for the engine, which has checked every address.
 * That is a two-memory wasm module where the platform allows one, and JavaScript elsewhere.
 */

import { bridge, twoMemory, twoSharedMemories, withPeer } from '../generated/copy.ts';
import { type Lane, LONG_RUN } from '../interface.ts';
import { copyLongRun, copyShortRuns } from '../rank/native/runs.ts';
import { PAGE_BYTES } from './binary.ts';

type MoveBytes = (from: number, to: number, length: number) => void;
type MoveRuns = (
  from: number,
  to: number,
  length: number,
  count: number,
  fromStride: number,
  toStride: number,
) => void;

/** Adds the numbers at `from` to those at `to`, and gives 1, or 0 if it leaves that to the engine. */
type Add = (from: number, to: number, length: number, lane: Lane) => number;

/** `read` moves from the program to the heap, `write` and `add` the other way, and `copy` within the program. */
export type Copier = Record<'read' | 'write' | 'copy', MoveBytes> &
  Record<'readRuns' | 'writeRuns', MoveRuns> &
  Record<'add', Add>;

/** That of another rank's memory, which also moves bytes between there and this rank's. */
export type PeerCopier = Copier &
  Record<'copyFromPeer' | 'copyToPeer', MoveBytes> &
  Record<'addFromPeer' | 'addToPeer', Add>;

/** The most ranks that reach each other's memories. Each has a copier for every one of them. */
export const MAX_PEERS = 64;
const MAX_PEERS_FOR_MESSAGES = 16;

/** Up to this length a loop is quicker than making a view for `set`. */
const LOOP_LIMIT = 96;

// Addresses arrive as signed integers. Bytes move as integers too, since a float may lose the bits of a NaN.
function moveShort(source: DataView, from: number, target: DataView, to: number, length: number): void {
  if (length < 4) {
    for (let i = 0; i < length; i++) target.setUint8((to + i) >>> 0, source.getUint8((from + i) >>> 0));
    return;
  }
  const last = length - 4;
  for (let i = 0; i < last; i += 4) {
    target.setInt32((to + i) >>> 0, source.getInt32((from + i) >>> 0, true), true);
  }
  target.setInt32((to + last) >>> 0, source.getInt32((from + last) >>> 0, true), true);
}

export const isShared = (memory: WebAssembly.Memory) => !(memory.buffer instanceof ArrayBuffer);

/** A shared memory's `buffer` may lag behind another thread's growth, until this thread grows it too. */
export function bytesOf(memory: WebAssembly.Memory): number {
  return isShared(memory) ? memory.grow(0) * PAGE_BYTES : memory.buffer.byteLength;
}

/** A part of a memory that never grows. */
export interface Window {
  base: number;
  limit: number;
}

/** The views of a memory, which are made anew when it has grown. */
class Views {
  bytes!: Uint8Array;
  view!: DataView;
  doubles!: Float64Array;
  readonly #memory: WebAssembly.Memory;
  readonly #window: Window | undefined;

  constructor(memory: WebAssembly.Memory, window?: Window) {
    this.#memory = memory;
    this.#window = window;
    this.#renew();
  }

  #renew(): void {
    bytesOf(this.#memory);
    const { buffer } = this.#memory;
    const { base = 0, limit = buffer.byteLength } = this.#window ?? {};
    this.bytes = new Uint8Array(buffer, base, limit);
    this.view = new DataView(buffer, base, limit);
    this.doubles = new Float64Array(buffer, base, limit / Float64Array.BYTES_PER_ELEMENT);
  }

  /** Makes sure that they reach the `length` bytes at `start`. Growth leaves old views empty, or if shared, short. */
  reaching(start: number, length: number): this {
    if (this.bytes.length < (start >>> 0) + (length >>> 0)) this.#renew();
    return this;
  }
}

function move(source: Views, from: number, target: Views, to: number, length: number): void {
  if (length >>> 0 <= LOOP_LIMIT) moveShort(source.view, from, target.view, to, length);
  else copyLongRun(source.bytes, from >>> 0, target.bytes, to >>> 0, length >>> 0);
}

function moveRuns(source: Views, target: Views): MoveRuns {
  return (from, to, length, count, fromStride, toStride) => {
    const highest = (first: number, stride: number) => first + Math.max(stride, 0) * (count - 1);
    source.reaching(highest(from, fromStride), length);
    target.reaching(highest(to, toStride), length);
    const largest = Math.max(source.bytes.length, target.bytes.length);
    // The quick loops count in signed 32-bit integers.
    if (length < LONG_RUN && largest <= 2 ** 31) {
      return copyShortRuns(source, from, fromStride, target, to, toStride, count, length);
    }
    for (let i = 0; i < count; i++) move(source, from + i * fromStride, target, to + i * toStride, length);
  };
}

/** By their bytes. */
const modules = new Map<Uint8Array, WebAssembly.Module>();

function instantiate(bytes: Uint8Array<ArrayBuffer>, imports: WebAssembly.Imports): WebAssembly.Exports {
  const module = modules.get(bytes) ?? new WebAssembly.Module(bytes);
  modules.set(bytes, module);
  return new WebAssembly.Instance(module, imports).exports;
}

/** Safari and Node 20 lack it. */
export const hasMultiMemory = (): boolean => WebAssembly.validate(twoMemory);

/** Whether so many ranks should share their memories only to spare long messages a copy. */
export const shareForMessages = (ranks: number): boolean =>
  ranks > 1 && ranks <= MAX_PEERS_FOR_MESSAGES && hasMultiMemory();

/** Dresses JavaScript functions as wasm ones, so that a table can hold them. */
const dressed = (js: PeerCopier) => instantiate(bridge, { js }) as PeerCopier;

/** The JavaScript copier. If `guestMemory` is a peer's, `ownMemory` is this rank's. */
export function scriptCopier(
  guestMemory: WebAssembly.Memory,
  heapMemory: WebAssembly.Memory,
  window?: Window,
  ownMemory?: WebAssembly.Memory,
): PeerCopier {
  const guest = new Views(guestMemory, window);
  const heap = new Views(heapMemory);
  const own = ownMemory ? new Views(ownMemory) : guest;
  const between =
    (source: Views, target: Views): MoveBytes =>
    (from, to, length) =>
      move(source.reaching(from, length), from, target.reaching(to, length), to, length);
  const decline = () => 0;
  return dressed({
    read: (from, to, length) => move(guest.reaching(from, length), from, heap, to, length),
    write: (from, to, length) => move(heap, from, guest.reaching(to, length), to, length),
    copy: (from, to, length) => {
      guest.reaching(from, length).reaching(to, length);
      guest.bytes.copyWithin(to >>> 0, from >>> 0, (from >>> 0) + (length >>> 0));
    },
    readRuns: moveRuns(guest, heap),
    writeRuns: moveRuns(heap, guest),
    add: decline,
    copyFromPeer: between(guest, own),
    copyToPeer: between(own, guest),
    addFromPeer: decline,
    addToPeer: decline,
  });
}

/** It needs multi-memory. */
export function wasmCopier(guest: WebAssembly.Memory, heap: WebAssembly.Memory): Copier {
  return instantiate(isShared(guest) ? twoSharedMemories : twoMemory, { memory: { guest, heap } }) as Copier;
}

/** `byWasm` needs multi-memory. */
export function peerCopier(
  peer: WebAssembly.Memory,
  guest: WebAssembly.Memory,
  heap: WebAssembly.Memory,
  byWasm: boolean,
): PeerCopier {
  if (!byWasm || !isShared(guest)) return scriptCopier(peer, heap, undefined, guest);
  return instantiate(withPeer, { memory: { peer, guest, heap } }) as PeerCopier;
}
