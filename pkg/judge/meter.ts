/** Makes a wasm module count its instructions. The work is done by binutils/meter. */
import { callTool, lazyTool } from '../guest/binutils.ts';

/** A module with the exports that sandbox/counters.ts reads. */
export interface Metered {
  module: WebAssembly.Module;
  /** Of the rewriting, for `originalOffset`. */
  moves: Uint32Array;
}

type Bytes = Uint8Array<ArrayBuffer>;

const meter = lazyTool(() => import('bytes:../generated/meter.wasm'));

/** Gives the metered program, or else what it uses that cannot be metered. With `threads`, any that it starts take turns. */
export async function meteredBytes(
  wasm: Bytes,
  harnessed: boolean,
  threads: boolean,
): Promise<[wasm: Bytes, moves: Bytes] | string> {
  // The meter trusts indices, and one beyond the module's own globals would reach the counters.
  if (!WebAssembly.validate(wasm)) return 'code that is not valid wasm';
  const tool = await WebAssembly.instantiate(await meter());
  return callTool<[Bytes, Bytes]>(tool, 'instrument', [wasm], Number(harnessed), Number(threads));
}

/** Like `meteredBytes`, and compiles them. */
export async function instrument(
  wasm: Bytes,
  harnessed: boolean,
  threads = false,
): Promise<Metered | string> {
  const outputs = await meteredBytes(wasm, harnessed, threads);
  if (typeof outputs === 'string') return outputs;
  return { module: await WebAssembly.compile(outputs[0]), moves: new Uint32Array(outputs[1].buffer) };
}
