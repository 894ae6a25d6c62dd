// What mpicc does: compile each source with Tutti's headers, and link with its runtime.

import { concat } from '../guest/binary.ts';
import { MemoryFiles } from '../guest/files/memory.ts';
import { type FileSystem, mount, readFile, resolvePath, writeFile } from '../guest/files/system.ts';
import { type Command, type Input, parseArguments, UsageError } from './arguments.ts';
import { allowEmptyVectors, tieBuffersToContainers } from './containers.ts';
import { defineBehaviour } from './ir.ts';
import { link } from './link.ts';
import { adaptOpenMp, includesOmp } from './openmp.ts';
import { notesOn, Repairs, renamesAfter } from './repairs.ts';
import { keepSumsInRegisters } from './sums.ts';
import { TARGET_FLAGS } from './target.ts';
import { KIT, type Outcome, SCRATCH, SYSROOT, type Toolchain } from './toolchain.ts';
import { widenVarargs } from './varargs.ts';
import { reserveLargeZeros } from './zeros.ts';

const COMPILER_FLAGS = [
  ...TARGET_FLAGS,
  '-nostdinc',
  '-O2',
  '-gline-tables-only',
  '-fno-color-diagnostics',
  '-fno-temp-file',
  // Calls that look alike stay apart, so that each keeps its line.
  ...['-mllvm', '-enable-tail-merge=false'],
  '-Wsource-uses-openmp',
  // Some GBK characters end in the byte of a backslash, which joins the next line to a comment.
  '-Wcomment',
  '-Wno-unknown-warning-option',
  '-Qunused-arguments',
];

/** Course code has undefined behaviour that gcc lets pass. These keep clang from drawing conclusions from it. */
const FORGIVING_FLAGS = [
  // An argument may be unset where the callee ignores it, as MPI does off the root.
  ...['-Xclang', '-no-enable-noundef-analysis'],
  // Variables start as zero, apart from large ones, which would take time to clear.
  ...['-ftrivial-auto-var-init=zero', '-ftrivial-auto-var-init-max-size=64'],
  // Array loops also come out faster in wasm with it.
  '-fwrapv-pointer',
  // Address 0 is ordinary memory in wasm. Accesses to it must stay, to be noticed.
  '-fno-delete-null-pointer-checks',
  '-fno-finite-loops',
  // Pointers may be read as one another, and so may structs. -fno-strict-aliasing would also stop loops from being
  // vectorised.
  ...['-fno-pointer-tbaa', '-fno-struct-path-tbaa'],
  // ir.ts says what these casts give.
  '-fno-strict-float-cast-overflow',
];

/** Only where a variable is certainly unset. They are left out under -Werror, which asks for gcc's warnings. */
const UNSET_WARNINGS = ['-Wuninitialized', '-Wno-sometimes-uninitialized'];

/** Off unless asked for, or at -O0: they can keep a loop from being vectorised. */
const NULL_CHECKS = [
  '-fsanitize=null',
  '-fsanitize-minimal-runtime',
  '-fno-sanitize-recover=null',
  '-fno-sanitize-merge',
];

/** Errors in today's clang that were warnings in the compilers which courses were written for. */
const ONCE_WARNINGS = [
  'implicit-int',
  'int-conversion',
  'incompatible-pointer-types',
  'incompatible-function-pointer-types',
  'return-mismatch',
];

/** What later standards removed from the C++ library, and g++ still has. */
const STILL_IN_GCC = [
  ...['AUTO_PTR', 'BINDERS', 'UNARY_BINARY_FUNCTION'].map((name) => `CXX17_REMOVED_${name}`),
  ...['NEGATORS', 'BINDER_TYPEDEFS', 'TYPE_TRAITS'].map((name) => `CXX20_REMOVED_${name}`),
];

