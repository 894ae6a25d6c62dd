/** What `tutti run` does for C: compiles a source or reads a linked program, and sets up its files. */
import { existsSync, readFileSync } from 'node:fs';
import { OPENMP_IF_INCLUDED } from '../cc/arguments.ts';
import { buildCached } from '../cc/cache.ts';
import { TuttiError } from '../error.ts';
import { isWasm } from '../guest/binary.ts';
import type { WasmProgram } from '../guest/launch.ts';
import { ownStreams } from './c-streams.ts';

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

function programOf(wasm: WasmProgram['wasm'], name: string, { dir }: CFlags): WasmProgram {
  const env = process.env as Record<string, string>;
  return {
    wasm,
    name,
    env: { ...env },
    streams: ownStreams(),
    ...(dir === undefined ? { onFiles: explainFiles } : { folder: dir }),
  };
}

/** Each diagnostic starts its line, where editors look for a file and a position. */
export const buildFailure = (diagnostics: string) =>
  new TuttiError('compile-error', `the build failed\n${diagnostics.trimEnd()}`);

export async function loadSource(path: string, flags: CFlags): Promise<WasmProgram> {
  const args = [path, OPENMP_IF_INCLUDED, ...(flags.check ? ['--check'] : []), ...(flags.cflags ?? [])];
  const status = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  const { ok, wasm, diagnostics } = await buildCached(args, {
    onProgress: () => status(`compiling ${path}...`),
  }).finally(() => status(''));
  if (!ok) throw buildFailure(diagnostics);
  if (!wasm) throw new TuttiError('invalid-argument', '--cflags stops before a program is linked');
  process.stderr.write(diagnostics);
  return programOf(wasm, path, flags);
}

/** What `tutti cc` linked, whatever its name. Nothing, if the file is not wasm. */
export function loadLinked(path: string, flags: CFlags): WasmProgram | undefined {
  const bytes = readFileSync(path);
  return isWasm(bytes) ? programOf(bytes, path, flags) : undefined;
}
