/** Tells the kind of a program from the file that a command is given. */
import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { TuttiError } from '../error.ts';
import { isWasm } from '../guest/binary.ts';

/** What a command makes of each kind of file. */
export interface Loaders<Program, Flags> {
  byExtension: Record<string, (path: string, flags: Flags) => Program | Promise<Program>>;
  /** For what `tutti cc` linked, whatever its name. */
  linked(wasm: BufferSource, path: string, flags: Flags): Program;
}

export async function loadProgramFile<Program, Flags>(
  path: string,
  flags: Flags,
  { byExtension, linked }: Loaders<Program, Flags>,
): Promise<Program> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new TuttiError('invalid-argument', `there is no file ${path}`);
  const load = byExtension[extname(path).toLowerCase()];
  if (load) return load(path, flags);
  const bytes = readFileSync(path);
  if (isWasm(bytes)) return linked(bytes, path, flags);
  throw new TuttiError(
    'invalid-argument',
    `${path}: a program's name ends in ${Object.keys(byExtension).join(', ')}, unless \`tutti cc\` linked it`,
  );
}
