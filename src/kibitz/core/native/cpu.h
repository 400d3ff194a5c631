/* cpu_level(): the x86-64 level that this processor and system run; 1 elsewhere.
 * The levels are those of the x86-64 psABI, which -march=x86-64-v3 and -v4 follow. */

/* The registers that name features: ECX of CPUID leaf 1, EBX of leaf 7, ECX of leaf 0x80000001,
 * and XCR0, which says what vector state the system saves. */
typedef struct { unsigned basic, structured, extended, saved; } CpuFeatures;

#define CPU_SSE3 (1u << 0)
#define CPU_SSSE3 (1u << 9)
#define CPU_FMA (1u << 12)
#define CPU_CX16 (1u << 13)
#define CPU_SSE4_1 (1u << 19)
#define CPU_SSE4_2 (1u << 20)
#define CPU_MOVBE (1u << 22)
#define CPU_POPCNT (1u << 23)
#define CPU_XSAVE (1u << 26)
#define CPU_OSXSAVE (1u << 27)
#define CPU_AVX (1u << 28)
#define CPU_F16C (1u << 29)

#define CPU_BMI1 (1u << 3)
#define CPU_AVX2 (1u << 5)
#define CPU_BMI2 (1u << 8)
#define CPU_AVX512F (1u << 16)
#define CPU_AVX512DQ (1u << 17)
#define CPU_AVX512CD (1u << 28)
#define CPU_AVX512BW (1u << 30)
#define CPU_AVX512VL (1u << 31)

#define CPU_LAHF (1u << 0)
#define CPU_LZCNT (1u << 5)

#define CPU_SAVES_YMM 0x06u
#define CPU_SAVES_ZMM 0xE0u

static int level_of(CpuFeatures cpu) {
    const unsigned v2 = CPU_SSE3 | CPU_SSSE3 | CPU_CX16 | CPU_SSE4_1 | CPU_SSE4_2 | CPU_POPCNT;
    const unsigned v3 = CPU_FMA | CPU_MOVBE | CPU_XSAVE | CPU_OSXSAVE | CPU_AVX | CPU_F16C;
    const unsigned v4 = CPU_AVX512F | CPU_AVX512DQ | CPU_AVX512CD | CPU_AVX512BW | CPU_AVX512VL;
    if (~cpu.basic & (v2 | v3) || ~cpu.structured & (CPU_BMI1 | CPU_AVX2 | CPU_BMI2) ||
        ~cpu.extended & (CPU_LAHF | CPU_LZCNT) || ~cpu.saved & CPU_SAVES_YMM)
        return 1;
    return ~cpu.structured & v4 || ~cpu.saved & CPU_SAVES_ZMM ? 3 : 4;
}

#if defined(__x86_64__) && !defined(_MSC_VER)
#include <cpuid.h>
static CpuFeatures cpu_features(void) {
    CpuFeatures cpu = {0, 0, 0, 0};
    unsigned a, b, c, d;
    if (__get_cpuid(1, &a, &b, &c, &d)) cpu.basic = c;
    if (__get_cpuid_count(7, 0, &a, &b, &c, &d)) cpu.structured = b;
    if (__get_cpuid(0x80000001u, &a, &b, &c, &d)) cpu.extended = c;
    if (cpu.basic & CPU_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(cpu.saved), "=d"(d) : "c"(0));
    return cpu;
}
#elif defined(_M_X64)
#include <intrin.h>
static CpuFeatures cpu_features(void) {
    CpuFeatures cpu = {0, 0, 0, 0};
    int registers[4]; /* EAX, EBX, ECX, EDX */
    __cpuid(registers, 0);
    if (registers[0] < 7) return cpu;
    __cpuid(registers, 1);
    cpu.basic = registers[2];
    __cpuidex(registers, 7, 0);
    cpu.structured = registers[1];
    __cpuid(registers, 0x80000001);
    cpu.extended = registers[2];
    if (cpu.basic & CPU_OSXSAVE) cpu.saved = (unsigned)_xgetbv(0);
    return cpu;
}
#else
static CpuFeatures cpu_features(void) {
    CpuFeatures none = {0, 0, 0, 0};
    return none;
}
#endif

static int cpu_level(void) { return level_of(cpu_features()); }
