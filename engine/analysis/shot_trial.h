/* Trying one shot at one target. Every try is a prediction, so what it finds is what firing does.
 */
#pragma once

#include "analysis/shot_search.h"
#include "analysis/shot_track.h"
#include "bullets/blast.h"

enum { OBSTACLE_COUNT = 64 };

/* One thread of a search, and the turn that it is taking. */
struct Marksman {
    ShotSearch *search;
    World *world;
    const RangeLane *lane;
    Prediction prediction;
    Track track;
    BlastTargets blasted;
    ColliderList near;
    WorldHitList crossings;
    Ledger ledger;

    Target *target; /* May be NULL. */
    uint64_t turn;
    Random random;
    int64_t tried, allowed;
    bool aims_exactly, prefers_high, offers_leads;
    Triangle obstacles[OBSTACLE_COUNT]; /* The latest that the turn's shots ran into. */
    size_t obstacles_met;
};

void marksman_begin_turn(Marksman *marksman, Target *target, uint64_t turn, int64_t allowed);
void marksman_free(Marksman *marksman);

/* Meets the bodies that the weapon meets. */
Filter marksman_filter(Marksman *marksman);

/* The oldest actor whose capsule is within `radius` of the point, or NULL. */
const Collider *actor_at(Marksman *marksman, Vec3 point, double radius);

/* Someone who stands where a shot starts is taken to fire it, rather than to stop it. */
static inline const Collider *shooter_at(Marksman *marksman, Vec3 position) {
    return actor_at(marksman, position, marksman->search->request.rules->values.radius + 1e-4);
}

/* Whether the muzzle can be moved from a place outside solids without touching any. */
bool can_move_muzzle(Marksman *marksman, Vec3 from, Vec3 to);

/* `position` is outside solids. Does nothing once the turn's shots are used up, or if `direction`
 * is zero. */
Trial try_shot(Marksman *marksman, Vec3 position, Vec3 direction);

static inline bool shots_remain(const Marksman *marksman) {
    return marksman->tried < marksman->allowed && !marksman->ledger.out_of_memory;
}

/* Time counts for so little that it only decides between shots that do about the same. */
static inline double score_of_harm(double damage, double time) {
    return -(damage > 0 ? damage : 1) * (1 + 0.01 / (1 + time));
}

static inline bool has_blast_damage(const CaromRules *rules) {
    return rules->blast_radius > 0 && rules->blast_damage > 0;
}

/* Any hit counts for a weapon that does no damage at all. */
static inline bool is_harmless(const CaromRules *rules) {
    return rules->damage <= 0 && !has_blast_damage(rules);
}

/* Whether it is worth coming near someone before the end, as it is not for a grenade. */
static inline bool harms_on_its_way(const CaromRules *rules) {
    return rules->damage > 0 || !has_blast_damage(rules) || rules->proximity > 0 ||
           rules->bounciness == CAROM_NONE || rules->sticky;
}
