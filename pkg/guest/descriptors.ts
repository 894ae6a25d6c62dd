// The kinds of file descriptor that a WASI program can hold: a stream, a file and a folder.
// Their methods report a failure by throwing a `FileError`, which `wasi.ts` turns into an errno.

import { Fd, wasi } from '@bjorn3/browser_wasi_shim';
import type { Paths } from './files/paths.ts';
import type { InputFile, StreamKind } from './files/streams.ts';
import { FileError, type FileSystem, type Stat } from './files/system.ts';

const ALL_RIGHTS = 2n ** 30n - 1n;
const READ = BigInt(wasi.RIGHTS_FD_READ);
const WRITE = BigInt(wasi.RIGHTS_FD_WRITE);
const SEEK = BigInt(wasi.RIGHTS_FD_SEEK | wasi.RIGHTS_FD_TELL);
const FOLLOW_LINKS = 1;

function fdstat(filetype: number, rights: bigint, flags = 0) {
  const stat = new wasi.Fdstat(filetype, flags);
  stat.fs_rights_base = stat.fs_rights_inherited = rights;
  return { ret: 0, fdstat: stat };
}

function typeOf({ directory, link, special }: Stat): number {
  if (link) return wasi.FILETYPE_SYMBOLIC_LINK;
  if (directory) return wasi.FILETYPE_DIRECTORY;
  return special ? wasi.FILETYPE_CHARACTER_DEVICE : wasi.FILETYPE_REGULAR_FILE;
}
const inodeOf = (stat: Stat) => BigInt.asUintN(64, BigInt(stat.id));

/** Where a `filestat` has its size and its three times. */
const [SIZE_AT, TIMES_AT] = [32, [40, 48, 56]];

/** The shim writes the times at wrong offsets, and over the size. */
class Filestat extends wasi.Filestat {
  override write_bytes(view: DataView, at: number): void {
    super.write_bytes(view, at);
    view.setBigUint64(at + SIZE_AT, this.size, true);
    for (const offset of TIMES_AT) view.setBigUint64(at + offset, this.mtim, true);
  }
}

function filestat(stat: Stat) {
  const result = new Filestat(inodeOf(stat), typeOf(stat), BigInt(stat.size));
  result.nlink = 1n;
  result.mtim = BigInt.asUintN(64, BigInt(Math.round((stat.modified ?? 0) * 1000)) * 1000n);
  return { ret: 0, filestat: result };
}

function position(offset: bigint): number {
  if (offset < 0n || offset > Number.MAX_SAFE_INTEGER) throw new FileError('EINVAL');
  return Number(offset);
}

/** A descriptor as plain data, from which another thread makes its own copy. */
export type Description = null | {
  device?: string | undefined;
  folder?: string;
  isRoot?: boolean;
  handle?: number | undefined;
  rights?: string;
  flags?: number;
  position?: number | undefined;
};

/** The table of a process that has several threads. */
export interface SharedDescriptors {
  /** Whether this thread's copy is up to date. */
  isCurrent(): boolean;
  /** With the table locked: renews the copy if it must, calls `action`, and publishes what that has changed. */
  using<T>(restore: (table: Description[]) => void, action: () => T, describe: () => Description[]): T;
}

export abstract class Descriptor extends Fd {
  /** Its path, if it was opened as a device. */
  device: string | undefined;

  abstract describe(): Description;
}

export function restore(description: NonNullable<Description>, namespace: Namespace): Descriptor {
  const { device, folder, isRoot, handle = 0, rights = '0', flags = 0, position } = description;
  if (folder !== undefined) return isRoot ? new Root(namespace) : new Folder(namespace, folder);
  const descriptor =
    openDevice(namespace, device) ?? new File(openFile(namespace.files, handle), BigInt(rights), flags);
  if (descriptor instanceof File) descriptor.moveTo(position);
  return descriptor;
}

export function openDevice({ devices }: Pick<Namespace, 'devices'>, path = ''): Descriptor | undefined {
  const descriptor = devices.get(path)?.();
  return descriptor && Object.assign(descriptor, { device: path });
}

export interface Device {
  /** Returns at most `length` bytes, and none at the end. */
  read?(length: number): Uint8Array;
  write?(data: Uint8Array): void;
}

/** The C library takes a character device that cannot seek for a terminal. WASI has no type for a pipe. */
export class Stream extends Descriptor {
  readonly #kind: StreamKind;
  readonly #device: Device;

  constructor(kind: StreamKind, device: Device) {
    super();
    this.#kind = kind;
    this.#device = device;
  }

  describe(): Description {
    return { device: this.device };
  }

