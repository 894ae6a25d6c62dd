/** The twin of `files.ts`. Node's `fetch` reads no file. */
import { readFile } from 'node:fs/promises';
import type * as Browser from './files.ts';

export const read: typeof Browser.read = (url) => readFile(url);

/** `init` calls `fetch` before its first `await`, so nothing else sees the stand-in. It takes bytes for a response. */
export const withReadableUrls: typeof Browser.withReadableUrls = (init) => {
  const original = Object.getOwnPropertyDescriptor(globalThis, 'fetch') ?? { value: undefined };
  Object.defineProperty(globalThis, 'fetch', { value: read, configurable: true });
  try {
    return init();
  } finally {
    Object.defineProperty(globalThis, 'fetch', original);
  }
};
