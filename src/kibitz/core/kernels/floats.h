/* A vector of 32-bit floats, as wide as the processor's. floats.py says what each helper means. */
#include <math.h>
#include <string.h>

#if defined(__GNUC__) && !defined(KIBITZ_NO_VECTORS)
#if defined(__SSE2__)
#include <immintrin.h>
#endif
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
