// Shows Python the job's files, which all ranks of a machine share, in place of Emscripten's own.
// Only /lib, which holds Python and its packages and cannot be changed, /dev and /proc stay.

import { FileError, type FileSystem, type Stat } from '../guest/files/system.ts';
import { bytesAt, type Emscripten, errno, type FsNode, type FsStream } from './emscripten.ts';

const MODE = { folder: 0o040755, file: 0o100644, link: 0o120777 };
const WRITABLE = 0o222;
const [O_ACCMODE, O_CREAT, O_EXCL, O_APPEND] = [0o3, 0o100, 0o200, 0o2000];
const [SEEK_CUR, SEEK_END] = [1, 2];
const BLOCK_BYTES = 2 ** 16;
const REPLACED = ['home', 'tmp'];
/** Folders that stay, but in which Emscripten would let a job leave files for the next. */
const SEALED = ['/lib', '/dev', '/proc'];

interface Changes {
  size?: number;
  mtime?: number;
}

const modeOf = ({ directory, link }: Stat) => (link ? MODE.link : directory ? MODE.folder : MODE.file);

function attributesOf(stat: Stat) {
  const time = new Date(stat.modified ?? 0);
  const { size } = stat;
  const owner = { dev: 2, ino: Math.abs(stat.id), nlink: 1, uid: 0, gid: 0, rdev: 0 };
  const times = { atime: time, mtime: time, ctime: time };
  return {
    ...owner,
    ...times,
    mode: modeOf(stat),
    size,
    blksize: BLOCK_BYTES,
    blocks: Math.ceil(size / 512),
  };
}

