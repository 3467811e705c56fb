/* Dropping a batch of plumb lines on a Tiling. Each round takes every line that is still falling
 * through one more tile, in a loop without a branch. The exact tests come last. */
#pragma once

#include "index/kernels/exact_tests.h"
#include "index/tiling.h"

/* By slot. */
typedef struct {
    TileSquare squares[BATCH_PART_LIMIT];           /* What is left of each one's tiles. */
    float x[BATCH_PART_LIMIT], z[BATCH_PART_LIMIT]; /* In its square. */
    float start[BATCH_PART_LIMIT],
        stop[BATCH_PART_LIMIT]; /* The heights between which a hit can still be. */
} Drops;

/* Takes places among so many squares, and leaves those within the square. A point outside moves to
 * the rim, where it may get suspects but misses nothing. */
WIDE_INLINE WideInt take_whole_squares(Wide *places, Wide count) {
    Wide inside = wide_min(wide_max(*places, wide_splat(0)), count * (1 - 0x1p-23F));
    WideInt whole = __builtin_convertvector(inside, WideInt);
    *places = inside - __builtin_convertvector(whole, Wide);
    return whole;
}

WIDE_INLINE WideInt squares_at(const Tiling *tiling, WideInt places) {
    const int32_t *all = (const int32_t *)tiling->squares;
    return (WideInt){all[places[0]], all[places[1]], all[places[2]], all[places[3]],
                     all[places[4]], all[places[5]], all[places[6]], all[places[7]]};
}

/* Finds the undivided squares of eight slots. */
WIDE_INLINE void find_squares(const Tiling *tiling, const Ends ends[LANES], size_t first,
                              Drops *drops) {
    Wide axes[3];
    wide_from_points(&ends->from, 2, &tiling->origin, tiling->per_side, axes);
    Wide x = axes[0], z = axes[2];
    WideInt column = take_whole_squares(&x, wide_splat((float)tiling->columns));
    WideInt row = take_whole_squares(&z, wide_splat((float)tiling->rows));
    WideInt squares = squares_at(tiling, row * (int32_t)tiling->columns + column);
    while (wide_bits(squares)) {
        WideInt is_divided = squares >> 31,
                cuts = (squares & SQUARE_COUNT_LIMIT & is_divided) | (~is_divided & 1);
        Wide count = __builtin_convertvector(cuts, Wide);
        x *= count;
        z *= count;
        WideInt places = ((squares & INT32_MAX) >> SQUARE_COUNT_BITS) +
                         take_whole_squares(&x, count) + take_whole_squares(&z, count) * cuts;
        squares = (squares_at(tiling, places & is_divided) & is_divided) | (squares & ~is_divided);
    }
    wide_store(&drops->squares[first], (Wide)squares);
    wide_store(&drops->x[first], 2 * x - 1);
    wide_store(&drops->z[first], 2 * z - 1);
    wide_store(&drops->start[first], axes[1] * (float)(tiling->per_height / tiling->per_side));
    wide_store(&drops->stop[first], wide_splat(0));
}

WIDE_INLINE Wide steps_inside(const int8_t edge[3][LANES], Wide x, Wide z) {
    Wide partly = wide_mul_add(wide_from_signed_bytes(edge[0]), x, wide_from_signed_bytes(edge[2]));
    return wide_mul_add(wide_from_signed_bytes(edge[1]), z, partly);
}

WIDE_INLINE const Tile *next_tile(const Tiling *tiling, TileSquare square) {
    return &tiling->tiles[square >> SQUARE_COUNT_BITS];
}

