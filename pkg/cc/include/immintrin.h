/* x86's intrinsics up to AVX2, with FMA and POPCNT. scripts/build/libc/intrinsics.js supplies the headers beneath. */
#pragma once
/* avxintrin.h asks for this name. */
#define __emscripten_immintrin_h__
#include <nmmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>

/* Wasm has no fused multiply-add, so the product is rounded before the sum is. */
#define _TUTTI_FMA(type, width, suffix, name, sum) \
  static __inline__ type _mm##width##_##name##_##suffix(type __a, type __b, type __c) { return sum; }
#define _TUTTI_FMAS(type, width, suffix)                   \
  _TUTTI_FMA(type, width, suffix, fmadd, __a * __b + __c)  \
  _TUTTI_FMA(type, width, suffix, fmsub, __a * __b - __c)  \
  _TUTTI_FMA(type, width, suffix, fnmadd, __c - __a * __b) \
  _TUTTI_FMA(type, width, suffix, fnmsub, -__a * __b - __c)
_TUTTI_FMAS(__m128, , ps)
_TUTTI_FMAS(__m128d, , pd)
_TUTTI_FMAS(__m256, 256, ps)
_TUTTI_FMAS(__m256d, 256, pd)

static __inline__ int _mm_popcnt_u32(unsigned __bits) { return __builtin_popcount(__bits); }
static __inline__ long long _mm_popcnt_u64(unsigned long long __bits) { return __builtin_popcountll(__bits); }
