/**
 * The bytes of files that are binary or long. A draft names them by their digest, which keeps it small enough to
 * store at every keystroke. They lie in the browser's cache storage, which has far more room than `localStorage`.
 */
import type { Attachment, Content, Draft } from './draft.ts';

export type Bytes = Uint8Array<ArrayBuffer>;
/** As a program takes them. */
export type Files = Record<string, string | Bytes>;

/** A file that has not been read yet. */
export interface Incoming {
  path: string;
  size: number;
  read(): Promise<Bytes>;
}

/** A longer text is not edited. */
export const MAX_TEXT_BYTES = 256 << 10;

const CACHE = 'tutti-attachments-1';
/** Another tab may still use an attachment that no stored draft names, so it is kept this long. */
const UNUSED_MS = 7 * 24 * 3600 * 1000;

/** Those that the browser would not store. They last as long as the page. */
const unstored = new Map<string, Bytes>();

const addressOf = (sha256: string) => new URL(`/attachments/${sha256}`, location.href);

/** `undefined` unless the bytes are UTF-8 text. A byte order mark stays, so that the text gives the same bytes again. */
export function asText(bytes: Uint8Array): string | undefined {
  if (bytes.includes(0)) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export async function attach(bytes: Bytes): Promise<Attachment> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
  try {
    const response = new Response(bytes, { headers: { 'stored-at': String(Date.now()) } });
    await (await caches.open(CACHE)).put(addressOf(sha256), response);
  } catch {
    unstored.set(sha256, bytes);
  }
  return { sha256, size: bytes.length };
}

/** What a draft holds for a file with these bytes. */
export async function contentOf(bytes: Bytes): Promise<Content> {
  return (bytes.length <= MAX_TEXT_BYTES ? asText(bytes) : undefined) ?? attach(bytes);
}

export const sizeOf = (content: Content) =>
  typeof content === 'string' ? new TextEncoder().encode(content).length : content.size;

/** The paths of the files that a reload would lose. */
export const unstoredIn = ({ files }: Draft) =>
  Object.entries(files).flatMap(([path, content]) =>
    typeof content !== 'string' && unstored.has(content.sha256) ? path : [],
  );

export async function bytesOf(path: string, content: Content): Promise<Bytes> {
  if (typeof content === 'string') return new TextEncoder().encode(content);
  const known = unstored.get(content.sha256);
  if (known) return known;
  const response = await caches.match(addressOf(content.sha256), { cacheName: CACHE }).catch(() => undefined);
  if (!response) throw new Error(`This browser no longer has ${path}. Add the file again, or delete it.`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function readFiles({ files }: Draft): Promise<Files> {
  const read = async ([path, content]: [string, Content]) =>
    [path, typeof content === 'string' ? content : await bytesOf(path, content)] as const;
  return Object.fromEntries(await Promise.all(Object.entries(files).map(read)));
}

/** Frees the room of those that nothing has needed for a while. */
export async function dropUnusedAttachments(): Promise<void> {
  const stored = [...Object.values(localStorage), ...Object.values(sessionStorage)].join();
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) {
    if (stored.includes(request.url.replace(/.*\//, ''))) continue;
    const storedAt = Number((await cache.match(request))?.headers.get('stored-at'));
    if (Date.now() - storedAt > UNUSED_MS) await cache.delete(request);
  }
}
