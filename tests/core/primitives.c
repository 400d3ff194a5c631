/* Holds each helper of core/kernels to its meaning, lane by lane. Prints the lanes of a vector. */
#include <stdio.h>
#include <stdlib.h>

#include "floats.h"
#include "lanes.h"
#include "shorts.h"

#if defined(__aarch64__) && !defined(KIBITZ_NO_VECTORS) && !defined(K_NEON)
#error "NEON was not chosen"
#endif

#define CHECK(claim) \
    do if (!(claim)) fprintf(stderr, "line %d: %s\n", __LINE__, #claim), exit(1); while (0)
/* Lane i of a vector must have the very bits of `expected`. */
#define LANES(vector, lane, value, expected) \
    do { \
        vector found = (value); \
        for (int i = 0; i < (int)(sizeof found / sizeof(lane)); i++) { \
            lane right = (lane)(expected); \
            CHECK(!memcmp((char *)&found + i * sizeof right, &right, sizeof right)); \
        } \
    } while (0)
#define INTS(value, expected) LANES(k_vector, int32_t, value, expected)
#define SHORTS(value, expected) LANES(k_shorts, int16_t, value, expected)
#define FLOATS(value, expected) LANES(k_floats, float, value, expected)
#define BYTES(value, expected) LANES(k_lanes, uint8_t, value, expected)
#define BITS(count, value, expected) \
    for (int i = 0; i < 64; i++) CHECK(((value) >> i & 1) == (i < (count) && (expected)))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct { char *data; } View;

/* Often an edge of its range, so that lanes tie, change sign and are zero. */
static uint32_t number(void) {
    static const uint32_t edges[] = {0, 1, 31, 0x7F, 0x7FFF, 0x8000, 0x7FFFFFFF, 0x80000000, ~0u, ~1u};
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 31 & 1 ? edges[(state >> 32) % 10] : (uint32_t)(state >> 32);
}

static void integers(void) {
    int32_t a[16], b[16], out[96], most = INT32_MIN;
    uint8_t names[16];
    for (int i = 0; i < 16; i++) a[i] = number(), b[i] = number(), names[i] = number();
    k_vector x = k_load(a, 0), y = k_load(b, 0);
    INTS(k_spread(a[0]), a[0]);
    INTS(k_above(x, y), -(a[i] > b[i]));
    INTS(k_choose(k_nonzero(y), x, ~x), b[i] ? a[i] : ~a[i]);
    INTS(k_larger(x, y), MAX(a[i], b[i]));
    INTS(k_bits_named_by(names), 1u << (names[i] & 31));
    BITS(K_WIDTH, k_bits_above(x, y), a[i] > b[i]);
    BITS(K_WIDTH, k_bits_meeting(x, y), a[i] & b[i]);
    for (int i = 0; i < K_WIDTH; i++) most = MAX(a[i], most);
    CHECK(k_largest(x) == most);
    k_store(out, 1, x);
    INTS(k_load(out, 1), a[i]);

    uint64_t bits = (uint64_t)a[0] << 32 | (uint32_t)b[0];
    int end = k_list_bits(out, 1, bits, 100), at = 1;
    for (int i = 0; i < 64; i++) CHECK(!(bits >> i & 1) || out[at++] == 100 + i);
    CHECK(at == end && k_popcount(bits) == end - 1 && (!bits || k_lowest(bits) == out[1] - 100));
}

static void shorts(void) {
    int16_t a[17], b[16], out[17], most = INT16_MIN;
    uint32_t wide[17];
    for (int i = 0; i < 17; i++) a[i] = number(), b[i & 15] = number(), wide[i] = number();
    k_shorts x = k_short_load(a, 0), y = k_short_load(b, 0);
    SHORTS(k_short_spread(wide[0]), wide[0]);
    SHORTS(k_short_choose(k_short_zero(y), x, ~x), b[i] ? ~a[i] : a[i]);
    SHORTS(k_short_larger(x, y), MAX(a[i], b[i]));
    SHORTS(k_low_halves(wide, 1), wide[1 + i]);
    SHORTS(k_high_halves(wide, 1), wide[1 + i] >> 16);
    INTS(k_widened(a, 1), a[1 + i]);
    BITS(K_SHORTS, k_short_bits(k_short_above(x, y)), a[i] > b[i]);
    for (int i = 0; i < K_SHORTS; i++) most = MAX(a[i], most);
    CHECK(k_short_largest(x) == most);
    k_short_store(out, 1, x);
    SHORTS(k_short_load(out, 1), a[i]);
}

static void floats(void) {
    static const float odd[] = {0.0f, -0.0f, NAN, INFINITY, -2.5f};
    int32_t whole[16];
    float a[16], b[16], out[17], most = -INFINITY;
    for (int i = 0; i < 16; i++) a[i] = (float)(whole[i] = number()), b[i] = odd[number() % 5];
    View first = {(char *)a}, second = {(char *)b}, third = {(char *)out};
    k_floats x = k_floats_at(first, 0), y = k_floats_at(second, 0);
    FLOATS(k_alike(a[0]), a[0]);
    FLOATS(k_at_least(x, y), MAX(a[i], b[i]));
    FLOATS(k_at_least(y, x), MAX(b[i], a[i]));
    FLOATS(k_roots(x * x), sqrtf(a[i] * a[i]));
    FLOATS(k_floats_of(k_load(whole, 0)), a[i]);
    FLOATS(k_masked(x, k_exceeding(x, y)), a[i] > b[i] ? a[i] : 0.0f);
    for (int i = 0; i < K_FLOATS; i++) most = MAX(a[i], most);
    CHECK(k_greatest(x) == most);
    k_put_floats(third, 1, x);
    FLOATS(k_floats_at(third, 1), a[i]);
}

static void bytes(void) {
    uint8_t a[K_LANES], b[K_LANES], out[K_LANES + 1], floor = number(), least = 255;
    for (int i = 0; i < K_LANES; i++) a[i] = number() | floor, b[i] = number();
    a[number() % K_LANES] = number();
    k_lanes x = k_lanes_at((char *)a), y = k_lanes_at((char *)b);
    BYTES(k_every(floor), floor);
    BYTES(k_plus(x, y), a[i] + b[i]);
    BYTES(k_minus(x, y), a[i] - b[i]);
    BYTES(k_both(x, y), a[i] & b[i]);
    BYTES(k_either(x, y), a[i] | b[i]);
    BYTES(k_unless(x, y), a[i] & ~b[i]);
    BYTES(k_same(x, y), -(a[i] == b[i]));
    BYTES(k_lesser(x, y), a[i] < b[i] ? a[i] : b[i]);
    for (int i = 0; i < K_LANES; i++) least = a[i] < least ? a[i] : least;
    CHECK(k_least(x) == least && !k_all_reach(x, floor) == (least < floor));
    k_lanes_to((char *)out + 1, x);
    BYTES(k_lanes_at((char *)out + 1), a[i]);
}

int main(void) {
    for (int round = 0; round < 2000; round++) integers(), shorts(), floats(), bytes();
    printf("%d\n", K_WIDTH);
    return 0;
}
