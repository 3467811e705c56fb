/* Dropping a batch of plumb lines on a Tiling, a block at a time. As in tree_batch.h, each step is
 * one loop over those who need it, and asks for the memory that their next step will read. */
#pragma once

#include "index/kernels/trial.h"
#include "index/tiles.h"

enum { BLOCK_OF_DROPS = 128 };

typedef struct {
    Trial trial;
    const Tile *tile;
    float x, z;        /* In its square. */
    float start, stop; /* The heights between which a hit can still be. */
    unsigned lanes;    /* The tile's suspects that are yet to be tried. */
} Drop;

typedef struct {
    const Tiling *tiling;
    Court court;
    Queue at_tiles, at_suspects;
    Tally tally;
} Downpour;

/* Where eight points are, in squares and heights. One outside moves to the rim, which can only add
 * suspects. */
WIDE_INLINE void find_places(const Tiling *tiling, const Ends ends[LANES], Wide places[3]) {
    wide_from_points(&ends->from, 2, &tiling->origin, tiling->per_side, places);
    places[0] = wide_min(wide_max(places[0], wide_splat(0)),
                         wide_splat((float)tiling->columns * (1 - 0x1p-23F)));
    places[1] = places[1] * (float)(tiling->per_height / tiling->per_side);
    places[2] = wide_min(wide_max(places[2], wide_splat(0)),
                         wide_splat((float)tiling->rows * (1 - 0x1p-23F)));
}

WIDE_INLINE void let_fall(Downpour *downpour, Drop drops[LANES], uint32_t first_slot) {
    const Tiling *tiling = downpour->tiling;
    const Ends *ends = &downpour->court.batch.ends[first_slot];
    prefetch_stream(ends + BLOCK_OF_DROPS, LANES * sizeof *ends);
    Wide places[3];
    find_places(tiling, ends, places);
    WideInt column = __builtin_convertvector(places[0], WideInt),
            row = __builtin_convertvector(places[2], WideInt);
    WideInt square = row * (int32_t)tiling->columns + column;
    Wide x = 2 * (places[0] - __builtin_convertvector(column, Wide)) - 1;
    Wide z = 2 * (places[2] - __builtin_convertvector(row, Wide)) - 1;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        Drop *drop = &drops[lane];
        drop->trial.slot = first_slot + (uint32_t)lane;
        drop->tile = &tiling->tiles[(uint32_t)square[lane]];
        drop->x = x[lane];
        drop->z = z[lane];
        drop->start = places[1][lane];
        drop->stop = 0;
        prefetch(drop->tile, sizeof(Tile));
        join_if(&downpour->at_tiles, drop, 1);
    }
}

WIDE_INLINE Wide steps_inside(const Drop *drop, const int8_t edge[3][LANES]) {
    Wide partly = wide_mul_add(wide_from_signed_bytes(edge[0]), wide_splat(drop->x),
                               wide_from_signed_bytes(edge[2]));
    return wide_mul_add(wide_from_signed_bytes(edge[1]), wide_splat(drop->z), partly);
}

WIDE_INLINE unsigned lanes_high_enough(const Drop *drop) {
    return wide_bits(wide_from_bytes(drop->tile->tops) > wide_splat(drop->stop));
}

/* Queues the drop for its next suspect, or else for the next tile if that reaches high enough. */
WIDE_INLINE void fall_on(Downpour *downpour, Drop *drop) {
    join_if(&downpour->at_suspects, drop, drop->lanes != 0);
    if (!(!drop->lanes & ((float)drop->tile->next_top > drop->stop))) return;
    drop->tile = &downpour->tiling->tiles[drop->tile->next];
    prefetch(drop->tile, sizeof(Tile));
    join_if(&downpour->at_tiles, drop, 1);
}

WIDE_INLINE void serve_tiles(Downpour *downpour) {
    for (Queue queue = call_up(&downpour->at_tiles); queue.first < queue.end; queue.first++) {
        Drop *drop = *queue.first;
        const Tile *tile = drop->tile;
        Wide least =
            least_of(steps_inside(drop, tile->edges[0]), steps_inside(drop, tile->edges[1]),
                     steps_inside(drop, tile->edges[2]));
        WideInt is_below = wide_from_bytes(tile->bottoms) - 1 <= wide_splat(drop->start);
        drop->lanes = wide_bits((least > 0) & is_below) & lanes_high_enough(drop);
        downpour->tally.cells_visited++;
        fall_on(downpour, drop);
    }
}

WIDE_INLINE void try_suspects(Downpour *downpour) {
    const Court *court = &downpour->court;
    Queue queue = call_to_trial(&downpour->at_suspects);
    for (void **waiting = queue.first; waiting < queue.end; waiting++) {
        Drop *drop = *waiting;
        drop->trial.triangle = drop->tile->triangles[__builtin_ctz(drop->lanes)];
        prefetch_face_and_hit(court, &drop->trial);
    }
    prefetch_corners(court, queue);
    downpour->tally.triangle_tests += (size_t)(queue.end - queue.first);
    Outcome outcome = {.fraction = real_splat(0)};
    for (; queue.first < queue.end; queue.first += REAL_LANES) {
        try_plainly(court, queue, &outcome);
#pragma GCC unroll 4
        for (int lane = 0; lane < REAL_LANES; lane++) {
            if (queue.first + lane == queue.end) break;
            Drop *drop = queue.first[lane];
            double distance,
                start = court->batch.ends[drop->trial.slot].from.y - downpour->tiling->origin.y;
            if (settle_trial(court, drop->trial, &outcome, lane, &distance))
                drop->stop = (float)greater(
                    (start - distance * HIT_RANK_SLACK) * downpour->tiling->per_height, 0);
            drop->lanes &= (drop->lanes - 1) & lanes_high_enough(drop);
            fall_on(downpour, drop);
        }
    }
}

/* Answers slots from `first` up to `end`. Writes the numbers of those that it leaves, which are in
 * crowded squares or among the last few, and returns how many. */
static size_t drop_on_tiles(const Index *index, const Selection *selection, uint32_t first,
                            uint32_t end, uint32_t left[], Tally *tally) {
    Drop drops[BLOCK_OF_DROPS];
    void *room[2][BLOCK_OF_DROPS + REAL_LANES];
    Downpour downpour = {index->tiling,
                         court_of(index, selection, true),
                         {room[0], room[0]},
                         {room[1], room[1]},
                         {0}};
    size_t left_count = 0;
    while (end - first >= LANES) {
        size_t count = 0;
        for (; count < BLOCK_OF_DROPS && end - first >= LANES; count += LANES, first += LANES)
            let_fall(&downpour, drops + count, first);
        for (const Drop *drop = drops; drop < drops + count; drop++) {
            left[left_count] = drop->trial.slot;
            left_count += drop->tile->count > TILE_CROWD;
        }
        while (is_waiting(downpour.at_tiles) || is_waiting(downpour.at_suspects)) {
            serve_tiles(&downpour);
            if (is_waiting(downpour.at_suspects)) try_suspects(&downpour);
        }
    }
    while (first < end) left[left_count++] = first++;
    tally_add(tally, downpour.tally);
    return left_count;
}
