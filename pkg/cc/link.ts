// Links objects with Tutti's runtime and the C library into a program.

import { type FileSystem, readFile } from '../guest/files/system.ts';
import { STACK_BYTES } from '../guest/format.ts';
import { definersOfMain, TRACE_MAIN, withoutTrace } from './mains.ts';
import { finishProgram } from './postlink.ts';
import { KIT, type Outcome, SCRATCH, SYSROOT, type Toolchain } from './toolchain.ts';

const [PROGRAM, MAP] = [`${SCRATCH}/program`, `${SCRATCH}/map`];

const EXPORTS = ['malloc', 'free', '__tutti_cwd', '__tutti_flush', '__stack_pointer', '__cpp_exception'];

const FLAGS = [
  '-mwasm64',
  '--stack-first',
  `-zstack-size=${STACK_BYTES}`,
  // Slot 1 would be mistaken for MPI_COMM_DUP_FN, whose value is 1.
  '--table-base=2',
  '--import-memory',
  '--shared-memory',
  `--max-memory=${2 ** 32}`,
  '--export-memory',
  '--export-table',
  ...EXPORTS.map((name) => `--export=${name}`),
  ...TRACE_MAIN,
];

const archives = (...names: string[]) => names.map((name) => `${SYSROOT}/lib/lib${name}.a`);

/** Of two that define a name, the earlier wins. */
const C_LIBRARIES = [`${KIT}/runtime.a`, ...archives('c-variants', 'c', 'compiler-rt')];
const CXX_LIBRARIES = archives('c++', 'c++abi', 'unwind');

const isOwn = (file: string) => !file.startsWith(SYSROOT);

/** From the linker's map: where in the code section the functions of the user's objects start. */
function ownOffsets(map: string): Set<number> {
  const code = Number(`0x${/([\da-f]+) +[\da-f]+ CODE$/m.exec(map)?.[1]}`);
  const entries = [...map.matchAll(/^ +- +([\da-f]+) +[\da-f]+ +(\S.*):\(/gm)];
  const own = entries.filter(([, , file = '']) => isOwn(file));
  return new Set(own.map(([, offset]) => Number(`0x${offset}`) - code));
}

export interface Linkage {
  /** Absolute paths and `-l` options. */
  objects: string[];
  flags: string[];
  /** Whether it is certain that none of the objects is C++. */
  onlyC: boolean;
}

export interface Linked extends Outcome {
  wasm?: Uint8Array<ArrayBuffer>;
  /** The objects that define `main`. More than one is an error. */
  mains: string[];
}

export async function link(
  toolchain: Toolchain,
  files: FileSystem,
  { objects, flags, onlyC }: Linkage,
): Promise<Linked> {
  const libraries = [...C_LIBRARIES, ...(onlyC ? [] : CXX_LIBRARIES)];
  const { status, stdout, stderr } = await toolchain.run(
    ['wasm-ld', ...FLAGS, ...flags, ...objects, ...libraries, `--Map=${MAP}`, '-o', PROGRAM],
    files,
  );
  const mains = definersOfMain(stdout, stderr, isOwn);
  if (mains.length > 1) {
    const error = `error: main is defined in ${mains.join(' and in ')}; a program has one main, so build them apart\n`;
    return { status: 1, stdout: '', stderr: error, mains };
  }
  const outcome = {
    status,
    stdout: withoutTrace(stdout),
    stderr: stderr.replace(/\S*runtime\.a\S*: undefined symbol: main$/m, 'the program has no main function'),
    mains,
  };
  if (outcome.status !== 0) return outcome;
  const own = ownOffsets(new TextDecoder().decode(readFile(files, MAP)));
  const wasm = await finishProgram(readFile(files, PROGRAM), own);
  if (typeof wasm !== 'string') return { ...outcome, wasm };
  return {
    ...outcome,
    status: 1,
    stderr: `${outcome.stderr}error: the linked program is unusable: ${wasm}\n`,
  };
}
