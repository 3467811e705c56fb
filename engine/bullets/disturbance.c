/* Whatever launches a bullet afresh here must happen in every detection mode alike, since it
 * changes the flight's last bits. Looking at a bullet changes nothing, and may be done at will. */
#include "bullets/disturbance.h"

#include "bullets/immersion.h"
#include "bullets/launch.h"
#include "bullets/mover_map.h"
#include "bullets/sliding.h"

/* Up to this many new obstacles are held against each bullet one by one. */
enum { FEW_OBSTACLES = 32 };

static void take_up_rules(const StepContext *step, Bullet *bullet, Rules *latest, double flown) {
    Rules *updated = rules_updated(bullet->rules, latest);
    *step->out_of_memory |= !updated;
    if (!updated) return;
    release(bullet->rules);
    bullet->rules = updated;
    if (flown < updated->values.decay_distance - ARC_SKIN) bullet->decayed = false;
    if (updated->values.decay_distance == 0) bullet->decayed = true;
    if (bullet->extras) bullet->extras->corridor = (Corridor){0};
}

static bool feels_wind(const StepContext *step, const Bullet *bullet) {
    Forces forces;
    bullet_forces(step, bullet, &forces);
    return forces.vary && !bullet_is_at_rest(bullet);
}

/* The way here was flown under the old rules and in the old wind. */
static void take_up_changes(StepContext *step) {
    Bullets *all = step->bullets;
    bool wind_changed = !vec3_equal(all->air.wind, all->next_wind);
    if (!wind_changed && !all->rules_changed) return;
    StepContext before = *step;
    step->air.wind = all->air.wind = all->next_wind;
    all->rules_changed = false;
    size_t slot = 0;
    for (Bullet *bullet; (bullet = pool_next(&all->pool, MARK_LIVING, &slot));) {
        Rules *latest = newer_rules(&all->projectiles, bullet->rules);
        if (!latest && !(wind_changed && feels_wind(step, bullet))) continue;
        FlightState state = bullet_state(&before, bullet, step->begin);
        if (latest) take_up_rules(step, bullet, latest, state.distance);
        bullet_launch(step, bullet, state);
        *alarm_of(&all->pool, bullet) = alarm_for(step->tick);
    }
}

static bool is_obstacle(const Collider *collider) {
    return collider->edited && collider->alive && !collider->moving;
}

Disturbance disturbance_of(StepContext *step) {
    take_up_changes(step);
    const Colliders *all = &step->world->colliders;
    Disturbance disturbance = {.has_edits = all->edited.count > 0,
                               .has_movers = all->moving.count > 0,
                               .obstacle_bounds = box_empty()};
    if (step->bullets->pool.living == 0) return disturbance;
    for (size_t i = 0; i < all->edited.count; i++) {
        if (!is_obstacle(all->edited.items[i])) continue;
        disturbance.obstacle_count++;
        disturbance.obstacle_bounds =
            box_union(disturbance.obstacle_bounds, all->edited.items[i]->entry.box);
    }
    /* With few bullets, it is quicker to ask the tree about each than to draw the movers. */
    if (disturbance.has_movers && step->bullets->pool.living > 16 + all->moving.count / 4)
        disturbance.movers = mover_map_draw(&step->bullets->mover_map, &all->moving);
    return disturbance;
}

static double reach_of(const Bullet *bullet) {
    const CaromRules *rules = &bullet->rules->values;
    return rules->radius + rules->proximity + 2e3 * ARC_SKIN;
}

/* Holds the bullet's centre from the start of the tick to `end`. */
static Box bounds_until(const StepContext *step, const Bullet *bullet, double end) {
    const Flight *flight = &bullet->flight;
    Span span = {clamp(step->begin, flight->start, flight->end), greater(end, flight->start)};
    if (!flight_is_integrated(flight))
        return arc_bounds(&flight->arc, span.begin - flight->start, span.end - flight->start);
    Forces forces;
    bullet_forces(step, bullet, &forces);
    return flight_bounds(flight, &forces, span);
}

static bool stands_in_way(const Collider *collider, const Bullet *bullet) {
    Layers layers =
        collider->kind == COLLIDER_VOLUME ? NOTICED_BY_BULLETS : bullet->rules->values.layers;
    return is_obstacle(collider) && collider->entry.layers & layers && is_news_to(collider, bullet);
}

/* Whether a flight that is within reach of the box somewhere before `end` may really enter it. */
static bool may_enter(const StepContext *step, const Bullet *bullet, Box box, double end) {
    const Flight *flight = &bullet->flight;
    if (flight_is_integrated(flight)) return true;
    double from = greater(step->begin - flight->start, 0), to = end - flight->start;
    return arc_clip(&flight->arc, box_padded(box, vec3_splat(reach_of(bullet))), &from, &to);
}

