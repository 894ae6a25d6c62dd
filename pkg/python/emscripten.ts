// The parts of Pyodide's Emscripten module that are used here, for which its package has no types.

export interface FsNode {
  parent: FsNode;
  name: string;
  mode: number;
  rdev: number;
  node_ops: object;
  stream_ops: object;
  /** A folder's entries, in the file system that Emscripten keeps in memory. */
  contents?: Record<string, FsNode>;
}

export interface FsStream {
  fd: number;
  node: FsNode;
  flags: number;
  position: number;
  seekable: boolean;
  tty?: object | undefined;
  stream_ops: object;
  /** Common to a descriptor and its duplicates. */
  shared: { handle: number; descriptors: number };
}

export interface Fs {
  root: FsNode;
  streams: (FsStream | null)[];
  currentPath: string;
  ErrnoError: new (errno: number) => object;
  FSNode: new (parent: FsNode, name: string, mode: number, device: number) => FsNode;
  /** Gives an error's number, or 0. */
  mayCreate(parent: FsNode, name: string): number;
  hashAddNode(node: FsNode): void;
  hashRemoveNode(node: FsNode): void;
  getPath(node: FsNode): string;
  lookupPath(path: string): { node: FsNode };
  isDir(mode: number): boolean;
  isFile(mode: number): boolean;
  makedev(major: number, minor: number): number;
  mkdev(path: string, device: number): void;
  registerDevice(device: number, operations: object): void;
  mkdirTree(path: string): void;
  writeFile(path: string, data: Uint8Array | string, options?: { canOwn: boolean }): void;
  open(path: string, flags: string | number, mode?: number): FsStream;
}

export interface Emscripten {
  FS: Fs;
  ERRNO_CODES: Record<string, number>;
  API: { sitePackages: string };
  memory: WebAssembly.Memory;
  wasmTable: WebAssembly.Table;
  /** The addresses of symbols, and the shared libraries that are loaded. */
  GOT: Record<string, WebAssembly.Global>;
  LDSO: Record<'loadedLibsByName' | 'loadedLibsByHandle', Record<string, { global: boolean }>>;
  mergeLibSymbols(symbols: WebAssembly.ModuleImports): void;
  stringToNewUTF8(text: string): number;
  UTF8ToString(address: number): string;
  /** The Python objects that JavaScript has been given, once that is traced. */
  pyproxy_alloc_map: Map<unknown, unknown>;
  enable_pyproxy_allocation_tracing(): void;
  /** The table of JavaScript values that Python holds. Reading past its end throws. */
  __hiwire_get(index: number): unknown;
  __hiwire_set(index: number, value: unknown): void;
  _hiwire_num_refs(): number;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _dlopen(path: number, flags: number): number;
  _PyGILState_Ensure(): number;
  _PyGILState_Release(state: number): void;
  _PyImport_ImportModule(name: number): number;
  _PyObject_GetAttrString(object: number, name: number): number;
  _PyObject_CallOneArg(callable: number, argument: number): number;
  _PyUnicode_FromString(text: number): number;
  _PyUnicode_AsUTF8(text: number): number;
  _PyErr_Print(): void;
  _Py_DecRef(object: number): void;
  _Py_FinalizeEx(): number;
}

export const errno = ({ FS, ERRNO_CODES }: Emscripten, code: string): object =>
  new FS.ErrnoError(ERRNO_CODES[code] ?? (ERRNO_CODES.EIO as number));

/** The bytes that Emscripten passes to a stream's `read` or `write`. */
export const bytesAt = (heap: ArrayBufferView, offset: number, length: number): Uint8Array =>
  new Uint8Array(heap.buffer, heap.byteOffset + (offset >>> 0), length);
