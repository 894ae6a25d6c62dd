/** What `tutti run` does for C: compiles a source or reads a linked program, and sets up its files. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { OPENMP_IF_INCLUDED } from '../cc/arguments.ts';
import { buildCached } from '../cc/cache.ts';
import { TuttiError } from '../error.ts';
import { isWasm } from '../guest/binary.ts';
import type { WasmProgram } from '../guest/launch.ts';
import { ownStreams } from './c-streams.ts';
import { showStatus } from './streams.ts';

export interface CFlags {
  check?: boolean;
  cflags?: string[];
  dir?: string;
}

/** Splits `--cflags` at spaces, except those in quotes. */
export function addCflags(text: string, earlier: string[] = []): string[] {
  const words = text.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? [];
  return [...earlier, ...words.map((word) => word.replace(/(['"])(.*?)\1/g, '$2'))];
}

/** Files in memory surprise whoever expects the disk, so the command says when it mattered. */
function explainFiles(written: Record<string, Uint8Array>, missing: string[]): void {
  const list = (names: string[]) =>
    names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
  // In memory the current folder is the root, so either may have been meant.
  const unseen = missing.flatMap((name) => [name, `/${name}`].find(existsSync) ?? []);
  const lost = Object.keys(written).filter((name) => !name.startsWith('tmp/'));
  if (unseen.length > 0)
    console.error(`note: the program cannot see ${list(unseen)}; add --dir . to give it this folder`);
  if (lost.length > 0)
    console.error(`note: the program wrote ${list(lost)} in memory only; add --dir . to keep its files`);
}

export const SOURCE_EXTENSIONS = ['.c', '.cpp', '.cc', '.cxx', '.c++'];

/** What a program at `path` spawns as `command`: a linked program or a source, in the current folder or beside it. */
async function findSpawned(
  command: string,
  path: string,
  flags: CFlags,
): Promise<WasmProgram['wasm'] | undefined> {
  const isFile = (name: string) => existsSync(name) && statSync(name).isFile();
  for (const place of [command, join(dirname(path), basename(command))]) {
    const bytes = isFile(place) && readFileSync(place);
    if (bytes && isWasm(bytes)) return bytes;
    const stem = place.slice(0, place.length - extname(place).length);
    const source = SOURCE_EXTENSIONS.map((extension) => stem + extension).find(isFile);
    if (source) return compileSource(source, flags);
  }
  return undefined;
}

export function programOf(wasm: WasmProgram['wasm'], name: string, flags: CFlags): WasmProgram {
  const { dir } = flags;
  const env = process.env as Record<string, string>;
  return {
    wasm,
    name,
    env: { ...env },
    findProgram: (command) => findSpawned(command, name, flags),
    streams: ownStreams(),
    ...(dir === undefined ? { onFiles: explainFiles } : { folder: dir }),
  };
}

/** Each diagnostic starts its line, where editors look for a file and a position. */
export const buildFailure = (diagnostics: string) =>
  new TuttiError('compile-error', `the build failed\n${diagnostics.trimEnd()}`);

export async function compileSource(path: string, flags: CFlags): Promise<Uint8Array<ArrayBuffer>> {
  const args = [path, OPENMP_IF_INCLUDED, ...(flags.check ? ['--check'] : []), ...(flags.cflags ?? [])];
  const { ok, wasm, diagnostics } = await buildCached(args, {
    onProgress: () => showStatus(`compiling ${path}...`),
  }).finally(() => showStatus(''));
  if (!ok) throw buildFailure(diagnostics);
  if (!wasm) throw new TuttiError('invalid-argument', '--cflags stops before a program is linked');
  process.stderr.write(diagnostics);
  return wasm;
}

export async function loadSource(path: string, flags: CFlags): Promise<WasmProgram> {
  return programOf(await compileSource(path, flags), path, flags);
}
