/** Reads wasm-pack's output by its URL. Node's builds take `files.node.ts` in place of this. */

export async function read(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answers with status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Calls the glue's `init`, which fetches the wasm that lies beside it. */
export const withReadableUrls = <T>(init: () => T): T => init();
