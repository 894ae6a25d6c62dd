/** A draft as text for a link: the format's version, a dot, and base64url of the deflated JSON. */
import { bytesOf, contentOf, sizeOf } from './attachments.ts';
import { type Content, type Draft, draftFormat, MAX_FILES } from './draft.ts';

const { version: VERSION } = draftFormat;
/** Of the JSON. A short link can inflate to a thousand times its size. */
const MAX_BYTES = 256 << 10;
const TOO_LONG = `A link holds at most ${MAX_BYTES >> 10} KiB of program and input. Delete the files that the program does not need, or pass the project on as a zip.`;

const toBase64url = (bytes: Uint8Array) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');

const fromBase64url = (text: string) =>
  Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (c) => c.charCodeAt(0));

/** In a link, an attachment brings its bytes along. */
type Carried = string | { base64url: string };

async function convertFiles<From, To>(
  files: Record<string, From>,
  convert: (content: From, path: string) => Promise<To>,
): Promise<Record<string, To>> {
  const entries = Object.entries(files).map(async ([path, content]) => [path, await convert(content, path)]);
  return Object.fromEntries(await Promise.all(entries));
}

const carry = async (content: Content, path: string): Promise<Carried> =>
  typeof content === 'string' ? content : { base64url: toBase64url(await bytesOf(path, content)) };

const receive = async (content: Carried): Promise<Content> =>
  typeof content === 'string' ? content : contentOf(fromBase64url(content.base64url));

export async function encodeDraft(draft: Draft): Promise<string> {
  if (Object.values(draft.files).some((content) => sizeOf(content) > MAX_BYTES)) throw new Error(TOO_LONG);
  const json = new Blob([JSON.stringify({ ...draft, files: await convertFiles(draft.files, carry) })]);
  if (json.size > MAX_BYTES) throw new Error(TOO_LONG);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  return `${VERSION}.${toBase64url(new Uint8Array(packed))}`;
}

export async function decodeDraft(code: string): Promise<Draft> {
  const [version, base64 = ''] = code.split('.');
  if (Number(version) > VERSION) {
    throw new Error(
      `This link is from a newer playground: it has format ${version}, and this one reads ${VERSION}.`,
    );
  }
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_BYTES) stream.terminate();
      else stream.enqueue(chunk);
    },
  });
  try {
    const json = new Blob([fromBase64url(base64)])
      .stream()
      .pipeThrough(new DecompressionStream('deflate'))
      .pipeThrough(limit);
    const { files = {}, ...settings } = await new Response(json).json();
    const draft =
      Number(version) >= 1 &&
      Object.keys(files).length <= MAX_FILES &&
      draftFormat.read({ ...settings, files: await convertFiles(files, receive) }, Number(version));
    if (draft) return draft;
  } catch {
    // Whichever step failed, the reader can do only one thing about it.
  }
  throw new Error(
    size > MAX_BYTES ? TOO_LONG : 'This link is damaged. It may have been cut short; ask for it again.',
  );
}
