/* Intrinsics and small vector helpers. machine.py says what each means. */
#include <stdint.h>
#if defined(_MSC_VER)
#include <intrin.h>
#elif defined(__SSE2__)
#include <immintrin.h>
#endif

#if defined(_MSC_VER)
static inline int k_lowest(uint64_t x) {
    unsigned long place;
    _BitScanForward64(&place, x);
    return (int)place;
}
#else
#define k_lowest(x) __builtin_ctzll(x)
#endif

#if defined(__POPCNT__) || (defined(__GNUC__) && defined(__aarch64__))
#define k_popcount(x) __builtin_popcountll(x)
#else
static inline int k_popcount(uint64_t x) {
    x -= (x >> 1) & 0x5555555555555555u;
    x = (x & 0x3333333333333333u) + ((x >> 2) & 0x3333333333333333u);
    return (int)((((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u) >> 56);
}
#endif

#define k_bit(n) ((uint64_t)1 << (n))

static inline uint64_t k_at_least(const int32_t *values, int start, int count, int32_t floor) {
    const int32_t *v = values + start;
    uint64_t out = 0;
#if defined(__AVX512F__)
    for (int i = 0; i < count; i += 16)
        out |= (uint64_t)_mm512_cmpge_epi32_mask(_mm512_loadu_si512(v + i),
                                                 _mm512_set1_epi32(floor)) << i;
#elif defined(__AVX2__)
    for (int i = 0; i < count; i += 8)
        out |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(
            _mm256_loadu_si256((const __m256i *)(v + i)), _mm256_set1_epi32(floor - 1)))) << i;
#elif defined(__SSE2__) || defined(_M_X64)
    for (int i = 0; i < count; i += 4)
        out |= (uint64_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_cmpgt_epi32(
            _mm_loadu_si128((const __m128i *)(v + i)), _mm_set1_epi32(floor - 1)))) << i;
#else
    for (int i = 0; i < count; i++) out |= (uint64_t)(v[i] >= floor) << i;
#endif
    return out;
}

static inline uint64_t k_having(const uint32_t *values, int start, int count, int place) {
    const uint32_t *v = values + start;
    uint64_t out = 0;
#if defined(__AVX512F__)
    for (int i = 0; i < count; i += 16)
        out |= (uint64_t)_mm512_test_epi32_mask(_mm512_loadu_si512(v + i),
                                                _mm512_set1_epi32((int)(1u << place))) << i;
#elif defined(__AVX2__)
    for (int i = 0; i < count; i += 8)
        out |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_sllv_epi32(
            _mm256_loadu_si256((const __m256i *)(v + i)), _mm256_set1_epi32(31 - place)))) << i;
#elif defined(__SSE2__) || defined(_M_X64)
    for (int i = 0; i < count; i += 4)
        out |= (uint64_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_sll_epi32(
            _mm_loadu_si128((const __m128i *)(v + i)), _mm_cvtsi32_si128(31 - place)))) << i;
#else
    for (int i = 0; i < count; i++) out |= (uint64_t)(v[i] >> place & 1) << i;
#endif
    return out;
}
