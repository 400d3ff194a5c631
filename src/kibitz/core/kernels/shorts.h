/* A vector of 16-bit integers, of 16 lanes at most. shorts.py says what each helper means.
 * Its lanes are unsigned in C so that they may overflow, and are compared as signed. */
#pragma once
#include "vector.h"

#if K_WIDTH > 1
#if defined(__AVX2__)
#define K_SHORTS 16
#else
#define K_SHORTS 8
#endif
typedef uint16_t k_shorts __attribute__((vector_size(2 * K_SHORTS)));
typedef int16_t k_signed __attribute__((vector_size(2 * K_SHORTS)));
typedef int16_t k_unaligned __attribute__((vector_size(2 * K_SHORTS), aligned(2)));
typedef int16_t k_to_widen __attribute__((vector_size(2 * K_WIDTH), aligned(2)));
typedef uint32_t k_to_halve __attribute__((vector_size(4 * K_SHORTS), aligned(4)));
#define k_short_spread(x) ((k_shorts){0} + (uint16_t)(x))
#define k_short_above(a, b) ((k_shorts)((k_signed)(a) > (k_signed)(b)))
#define k_short_zero(a) ((k_shorts)((a) == 0))
#else
#define K_SHORTS 1
typedef int16_t k_shorts, k_signed, k_unaligned;
#define k_short_spread(x) ((int16_t)(x))
#define k_short_above(a, b) (-((int16_t)(a) > (int16_t)(b)))
#define k_short_zero(a) (-((int16_t)(a) == 0))
#endif

static inline k_shorts k_short_load(const int16_t *values, int64_t at) {
    return (k_shorts) * (const k_unaligned *)(values + at);
}

static inline void k_short_store(int16_t *values, int64_t at, k_shorts v) {
    *(k_unaligned *)(values + at) = (k_signed)v;
}

static inline k_shorts k_short_choose(k_shorts mask, k_shorts yes, k_shorts no) {
#if K_SHORTS == 16
    return (k_shorts)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
#elif defined(K_NEON)
    return vbslq_u16(mask, yes, no);
#else
    return (mask & yes) | (~mask & no);
#endif
}

static inline k_shorts k_short_larger(k_shorts a, k_shorts b) {
#if K_SHORTS == 16
    return (k_shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
#elif K_SHORTS == 8 && defined(__SSE2__)
    return (k_shorts)_mm_max_epi16((__m128i)a, (__m128i)b);
#elif defined(K_NEON)
    return (k_shorts)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
#else
    return k_short_choose(k_short_above(a, b), a, b);
#endif
}

static inline int32_t k_short_largest(k_shorts v) {
#if K_SHORTS == 16 /* which can find only the least, and only of unsigned lanes */
    __m256i turned = (__m256i)(v ^ INT16_MAX);
    __m128i half = _mm256_extracti128_si256(turned, 1);
    half = _mm_minpos_epu16(_mm_min_epu16(half, _mm256_castsi256_si128(turned)));
    return (int16_t)(_mm_cvtsi128_si32(half) ^ INT16_MAX);
#elif defined(K_NEON)
    return vmaxvq_s16((int16x8_t)v);
#else
    int16_t lanes[K_SHORTS], most = INT16_MIN;
    memcpy(lanes, &v, sizeof v);
    for (int i = 0; i < K_SHORTS; i++) most = lanes[i] > most ? lanes[i] : most;
    return most;
#endif
}

static inline uint64_t k_short_bits(k_shorts mask) {
#if K_SHORTS == 16
    __m128i upper = _mm256_extracti128_si256((__m256i)mask, 1);
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128((__m256i)mask), upper));
#elif K_SHORTS == 8 && defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16((__m128i)mask, _mm_setzero_si128()));
#elif defined(K_NEON)
    return vaddvq_u16(mask & (k_shorts){1, 2, 4, 8, 16, 32, 64, 128});
#elif K_SHORTS == 8
    uint16_t bits = 0;
    mask &= (k_shorts){1, 2, 4, 8, 16, 32, 64, 128};
    for (int i = 0; i < K_SHORTS; i++) bits += mask[i];
    return bits;
#else
    return (uint64_t)(mask & 1);
#endif
}

static inline k_shorts k_halves_of(const void *values, int64_t at, int shift) {
    const uint32_t *first = (const uint32_t *)values + at;
#if K_SHORTS == 16
    __m256i both[2];
    for (int i = 0; i < 2; i++) {
        __m256i whole = _mm256_loadu_si256((const __m256i *)first + i);
        both[i] = _mm256_srli_epi32(whole, shift);
        if (!shift) both[i] = _mm256_and_si256(whole, _mm256_set1_epi32(UINT16_MAX));
    }
    return (k_shorts)_mm256_permute4x64_epi64(_mm256_packus_epi32(both[0], both[1]), 0xD8);
#elif defined(K_NEON)
    uint16x8_t a = (uint16x8_t)vld1q_u32(first), b = (uint16x8_t)vld1q_u32(first + 4);
    return shift ? vuzp2q_u16(a, b) : vuzp1q_u16(a, b);
#elif K_SHORTS == 8
    return __builtin_convertvector(*(const k_to_halve *)first >> shift, k_shorts);
#else
    return (k_shorts)(*first >> shift);
#endif
}

#define k_low_halves(values, at) k_halves_of(values, at, 0)
#define k_high_halves(values, at) k_halves_of(values, at, 16)

static inline k_vector k_widened(const int16_t *values, int64_t at) {
#if K_WIDTH == 16
    return (k_vector)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)(values + at)));
#elif K_WIDTH == 8
    return (k_vector)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)(values + at)));
#elif defined(K_NEON)
    return vmovl_s16(vld1_s16(values + at));
#elif K_WIDTH == 4
    return __builtin_convertvector(*(const k_to_widen *)(values + at), k_vector);
#else
    return values[at];
#endif
}
