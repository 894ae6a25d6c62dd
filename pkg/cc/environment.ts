// Where a browser finds the compiler. Node builds take `environment.node.ts` in its place.

/**
 * The package beside this one in node_modules, as seen from dist/browser. Bundlers that follow this form
 * of URL copy the file, and only into apps that import `tutti-mpi/cc`.
 */
export function installedClang(): string {
  return new URL('../../../@yowasp/clang/gen/llvm.core.wasm', import.meta.url).href;
}

/** What a relative `clangUrl` is relative to. */
export const baseUrl = (): string => globalThis.document?.baseURI ?? location.href;
