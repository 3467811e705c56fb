/* Dropping a batch of plumb lines on a Tiling. As in tree_batch.h, each step is
 * one loop over those who need it, and asks for the memory that their next step will read. */
#pragma once

#include "index/kernels/trial.h"
#include "index/tiles.h"

/* Eight set out in each round. More would ask for memory faster than it can be fetched. */
enum { DROP_LIMIT = 6 * LANES };

typedef struct {
    Trial trial;
    const Tile *tile;
    float x, z;        /* In its square. */
    float start, stop; /* The heights between which a hit can still be. */
    unsigned lanes;    /* The tile's suspects that are yet to be tried. */
} Drop;

typedef struct {
    const Tiling *tiling;
    Tester tester;
    Queue idle, at_tiles, at_suspects, at_trial;
    uint32_t *left_over; /* Where the next slot that it does not answer is noted. */
    Tally tally;
} DropGroup;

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

WIDE_INLINE void set_out_drops(DropGroup *group, uint32_t first_slot) {
    const Tiling *tiling = group->tiling;
    const Ends *ends = &group->tester.batch.ends[first_slot];
    prefetch_stream(ends + DROP_LIMIT, LANES * sizeof *ends);
    Wide places[3];
    find_places(tiling, ends, places);
    WideInt column = __builtin_convertvector(places[0], WideInt),
            row = __builtin_convertvector(places[2], WideInt);
    WideInt square = row * (int32_t)tiling->columns + column;
    Wide x = 2 * (places[0] - __builtin_convertvector(column, Wide)) - 1;
    Wide z = 2 * (places[2] - __builtin_convertvector(row, Wide)) - 1;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        Drop *drop = *--group->idle.end;
        drop->trial.slot = first_slot + (uint32_t)lane;
        drop->tile = &tiling->tiles[(uint32_t)square[lane]];
        drop->x = x[lane];
        drop->z = z[lane];
        drop->start = places[1][lane];
        drop->stop = 0;
        prefetch(drop->tile, sizeof(Tile));
        join_if(&group->at_tiles, drop, 1);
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
WIDE_INLINE void queue_drop(DropGroup *group, Drop *drop) {
    join_if(&group->at_suspects, drop, drop->lanes != 0);
    bool goes_on = !drop->lanes & ((float)drop->tile->next_top > drop->stop);
    join_if(&group->idle, drop, !drop->lanes & !goes_on);
    if (!goes_on) return;
    drop->tile = &group->tiling->tiles[drop->tile->next];
    prefetch(drop->tile, sizeof(Tile));
    join_if(&group->at_tiles, drop, 1);
}

WIDE_INLINE void serve_tiles(DropGroup *group) {
    for (Queue queue = call_up(&group->at_tiles); queue.first < queue.end; queue.first++) {
        Drop *drop = *queue.first;
        const Tile *tile = drop->tile;
        Wide least =
            least_of(steps_inside(drop, tile->edges[0]), steps_inside(drop, tile->edges[1]),
                     steps_inside(drop, tile->edges[2]));
        WideInt is_below = wide_from_bytes(tile->bottoms) - 1 <= wide_splat(drop->start);
        drop->lanes = wide_bits((least > 0) & is_below) & lanes_high_enough(drop);
        group->tally.cells_visited++;
        if (tile->count > TILE_CROWD) *group->left_over++ = drop->trial.slot;
        queue_drop(group, drop);
    }
}

WIDE_INLINE void pick_suspects(DropGroup *group) {
    for (Queue queue = call_up(&group->at_suspects); queue.first < queue.end; queue.first++) {
        Drop *drop = *queue.first;
        drop->trial.triangle = drop->tile->triangles[__builtin_ctz(drop->lanes)];
        prefetch_face_and_hit(&group->tester, &drop->trial);
        join_if(&group->at_trial, drop, 1);
    }
}

/* Nothing below a hit at that distance matters any more. */
WIDE_INLINE void stop_at(const DropGroup *group, Drop *drop, double distance) {
    double start = group->tester.batch.ends[drop->trial.slot].from.y - group->tiling->origin.y;
    drop->stop = (float)greater((start - distance * HIT_RANK_SLACK) * group->tiling->per_height, 0);
}

WIDE_INLINE void try_suspects(DropGroup *group) {
    const Tester *tester = &group->tester;
    Queue queue = call_to_trial(&group->at_trial);
    group->tally.triangle_tests += (size_t)(queue.end - queue.first);
    Outcome outcome = {.fraction = real_splat(0)};
    for (; queue.first < queue.end; queue.first += REAL_LANES) {
        try_plainly(tester, queue, &outcome);
#pragma GCC unroll 4
        for (int lane = 0; lane < REAL_LANES; lane++) {
            if (queue.first + lane == queue.end) break;
            Drop *drop = queue.first[lane];
            double distance;
            if (settle_trial(tester, drop->trial, &outcome, lane, &distance))
                stop_at(group, drop, distance);
            drop->lanes &= (drop->lanes - 1) & lanes_high_enough(drop);
            queue_drop(group, drop);
        }
    }
}

/* Answers slots from `first` up to `end`. Writes the numbers of those that it leaves, which are in
 * crowded squares or among the last few, and returns how many. */
static size_t drop_on_tiles(const Index *index, const Selection *selection, uint32_t first,
                            uint32_t end, uint32_t left[], Tally *tally) {
    Drop drops[DROP_LIMIT];
    void *room[4][DROP_LIMIT + REAL_LANES];
    DropGroup group = {.tiling = index->tiling,
                       .tester = tester_for(index, selection, true),
                       .idle = {room[0], room[0]},
                       .at_tiles = {room[1], room[1]},
                       .at_suspects = {room[2], room[2]},
                       .at_trial = {room[3], room[3]},
                       .left_over = left};
    for (int i = 0; i < DROP_LIMIT; i++) join_if(&group.idle, &drops[i], 1);
    do {
        prefetch_corners(&group.tester, group.at_trial);
        serve_tiles(&group);
        if (end - first >= LANES && group.idle.end - group.idle.first >= LANES) {
            set_out_drops(&group, first);
            first += LANES;
        }
        if (is_waiting(group.at_trial)) try_suspects(&group);
        pick_suspects(&group);
    } while (end - first >= LANES || group.idle.end < group.idle.first + DROP_LIMIT);
    while (first < end) *group.left_over++ = first++;
    tally_add(tally, group.tally);
    return (size_t)(group.left_over - left);
}
