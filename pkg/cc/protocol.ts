// What the compiler's worker is asked, and what it answers. It does one build at a time.

import type { Files } from '../guest/files/system.ts';
import type { Built } from './driver.ts';

/** The release of `@yowasp/clang` whose files the toolchain knows. package.json pins the same. */
export const CLANG_VERSION = '22.0.0-git20695-13';
export const INSTALL_CLANG = `npm install @yowasp/clang@${CLANG_VERSION}`;

export type Progress =
  /** Only on the compiler's first use. Both numbers are bytes. */
  { phase: 'load'; loaded: number; total: number } | { phase: 'compile'; file: string } | { phase: 'link' };

export interface Request {
  /** The URL of that package's `llvm.core.wasm`. */
  clang: string;
  memoryBytes: number | undefined;
  /** As for mpicc. */
  args: string[];
  /** The only files that the build can see, or else the folder of the disk in which it runs. */
  place: { files: Files } | { cwd: string };
}

/** Every path of the disk that a build looked at, found or not, with a digest of what was there. */
export type Consulted = Record<string, string>;

/** `written` has the objects of a build in memory that does not link. */
export type Result = Built & { consulted?: Consulted; written?: Files };

export type Reply = { progress: Progress } | { result: Result } | { failure: string };
