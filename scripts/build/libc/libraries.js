/** Builds the C and C++ libraries, each cached by its own settings, and Tutti's runtime beneath them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, filesIn, fingerprint, root } from '../util.js';
import { ABI, cached, compileArchive } from './clang.js';
import { intrinsics } from './intrinsics.js';
import { edited, listing, SOURCES_FINGERPRINT, sources, spelled } from './sources.js';

/**
 * @typedef {object} Library
 * @property {string} folder Among the sources.
 * @property {RegExp} [only] Which of its C and C++ files are compiled.
 * @property {RegExp} [except]
 * @property {Record<string, [string, import('./sources.js').Edits]>} [variants] In their place, edited copies of files.
 * @property {string[]} flags
 * @property {string[]} includes
 */

const MUSL_INCLUDES = ['musl/src/include', 'musl/src/internal', 'musl/include'];
const CXX_INCLUDES = ['libcxx/src', 'libcxx/include', 'libunwind/include', 'musl/include'];
const MUSL = {
  folder: 'musl/src',
  flags: ['-std=c99', '-ffreestanding', '-D_XOPEN_SOURCE=700'],
  includes: MUSL_INCLUDES,
};
const CXX_FLAGS = [
  '-std=c++23',
  '-D_GNU_SOURCE',
  '-DNDEBUG',
  '-D__WASM_EXCEPTIONS__',
  '-D_LIBCPP_BUILDING_LIBRARY',
];

/** glibc's forms of a pointer. @type {import('./sources.js').Edits} */
const POINTERS = [
  ['p = MAX(p, 2*sizeof(void*));', 'if (!arg.i) { a = "(nil)"; z = a + (p = 5); fl &= ~ZERO_PAD; break; }'],
];

/** Where glibc's words differ from musl's, for the errors that can happen here. */
const ERROR_TEXTS = {
  0: 'Success',
  EBUSY: 'Device or resource busy',
  ECHILD: 'No child processes',
  EDEADLK: 'Resource deadlock avoided',
  EDOM: 'Numerical argument out of domain',
  EIO: 'Input/output error',
  ELOOP: 'Too many levels of symbolic links',
  EMFILE: 'Too many open files',
  ENAMETOOLONG: 'File name too long',
  ENOMEM: 'Cannot allocate memory',
  ENOTSUP: 'Operation not supported',
  ENOTTY: 'Inappropriate ioctl for device',
  ERANGE: 'Numerical result out of range',
  ESPIPE: 'Illegal seek',
  ETIMEDOUT: 'Connection timed out',
  EXDEV: 'Invalid cross-device link',
};