/* The lanes that need the exact test. Nothing matters below a triangle that is hit beyond doubt. */
WIDE_INLINE unsigned drop_through(const Index *index, const Tile *tile, Drops *drops, uint32_t slot,
                                  unsigned backs) {
    Wide x = wide_splat(drops->x[slot]), z = wide_splat(drops->z[slot]),
         start = wide_splat(drops->start[slot]);
    Wide inside = least_of(steps_inside(tile->edges[0], x, z), steps_inside(tile->edges[1], x, z),
                           steps_inside(tile->edges[2], x, z));
    Wide tops = wide_from_unsigned_shorts(tile->tops), depths = wide_from_bytes(tile->depths);
    Wide bottoms = wide_mul_add(-depths, depths, tops);
    unsigned lanes = wide_bits(wide_below(wide_splat(0), inside) & wide_at_most(bottoms, start)) &
                     ~(backs & wide_bits((WideInt)wide_load(tile->triangles)));
    lanes = visible_lanes(index, tile->triangles, lanes);
    unsigned certain = lanes & wide_bits(wide_below(wide_splat(index->tiling->certain), inside) &
                                         wide_below(tops, start));

    float stops[LANES + 1];
    wide_store(stops, bottoms);
    stops[LANES] = 0;
    drops->stop[slot] =
        greater_float(stops[__builtin_ctz(certain | 1 << LANES)], drops->stop[slot]);
    return lanes & wide_bits(wide_below(wide_splat(drops->stop[slot]), tops));
}

/* Returns how many of the slots have to fall further. They stay in the list. */
WIDE_INLINE size_t drop_one_round(const Index *index, const BatchPart *part, Drops *drops,
                                  uint32_t slots[], size_t count, TestList *tests) {
    enum { AHEAD = 12 };
    const Tiling *tiling = index->tiling;
    unsigned backs = part->front_only ? 0xff : 0;
    size_t kept = 0, listed = tests->count;
    for (size_t i = 0; i < count; i++) {
        prefetch(next_tile(tiling, drops->squares[slots[i + AHEAD < count ? i + AHEAD : i]]),
                 sizeof(Tile));
        uint32_t slot = slots[i];
        TileSquare square = drops->squares[slot];
        const Tile *tile = next_tile(tiling, square);
        unsigned lanes = drop_through(index, tile, drops, slot, backs);
        listed = list_tests(tests, listed, slot, wide_abs(wide_load(tile->triangles)), lanes);
        drops->squares[slot] = square + (1 << SQUARE_COUNT_BITS) - 1;
        slots[kept] = slot;
        kept += ((square & SQUARE_COUNT_LIMIT) > 1) &
                ((float)tile->tops[LANES - 1] > drops->stop[slot]);
        if (__builtin_expect(listed > TEST_LIST_LIMIT - LANES, false)) {
            tests->count = listed;
            run_plumb_tests(index->mesh, part, tests);
            listed = 0;
        }
    }
    tests->count = listed;
    return kept;
}

/* It leaves the slots that are in crowded squares, and those that do not fill a vector. */
static size_t drop_on_tiles(const Index *index, const BatchPart *part, uint32_t left[],
                            Tally *tally) {
    Drops drops;
    size_t whole = part->count / LANES * LANES, falling = 0, left_count = 0;
    for (size_t first = 0; first < whole; first += LANES) {
        prefetch(part->ends + first + 6 * LANES, LANES * sizeof(Ends));
        find_squares(index->tiling, part->ends + first, first, &drops);
    }
    uint32_t slots[BATCH_PART_LIMIT];
    for (uint32_t slot = 0; slot < part->count; slot++) {
        TileSquare square = slot < whole ? drops.squares[slot] : SQUARE_IS_CROWDED;
        slots[falling] = left[left_count] = slot;
        falling += (square & SQUARE_COUNT_LIMIT) != 0;
        left_count += square == SQUARE_IS_CROWDED;
    }
    TestList tests;
    tests.count = tests.done = 0;
    while (falling) {
        tally->cells_visited += falling;
        falling = drop_one_round(index, part, &drops, slots, falling, &tests);
    }
    run_plumb_tests(index->mesh, part, &tests);
    tally->triangle_tests += tests.done;
    return left_count;
}
