/* Whatever launches a bullet afresh here must happen in every detection mode alike, since it
 * changes the flight's last bits. Looking at a bullet changes nothing, and may be done at will. */
#include "bullets/disturbance.h"

#include <string.h>

#include "bullets/immersion.h"
#include "bullets/launch.h"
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
        pool_mark(&all->pool, bullet, MARK_WATCHED, true);
    }
}

static bool is_obstacle(const Collider *collider) {
    return collider->edited && collider->alive && !collider->moving;
}

/* The arena is kept while it will do, since a new one has every bullet watched again. */
static void fit_arena(Bullets *all, Box needed, int64_t tick) {
    enum { TICKS_BETWEEN_SHRINKING = 256 };
    if (box_is_empty(needed)) return;
    Box roomy = box_padded(needed, vec3_add_scaled(vec3_splat(4), box_size(needed), 0.125));
    bool shrinks = tick % TICKS_BETWEEN_SHRINKING == 0 && box_holds(all->arena, roomy);
    if (shrinks) all->arena = roomy;
    if (box_holds(all->arena, needed)) return;
    all->arena = roomy;
    for (size_t i = 0; i < all->pool.pages.count; i++) {
        BulletPage *page = &all->pool.pages.items[i];
        memcpy(page->marks[MARK_WATCHED], page->marks[MARK_LIVING], sizeof page->marks[0]);
    }
}

Disturbance disturbance_of(StepContext *step) {
    take_up_changes(step);
    const Colliders *all = &step->world->colliders;
    Disturbance disturbance = {.has_edits = all->edited.count > 0, .obstacle_bounds = box_empty()};
    if (step->bullets->pool.living == 0) return disturbance;
    for (size_t i = 0; i < all->edited.count; i++) {
        if (!is_obstacle(all->edited.items[i])) continue;
        disturbance.obstacle_count++;
        disturbance.obstacle_bounds =
            box_union(disturbance.obstacle_bounds, all->edited.items[i]->entry.box);
    }
    Box unrest = disturbance.obstacle_bounds;
    for (size_t i = 0; i < all->moving.count; i++)
        unrest = box_union(unrest, all->moving.items[i]->entry.box);
    fit_arena(step->bullets, unrest, step->tick);
    /* With few bullets, it is quicker to ask the tree about each than to draw the movers. */
    if (all->moving.count > 0 && step->bullets->pool.living > 16 + all->moving.count / 4)
        step->movers = mover_map_draw(&step->bullets->mover_map, &all->moving);
    return disturbance;
}

static double reach_of(const Bullet *bullet) {
    const CaromRules *rules = &bullet->rules->values;
    return rules->radius + rules->proximity + 2e3 * ARC_SKIN;
}

/* Holds the bullet's centre from the start of the tick to `end`. */
static Box bounds_until(const StepContext *step, const Bullet *bullet, double end) {
    const Flight *flight = &bullet->flight;
    Span span = {greater(step->begin, flight->start), greater(end, flight->start)};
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

typedef struct {
    BoxProbe probe;
    bool is_touched;
} Lookout;

static void note_touch(BoxProbe *probe, BoxEntry *entry) {
    (void)entry;
    ((Lookout *)probe)->is_touched = true;
    probe->limit = -1;
}

static bool sleeve_touches_mover(const StepContext *step, const Bullet *bullet, Sleeve sleeve) {
    const MoverMap *map = step->movers;
    Vec3 reach = vec3_add(sleeve.reach, vec3_splat(reach_of(bullet)));
    Box box = box_padded(box_between(sleeve.from, sleeve.to), reach);
    if (mover_map_can_tell(map, vec3_scale(box_size(box), 0.5))) return mover_map_touches(map, box);
    if (!box_touches(map->bounds, box)) return false;
    Lookout lookout = {
        {sleeve.from, sleeve.to, reach, {0, bullet->rules->values.layers}, 1, note_touch}, false};
    for (int kind = 0; kind < SOLID_KINDS && !lookout.is_touched; kind++)
        box_tree_walk(&step->world->colliders.trees[kind], &lookout.probe);
    return lookout.is_touched;
}

static Sleeve sleeve_of_tick(const StepContext *step, const Bullet *bullet) {
    const Flight *flight = &bullet->flight;
    Span span = {greater(step->begin, flight->start), step->end};
    if (flight->end >= span.end) {
        double slack = flight_is_integrated(flight) ? STRIDE_SLACK : 0;
        return (Sleeve){arc_position(&flight->arc, span.begin - flight->start),
                        arc_position(&flight->arc, span.end - flight->start),
                        vec3_add(arc_sag(&flight->arc, span.end - span.begin), vec3_splat(slack))};
    }
    Forces forces;
    bullet_forces(step, bullet, &forces);
    return flight_sleeve(flight, &forces, span);
}

/* A flight is integrated up to this tick only if what is known of it cannot rule the movers out. */
bool may_meet_mover(const StepContext *step, Bullet *bullet) {
    if (!step->movers || bullet->rules->values.detection == CAROM_DETECT_EVERY_TICK)
        return step->world->colliders.moving.count > 0 && !step->is_rehearsal;
    while (sleeve_touches_mover(step, bullet, sleeve_of_tick(step, bullet))) {
        if (bullet->flight.end > step->begin) return true;
        Path path;
        bullet_path(step, bullet, &path);
    }
    return false;
}

/* Whether nothing in the arena concerns the bullet until it is due. Few leave in any one tick, so
 * each page is asked only now and then. */
static bool has_left_arena(const StepContext *step, const Bullet *bullet) {
    enum { TICKS_BETWEEN_ASKING = 8 };
    if ((step->tick + id_slot(bullet->id) / BULLETS_PER_PAGE) % TICKS_BETWEEN_ASKING != 0 ||
        bullet->motion != MOTION_FLYING)
        return false;
    Box ahead = bounds_until(step, bullet, world_time_at(step->world, bullet->due));
    return !box_touches(box_padded(ahead, vec3_splat(reach_of(bullet))), step->bullets->arena) &&
           !(bullet->extras && (bullet->extras->volumes.count || bullet->extras->support_count));
}

/* What a bullet lies on can disturb it only by an edit, or by moving, and is then near it. What it
 * is stuck to may have changed its shape, and be anywhere. */
bool disturb(const StepContext *step, const Disturbance *disturbance, Bullet *bullet) {
    bool is_due = bullet->due <= step->tick;
    if (!is_due && has_left_arena(step, bullet)) {
        pool_mark(&step->bullets->pool, bullet, MARK_WATCHED, false);
        return false;
    }
    is_due = is_due || may_meet_mover(step, bullet);
    bool may_be_shaken = is_due || disturbance->has_edits || bullet->motion == MOTION_STUCK;
    if (bullet->extras && may_be_shaken) is_due |= heed_surroundings(step, bullet);
    if (disturbance->obstacle_count > 0) is_due |= heed_obstacles(step, disturbance, bullet);
    return is_due;
}
