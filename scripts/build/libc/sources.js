/**
 * Lays out the C library's sources for Tutti's target. musl is compiled as for Linux, not as for Emscripten: its system
 * calls go to pkg/cc/runtime, and its types are those of x86-64. pkg/cc/port has the headers that this takes.
 */
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, fail, filesIn, fingerprint, root } from '../util.js';
import { cached, EMSCRIPTEN_VERSION, upstream } from './clang.js';

/** @typedef {[string | RegExp, string][]} Edits Each text or pattern must be there, and is replaced throughout. */

/** Where each part goes, and where from. A later one covers an earlier one. */
const LAYOUT = [
  ['musl', 'libc/musl'],
  ['musl/include/bits', 'libc/musl/arch/emscripten/bits'],
  ...[
    'errno',
    'dirent',
    'fcntl',
    'hwcap',
    'ioctl',
    'ioctl_fix',
    'ipc',
    'ipcstat',
    'link',
    'mman',
    'msg',
    'poll',
  ]
    .concat('resource', 'sem', 'shm', 'socket', 'statfs', 'termios')
    .map((name) => [`musl/include/bits/${name}.h`, `libc/musl/arch/generic/bits/${name}.h`]),
  ['musl/src/internal/fp_arch.h', 'libc/musl/arch/generic/fp_arch.h'],
  ['musl/src/internal/atomic_arch.h', 'libc/musl/arch/emscripten/atomic_arch.h'],
  ['musl/src/dlmalloc.c', 'dlmalloc.c'],
  ['compat', '../include/compat'],
  ['libcxx', 'libcxx'],
  ['libcxxabi', 'libcxxabi'],
  ['libcxx/include', 'libcxxabi/include'],
  ['libunwind', 'libunwind'],
  ['compiler-rt', 'compiler-rt'],
];

/** g++ lets NULL be used as a number. @type {Edits} */
const GNU_NULL = [[/#define NULL (nullptr|0L)/g, '#define NULL __null']];

/** @type {Record<string, Edits>} */
const EDITS = {
  'musl/include/bits/alltypes.h': [
    ['#define _Int64 __INT64_TYPE__', '#define _Int64 long'],
    [/int (suseconds_t|dev_t|blksize_t|blkcnt_t|fsblkcnt_t|fsfilcnt_t|wctype_t|clock_t);.*/g, 'long $1;'],
    ['#define __LONG_MAX  __LONG_MAX__', '#define __LONG_MAX 0x7fffffffffffffffL'],
    ['__i[10]', '__i[14]'],
  ],
  'musl/include/bits/stdint.h': [
    [/int32_t (u?int_fast)/g, 'int64_t $1'],
    [/(_FAST\d+_M.. +U?INT)32/g, '$164'],
  ],
  'musl/include/bits/limits.h': [['PAGE_SIZE 65536', 'PAGESIZE 4096']],
  'musl/include/bits/posix.h': [['ILP32_OFFBIG', 'LP64_OFF64']],
  'musl/include/features.h': [['defined(__EMSCRIPTEN__) && ', '']],
  // See pkg/cc/varargs.ts.
  'musl/include/stdarg.h': [
    [
      /#define va_arg.*/g,
      'static __inline__ va_list *__va_slot(va_list *__v) { *__v = (va_list)(((unsigned long)*__v + 7) & -8UL); return __v; }\n' +
        '#define va_arg(v,l) __builtin_va_arg(*__va_slot(&(v)),l)',
    ],
  ],
  'musl/include/setjmp.h': [['#if __EMSCRIPTEN__', '#if 1']],
  'musl/include/stdio.h': [...GNU_NULL, ['BUFSIZ 1024', 'BUFSIZ 8192']],
  'musl/include/unistd.h': [
    ...GNU_NULL,
    [/\/\* XXX EMSCRIPTEN long syscall.*/g, 'long (syscall)(long, ...);'],
  ],
  ...Object.fromEntries(
    ['locale', 'stddef', 'stdlib', 'string', 'time', 'wchar'].map((name) => [
      `musl/include/${name}.h`,
      GNU_NULL,
    ]),
  ),
  // Wasm has no floating-point flags to raise, and there are no translations to look up.
  'musl/src/internal/libm.h': [['#ifdef __EMSCRIPTEN__', '#if 1']],
  'musl/src/internal/locale_impl.h': [['#if __EMSCRIPTEN__', '#if 1']],
  // What Emscripten has let break in the code for Linux, having no use for it.
  'musl/src/string/memcmp.c': [['#if __EMSCRIPTEN__', '#if 1']],
  'musl/src/stdio/__lockfile.c': [['defined(__EMSCRIPTEN_PTHREADS__)', '1']],
  'musl/src/fcntl/fcntl.c': [['#include <emscripten/console.h>', '']],
  'musl/src/conf/sysconf.c': [
    ['#include <sys/auxv.h>', ''],
    ['__getauxval(AT_MINSIGSTKSZ)', '0'],
    // And glibc's questions about caches, three to a level. Only the size of a line is known.
    ['if (name >= sizeof', 'if (name >= 185 && name <= 199) return (name - 185) % 3 == 2 ? 64 : 0;\n$&'],
  ],
  'musl/src/internal/syscall.h': [
    [
      '#else\n{',
      '#else\nstatic inline long __alt_socketcall(long sys, int sock, int cp, long a, long b, long c, long d, long e, long f) {',
    ],
  ],
  // Here a call's number is no constant.
  'musl/src/select/poll.c': [['SYS_ppoll_time64 == SYS_ppoll', '0']],
  // Clang passes a size_t, and wasm insists on the very type.
  'compiler-rt/lib/builtins/atomic.c': [['(int size,', '(size_t size,']],
  // A wait that ends every two seconds would hide a deadlock.
  'libcxx/src/atomic.cpp': [['__val, &__timeout, 0, 0', '__val, nullptr, 0, 0']],
  // What `stoi` and its kin throw has only their name, as with g++.
  'libcxx/src/string.cpp': [[/\(func \+ ": (out of range|no conversion)"\)/g, 'func']],
  // As with g++, whose programs print a count with %ld.
  'libcxx/include/__chrono/duration.h': [[/typedef duration< *long long/g, 'typedef duration<long']],
};

/** The calls that 64-bit Linux lacks, or has only from its past. musl then uses the newer ones, such as `openat`. */
const OLD_CALL = new RegExp(
  '32$|time64$|^(_.*|(f|l)?stat(at|fs)?64|(fcntl|f?truncate|sendfile)64|fadvise(64_64)?|mmap2|ugetrlimit|socketcall|ipc' +
    '|open|l?stat|fstatat|access|chmod|l?chown|dup2|pipe|poll|select|(un|sym|read)?link|mkdir|mknod|rename|rmdir|utimes' +
    '|futimesat|pause|fork|getdents|pread|pwrite|epoll_create|epoll_wait|eventfd|inotify_init|signalfd|sync_file_range2' +
    '|arch_prctl|cache.*|riscv.*|set_thread_area)$',
);

/** The files beneath a folder, from there. @param {string} folder */
export const listing = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) =>
      join(entry.parentPath, entry.name)
        .slice(folder.length + 1)
        .replaceAll('\\', '/'),
    )
    .sort();

