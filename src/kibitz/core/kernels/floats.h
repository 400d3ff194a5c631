/* A vector of 32-bit floats, as wide as the processor's. floats.py says what each helper means. */
#include <math.h>
#include <string.h>

#include "vector.h"

#if defined(__GNUC__) && !defined(KIBITZ_NO_VECTORS)
#if defined(__AVX512F__)
#define K_FLOATS 16
#define k_at_least _mm512_max_ps
#define k_roots _mm512_sqrt_ps
#elif defined(__AVX2__)
#define K_FLOATS 8
#define k_at_least _mm256_max_ps
#define k_roots _mm256_sqrt_ps
#else
#define K_FLOATS 4
#if defined(__SSE2__)
#define k_at_least _mm_max_ps
#define k_roots _mm_sqrt_ps
#elif defined(K_NEON)
#define k_roots vsqrtq_f32
/* Not NEON's own maximum, which treats NaN and -0 unlike every other build. */
static inline float32x4_t k_at_least(float32x4_t a, float32x4_t b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}
#endif
#endif
typedef float k_floats __attribute__((vector_size(4 * K_FLOATS), aligned(4)));
#define k_alike(x) ((float)(x) - (k_floats){0})
#else
#define K_FLOATS 1
typedef float k_floats;
#define k_alike(x) ((float)(x))
#define k_at_least(a, b) ((a) > (b) ? (a) : (b))
#define k_roots sqrtf
#endif

#ifndef k_roots
static inline k_floats k_at_least(k_floats a, k_floats b) {
    for (int i = 0; i < K_FLOATS; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

static inline k_floats k_roots(k_floats a) {
    for (int i = 0; i < K_FLOATS; i++) a[i] = sqrtf(a[i]);
    return a;
}
#endif

#define k_floats_at(view, at) (*(k_floats *)((float *)(view).data + (at)))
#define k_put_floats(view, at, v) (k_floats_at(view, at) = (v))

/* With the integer vectors of vector.h, which are as wide. */
#if K_FLOATS > 1
#define k_floats_of(v) __builtin_convertvector(v, k_floats)
#define k_masked(v, mask) ((k_floats)((k_vector)(v) & (mask)))
#define k_exceeding(a, b) ((k_vector)((a) > (b)))
#else
#define k_floats_of(v) ((float)(v))
#define k_masked(v, mask) ((mask) ? (v) : 0.0f)
#define k_exceeding(a, b) (-((a) > (b)))
#endif

static inline float k_greatest(k_floats v) {
#if K_FLOATS == 16
    return _mm512_reduce_max_ps(v);
#elif K_FLOATS == 8
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1));
    __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)));
#elif defined(K_NEON)
    return vmaxvq_f32(v);
#else
    float lanes[K_FLOATS];
    memcpy(lanes, &v, sizeof v);
    for (int i = 1; i < K_FLOATS; i++) lanes[0] = lanes[i] > lanes[0] ? lanes[i] : lanes[0];
    return lanes[0];
#endif
}
