// Old and careless C that native compilers accept, and that wasm's exact signatures would turn
// into a trap. A source is first compiled as it is. If clang's errors show one of these cases, it
// is compiled again with a repair, so clean code pays nothing and no source is ever guessed at.

/** Where a function that was called without its `#include` is looked for. */
const HEADERS =
  'stdio stdlib string strings unistd time math ctype assert sys/time sys/stat fcntl getopt'.split(' ');

const UNDECLARED =
  /^(.*): error: (?:call to undeclared (?:library )?function|implicit declaration of function|implicitly declaring library function|use of undeclared identifier) '(\w+)'/gm;
const CLASH = /: error: (?:conflicting types for|redefinition of|static declaration of) '(\w+)'/g;
const VOID_MAIN = /^(.*): error: (?:return type of 'main' is not 'int'|'main' must return 'int')/m;
const GCC_ONLY = /: error: unknown argument:? '(-[fm][^']*)'/g;
/** In C++ the header's hints are part of a call's type, which a program's own definition lacks. */
const OWN_MPI = /error: conflicting types for 'P?MPI_/;

/** The cast lets this call a `main` with any of its usual parameter lists. */
const MAIN_WRAPPER = `
#undef main
int main(int argc, char **argv) { ((void (*)(int, char **))__void_main)(argc, argv); return 0; }
`;

/** A name that the program and the C library both define, and the two lines that say where. */
const LINK_CLASH =
  /^wasm-ld: \w+: (?:symbol type mismatch|duplicate symbol|function signature mismatch): (\w+)\n(.*\n.*)/gm;

/**
 * A program may have its own `read` or `link`. A shared libc would not notice, but this one is linked in
 * and uses those names itself. Gives the options that rename the program's, if the linker found any.
 */
export function renamesAfter(diagnostics: string): string[] {
  const clashes = [...diagnostics.matchAll(LINK_CLASH)].filter(([, , places]) =>
    places?.includes('.sysroot/'),
  );
  return clashes.map(([, name]) => `-D${name}=__own_${name}`);
}

/** What old compilers and libraries accepted, and no repair can make safe. */
const NOTES: [RegExp, string][] = [
  [
    /error: .*(undeclared identifier 'MPI'|expected namespace name\n.*\bMPI;)/,
    'MPI 3 removed the C++ bindings; use the C calls, such as MPI_Init for MPI::Init',
  ],
  [
    /error: .*wasm32 object file/,
    'an earlier release compiled that object for 32 bits; compile it again, as after `make clean`',
  ],
  [
    /error: maximum memory too small/,
    'a rank has 4 GiB for its static arrays, its stack and its heap together',
  ],
  [
    /error: duplicate symbol: /,
    'define it in one source, and let headers only declare it (a variable with `extern`); wasm has no -fcommon',
  ],
];

/** The cures for a failed build's errors, a line each. */
export function notesOn(diagnostics: string): string {
  return NOTES.map(([pattern, note]) => (pattern.test(diagnostics) ? `note: ${note}\n` : '')).join('');
}

export class Repairs {
  readonly warnings: string[] = [];
  /** Options to leave out: GCC's tuning, which Makefiles are full of. */
  readonly unknown = new Set<string>();
  readonly #readHeader: (name: string) => string;
  readonly #headers = new Set<string>();
  /** Names that the program uses in its own way, and that added headers must leave alone. */
  readonly #shadowed = new Set<string>();
  #undeclared = false;
  #voidMain = false;
  #ownMpi = false;

  /** `readHeader` gives the text of a header of the C library. */
  constructor(readHeader: (name: string) => string) {
    this.#readHeader = readHeader;
  }

  /** Options to put after the user's. At first they make errors of the cases, so that none goes unseen. */
  get flags(): string[] {
    return [
      `-W${this.#undeclared ? 'no-' : ''}error=implicit-function-declaration`,
      ...(this.#voidMain ? ['-Dmain=__void_main'] : ['-Werror=main-return-type']),
      ...(this.#ownMpi ? ['-DTUTTI_NOESCAPE='] : []),
    ];
  }

  /** Text to compile before the source. */
  get prologue(): string {
    if (this.#headers.size === 0) return '';
    const shadowed = [...this.#shadowed];
    return [
      '#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif',
      ...shadowed.map((name) => `#define ${name} __libc_${name}`),
      ...[...this.#headers].map((header) => `#include <${header}.h>`),
      ...shadowed.map((name) => `#undef ${name}`),
      '',
    ].join('\n');
  }

  /** Text to compile after the source. */
  get epilogue(): string {
    return this.#voidMain ? MAIN_WRAPPER : '';
  }

  /** Takes the diagnostics of a failed attempt, and says whether another is worth making. */
  learn(diagnostics: string): boolean {
    const unknown = [...diagnostics.matchAll(GCC_ONLY)].flatMap(([, flag = '']) =>
      this.unknown.has(flag) ? [] : flag,
    );
    for (const flag of unknown) this.unknown.add(flag);
    if (unknown.length > 0) return true;
    const [flags, prologue] = [String(this.flags), this.prologue];
    if (prologue) for (const [, name] of diagnostics.matchAll(CLASH)) this.#shadowed.add(name as string);
    for (const [, place, name] of diagnostics.matchAll(UNDECLARED)) {
      const declaration = new RegExp(`^(?:#define |\\w[\\w \\t*]*[ \\t*])${name} ?\\(`, 'm');
      const header = HEADERS.find((header) => declaration.test(this.#readHeader(`${header}.h`)));
      if (!header || this.#headers.has(header)) continue;
      this.#headers.add(header);
      this.warnings.push(
        `${place}: warning: implicit declaration of function '${name}'; add #include <${header}.h>\n`,
      );
    }
    // What no header declares is the program's own, and only a warning.
    if (this.prologue === prologue)
      this.#undeclared ||= diagnostics.includes('implicit-function-declaration');
    const main = VOID_MAIN.exec(diagnostics);
    if (main && !this.#voidMain) {
      this.#voidMain = true;
      this.warnings.push(`${main[1]}: warning: return type of 'main' is not 'int'\n`);
    }
    this.#ownMpi ||= OWN_MPI.test(diagnostics);
    return String(this.flags) !== flags || this.prologue !== prologue;
  }
}
