/* The inside of a roofed map, as shots find it.
 *
 * Rays go out from wherever a player's eyes can be, and again from each patch of surface that they
 * land on, until no new patch turns up. In a sealed map that covers the inside and nothing else. In
 * one with a hole it covers the outside too, and the two must be told apart. So each viewpoint gets
 * the chance that a shot which bounces on from it at random leaves the map before it lands on a
 * floor that players use. That chance is low throughout the inside and high throughout the outside,
 * because few shots find their way through the hole in either direction. */
#pragma once

#include "analysis/survey.h"
#include "base/table.h"

enum { VIEW_RAYS = 16 };

/* Where a ray ends, other than at a viewpoint's patch. */
#define RAY_ESCAPED UINT32_MAX
#define RAY_IGNORED (UINT32_MAX - 1)

/* An eye, or a point just off a patch of surface. */
typedef struct {
    Vec3 position;
    Vec3 normal; /* Zero for an eye, which looks all round. */
    uint32_t targets[VIEW_RAYS];
    float escape_chance;
    bool is_anchor; /* Known to be inside, whatever it sees. */
    bool is_inside;
} Viewpoint;

typedef struct {
    Survey *survey;
    double patch_size;
    ARRAY(Viewpoint) views;
    size_t eye_count;  /* The players' eyes come first among the views. */
    bool has_outside;  /* Rays have landed on the outside of the map too. */
    bool is_wide_open; /* A good part of the rays from the eyes escape. */
    HashTable patches; /* The number, from 1, of each patch's viewpoint. */
} Interior;

/* Starts from the request's places that are not roofless. */
Interior interior_explore(Survey *survey);
void interior_free(Interior *interior);

static inline bool view_is_eye(const Viewpoint *view) {
    return vec3_is_zero(view->normal);
}

/* The direction of one of a viewpoint's rays. */
Vec3 interior_ray(const Interior *interior, size_t view, int ray);

/* The viewpoint of the patch that was hit, or NULL if no ray has landed there. */
const Viewpoint *interior_view_at(const Interior *interior, Vec3 point, Vec3 normal);

/* A viewpoint inside, on that patch or the next, with a clear line to `point`. May be NULL. */
const Viewpoint *interior_witness(const Interior *interior, Vec3 patch, Vec3 normal, Vec3 point);

/* What is seen from a point, all round. */
typedef struct {
    double inside_share; /* It passes one half in the mouth of a hole. */
    double sure_share;   /* The same, less the patches from which many shots escape. */
    double solid_share;
    WorldHit nearest; /* Its collider is NULL if nothing is in sight. */
} Surroundings;

enum { QUICK_LOOK = 48, CLOSE_LOOK = 1024 };

Surroundings interior_look_around(const Interior *interior, Vec3 point, int rays);