const LANGUAGE = {
  c: {
    tool: 'clang',
    includes: [`${KIT}/include`, `${SYSROOT}/libc`],
    flags: ONCE_WARNINGS.map((name) => `-Wno-error=${name}`),
    foreignStandard: /^-std=\w+\+\+/,
  },
  'c++': {
    tool: 'clang++',
    includes: [`${KIT}/include/c++`, `${SYSROOT}/c++`, `${KIT}/include`, `${SYSROOT}/libc`],
    flags: [
      '-D_GNU_SOURCE',
      ...STILL_IN_GCC.map((name) => `-D_LIBCPP_ENABLE_${name}`),
      ...['-fno-strict-return', '-Wno-error=c++11-narrowing', '-Wno-error=register'],
    ],
    foreignStandard: /^-std=[^+]*$/,
  },
};

/** Where a source's LLVM IR lies between clang's two runs. */
const IR = `${SCRATCH}/source.ll`;
/** A string cannot be much longer. */
const MAX_IR_BYTES = 2 ** 28;

const EXTENSION = /(\.[^./]*)?$/;

/** Hears of each source as its turn comes, and then of the link, as `undefined`. */
type OnStep = (file: string | undefined) => void;

export interface Built {
  ok: boolean;
  /** Warnings and errors, as clang prints them. */
  diagnostics: string;
  /** What `-E` and `-M` print. */
  stdout: string;
  /** The program, if one was linked. It is not written to a file. */
  wasm?: Uint8Array<ArrayBuffer>;
  /** The name that `-o` gave. */
  output?: string;
  /** The inputs that define `main`, if it came to linking. */
  mains?: string[];
}

/** `files`, where each file that `edit` returns new bytes for is read with those. */
function edited(files: FileSystem, edit: (path: string) => Uint8Array | undefined): FileSystem {
  const copies = new MemoryFiles();
  const view = mount(files, '/.edited', copies);
  const known = new Map<string, string>();
  const locate = (path: string) => {
    if (!known.has(path)) {
      const bytes = files.stat(path).directory ? undefined : edit(path);
      const name = bytes ? `/.edited/${known.size}` : path;
      if (bytes) writeFile(view, name, bytes);
      known.set(path, name);
    }
    return known.get(path) as string;
  };
  return {
    ...view,
    stat: (path) => view.stat(locate(path)),
    open: (path, mode) => view.open(mode.write ? path : locate(path), mode),
  };
}

class Build {
  readonly #result: Built = { ok: true, diagnostics: '', stdout: '' };
  readonly #toolchain: Toolchain;
  readonly #command: Command;
  readonly #files: FileSystem;
  readonly #cwd: string;
  readonly #onStep: OnStep;
  readonly #openmp: boolean;

  constructor(toolchain: Toolchain, command: Command, files: FileSystem, cwd: string, onStep: OnStep) {
    this.#onStep = onStep;
    this.#toolchain = toolchain;
    this.#command = command;
    this.#files = mount(files, SCRATCH, new MemoryFiles());
    this.#cwd = cwd;
    const { openmp = false, inputs, compilerFlags } = command;
    const sources = inputs.filter(({ kind }) => kind !== 'linker').map(({ path }) => path);
    this.#openmp = openmp === 'if-included' ? includesOmp(files, cwd, sources, compilerFlags) : openmp;
  }

