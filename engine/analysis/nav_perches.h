/* Aimed jumps. The moves that are tried from every spot go in eight directions, and can miss the
 * top of a pillar, or the one ledge by which a pit is left. So the level's ground is sampled, and
 * each sample that is still wanted is jumped at from the spots that are best placed for it. */
#pragma once

#include "analysis/nav_moves.h"
#include "analysis/nav_times.h"

/* In rising order of how good it is to be there. */
typedef enum { STANDING_UNFOUND, STANDING_CUT_OFF, STANDING_ONE_WAY, STANDING_RETURNS } Standing;

/* A point of ground, or the middle of the underside of a pad or a teleporter. */
typedef struct {
    Vec3 point;
    uint32_t tried_before; /* Spots with lower numbers have had their chance at it. */
    uint32_t spot;         /* One that is as good as there, or NO_INDEX. */
    uint8_t standing, failures;
    bool is_zone;
} Perch;

/* A square of the level, seen from above. */
typedef struct {
    Cell cell;
    bool is_sampled, is_due;
    ARRAY(Perch) perches;
    TriangleList takeoffs; /* Spots, in rising order. */
} PerchTile;

/* Zeroed, it is empty. */
typedef struct {
    ARRAY(PerchTile) tiles;
    HashTable numbers; /* Of the tiles, from 1. */
    TriangleList due;  /* The tiles that may have something to try. */
    uint32_t spots_filed;

    /* As things stood when the spots were last timed. Those found since count as returning. */
    ARRAY(uint8_t) standings;
} Perches;

/* All of these are false if memory runs out. */

/* Files the spots that are new, and makes the tiles within a jump of them due. */
bool perches_file_spots(Perches *perches, const NavGraph *graph);

/* From now on, spots that are cut off and ways back are wanted too. Makes every tile due. */
bool perches_take_times(Perches *perches, const NavGraph *graph, const NavTimes *times);

/* Tries the perches of one tile, and says in `is_due` whether some are left to try. Several threads
 * may each do a tile at once. */
bool perches_scout(const Perches *perches, PerchTile *tile, Scout *scout);

void perches_free(Perches *perches);
