// gcc -O1 -mavx2 -mfma intrinsics.c
// ./a.out
// x86's intrinsics on fixed inputs. Each line is an expression and the bytes of its value.
#include <stdio.h>
#include <x86intrin.h>

static void show(const char *text, const void *value, size_t bytes) {
  printf("%s =", text);
  for (size_t i = 0; i < bytes; i++) printf(i % 4 ? "%02x" : " %02x", ((const unsigned char *)value)[i]);
  putchar('\n');
}
#define SHOW(...) do { __auto_type value = __VA_ARGS__; show(#__VA_ARGS__, &value, sizeof value); } while (0)

float floats[17] = {1.5, -2.25, 3, 0.125, 100, -7, 2.5, 64, 0.75, 9, -1, 16, 3.5, -0.5, 8, 12, 5};
double doubles[9] = {1.5, -2.25, 3, 0.125, 100, -7, 2.5, 64, 11};
int ints[17] = {3, -1, 70000, 0, 255, -32769, 12, 7, 1, 6, 2, 7, 0, 5, 3, 4, -9};

int main(void) {
  __m128 a = _mm_loadu_ps(floats), b = _mm_loadu_ps(floats + 5);
  __m128d c = _mm_loadu_pd(doubles), d = _mm_set_pd(4, -9);
  __m128i i = _mm_loadu_si128((__m128i *)ints), j = _mm_loadu_si128((__m128i *)(ints + 5));
  __m256 A = _mm256_loadu_ps(floats), B = _mm256_loadu_ps(floats + 9);
  __m256d C = _mm256_loadu_pd(doubles), D = _mm256_loadu_pd(doubles + 5);
  __m256i I = _mm256_loadu_si256((__m256i *)ints), J = _mm256_loadu_si256((__m256i *)(ints + 8));
#if defined __SSE__ && defined __SSE4_1__ && defined __AVX2__ && defined __FMA__ && !defined __AVX512F__
  puts("the macros follow the flags");
#endif
#define FLOATING(name) SHOW(_mm_##name##_ps(a, b)); SHOW(_mm_##name##_pd(c, d)); SHOW(_mm256_##name##_ps(A, B)); SHOW(_mm256_##name##_pd(C, D))
  FLOATING(add); FLOATING(sub); FLOATING(mul); FLOATING(div); FLOATING(min); FLOATING(max); FLOATING(hadd);
  FLOATING(addsub); FLOATING(andnot); FLOATING(xor); FLOATING(unpacklo); FLOATING(unpackhi);
#define FUSED(name) SHOW(_mm_##name##_ps(a, b, a)); SHOW(_mm_##name##_pd(c, d, c)); SHOW(_mm256_##name##_ps(A, B, A)); SHOW(_mm256_##name##_pd(C, D, C))
  FUSED(fmadd); FUSED(fmsub); FUSED(fnmadd); FUSED(fnmsub); FUSED(blendv);
#define WHOLE(name) SHOW(_mm_##name(i, j)); SHOW(_mm256_##name(I, J))
  WHOLE(add_epi32); WHOLE(add_epi64); WHOLE(adds_epu8); WHOLE(sub_epi16); WHOLE(mullo_epi32); WHOLE(mul_epu32);
  WHOLE(madd_epi16); WHOLE(min_epi32); WHOLE(max_epu8); WHOLE(cmpeq_epi8); WHOLE(cmpgt_epi32); WHOLE(packs_epi32);
  WHOLE(packus_epi16); WHOLE(sad_epu8); WHOLE(shuffle_epi8); WHOLE(hadd_epi32); WHOLE(unpackhi_epi32); WHOLE(avg_epu8);

  SHOW(_mm_sqrt_ps(a * a));
  SHOW(_mm_dp_ps(a, b, 0xf1));
  SHOW(_mm_movehl_ps(a, b));
  SHOW(_mm_shuffle_ps(a, b, _MM_SHUFFLE(0, 3, 1, 2)));
  SHOW(_mm_cvtps_epi32(a));
  SHOW(_mm_cvttps_epi32(a));
  SHOW(_mm_cvtss_f32(b));
  SHOW(_mm_slli_si128(i, 4));
  SHOW(_mm_extract_epi64(i, 1));
  SHOW(_mm_popcnt_u64(-1));
  SHOW(_mm256_floor_ps(A));
  SHOW(_mm256_round_pd(C, _MM_FROUND_TO_NEAREST_INT));
  SHOW(_mm256_movemask_pd(_mm256_cmp_pd(C, D, _CMP_LT_OQ)));
  SHOW(_mm256_movemask_epi8(I));
  SHOW(_mm256_permute2f128_ps(A, B, 0x21));
  SHOW(_mm256_permute4x64_pd(C, 0x1b));
  SHOW(_mm256_permutevar8x32_epi32(I, J));
  SHOW(_mm256_blend_pd(C, D, 5));
  SHOW(_mm256_i32gather_ps(floats, J, 4));
  SHOW(_mm256_maskload_ps(floats, I));
  SHOW(_mm256_srai_epi32(I, 3));
  SHOW(_mm256_sllv_epi32(I, J));
  SHOW(_mm256_cvtepi32_pd(i));
  SHOW(_mm256_cvtpd_ps(C));
  SHOW(_mm256_castps_si256(A));
  SHOW(_mm256_extract_epi32(I, 5));
  SHOW(_mm256_set1_epi64x(1L << 40));
  SHOW(_mm256_testz_si256(I, J));
  SHOW(A * B + 1);
  SHOW(C[3] + a[1]);
  SHOW(I + J);
  SHOW(i + j);
  SHOW(i[1]);
  SHOW((__m256d){1, 2, 3, 4} / D);
  _MM_TRANSPOSE4_PS(a, b, *(__m128 *)&A, *(__m128 *)&B);
  SHOW(b);
}