  async run(): Promise<Built> {
    const { inputs, link: linking, output } = this.#command;
    if (!linking && output !== undefined && inputs.filter((input) => input.kind !== 'linker').length > 1) {
      throw new UsageError('-o names one file, but there are several sources and no linking');
    }
    for (const flag of this.#command.sanitizers) {
      this.#result.diagnostics += `warning: ${flag} is not available, and ignored; --check finds some of the same faults\n`;
    }
    const linked: string[] = [];
    for (const [index, { path, kind }] of inputs.entries()) {
      if (kind === 'linker') {
        linked.push(path.startsWith('-l') ? path : resolvePath(this.#cwd, path));
        continue;
      }
      const object = linking ? `${SCRATCH}/${index}.o` : output;
      if (object !== undefined) linked.push(object);
      this.#onStep(path);
      const outputFlags = [...(linking ? ['-c'] : []), ...(object === undefined ? [] : ['-o', object])];
      this.#report(await this.#compile(path, kind, outputFlags));
    }
    if (linking && this.#result.ok) await this.#link(linked, inputs);
    if (!this.#result.ok) this.#result.diagnostics += notesOn(this.#result.diagnostics);
    return this.#result;
  }

  /** Whether the user has given up some speed. */
  get #careful(): boolean {
    const { check = false, compilerFlags } = this.#command;
    return check || compilerFlags.findLast((flag) => flag.startsWith('-O')) === '-O0';
  }

  #report({ status, stdout, stderr }: Outcome): void {
    this.#result.ok &&= status === 0;
    this.#result.stdout += stdout;
    this.#result.diagnostics += stderr.replaceAll(`${KIT}/include/`, '').replaceAll(`${KIT}/check/`, '');
  }

  async #compile(path: string, language: 'c' | 'c++', outputFlags: string[]): Promise<Outcome> {
    if (!this.#command.check) return this.#clang(path, language, outputFlags);
    const checked = await this.#clang(path, language, ['-isystem', `${KIT}/check`, ...outputFlags]);
    if (checked.status === 0) return checked;
    // The source is wrong, or it cannot bear MPI's calls as macros, as when it defines one of them.
    const plain = await this.#clang(path, language, outputFlags);
    const note = `${path}: note: --check cannot compare this file's buffers with their declarations\n`;
    return plain.status === 0 ? { ...plain, stderr: plain.stderr + note } : plain;
  }

  async #clang(path: string, language: 'c' | 'c++', firstFlags: string[]): Promise<Outcome> {
    const { tool, includes, flags: languageFlags, foreignStandard } = LANGUAGE[language];
    const own = this.#command.compilerFlags.filter((flag) => !foreignStandard.test(flag));
    const flags = [
      ...[...COMPILER_FLAGS, ...FORGIVING_FLAGS, ...languageFlags],
      ...includes.flatMap((folder) => ['-isystem', folder]),
      ...['-working-directory', this.#cwd],
      ...(this.#openmp ? ['-fopenmp'] : []),
      ...(own.includes('-Werror') ? [] : UNSET_WARNINGS),
      ...(this.#careful || own.includes('-fsanitize=null') ? NULL_CHECKS : []),
      // -w would also hide what the repairs look for, so it is applied afterwards.
      ...own.filter((flag) => flag !== '-w'),
    ];
    const repairs = new Repairs((name) => this.#toolchain.readText(`/libc/${name}`));
    // It is found as a system header, which keeps it out of what -MMD writes for make.
    const prologue = 'tutti-prologue.h';
    let outcome: Outcome;
    do {
      writeFile(this.#files, `${SCRATCH}/${prologue}`, new TextEncoder().encode(repairs.prologue));
      const extra = [
        ...repairs.flags,
        ...(repairs.prologue ? ['-isystem', SCRATCH, '-include', prologue] : []),
      ];
      const sources = this.#sources(resolvePath(this.#cwd, path), repairs.epilogue);
      const command = [tool, ...firstFlags, ...flags.filter((flag) => !repairs.unknown.has(flag)), ...extra];
      outcome = await this.#translate(command, language, path, sources);
    } while (outcome.status !== 0 && repairs.learn(outcome.stderr));
    if (own.includes('-Werror') && repairs.warnings.length > 0) outcome.status = 1;
    repairs.warnings.unshift(
      ...[...repairs.unknown].map((flag) => `warning: ${flag} is unknown to clang, and ignored\n`),
    );
    const quiet = own.includes('-w') && outcome.status === 0;
    return { ...outcome, stderr: quiet ? '' : repairs.warnings.join('') + outcome.stderr };
  }

  /** Runs clang from the source to its IR, and again from the amended IR to the output. */
  async #translate(command: string[], language: string, path: string, sources: FileSystem): Promise<Outcome> {
    const source = ['-x', language, path];
    if (!this.#command.code) return this.#toolchain.run([...command, ...source], sources);
    const toIr = [
      '-Xclang',
      '-emit-llvm',
      '-Xclang',
      '-disable-llvm-passes',
      '-o',
      IR,
      ...this.#makeRule(path),
    ];
    const first = await this.#toolchain.run([...command, ...toIr, ...source], sources);
    if (first.status !== 0) return first;
    if (this.#files.stat(IR).size > MAX_IR_BYTES)
      return {
        ...first,
        status: 1,
        stderr: `${first.stderr}${path}: error: its code and data are too large\n`,
      };
    const written = new TextDecoder().decode(readFile(this.#files, IR));
    const checked = this.#careful
      ? allowEmptyVectors(tieBuffersToContainers(written))
      : keepSumsInRegisters(written);
    const defined = defineBehaviour(checked, this.#careful);
    const ir = reserveLargeZeros(widenVarargs(this.#openmp ? adaptOpenMp(defined) : defined));
    // Under the source's name, from which clang makes that of the output.
    const amended = edited(this.#files, (read) =>
      read === resolvePath(this.#cwd, path) ? new TextEncoder().encode(ir) : undefined,
    );
    const second = await this.#toolchain.run([...command, '-x', 'ir', path], amended);
    return { ...second, stderr: first.stderr + second.stderr };
  }

  /** What -MMD is to write, and where. Clang would name both after the IR. */
  #makeRule(path: string): string[] {
    const { link, output = path.replace(/.*\//, '').replace(EXTENSION, '.o'), compilerFlags } = this.#command;
    const lacks = (option: RegExp) => !link && !compilerFlags.some((flag) => option.test(flag));
    return [
      ...(lacks(/^-MF/) ? ['-MF', output.replace(EXTENSION, '.d')] : []),
      ...(lacks(/^-M[TQ]/) ? ['-MQ', output] : []),
    ];
  }

  /** The files as clang should read them: in UTF-8, and with `epilogue` after the source `main`. */
  #sources(main: string, epilogue: string): FileSystem {
    const { charset } = this.#command;
    if (charset === undefined && !epilogue) return this.#files;
    return edited(this.#files, (path) => {
      const tail = new TextEncoder().encode(path === main ? epilogue : '');
      let bytes = readFile(this.#files, path);
      if (charset !== undefined) bytes = new TextEncoder().encode(new TextDecoder(charset).decode(bytes));
      return concat([bytes, tail]);
    });
  }

  async #link(objects: string[], inputs: Input[]): Promise<void> {
    this.#onStep(undefined);
    const flags = this.#command.linkerFlags.map((flag) =>
      flag.replace(/(?<=^-L).*/, (path) => resolvePath(this.#cwd, path)),
    );
    const onlyC = inputs.every((input) => input.kind === 'c');
    const { wasm, mains, ...outcome } = await link(this.#toolchain, this.#files, { objects, flags, onlyC });
    const bySource = (text: string) =>
      text.replace(/\/\.scratch\/(\d+)\.o/g, (_, index) => inputs[index]?.path ?? '');
    this.#report({ ...outcome, stderr: bySource(outcome.stderr) });
    this.#result.mains = mains.map(bySource);
    if (!wasm) return;
    this.#result.wasm = wasm;
    if (this.#command.output !== undefined) this.#result.output = this.#command.output;
  }
}

/** Carries out one mpicc command line in the folder `cwd` of `files`. */
export async function build(
  toolchain: Toolchain,
  args: string[],
  files: FileSystem,
  cwd: string,
  onStep: OnStep,
): Promise<Built> {
  const attempt = (args: string[]) => new Build(toolchain, parseArguments(args), files, cwd, onStep).run();
  try {
    const first = await attempt(args);
    const renames = renamesAfter(first.diagnostics);
    if (renames.length === 0) return first;
    const second = await attempt([...args, ...renames]);
    return second.ok ? second : first;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { ok: false, diagnostics: `error: ${error.message}\n`, stdout: '' };
  }
}
