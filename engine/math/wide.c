#include "math/wide.h"

/* A set bit puts its lane's number in the nibble after those of the set bits below it. */
#define BIT(bits, lane) ((uint32_t)(bits) >> (lane)&1)
#define PLACED(bits, lane)                                                                         \
    (BIT(bits, lane) * (lane) << 4 * __builtin_popcount((bits) & ((1 << (lane)) - 1)))
#define ROW(bits)                                                                                  \
    (PLACED(bits, 1) | PLACED(bits, 2) | PLACED(bits, 3) | PLACED(bits, 4) | PLACED(bits, 5) |     \
     PLACED(bits, 6) | PLACED(bits, 7))
#define ROWS_4(first) ROW(first), ROW((first) + 1), ROW((first) + 2), ROW((first) + 3)
#define ROWS_16(first) ROWS_4(first), ROWS_4((first) + 4), ROWS_4((first) + 8), ROWS_4((first) + 12)
#define ROWS_64(first)                                                                             \
    ROWS_16(first), ROWS_16((first) + 16), ROWS_16((first) + 32), ROWS_16((first) + 48)

const uint32_t WIDE_KEPT_LANES[256] = {ROWS_64(0), ROWS_64(64), ROWS_64(128), ROWS_64(192)};