  get #type(): number {
    return this.#kind === 'pipe' ? wasi.FILETYPE_UNKNOWN : wasi.FILETYPE_CHARACTER_DEVICE;
  }

  override fd_fdstat_get() {
    return fdstat(this.#type, READ | WRITE | (this.#kind === 'device' ? SEEK : 0n));
  }

  override fd_filestat_get() {
    return { ret: 0, filestat: new Filestat(0n, this.#type, 0n) };
  }

  override fd_seek() {
    return this.fd_tell();
  }

  override fd_tell() {
    if (this.#kind !== 'device') throw new FileError('ESPIPE');
    return { ret: 0, offset: 0n };
  }

  override fd_read(length: number) {
    return { ret: 0, data: (length > 0 && this.#device.read?.(length)) || new Uint8Array() };
  }

  override fd_write(data: Uint8Array) {
    if (data.length > 0) this.#device.write?.(data);
    return { ret: 0, nwritten: data.length };
  }
}

/** What a descriptor can do with its file. */
interface OpenFile {
  handle?: number;
  stat(): Stat;
  /** The descriptor's first position. */
  start(): number;
  read(at: number, length: number): Uint8Array;
  write(at: number | 'end', data: Uint8Array): number;
  resize(size: number): void;
  close(): void;
}

const openFile = (files: FileSystem, handle: number): OpenFile => ({
  handle,
  stat: () => files.statOpen(handle),
  start: () => 0,
  read: (at, length) => files.read(handle, at, length),
  write: (at, data) => files.write(handle, at, data),
  resize: (size) => files.resize(handle, size),
  close: () => files.close(handle),
});

export function openInput({ size, start, read }: InputFile): Descriptor {
  const stat = () => ({ id: 0, directory: false, size: size() });
  const refuse = () => {
    throw new FileError('EBADF');
  };
  return new File({ stat, start, read, write: refuse, resize: refuse, close() {} }, READ | SEEK, 0);
}

class File extends Descriptor {
  readonly #file: OpenFile;
  readonly #rights: bigint;
  #flags: number;
  #moved: number | undefined;
  #special: boolean | undefined;

  constructor(file: OpenFile, rights: bigint, flags: number) {
    super();
    this.#file = file;
    this.#rights = rights;
    this.#flags = flags;
  }

  describe(): Description {
    const { device } = this;
    return {
      device,
      handle: this.#file.handle,
      rights: `${this.#rights}`,
      flags: this.#flags,
      position: this.#moved,
    };
  }

  moveTo(position: number | undefined): void {
    this.#moved = position;
  }

  get #position(): number {
    return this.#moved ?? this.#file.start();
  }

  /** Told that a pipe can seek, clang would go back to fill in sizes, and so garble its output. */
  #requirePositions(): void {
    this.#special ??= this.#file.stat().special ?? false;
    if (this.#special) throw new FileError('ESPIPE');
  }

  #allowing(right: bigint): OpenFile {
    if (!(this.#rights & right)) throw new FileError('EBADF');
    return this.#file;
  }

  override fd_fdstat_get() {
    return fdstat(wasi.FILETYPE_REGULAR_FILE, this.#rights, this.#flags);
  }

  override fd_fdstat_set_flags(flags: number) {
    this.#flags = flags;
    return 0;
  }

  override fd_filestat_get() {
    return filestat(this.#file.stat());
  }

  override fd_filestat_set_size(size: bigint) {
    this.#allowing(WRITE).resize(position(size));
    return 0;
  }

  override fd_pread(length: number, offset: bigint) {
    return { ret: 0, data: this.#allowing(READ).read(position(offset), length) };
  }

  override fd_read(length: number) {
    const at = this.#position;
    const result = this.fd_pread(length, BigInt(at));
    this.#moved = at + result.data.length;
    return result;
  }

  override fd_pwrite(data: Uint8Array, offset: bigint) {
    this.#allowing(WRITE).write(position(offset), data);
    return { ret: 0, nwritten: data.length };
  }

  override fd_write(data: Uint8Array) {
    const at = this.#flags & wasi.FDFLAGS_APPEND ? 'end' : this.#position;
    this.#moved = this.#allowing(WRITE).write(at, data);
    return { ret: 0, nwritten: data.length };
  }

  override fd_seek(offset: bigint, whence: number) {
    this.#requirePositions();
    if (whence === wasi.WHENCE_END) offset += BigInt(this.#file.stat().size);
    if (whence === wasi.WHENCE_CUR) offset += BigInt(this.#position);
    this.#moved = position(offset);
    return { ret: 0, offset };
  }

  override fd_tell() {
    this.#requirePositions();
    return { ret: 0, offset: BigInt(this.#position) };
  }

  override fd_close() {
    this.#file.close();
    return 0;
  }
}

/** All that the folders of a process can open. */
export interface Namespace {
  files: FileSystem;
  paths: Paths;
  /** By their paths, such as `/dev/null`. */
  devices: Map<string, () => Descriptor>;
}

export class Folder extends Descriptor {
  readonly #namespace: Namespace;
  readonly #files: FileSystem;
  readonly #path: string;
  /** Every name that has been listed. Its index is its position for `seekdir`, so it stays when others are removed. */
  #names: string[] = [];

  constructor(namespace: Namespace, path: string) {
    super();
    this.#namespace = namespace;
    this.#files = namespace.files;
    this.#path = path;
  }

  describe(): Description {
    return { folder: this.#path, isRoot: this instanceof Root };
  }

  resolve(path: string): string {
    return this.#namespace.paths.from(this.#path, path);
  }

  override fd_prestat_get() {
    return { ret: 0, prestat: wasi.Prestat.dir(this.#path) };
  }

  override fd_fdstat_get() {
    return fdstat(wasi.FILETYPE_DIRECTORY, ALL_RIGHTS);
  }

  override fd_filestat_get() {
    return filestat(this.#files.stat(this.#path));
  }

  /** The folder is listed at the start and at each `rewinddir`. A name that has gone since is passed over. */
  override fd_readdir_single(cookie: bigint) {
    if (cookie === 0n || this.#names.length === 0)
      this.#names = [...new Set([...this.#names, '.', '..', ...this.#files.list(this.#path)])];
    for (let index = position(cookie); index < this.#names.length; index++) {
      const name = this.#names[index] as string;
      const entry = this.#entry(name);
      if (entry) return { ret: 0, dirent: new wasi.Dirent(BigInt(index + 1), entry.inode, name, entry.type) };
    }
    return { ret: 0, dirent: null };
  }

  #entry(name: string): { inode: bigint; type: number } | undefined {
    try {
      const stat = this.#files.stat(this.resolve(name), true);
      return { inode: inodeOf(stat), type: typeOf(stat) };
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      // A name that is not UTF-8 cannot be opened, but to leave it out would hide that.
      const isGone = error.code === 'ENOENT' && !name.includes('\uFFFD');
      return isGone ? undefined : { inode: 1n, type: wasi.FILETYPE_UNKNOWN };
    }
  }

  override path_filestat_get(lookup: number, path: string) {
    const ofLink = !(lookup & FOLLOW_LINKS) && !/\/\.?$/.test(path);
    const resolved = this.resolve(path);
    const device = this.#namespace.devices.get(resolved);
    return device ? device().fd_filestat_get() : filestat(this.#files.stat(resolved, ofLink));
  }

  override path_filestat_set_times(
    _lookup: number,
    path: string,
    _accessed: bigint,
    modified: bigint,
    which: number,
  ) {
    if (which & wasi.FSTFLAGS_MTIM) this.#files.touch(this.resolve(path), Number(modified / 1000n) / 1000);
    else if (which & wasi.FSTFLAGS_MTIM_NOW) this.#files.touch(this.resolve(path), Date.now());
    else this.#files.stat(this.resolve(path));
    return 0;
  }

  override path_readlink(path: string) {
    return { ret: 0, data: this.#files.readLink(this.resolve(path)) };
  }

  override path_open(
    lookup: number,
    name: string,
    how: number,
    rights: bigint,
    _inherited: bigint,
    flags: number,
  ): { ret: number; fd_obj: Fd } {
    const path = this.resolve(name);
    const device = openDevice(this.#namespace, path);
    if (device) return { ret: 0, fd_obj: device };
    if (!(lookup & FOLLOW_LINKS) && this.#entry(name)?.type === wasi.FILETYPE_SYMBOLIC_LINK)
      throw new FileError('ELOOP');
    if (how & wasi.OFLAGS_DIRECTORY) {
      if (!this.#files.stat(path).directory) throw new FileError('ENOTDIR');
      return { ret: 0, fd_obj: new Folder(this.#namespace, path) };
    }
    const handle = this.#files.open(path, {
      write: (rights & WRITE) !== 0n,
      create: (how & wasi.OFLAGS_CREAT) !== 0,
      exclusive: (how & wasi.OFLAGS_EXCL) !== 0,
      truncate: (how & wasi.OFLAGS_TRUNC) !== 0,
      append: (flags & wasi.FDFLAGS_APPEND) !== 0,
    });
    return { ret: 0, fd_obj: new File(openFile(this.#files, handle), rights, flags) };
  }

  override path_create_directory(path: string) {
    this.#files.makeDirectory(this.resolve(path));
    return 0;
  }

  override path_unlink_file(path: string) {
    this.#files.remove(this.resolve(path), false);
    return 0;
  }

  override path_remove_directory(path: string) {
    this.#files.remove(this.resolve(path), true);
    return 0;
  }
}

/** The descriptor that a program starts with, through which its C library reaches every path. */
export class Root extends Folder {
  readonly #paths: Paths;

  constructor(namespace: Namespace) {
    super(namespace, '/');
    this.#paths = namespace.paths;
  }

  override resolve(path: string): string {
    return this.#paths.fromRoot(path);
  }
}