/** `files` gives those of the job under way. */
export function mountFiles(module: Emscripten, files: () => FileSystem): void {
  const { FS } = module;
  const pathOf = (node: FsNode, name?: string) =>
    name === undefined ? FS.getPath(node) : `${FS.getPath(node).replace(/\/$/, '')}/${name}`;

  /** The operations, with their failures as Emscripten's. */
  const translated = (operations: Record<string, (...args: never[]) => unknown>) =>
    Object.fromEntries(
      Object.entries(operations).map(([name, operation]) => [
        name,
        (...args: never[]) => {
          try {
            return operation(...args);
          } catch (error) {
            throw error instanceof FileError ? errno(module, error.code) : error;
          }
        },
      ]),
    );

  const nodeOf = (parent: FsNode, name: string, mode: number) =>
    Object.assign(new FS.FSNode(parent, name, mode, 0), { node_ops: nodeOps, stream_ops: streamOps });

  function setAttributes(node: FsNode, { size, mtime }: Changes, handle?: number): void {
    if (typeof mtime === 'number') files().touch(pathOf(node), mtime);
    if (size === undefined) return;
    const opened = handle ?? files().open(pathOf(node), { write: true });
    try {
      files().resize(opened, size);
    } finally {
      if (handle === undefined) files().close(opened);
    }
  }

  const nodeOps: object = translated({
    getattr: (node: FsNode) => attributesOf(files().stat(pathOf(node), true)),
    setattr: (node: FsNode, changes: Changes) => setAttributes(node, changes),
    lookup: (parent: FsNode, name: string) =>
      nodeOf(parent, name, modeOf(files().stat(pathOf(parent, name), true))),
    mknod(parent: FsNode, name: string, mode: number) {
      const path = pathOf(parent, name);
      if (FS.isDir(mode)) files().makeDirectory(path);
      else if (!FS.isFile(mode)) throw new FileError('EPERM');
      else return nodeOf(parent, name, MODE.file);
      return nodeOf(parent, name, MODE.folder);
    },
    rename(node: FsNode, parent: FsNode, name: string) {
      if (parent.node_ops !== nodeOps) throw new FileError('EXDEV');
      files().rename(pathOf(node), pathOf(parent, name));
    },
    unlink: (parent: FsNode, name: string) => files().remove(pathOf(parent, name), false),
    rmdir: (parent: FsNode, name: string) => files().remove(pathOf(parent, name), true),
    readdir: (node: FsNode) => ['.', '..', ...files().list(pathOf(node))],
    readlink: (node: FsNode) => files().readLink(pathOf(node)),
  });

  const isFolder = (stream: FsStream) => FS.isDir(stream.node.mode);
  const read = (stream: FsStream, heap: ArrayBufferView, offset: number, length: number, at: number) => {
    const data = files().read(stream.shared.handle, at, length);
    bytesAt(heap, offset, length).set(data);
    return data.length;
  };
  const streamOps: object = translated({
    dup: (stream: FsStream) => stream.shared.descriptors++,
    close(stream: FsStream) {
      if (!isFolder(stream) && --stream.shared.descriptors === 0) files().close(stream.shared.handle);
    },
    getattr: (stream: FsStream) =>
      attributesOf(
        isFolder(stream) ? files().stat(pathOf(stream.node)) : files().statOpen(stream.shared.handle),
      ),
    setattr: (stream: FsStream, changes: Changes) =>
      setAttributes(stream.node, changes, stream.shared.handle),
    read,
    write(stream: FsStream, heap: ArrayBufferView, offset: number, length: number, at: number) {
      // A copy, since a view would be posted with the whole memory.
      files().write(
        stream.shared.handle,
        stream.flags & O_APPEND ? 'end' : at,
        bytesAt(heap, offset, length).slice(),
      );
      return length;
    },
    llseek(stream: FsStream, offset: number, whence: number) {
      const end = () => (isFolder(stream) ? 0 : files().statOpen(stream.shared.handle).size);
      const position = offset + (whence === SEEK_END ? end() : whence === SEEK_CUR ? stream.position : 0);
      if (position < 0) throw new FileError('EINVAL');
      return position;
    },
  });

  // Emscripten looks for a file, creates it and opens it in three steps, between which another rank could do the
  // same. So the file is made only here, in one step with the flags that the program gave.
  const { open, mayCreate } = FS;
  let isOpening = false;
  FS.mayCreate = (parent, name) => (isOpening && parent.node_ops === nodeOps ? 0 : mayCreate(parent, name));
  const openStream: typeof open = (...args) => {
    isOpening = true;
    try {
      return open(...args);
    } finally {
      isOpening = false;
    }
  };
  const { openHandle } = translated({
    openHandle(stream: FsStream, flags: number) {
      const { node } = stream;
      const [write, append] = [(flags & O_ACCMODE) !== 0, (flags & O_APPEND) !== 0];
      const mode = { write, append, create: (flags & O_CREAT) !== 0, exclusive: (flags & O_EXCL) !== 0 };
      Object.assign(stream.shared, { handle: files().open(pathOf(node), mode), descriptors: 1 });
    },
  }) as { openHandle(stream: FsStream, flags: number): void };
  FS.open = (path, flags, mode) => {
    const stream = openStream(path, flags, mode);
    if (stream.stream_ops !== streamOps || isFolder(stream)) return stream;
    try {
      openHandle(stream, typeof flags === 'number' ? flags : stream.flags);
    } catch (error) {
      FS.streams[stream.fd] = null;
      throw error;
    }
    return stream;
  };

  const seal = (node: FsNode) => {
    if (FS.isDir(node.mode)) Object.values(node.contents ?? {}).forEach(seal);
    if (FS.isDir(node.mode) || FS.isFile(node.mode)) node.mode &= ~WRITABLE;
  };
  for (const path of SEALED) seal(FS.lookupPath(path).node);
  for (const name of REPLACED) FS.hashRemoveNode(FS.lookupPath(`/${name}`).node);
  Object.assign(FS.root, { node_ops: nodeOps, stream_ops: streamOps });
  FS.currentPath = '/';
  // Emscripten would remember a renamed file, which another rank may then remove.
  const remember = FS.hashAddNode;
  FS.hashAddNode = (node) => node.node_ops === nodeOps || remember(node);
}
