/* cpu_level(): the x86-64 level that this processor and system run; 1 elsewhere. */
#if defined(__x86_64__) && (defined(__GNUC__) || defined(__clang__)) && !defined(_MSC_VER)
static int cpu_level(void) {
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
          __builtin_cpu_supports("fma")))
        return 1;
    if (!(__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")))
        return 3;
    return 4;
}
#elif defined(_M_X64)
#include <intrin.h>
#define HAS(word, bits) (((unsigned)(word) & (bits)) == (bits))
static int cpu_level(void) {
    int basic[4], extended[4];
    __cpuid(basic, 1);
    if (!HAS(basic[2], 0x18001000u)) return 1; /* FMA, OSXSAVE, AVX */
    __cpuidex(extended, 7, 0);
    if (!HAS(_xgetbv(0), 0x06u) || !HAS(extended[1], 0x128u)) return 1; /* BMI1, AVX2, BMI2 */
    if (!HAS(_xgetbv(0), 0xE6u) || !HAS(extended[1], 0xD0030000u)) return 3; /* F DQ CD BW VL */
    return 4;
}
#else
static int cpu_level(void) { return 1; }
#endif
