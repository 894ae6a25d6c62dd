/** Takes a project, or what a run wrote, out of the browser. */
import { download } from '../ui/download.ts';
import { type Bytes, bytesOf } from './attachments.ts';
import { type Draft, draftFormat } from './draft.ts';
import { baseName, isFolder } from './files.ts';
import { SETTINGS_FILE } from './open.ts';

declare global {
  /** Only Chromium has it. */
  var showDirectoryPicker:
    | ((options: { mode: 'readwrite' }) => Promise<FileSystemDirectoryHandle>)
    | undefined;
}

export const canSaveFolders = globalThis.showDirectoryPicker !== undefined;

const nameOf = ({ main }: Draft) => baseName(main).replace(/\.[^.]*$/, '');

/** The files as they are, and the settings in one more. */
async function filesOf({ files, ...settings }: Draft): Promise<Record<string, Bytes>> {
  const json = `${JSON.stringify({ version: draftFormat.version, ...settings }, null, 2)}\n`;
  const entries = Object.entries({ ...files, [SETTINGS_FILE]: json });
  return Object.fromEntries(
    await Promise.all(entries.map(async ([path, content]) => [path, await bytesOf(path, content)])),
  );
}

/** With no type, the browser might add an ending to the name. */
export const saveFile = (path: string, bytes: Uint8Array) =>
  download(baseName(path), new Blob([bytes as Bytes], { type: 'application/octet-stream' }));

export async function saveFilesAsZip(name: string, files: Record<string, Uint8Array>): Promise<void> {
  const { writeZip } = await import('./zip.ts');
  download(`${name}.zip`, await writeZip(files));
}

export const saveAsZip = async (draft: Draft) => saveFilesAsZip(nameOf(draft), await filesOf(draft));

/** Makes a new folder inside the one that the reader picks, so nothing is written over. Gives its path. */
export async function saveAsFolder(draft: Draft): Promise<string | undefined> {
  const parent = await showDirectoryPicker?.({ mode: 'readwrite' }).catch((error) => {
    if (error.name !== 'AbortError') throw error;
  });
  if (!parent) return undefined;
  const files = await filesOf(draft);
  // Most disks do not tell capitals from small letters.
  const taken = new Set<string>();
  for await (const name of parent.keys()) taken.add(name.toLowerCase());
  let name = nameOf(draft);
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${nameOf(draft)}-${count}`;
  for (const [path, bytes] of Object.entries(files)) {
    let folder = parent;
    for (const part of [name, ...path.split('/').slice(0, -1)])
      folder = await folder.getDirectoryHandle(part, { create: true });
    if (isFolder(path)) continue;
    const file = await (await folder.getFileHandle(baseName(path), { create: true })).createWritable();
    await file.write(bytes);
    await file.close();
  }
  return `${parent.name}/${name}`;
}
