/* 128 unsigned bytes, worked on together. lanes.py says what each helper means.
 * They are several of the processor's vectors, or single bytes if the compiler has no such type. */
#include <stdint.h>
#include <string.h>

#include "machine.h"

#define K_LANES 128
#if defined(__GNUC__) && !defined(KIBITZ_NO_VECTORS)
#if defined(__AVX512BW__)
#define K_PART 64
#define k_part_is_zero(a) (!_mm512_test_epi8_mask((__m512i)(a), (__m512i)(a)))
#define k_part_min(a, b) _mm512_min_epu8((__m512i)(a), (__m512i)(b))
#elif defined(__AVX2__)
#define K_PART 32
#define k_part_is_zero(a) _mm256_testz_si256((__m256i)(a), (__m256i)(a))
#define k_part_min(a, b) _mm256_min_epu8((__m256i)(a), (__m256i)(b))
#elif defined(__SSE2__)
#define K_PART 16
#define k_part_is_zero(a) (_mm_movemask_epi8((__m128i)((a) == 0)) == 0xFFFF)
#define k_part_min(a, b) _mm_min_epu8((__m128i)(a), (__m128i)(b))
#elif defined(K_NEON)
#define K_PART 16
#define k_part_is_zero(a) (!vmaxvq_u32((uint32x4_t)(a)))
#define k_part_min(a, b) vminq_u8(a, b)
#else
#define K_PART 16
typedef uint64_t k_halves __attribute__((vector_size(16)));
#define k_part_is_zero(a) (!(((k_halves)(a))[0] | ((k_halves)(a))[1]))
#define k_part_min(a, b) ((b) ^ (((a) ^ (b)) & (k_part)((a) < (b))))
#endif
typedef uint8_t k_part __attribute__((vector_size(K_PART), aligned(1), may_alias));
#define k_part_of(x) ((k_part){0} + (uint8_t)(x))
#define k_part_same(a, b) ((a) == (b))
#define K_INLINE static inline __attribute__((always_inline))
#define K_UNROLL _Pragma("GCC unroll 8")
#else
#define K_PART 1
typedef uint8_t k_part;
#define k_part_of(x) (x)
#define k_part_is_zero(a) (!(a))
#define k_part_min(a, b) ((a) < (b) ? (a) : (b))
#define k_part_same(a, b) (-((a) == (b)))
#define K_INLINE static inline
#define K_UNROLL
#endif

typedef struct { k_part part[K_LANES / K_PART]; } k_lanes;

#define K_EACH_PART K_UNROLL for (int i = 0; i < K_LANES / K_PART; i++)
#define K_LANEWISE(name, result) \
    K_INLINE k_lanes name(k_lanes left, k_lanes right) { \
        K_EACH_PART { k_part a = left.part[i], b = right.part[i]; left.part[i] = (k_part)(result); } \
        return left; \
    }
K_LANEWISE(k_plus, a + b)
K_LANEWISE(k_minus, a - b)
K_LANEWISE(k_both, a & b)
K_LANEWISE(k_either, a | b)
K_LANEWISE(k_unless, a & ~b)
K_LANEWISE(k_same, k_part_same(a, b))
K_LANEWISE(k_lesser, k_part_min(a, b))

K_INLINE k_lanes k_every(int x) {
    k_lanes v;
    K_EACH_PART v.part[i] = k_part_of(x);
    return v;
}

K_INLINE k_lanes k_lanes_at(const char *bytes) {
    k_lanes v;
    K_EACH_PART v.part[i] = ((const k_part *)bytes)[i];
    return v;
}

K_INLINE void k_lanes_to(char *bytes, k_lanes v) {
    K_EACH_PART ((k_part *)bytes)[i] = v.part[i];
}

K_INLINE int k_least(k_lanes v) {
    k_part all = v.part[0];
    K_EACH_PART all = (k_part)k_part_min(all, v.part[i]);
#if defined(K_NEON)
    return vminvq_u8(all);
#else
    uint8_t bytes[K_PART], least = 255;
    memcpy(bytes, &all, K_PART);
    for (int i = 0; i < K_PART; i++) least = bytes[i] < least ? bytes[i] : least;
    return least;
#endif
}

K_INLINE int k_all_reach(k_lanes v, int floor) {
    k_part all = v.part[0], mark = k_part_of(floor);
    K_EACH_PART all = (k_part)k_part_min(all, v.part[i]);
    return k_part_is_zero((k_part)k_part_min(all, mark) ^ mark);
}

#define k_read(view, at) k_lanes_at((view).data + (at))
#define k_write(view, at, v) k_lanes_to((view).data + (at), v)
