/** Zip files, read and written with the browser's own compression. */
import {
  BlobReader,
  BlobWriter,
  configure,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import type { Bytes, Incoming } from './attachments.ts';
import { isFolder } from './files.ts';

configure({ useWebWorkers: false });

/** Nothing is unpacked until an entry is read. */
export async function readZip(zip: File): Promise<Incoming[]> {
  const damaged = (cause: unknown): never => {
    throw new Error(`${zip.name} is damaged, or is not a zip. Unpack it yourself, and open the folder.`, {
      cause,
    });
  };
  // The project's own rules for names apply later.
  const reader = new ZipReader(new BlobReader(zip), { checkCrc32: true, filenameValidation: 'tolerant' });
  const entries = await reader.getEntries().catch(damaged);
  if (entries.some(({ encrypted }) => encrypted))
    throw new Error(`${zip.name} has a password. Unpack it yourself, and open the folder.`);
  return entries.map((entry) => ({
    // Some of Windows's tools write its own separator.
    path: entry.filename.replaceAll('\\', '/').replace(/^\.\//, ''),
    size: entry.uncompressedSize,
    read: async () =>
      entry.directory
        ? new Uint8Array()
        : (entry.getData(new Uint8ArrayWriter()).catch(damaged) as Promise<Bytes>),
  }));
}

export async function writeZip(files: Record<string, Uint8Array>): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter('application/zip'));
  for (const [path, bytes] of Object.entries(files)) {
    if (isFolder(path)) await writer.add(path, undefined, { directory: true });
    else await writer.add(path, new Uint8ArrayReader(bytes));
  }
  return writer.close();
}
