// A job's files and standard input, kept on the thread that started it.

import { TuttiError } from '../../error.ts';
import { isBytes } from '../../values/realm.ts';
import { mapFolder } from '../folder.ts';
import { type BulkFiles, bulkOf } from './bulk.ts';
import { DEFAULT_QUOTA, MemoryFiles } from './memory.ts';
import type { CurrentFolder } from './paths.ts';
import { type FileCall, serveFileCall } from './remote.ts';
import { type InputFile, inputOf, PIPES, type Streams } from './streams.ts';
import { type FileSystem, type Files, mount } from './system.ts';

interface FileOptions {
  files?: Files | undefined;
  folder?: string | undefined;
  onFiles?: ((written: Record<string, Uint8Array>, missing: string[]) => void) | undefined;
  streams?: Streams | undefined;
}

const MAX_MISSING = 100;

/** Refuses what a program in this language cannot be started with. */
export function checkArgs(language: string, args: unknown, options: FileOptions): asserts args is string[] {
  const invalid = (rest: string) => new TuttiError('invalid-argument', `a ${language} program${rest}`);
  if (!Array.isArray(args) || !args.every((arg) => typeof arg === 'string'))
    throw invalid("'s args must be an array of strings, as in ['100', 'input.txt']");
  if (options.folder !== undefined && options.files) throw invalid(' takes `files` or `folder`, not both');
}

/** Input that is given whole is a file, as if it were redirected. An iterable is a pipe. */
function streamsFor(stdin: unknown = ''): Streams {
  if (typeof stdin === 'string') return streamsFor(new TextEncoder().encode(stdin));
  return isBytes(stdin) ? { ...PIPES, stdin: inputOf(stdin) } : PIPES;
}

export class JobFiles {
  readonly system: FileSystem;
  /** If the job has a real folder. */
  readonly current: CurrentFolder | undefined;
  /** As the ranks are told of them. */
  readonly streams: Streams<'file'>;
  readonly #memory: MemoryFiles;
  readonly #bulk: BulkFiles;
  readonly #input: InputFile | undefined;
  readonly #onFiles: FileOptions['onFiles'];
  readonly #open = new Set<number>();
  readonly #missing = new Set<string>();
  #isClosed = false;

  /** Files in memory lie in the folder `home`, or else at the root. */
  constructor({ files, folder, onFiles, streams }: FileOptions, stdin: unknown, home?: string) {
    this.#memory = new MemoryFiles({ ...(!home && { 'tmp/': '' }), ...files }, DEFAULT_QUOTA, !home);
    const inMemory = home
      ? mount(new MemoryFiles({ 'tmp/': '', [`${home}/`]: '' }), home, this.#memory)
      : this.#memory;
    const mapped = folder === undefined ? undefined : mapFolder(folder);
    this.system = mapped?.files ?? inMemory;
    this.current = mapped?.current;
    this.#bulk = bulkOf(this.system);
    const own = streams ?? streamsFor(stdin);
    this.#input = typeof own.stdin === 'string' ? undefined : own.stdin;
    this.streams = { ...own, stdin: typeof own.stdin === 'string' ? own.stdin : 'file' };
    this.#onFiles = onFiles;
  }

  readonly #tracked: Pick<FileSystem, 'open' | 'close'> = {
    open: (path, mode) => {
      if (this.#missing.size < MAX_MISSING) this.#missing.add(path.slice(1));
      const handle = this.system.open(path, mode);
      this.#missing.delete(path.slice(1));
      this.#open.add(handle);
      return handle;
    },
    close: (handle) => {
      this.#open.delete(handle);
      this.system.close(handle);
    },
  };

  /** The caller then wakes the rank. */
  serve(call: FileCall): void {
    if (this.#isClosed) return;
    const files = call.method in this.#tracked ? this.#tracked : this.system;
    serveFileCall({ files, bulk: this.#bulk, input: this.#input }[call.target] ?? files, call);
  }

  close(): void {
    this.#isClosed = true;
    // A rank that was stopped has closed nothing.
    for (const handle of this.#open) this.#tracked.close(handle);
    this.#onFiles?.(this.#memory.written(), [...this.#missing]);
  }
}
