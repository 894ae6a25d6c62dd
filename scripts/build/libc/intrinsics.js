/** x86's SSE and AVX intrinsics: Emscripten's headers, which express them in wasm's SIMD, brought closer to gcc's. */
import { join } from 'node:path';
import { edited, listing } from './sources.js';

/** Every level is there whatever the flags, as `#pragma GCC target` needs. */
const NEEDS_FLAG = /^#ifndef __\w+__\n#error ".* instruction set not enabled"\n#endif$/gm;

/** A 256-bit value is a struct of two halves there. As a vector it has gcc's operators and subscripts. */
const STRUCTS = /^typedef struct \{\n {2}__m128d v0;[\s\S]*?\} __m256i;$/gm;
const VECTORS = `typedef double __m256d __attribute__((__vector_size__(32)));
typedef float __m256 __attribute__((__vector_size__(32)));
typedef long long __m256i __attribute__((__vector_size__(32)));
typedef long long __m256i_u __attribute__((__vector_size__(32), __aligned__(1)));
#define __halves(x) _Generic((x), __m256d: (__m128d *)&(x), __m256: (__m128 *)&(x), __m256i: (__m128i *)&(x))`;

/** @type {import('./sources.js').Edits[number]} */
const HALVES = [/(\w+)\.v([01])\b/g, '__halves($1)[$2]'];

/** musl has no such function. @type {import('./sources.js').Edits[number]} */
const IS_NAN = ['isnanf(', '__builtin_isnan('];

/** @type {Record<string, import('./sources.js').Edits>} */
const EDITS = {
  'emmintrin.h': [IS_NAN],
  'xmmintrin.h': [
    IS_NAN,
    ['typedef v128_t __m128i;', 'typedef long long __m128i __attribute__((__vector_size__(16)));'],
    ['#include <limits.h>', '$&\n#include <malloc.h>\n#include <stdlib.h>'],
  ],
  'avxintrin.h': [[STRUCTS, VECTORS], [/^typedef struct \{[^}]*\} __m256i_u;$/gm, ''], HALVES],
  'avx2intrin.h': [HALVES],
};

/** The headers by name, apart from <immintrin.h>, which is in pkg/cc/include. @param {string} folder */
export function intrinsics(folder) {
  const names = listing(folder).filter((name) => name.endsWith('intrin.h') && name !== 'immintrin.h');
  return names.map((name) => ({
    name,
    text: edited(join(folder, name), [[NEEDS_FLAG, ''], ...(EDITS[name] ?? [])]),
  }));
}