/** @param {string} file @param {Edits} edits */
export function edited(file, edits) {
  return edits.reduce(
    (text, [old, replacement]) => {
      const result = text.replaceAll(old, replacement);
      return result === text ? fail(`${file} has no ${old} to replace`) : result;
    },
    readFileSync(file, 'utf8'),
  );
}

/** <bits/syscall.h>, for the calls that musl makes: see pkg/cc/port/internal/syscall_arch.h. @param {string} folder */
function systemCallHeader(folder) {
  const texts = listing(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
  const names = new Set(
    texts.flatMap((text) => text.match(/(?<=\bSYS_)[a-z]\w+|(?<=socketcall(_cp)?\()\w{3,}/g) ?? []),
  );
  const lines = [...names]
    .filter((name) => !OLD_CALL.test(name))
    .map((name) => `__syscall_function __syscall_${name};\n#define SYS_${name} ((long)__syscall_${name})\n`);
  const type = 'typedef long __syscall_function(long, long, long, long, long, long);\n';
  return `#ifdef __cplusplus\nextern "C" {\n#endif\n${type}${lines.sort().join('')}#ifdef __cplusplus\n}\n#endif\n`;
}

/** Patterns have no form in JSON. @param {unknown} value */
export const spelled = (value) =>
  JSON.stringify(value, (_, each) => (each instanceof RegExp ? `${each}` : each));

export const SOURCES_FINGERPRINT = fingerprint(filesIn('pkg/cc/port'), [
  EMSCRIPTEN_VERSION,
  spelled([LAYOUT, EDITS, OLD_CALL]),
]);

/** The folder of the sources. */
export function sources() {
  return cached(join(cache, `c-sources-${SOURCES_FINGERPRINT}`), (folder) => {
    for (const [to = '', from = ''] of LAYOUT)
      cpSync(join(upstream(), from), join(folder, to), { recursive: true });
    cpSync(join(root, 'pkg/cc/port/include'), join(folder, 'musl/include'), { recursive: true });
    cpSync(join(root, 'pkg/cc/port/internal'), join(folder, 'musl/src/internal'), { recursive: true });
    for (const [file, edits] of Object.entries(EDITS))
      writeFileSync(join(folder, file), edited(join(folder, file), edits));
    writeFileSync(join(folder, 'musl/include/bits/syscall.h'), systemCallHeader(join(folder, 'musl/src')));
  });
}

/** What the package's notices credit. The sources have been laid out by then. */
export function libraryParts() {
  const tree = join(cache, `c-sources-${SOURCES_FINGERPRINT}`);
  const version = `from Emscripten ${EMSCRIPTEN_VERSION}`;
  const llvm = { version, license: 'Apache-2.0 WITH LLVM-exception' };
  return [
    { name: 'musl', version, license: 'MIT', folder: join(tree, 'musl') },
    { name: "Doug Lea's malloc", version, license: 'CC0-1.0' },
    ...['libcxx', 'libcxxabi', 'libunwind', 'compiler-rt'].map((name) => ({
      ...llvm,
      name,
      folder: join(tree, name),
    })),
    { ...llvm, name: "Clang's headers", version: '22', folder: join(tree, 'libcxx') },
    {
      name: 'Emscripten',
      version: EMSCRIPTEN_VERSION,
      license: 'MIT OR NCSA',
      folder: join(upstream(), '../..'),
    },
  ];
}
