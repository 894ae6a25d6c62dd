// OpenMP in the compiler: whether a program wants it, and what clang's output for it needs in order to run as wasm.
// The library that it calls is in runtime/openmp.

import { FileError, type FileSystem, readFile, resolvePath } from '../guest/files/system.ts';

/** A comment, a string or character literal, or an `#include`. The first two are matched only to be passed over. */
const INCLUDE =
  /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|(["'])(?:\\.|(?!\1)[^\\\n])*\1|#[ \t]*include[ \t]*(?:<([^>\n]+)>|"([^"\n]+)")/g;

const INCLUDE_FOLDER = /^-(?:I|isystem|iquote|idirafter)(.*)/;

/**
 * Whether any of `sources` includes <omp.h>, itself or through the program's own headers. Conditions are not
 * evaluated, since the usual one is `#ifdef _OPENMP`.
 */
export function includesOmp(files: FileSystem, cwd: string, sources: string[], flags: string[]): boolean {
  const folders = flags.flatMap((flag, index) => {
    const joined = INCLUDE_FOLDER.exec(flag)?.[1];
    return joined === undefined ? [] : resolvePath(cwd, joined || (flags[index + 1] ?? ''));
  });
  const paths = new Set(sources.map((path) => resolvePath(cwd, path)));
  for (const path of paths) {
    for (const [, , angled, quoted] of textOf(files, path).matchAll(INCLUDE)) {
      const name = angled ?? quoted;
      if (name === 'omp.h') return true;
      if (name === undefined) continue;
      const beside = quoted ? [resolvePath(path, '..')] : [];
      for (const folder of [...beside, ...folders]) paths.add(resolvePath(folder, name));
    }
  }
  return false;
}

/** Nothing, if there is no such file. Clang reports those that matter. */
function textOf(files: FileSystem, path: string): string {
  try {
    return new TextDecoder('latin1').decode(readFile(files, path));
  } catch (error) {
    if (error instanceof FileError) return '';
    throw error;
  }
}

/** The locks of critical sections and reductions are common symbols, which wasm's object files lack. */
const COMMON = /^(@.* = )common (?=(?:hidden |thread_local )*global )/gm;

/** The start of a region: its place in the source, and how many variables it captures. */
const FORK = /@__kmpc_(fork_call|fork_teams)\((?:ptr [^,]+, i32 (\d+),)?/g;

/** A `region_caller` of runtime/openmp/openmp.h, for so many captured variables. */
function caller(name: string, count: number): string {
  const indices = Array.from({ length: count }, (_, index) => index);
  const loads = indices.map(
    (index) =>
      `  %at${index} = getelementptr ptr, ptr %captured, i32 ${index}\n  %value${index} = load ptr, ptr %at${index}\n`,
  );
  return `
define internal void ${name}(ptr %outlined, ptr %thread, ptr %number, ptr %captured) nounwind {
${loads.join('')}  call void %outlined(ptr %thread, ptr %number${indices.map((index) => `, ptr %value${index}`).join('')})
  ret void
}
`;
}

/**
 * Clang moves a region's code into a function with a parameter for each captured variable, and leaves the call to the
 * library. But wasm can call a function only with its exact signature. So the library is also given a function that
 * makes that call, instead of the place in the source, which it does not use.
 */
export function adaptOpenMp(ir: string): string {
  const callers = new Map<string, string>();
  const forking = ir.replace(COMMON, '$1weak ').replace(FORK, (_, fork, count) => {
    if (count === undefined) return `@__tutti_omp_${fork}(`;
    const name = `@tutti.call_region.${count}`;
    callers.set(name, caller(name, Number(count)));
    return `@__tutti_omp_${fork}(ptr ${name}, i32 ${count},`;
  });
  return forking + [...callers.values()].join('');
}
