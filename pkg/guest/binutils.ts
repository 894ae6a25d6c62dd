// Calls the tools of binutils/, which are wasm modules. binutils/common/src/call.rs is the other side.

interface ToolExports {
  memory: WebAssembly.Memory;
  add_input(length: number): number;
  output_count(): number;
  output_start(index: number): number;
  output_len(index: number): number;
}

type Bytes = Uint8Array<ArrayBuffer>;

/** A function that gives a tool's module, which it loads once. */
export function lazyTool(
  asset: () => Promise<{ default(): Promise<Bytes> }>,
): () => Promise<WebAssembly.Module> {
  let module: WebAssembly.Module | undefined;
  return async () => (module ??= await WebAssembly.compile(await (await asset()).default()));
}

/** Calls the export `name`. Gives its outputs, or the reason why it failed. */
export function callTool<Outputs extends Bytes[] = [Bytes]>(
  tool: WebAssembly.Instance,
  name: string,
  inputs: Uint8Array[],
  ...numbers: number[]
): Outputs | string {
  const { memory, add_input, output_count, output_start, output_len } =
    tool.exports as unknown as ToolExports;
  for (const input of inputs) {
    const start = add_input(input.length) >>> 0;
    new Uint8Array(memory.buffer).set(input, start);
  }
  const succeeded = (tool.exports[name] as (...numbers: number[]) => number)(...numbers);
  const outputs = Array.from({ length: output_count() }, (_, index) =>
    new Uint8Array(memory.buffer, output_start(index) >>> 0, output_len(index)).slice(),
  );
  return succeeded ? (outputs as Outputs) : new TextDecoder().decode(outputs[0]);
}

/**
 * Where the instruction at `offset` lay before a tool rewrote its module. `moves` are pairs of offsets: from the first
 * on, the code comes from the second.
 */
export function originalOffset(moves: Uint32Array, offset: number): number {
  let at = moves.length - 2;
  while (at > 0 && (moves[at] as number) > offset) at -= 2;
  const original = (moves[at + 1] ?? 0) + offset - (moves[at] ?? 0);
  const isAdded = original >= (moves[at + 3] ?? Number.POSITIVE_INFINITY);
  // Added code, such as the meter's check at the head of a loop, counts as the next branch or call.
  // The first instruction often has no line.
  return isAdded ? (moves[at + 5] ?? original) : original;
}
