/* A vector of 32-bit integers, as wide as the processor's. vector.py says what each helper means.
 * A compiler without vector types gets a width of 1, and the same code runs on plain integers. */
#pragma once
#include <stdint.h>
#include <string.h>

#include "machine.h"

#if defined(__GNUC__) && !defined(KIBITZ_NO_VECTORS)
#if defined(__AVX512F__)
#define K_WIDTH 16
#elif defined(__AVX2__)
#define K_WIDTH 8
#else
#define K_WIDTH 4
#endif
typedef int32_t k_vector __attribute__((vector_size(4 * K_WIDTH)));
#define k_spread(x) ((k_vector){0} + (int32_t)(x))
#define k_above(a, b) ((a) > (b))
#define k_nonzero(a) ((a) != 0)
#else
#define K_WIDTH 1
typedef int32_t k_vector;
#define k_spread(x) ((int32_t)(x))
#define k_above(a, b) (-((a) > (b)))
#define k_nonzero(a) (-((a) != 0))
#endif

static inline k_vector k_load(const void *values, int64_t at) {
    k_vector v;
    memcpy(&v, (const int32_t *)values + at, sizeof v);
    return v;
}

static inline void k_store(int32_t *values, int64_t at, k_vector v) {
#if K_WIDTH > 1 /* memcpy would tell the compiler that any pointer may have changed */
    typedef int32_t unaligned __attribute__((vector_size(4 * K_WIDTH), aligned(4)));
    *(unaligned *)(values + at) = v;
#else
    values[at] = v;
#endif
}

static inline k_vector k_choose(k_vector mask, k_vector yes, k_vector no) {
#if defined(K_NEON)
    return vbslq_s32((uint32x4_t)mask, yes, no);
#else
    return (mask & yes) | (~mask & no);
#endif
}

static inline k_vector k_larger(k_vector a, k_vector b) {
#if K_WIDTH == 16
    return (k_vector)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif K_WIDTH == 8
    return (k_vector)_mm256_max_epi32((__m256i)a, (__m256i)b);
#elif defined(K_NEON)
    return vmaxq_s32(a, b);
#else
    return k_choose(k_above(a, b), a, b);
#endif
}

static inline int32_t k_largest(k_vector v) {
#if K_WIDTH == 16
    return _mm512_reduce_max_epi32((__m512i)v);
#elif defined(K_NEON)
    return vmaxvq_s32(v);
#else
    int32_t lanes[K_WIDTH], most = INT32_MIN;
    memcpy(lanes, &v, sizeof v);
    for (int i = 0; i < K_WIDTH; i++) most = lanes[i] > most ? lanes[i] : most;
    return most;
#endif
}

static inline uint64_t k_bits_of(k_vector mask) {
#if K_WIDTH == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif K_WIDTH == 8
    return (uint64_t)_mm256_movemask_ps((__m256)mask);
#elif K_WIDTH == 4 && defined(__SSE2__)
    return (uint64_t)_mm_movemask_ps((__m128)mask);
#elif defined(K_NEON)
    return vaddvq_u32((uint32x4_t)(mask & (k_vector){1, 2, 4, 8}));
#elif K_WIDTH == 4
    return (uint64_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#else
    return (uint64_t)(mask & 1);
#endif
}

#if K_WIDTH == 16 /* GCC would spread the processor's own mask over a vector, and gather it again */
#define k_bits_above(a, b) ((uint64_t)_mm512_cmpgt_epi32_mask((__m512i)(a), (__m512i)(b)))
#define k_bits_meeting(a, b) ((uint64_t)_mm512_test_epi32_mask((__m512i)(a), (__m512i)(b)))
#else
#define k_bits_above(a, b) k_bits_of(k_above(a, b))
#define k_bits_meeting(a, b) k_bits_of(k_nonzero((a) & (b)))
#endif

static inline k_vector k_bits_named_by(const uint8_t *bytes) {
#if K_WIDTH == 16
    __m512i names = _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)bytes));
    return (k_vector)_mm512_rolv_epi32(_mm512_set1_epi32(1), names);
#elif K_WIDTH == 8
    k_vector names = (k_vector)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
    return (k_vector)_mm256_sllv_epi32(_mm256_set1_epi32(1), (__m256i)(names & 31));
#elif K_WIDTH == 4 && defined(__SSE2__) /* which has no such shift, but has powers of two */
    int32_t four;
    memcpy(&four, bytes, 4);
    __m128i zero = _mm_setzero_si128(), halves = _mm_unpacklo_epi8(_mm_cvtsi32_si128(four), zero);
    k_vector exponents = ((k_vector)_mm_unpacklo_epi16(halves, zero) & 31) + 127;
    return (k_vector)_mm_cvttps_epi32((__m128)(exponents << 23));
#elif defined(K_NEON)
    uint32_t four;
    memcpy(&four, bytes, 4);
    k_vector names = (k_vector)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four & 0x1F1F1F1F))));
    return (k_vector)vshlq_u32(vdupq_n_u32(1), names);
#else
    uint32_t lanes[K_WIDTH];
    for (int i = 0; i < K_WIDTH; i++) lanes[i] = 1u << (bytes[i] & 31);
    return k_load(lanes, 0);
#endif
}

#define k_named_bits(view, at) k_bits_named_by((const uint8_t *)(view).data + (at))

static inline int32_t k_list_bits(int32_t *out, int32_t at, uint64_t bits, int32_t base) {
#if K_WIDTH == 16
    k_vector places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (int first = 0; first < 64; first += 16) {
        __mmask16 some = (__mmask16)(bits >> first);
        __m512i all = (__m512i)(places + base + first);
        k_store(out, at, (k_vector)_mm512_mask_compress_epi32(all, some, all));
        at += k_popcount(some);
    }
    return at;
#else
    int32_t end = at + k_popcount(bits);
    do {
        for (int i = 0; i < 4; i++, bits &= bits - 1) out[at++] = base + k_lowest(bits | k_bit(63));
    } while (bits);
    return end;
#endif
}
