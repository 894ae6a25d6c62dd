// Sorts mpicc's arguments into inputs, options for clang and options for the linker.

import { extensionMacros } from './extensions.ts';

export interface Input {
  path: string;
  /** `linker` is an object, an archive or a `-l` option, which keep their order. */
  kind: 'c' | 'c++' | 'linker';
}

export interface Command {
  inputs: Input[];
  output?: string;
  /** False with `-c`, `-E` and their kin. */
  link: boolean;
  /** False with `-E` and others that stop before code is made. */
  code: boolean;
  compilerFlags: string[];
  linkerFlags: string[];
  /** Options for sanitizers that need a library, which wasm lacks. */
  sanitizers: string[];
  /** From `-finput-charset`. */
  charset?: string;
  /** From `--check`: the program tells the library how its buffers are declared, and checks for null pointers. */
  check?: boolean;
  /** From `-fopenmp`, `-fno-openmp` and {@link OPENMP_IF_INCLUDED}. */
  openmp?: boolean | 'if-included';
}

/** The option with which `tutti run` and `compile` turn OpenMP on for sources that include its header. */
export const OPENMP_IF_INCLUDED = '--openmp-if-included';

/** The command cannot be carried out as given. */
export class UsageError extends Error {}

/** The first that matches holds. As for gcc, `.c` is C and `.C` is C++. */
const LANGUAGES: [RegExp, Input['kind']][] = [
  [/\.[ci]$/, 'c'],
  [/\.(cc?|cpp|cxx|c\+\+)$/i, 'c++'],
  [/\.(o|obj|a)$/i, 'linker'],
];

/** Options whose value may be the next argument. */
const JOINED_OR_SEPARATE = /^-[oxIDULl]$/;
const SEPARATE = /^-(include|imacros|isystem|iquote|idirafter|MF|MT|MQ|Xclang|Xlinker|mllvm)$/;

const NO_CODE = /^-(E|M|MM|fsyntax-only)$/;
const NO_LINK = /^-[cS]$/;

/** Options about the native machine or its libraries, which mean nothing here. */
const IGNORED = [
  /^-m(arch=|tune=|cpu=|cmodel=|fpmath=|32$|64$|(no-)?(sse|avx|fma|bmi|popcnt))/,
  /^-(pthreads?|static.*|rdynamic|pg|pipe|(no-)?pie|f(no-)?(pic|PIC|pie|PIE|lto.*|common|stack-protector.*))$/,
  /^-l(m|mpi|mpi_cxx|mpich|mpicxx|pthread|rt|dl|gomp|omp|stdc\+\+|c\+\+)$/,
  /^-[IL]\/usr(\/local)?\/(include|lib|lib64)\/?$/,
  /^-Wl,(-rpath|-z|--(no-)?as-needed|--enable-new-dtags)/,
];

export function languageOf(path: string): Input['kind'] | undefined {
  return LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
}

function knownCharset(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new UsageError(
      `-finput-charset does not know "${name}"; it takes names such as GBK, Big5 and latin1`,
    );
  }
}

export function parseArguments(args: string[]): Command {
  const command: Command = {
    inputs: [],
    link: true,
    code: true,
    compilerFlags: extensionMacros(args),
    linkerFlags: [],
    sanitizers: [],
  };
  let forced: Input['kind'] | undefined;
  for (const rest = [...args]; rest.length > 0; ) {
    let arg = rest.shift() as string;
    const value = () => {
      if (rest.length === 0) throw new UsageError(`${arg} needs a value`);
      return rest.shift() as string;
    };
    if (JOINED_OR_SEPARATE.test(arg)) arg += value();

    if (!arg.startsWith('-')) {
      const kind = forced ?? languageOf(arg);
      if (!kind)
        throw new UsageError(
          `${arg} is not C (.c), C++ (.cpp, .cc, .cxx), an object (.o) or an archive (.a)`,
        );
      command.inputs.push({ path: arg, kind });
    } else if (IGNORED.some((pattern) => pattern.test(arg))) continue;
    else if (arg === '-shared')
      throw new UsageError('-shared is not supported; link the objects, or an archive of them');
    else if (arg === '--check') command.check = true;
    else if (arg === OPENMP_IF_INCLUDED) command.openmp ??= 'if-included';
    else if (/^-f(no-)?openmp(=|$)/.test(arg)) command.openmp = !arg.startsWith('-fno-');
    else if (/^-fsanitize=(?!null$)/.test(arg)) command.sanitizers.push(arg);
    else if (arg === '-Xlinker') command.linkerFlags.push(value());
    else if (SEPARATE.test(arg)) command.compilerFlags.push(arg, value());
    else if (arg.startsWith('-o')) command.output = arg.slice(2);
    else if (arg.startsWith('-x')) forced = (['c', 'c++'] as const).find((kind) => kind === arg.slice(2));
    else if (arg.startsWith('-l')) command.inputs.push({ path: arg, kind: 'linker' });
    else if (arg.startsWith('-L') || arg === '-s') command.linkerFlags.push(arg);
    else if (arg.startsWith('-Wl,')) command.linkerFlags.push(...arg.split(',').slice(1));
    else if (arg.startsWith('-finput-charset='))
      command.charset = knownCharset(arg.slice(arg.indexOf('=') + 1));
    // Stack traces are read from DWARF 4, so other flavours become the default one.
    else if (/^-g(gdb|dwarf)/.test(arg)) command.compilerFlags.push('-g');
    else {
      // The system's headers are not on the disk, so make must not be told to look for them.
      command.compilerFlags.push(arg.replace(/^-M(D?)$/, '-MM$1'));
      if (NO_CODE.test(arg)) command.code = false;
      if (NO_LINK.test(arg) || !command.code) command.link = false;
    }
  }
  if (command.inputs.every((input) => input.path.startsWith('-l'))) throw new UsageError('no input files');
  return command;
}
