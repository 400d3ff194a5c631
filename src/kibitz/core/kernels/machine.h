/* Intrinsics. machine.py says what each means. */
#pragma once
#include <stdint.h>
#include <string.h>
#include <time.h>
#if defined(_MSC_VER)
#include <intrin.h>
#endif

/* Every 64-bit ARM processor has NEON, so it needs no flag and no build of its own. */
#if defined(__GNUC__) && !defined(KIBITZ_NO_VECTORS)
#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define K_NEON
#endif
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

#if defined(__GNUC__) || defined(__clang__)
#define k_prefetch(element) __builtin_prefetch(&(element))
#elif defined(_M_ARM64)
#define k_prefetch(element) __prefetch(&(element))
#elif defined(_M_X64)
#define k_prefetch(element) _mm_prefetch((const char *)&(element), _MM_HINT_T0)
#else
#define k_prefetch(element) ((void)0)
#endif

#define k_copy_from(target, source, first, count) \
    memcpy(&(target)[first], &(source)[first], (count) * sizeof (target)[0])

#define k_bit(n) ((uint64_t)1 << (n))

static inline int64_t k_nanoseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#if defined(_MSC_VER)
#define k_claim(view, at, amount) _InterlockedExchangeAdd((long *)(view).data + (at), amount)
#define k_acquire(view, at) _InterlockedOr((long *)(view).data + (at), 0)
#else
#define k_claim(view, at, amount) \
    __atomic_fetch_add((int32_t *)(view).data + (at), amount, __ATOMIC_ACQ_REL)
#define k_acquire(view, at) __atomic_load_n((int32_t *)(view).data + (at), __ATOMIC_ACQUIRE)
#endif