/** @type {Record<string, Library>} In the order of linking. */
const LIBRARIES = {
  // `long double` is done in software, and musl would print and parse every `double` as one, six times slower.
  'libc-variants': {
    ...MUSL,
    variants: {
      'print_double.c': [
        'stdio/vfprintf.c',
        [
          ...POINTERS,
          [/^int vfprintf\([\s\S]*/gm, printer('__vfprintf_double')],
          [/^int __vfprintf_internal/gm, 'static $&'],
        ],
      ],
      'print_long_double.c': [
        'stdio/vfprintf.c',
        [
          ...POINTERS,
          ['#include "stdio_impl.h"', '#define EMSCRIPTEN_PRINTF_LONG_DOUBLE\n$&'],
          [/^int vfprintf\([\s\S]*/gm, printer('__vfprintf_long_double')],
          [/^int __vfprintf_internal/gm, 'static $&'],
        ],
      ],
      'scan_double.c': [
        'internal/floatscan.c',
        [
          ['#include "floatscan.h"', ''],
          ['long double', 'double'],
          ['LDBL_', 'DBL_'],
          [/\b(copysign|fmod|scalbn|fabs)l\(/g, '$1('],
          [/(\d\.\d*)L\b/g, '$1'],
          ['__floatscan', '__floatscan_double'],
        ],
      ],
      'scan_long_double.c': ['internal/floatscan.c', [['__floatscan(', '__floatscan_long_double(']]],
      // As in glibc, `ftell` gives the size of a file that is opened to append. Pipes are buffered by lines.
      'open_stream.c': [
        'stdio/__fdopen.c',
        [
          ['f->flags |= F_APP;', '$& if (f->flags & F_NORD) __syscall(SYS_lseek, fd, 0, SEEK_END);'],
          ['!__syscall(SYS_ioctl, fd, TIOCGWINSZ, &wsz)', '__tutti_is_stream(fd)'],
          ['FILE *__fdopen', 'int __tutti_is_stream(int);\n$&'],
        ],
      ],
      // A thread that waits for input holds that stream's lock, and must not hold up `exit`.
      'close_streams.c': [
        'stdio/__stdio_exit.c',
        [['if (!f) return;', 'if (!f || (f->flags & F_NOWR && f->lock >= 0)) return;']],
      ],
      // glibc's getopt also finds the options after an operand, as musl's getopt_long does.
      'getopt_posix.c': [
        'misc/getopt.c',
        [
          ['int getopt(', 'int __getopt_posix('],
          ['weak_alias(getopt,', 'weak_alias(__getopt_posix,'],
        ],
      ],
      'getopt_gnu.c': [
        'misc/getopt_long.c',
        [
          ['return getopt(', 'int __getopt_posix(int, char *const *, const char *);\nreturn __getopt_posix('],
          [
            /^int getopt_long_only/gm,
            'weak int getopt(int argc, char *const *argv, const char *s) { return __getopt_long(argc, argv, s, 0, 0, 0); }\n$&',
          ],
        ],
      ],
      'error_texts.c': ['errno/strerror.c', [['__strerror.h', 'error_texts.h']]],
      'error_texts.h': [
        'errno/__strerror.h',
        Object.entries(ERROR_TEXTS).map(([name, text]) => [
          new RegExp(`E\\(${name},.*`, 'g'),
          `E(${name}, "${text}")`,
        ]),
      ],
      // The host lists the files that a program failed to open, and the time zone's should not be among them.
      'map_file.c': [
        'time/__map_file.c',
        [['int fd =', 'if (__syscall(SYS_faccessat, AT_FDCWD, pathname, 0)) return 0;\n$&']],
      ],
      // pkg/cc/runtime/malloc.c calls it. Its blocks have the sizes of glibc's, which descends from it.
      'allocator.c': [
        'dlmalloc.c',
        [
          [
            '#define __THROW',
            '#define USE_DL_PREFIX\n#define HAVE_MMAP 0\n#define MORECORE_CANNOT_TRIM\n#define NO_MALLOC_STATS 1\n' +
              '#define DEFAULT_GRANULARITY 65536\n#define LACKS_TIME_H\n#define MALLINFO_FIELD_TYPE size_t\n' +
              '#define ABORT __tutti_heap_fault()\n_Noreturn void __tutti_heap_fault(void);\nvoid *sbrk(long);\n$&',
          ],
          [
            /\bdl(?=malloc|free|calloc|realloc|memalign|posix_memalign|p?valloc|mall|independent|bulk)/g,
            '__dl',
          ],
          // Programs count on new memory to hold zeros. Nothing reads this mark of where the heap ends.
          ['chunk_plus_offset(p, psize)->head = TOP_FOOT_SIZE;', ''],
        ],
      ],
    },
  },
  libc: {
    ...MUSL,
    // What only a kernel or a dynamic linker could do, and what the runtime does in its own way.
    except: new RegExp(
      [
        '^(aio|ipc|ldso|mq|setjmp)/',
        '^linux/(?!(fallocate|flock|getdents|getrandom|gettid|membarrier|statx|sysinfo|utimes|wait.)\\.c)',
        '/(__init_tls|__libc_start_main|__reset_tls|__unmapself|vdso|getauxval|setxid)\\.c',
        '/(pthread_.etname_np|sig(set|long)jmp\\w*|vfprintf|floatscan|\\w+_small)\\.c',
        '^dlmalloc',
      ].join('|'),
    ),
  },
  'libc++': {
    folder: 'libcxx/src',
    except: /^(support|experimental)\/|libdispatch|int128_builtins|^new\.cpp/,
    flags: [...CXX_FLAGS, '-DLIBCXX_BUILDING_LIBCXXABI', '-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES'],
    includes: CXX_INCLUDES,
  },
  'libc++abi': {
    folder: 'libcxxabi/src',
    except: /emscripten|js_utils|noexception/,
    flags: [...CXX_FLAGS, '-D_LIBCXXABI_BUILDING_LIBRARY', '-Os'],
    includes: CXX_INCLUDES,
  },
  libunwind: {
    folder: 'libunwind/src',
    // For pkg/cc/runtime/exceptions.c.
    variants: {
      'unwind.c': [
        'Unwind-wasm.c',
        [['__builtin_wasm_throw(', 'void __tutti_thrown(void *);\n__tutti_thrown(exception_object);\n$&']],
      ],
    },
    flags: ['-DNDEBUG', '-D__WASM_EXCEPTIONS__', '-D_LIBUNWIND_HIDE_SYMBOLS'],
    includes: ['libunwind/include', 'musl/include'],
  },
  'libcompiler-rt': {
    folder: 'compiler-rt/lib/builtins',
    // Arithmetic on 128 bits, on complex numbers and on halves, and atomics of any size.
    only: /^\w*(t[fi](\d|[sdt][fi]2?)?|[sdt]c3|powi.f2|hf(sf)?2|mulo.i4|divmodti4|atomic|int_util|fp_mode)\.c$/,
    except: /xf|bf/,
    flags: ['-fno-builtin', '-DNDEBUG'],
    includes: ['musl/include'],
  },
};

/** @param {string} name */
function printer(name) {
  return `int ${name}(FILE *f, const char *fmt, va_list ap) { return __vfprintf_internal(f, fmt, ap, fmt_fp, pop_arg_long_double); }`;
}

/** @param {string} tree @param {string[]} folders */
const searching = (tree, folders) => folders.flatMap((folder) => ['-isystem', join(tree, folder)]);

/** @param {string} tree @param {string} name @param {Library} library */
function buildLibrary(tree, name, library) {
  const key = fingerprint([], [ABI, SOURCES_FINGERPRINT, spelled(library)]);
  return cached(join(cache, `${name}-${key}.a`), (archive) => {
    console.error(`Compiling ${name}, once`);
    const { only = /\.c(pp)?$/, except, variants, includes } = library;
    const folder = join(tree, library.folder);
    const added = Object.fromEntries(
      Object.entries(variants ?? {}).map(([name, [file, edits]]) => [
        name,
        edited(join(folder, file), edits),
      ]),
    );
    const all = variants ? Object.keys(added) : listing(folder);
    const files = all.filter((file) => only.test(file) && !except?.test(file));
    // Messages such as assert's name their source, and should not name the builder's folders.
    const flags = [...library.flags, '-w', `-ffile-prefix-map=${tree}=`, ...searching(tree, includes)];
    return compileArchive(archive, { folder, added, files, flags: { c: flags, cpp: flags } });
  });
}

/** Each system call that the runtime does not define fails with ENOSYS. @param {string} tree @param {string[]} files */
function missingCalls(tree, files) {
  const runtime = files.map((file) => readFileSync(file, 'utf8')).join('');
  const defined = new Set(runtime.match(/(?<=^SYSCALL\()\w+/gm));
  const names =
    readFileSync(join(tree, 'musl/include/bits/syscall.h'), 'utf8').match(/(?<=#define SYS_)\w+/g) ?? [];
  const missing = names.filter((name) => !defined.has(name));
  return `#include "runtime.h"\n${missing.map((name) => `SYSCALL(${name}) { return -ENOSYS; }\n`).join('')}`;
}

/** The archive of pkg/cc/runtime. */
export async function buildRuntime() {
  const tree = await sources();
  const folder = join(root, 'pkg/cc/runtime');
  const [own, headers] = [filesIn('pkg/cc/runtime'), filesIn('pkg/cc/include')];
  const flags = ['-Wall', '-Werror', '-iquote', '.'];
  const key = fingerprint([...own, ...headers], [ABI, SOURCES_FINGERPRINT, flags, listing(folder)]);
  const file = await cached(join(cache, `c-runtime-${key}.a`), (archive) => {
    const common = [...flags, '-isystem', join(root, 'pkg/cc/include')];
    const compiled = listing(folder).filter((file) => /\.c(pp)?$/.test(file));
    const isCheck = (/** @type {string} */ file) => file.startsWith('check/');
    return compileArchive(archive, {
      folder,
      added: { 'missing.c': missingCalls(tree, own) },
      // Of two members that define `malloc` the linker takes the first, and only --check wants the one in check/.
      files: [...compiled.filter((file) => !isCheck(file)), 'missing.c', ...compiled.filter(isCheck)],
      flags: {
        c: [...common, '-D_GNU_SOURCE=', ...searching(tree, MUSL_INCLUDES)],
        cpp: [...common, ...searching(tree, CXX_INCLUDES)],
      },
    });
  });
  return readFileSync(file);
}

/** The libraries' headers and archives, by their names under the compiler's `SYSROOT`. */
export async function buildLibraries() {
  const tree = await sources();
  /** @type {Record<string, string>} */
  const files = {};
  for (const [name, library] of Object.entries(LIBRARIES))
    files[`lib/${name}.a`] = await buildLibrary(tree, name, library);
  for (const [to, from] of Object.entries({ libc: 'musl/include', 'c++': 'libcxx/include' }))
    for (const file of listing(join(tree, from))) files[`${to}/${file}`] = join(tree, from, file);
  return Object.fromEntries([
    ...Object.entries(files).map(([name, file]) => [name, readFileSync(file)]),
    ...intrinsics(join(tree, 'compat')).map(({ name, text }) => [`libc/${name}`, text]),
  ]);
}