typedef struct {
    BoxProbe probe;
    const Bullet *bullet;
    Box here;
    bool is_touched, is_in_way;
} Inspection;

static void inspect_here(BoxProbe *probe, BoxEntry *entry) {
    Inspection *inspection = (Inspection *)probe;
    inspection->is_touched |= box_touches(inspection->here, entry->box) &&
                              stands_in_way(collider_of(entry), inspection->bullet);
}

static void inspect_few(const StepContext *step, Inspection *inspection, Box ahead, double end) {
    const ColliderList *edited = &step->world->colliders.edited;
    for (size_t i = 0; i < edited->count; i++) {
        const Collider *collider = edited->items[i];
        Box box = collider->entry.box;
        if (!box_touches(ahead, box) || !stands_in_way(collider, inspection->bullet)) continue;
        inspection->is_touched |= box_touches(inspection->here, box);
        inspection->is_in_way |= may_enter(step, inspection->bullet, box, end);
    }
}

/* A new look costs less than holding a flight against many obstacles would. */
static void inspect_many(const StepContext *step, Inspection *inspection) {
    Vec3 center = box_center(inspection->here);
    inspection->probe =
        (BoxProbe){center, center, box_size(inspection->here), {~(Layers)0}, 1, inspect_here};
    for (int kind = 0; kind < COLLIDER_KINDS; kind++)
        box_tree_walk(&step->world->colliders.trees[kind], &inspection->probe);
    inspection->is_in_way = true;
}

static bool heed_obstacles(const StepContext *step, const Disturbance *disturbance,
                           Bullet *bullet) {
    if (bullet->extras) bullet->extras->corridor = (Corridor){0};
    Vec3 reach = vec3_splat(reach_of(bullet));
    double end = greater(world_time_at(step->world, bullet->due), step->end);
    Box ahead = box_padded(bounds_until(step, bullet, end), reach);
    if (!box_touches(ahead, disturbance->obstacle_bounds)) return false;
    Vec3 position = bullet_state(step, bullet, step->begin).position;
    Inspection inspection = {.bullet = bullet,
                             .here = box_padded((Box){position, position}, reach)};
    if (step->world->colliders.edited.count <= FEW_OBSTACLES)
        inspect_few(step, &inspection, ahead, end);
    else
        inspect_many(step, &inspection);
    /* An arc that began elsewhere would not see that it is in contact already. */
    if (inspection.is_touched) bullet_relaunch(step, bullet);
    if (!inspection.is_touched && !inspection.is_in_way) return false;
    bullet_void_countdown(bullet);
    return true;
}

static bool heed_surroundings(const StepContext *step, Bullet *bullet) {
    bool lies_still = bullet_is_at_rest(bullet) || bullet->extras->slides_steadily;
    if (!(lies_still && supports_are_disturbed(step, bullet)) &&
        !volumes_are_disturbed(step, bullet))
        return false;
    bullet_relaunch(step, bullet);
    return true;
}

/* This needs no integration, so a round that has flown off costs none until it is wanted. */
static bool may_reach_mover(const StepContext *step, const Bullet *bullet, const MoverMap *movers) {
    Box box = bounds_until(step, bullet, step->end);
    Vec3 reach = vec3_add_scaled(vec3_splat(reach_of(bullet)), box_size(box), 0.5);
    return mover_map_touches(movers, box_center(box), reach);
}

/* Most bullets are on one arc or one stride for the whole tick, and are judged from its middle. */
static bool may_meet_mover(const StepContext *step, Bullet *bullet, const MoverMap *movers) {
    const Flight *flight = &bullet->flight;
    if (!movers) return true;
    if (flight->end <= step->begin) {
        if (!may_reach_mover(step, bullet, movers)) return false;
        bullet_path(step, bullet, &(Path){0});
    }
    if (flight->end < step->end) return may_reach_mover(step, bullet, movers);
    double half = (step->end - step->begin) / 2, middle = step->begin + half - flight->start;
    Vec3 position = arc_position(&flight->arc, middle);
    Vec3 speeds = vec3_add_scaled(vec3_abs(arc_velocity(&flight->arc, middle)),
                                  vec3_abs(flight->arc.acceleration), half / 2);
    double margin = reach_of(bullet) + (flight_is_integrated(flight) ? STRIDE_SLACK : 0);
    return mover_map_touches(movers, position, vec3_add_scaled(vec3_splat(margin), speeds, half));
}

bool disturb(const StepContext *step, const Disturbance *disturbance, Bullet *bullet) {
    bool is_due = bullet->extras && heed_surroundings(step, bullet);
    if (disturbance->obstacle_count > 0) is_due |= heed_obstacles(step, disturbance, bullet);
    return is_due || bullet->due <= step->tick ||
           (disturbance->has_movers && may_meet_mover(step, bullet, disturbance->movers));
}
