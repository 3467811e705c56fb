#include "analysis/nav_rehearsal.h"

#include <string.h>

/* In radii: how much more than it is asked for a rehearsal gathers from the level at a time. */
#define CACHE_MARGIN 2.5
#define DISTRICT_MARGIN 40

/* In radii: the longest step of a sketch. A capsule cannot pass a thin trigger unnoticed in one. */
#define LONG_STEP 1.9

/* Strides count no time. Taken as slow ticks, they cost least where the walker slips. */
#define STRIDE_RATE 5

/* A walker that wants to move and stands still for so many seconds has stalled. */
#define PATIENCE 0.1

static bool enter_district(Rehearsal *rehearsal, Box box) {
    const NavLevel *level = rehearsal->level;
    box = rehearsal->district =
        box_padded(box, vec3_splat(DISTRICT_MARGIN * level->physique.radius));
    rehearsal->district_movers.count = rehearsal->district_zones.count = 0;
    bool is_whole = true;
    for (uint32_t i = 0; i < level->movers.count; i++)
        if (box_touches(box, level->movers.items[i].swept_bounds))
            is_whole &= ARRAY_PUSH(&rehearsal->district_movers, i);
    for (uint32_t i = 0; i < level->zones.count; i++)
        if (box_touches(box, level->zones.items[i].shape.bounds))
            is_whole &= ARRAY_PUSH(&rehearsal->district_zones, i);
    return is_whole;
}

static void cover(Rehearsal *rehearsal, Box box) {
    if (box_holds(rehearsal->cached, box)) return;
    const NavLevel *level = rehearsal->level;
    double margin = CACHE_MARGIN * level->physique.radius;
    box = rehearsal->cached = box_padded(box, vec3(margin, margin / 2, margin));
    rehearsal->fixed.count = rehearsal->near_movers.count = rehearsal->near_zones.count = 0;
    bool is_whole = nav_level_gather(level, box, &rehearsal->numbers, &rehearsal->fixed);
    for (size_t i = 0; i < level->bystanders.count; i++)
        if (box_touches(box, level->bystanders.items[i].bounds))
            is_whole &= ARRAY_PUSH(&rehearsal->fixed, level->bystanders.items[i]);
    if (!box_holds(rehearsal->district, box)) is_whole &= enter_district(rehearsal, box);
    for (size_t i = 0; i < rehearsal->district_movers.count; i++) {
        uint32_t number = rehearsal->district_movers.items[i];
        if (box_touches(box, level->movers.items[number].swept_bounds))
            is_whole &= ARRAY_PUSH(&rehearsal->near_movers, number);
    }
    for (size_t i = 0; i < rehearsal->district_zones.count; i++) {
        uint32_t number = rehearsal->district_zones.items[i];
        if (box_touches(box, level->zones.items[number].shape.bounds))
            is_whole &= ARRAY_PUSH(&rehearsal->near_zones, number);
    }
    rehearsal->failed |= !is_whole;
}

static MoverState *find_state(RehearsalState *state, uint32_t mover) {
    for (int i = 0; i < state->mover_count; i++)
        if (state->movers[i].mover == mover) return &state->movers[i];
    return NULL;
}

static bool gather_mover(Rehearsal *rehearsal, uint32_t number, Box box, ObstacleList *found) {
    const NavMover *mover = &rehearsal->level->movers.items[number];
    const MoverState *state = find_state(&rehearsal->state, number);
    if (!box_touches(box, state ? mover->swept_bounds : mover->shape.bounds)) return true;
    for (size_t i = 0; i < mover->shape.faces.count; i++) {
        Obstacle face = mover->shape.faces.items[i];
        if (state) {
            const Walker *walker = &rehearsal->state.walker;
            Capsule capsule = physique_capsule(walker->physique, walker->feet);
            Triangle before = mover_triangle(mover, &face.triangle, state->earlier_share);
            face.triangle = mover_triangle(mover, &face.triangle, state->share);
            face.shift = vec3_scale(mover->travel, state->share - state->earlier_share);
            if (state->share != state->earlier_share && !vec3_is_zero(mover->turn_deg))
                face.shift = shift_for_turn(&before, &face.triangle, &capsule);
            face.bounds = triangle_bounds(&face.triangle);
            face.normal = triangle_normal(&face.triangle);
        }
        if (box_touches(box_union(box, box_shifted(box, face.shift)), face.bounds) &&
            !ARRAY_PUSH(found, face))
            return false;
    }
    return true;
}

static bool gather(void *source, Box box, ObstacleList *found) {
    Rehearsal *rehearsal = source;
    cover(rehearsal, box);
    if (!ARRAY_RESERVE(found, found->count + rehearsal->fixed.count)) return false;
    for (size_t i = 0; i < rehearsal->fixed.count; i++)
        if (box_touches(box, rehearsal->fixed.items[i].bounds))
            found->items[found->count++] = rehearsal->fixed.items[i];
    for (size_t i = 0; i < rehearsal->near_movers.count; i++)
        if (!gather_mover(rehearsal, rehearsal->near_movers.items[i], box, found)) return false;
    return true;
}

static const NavZone *near_zone(const Rehearsal *rehearsal, size_t i) {
    return &rehearsal->level->zones.items[rehearsal->near_zones.items[i]];
}

static Vec3 carry(void *source, uint64_t serial, Vec3 point) {
    const Rehearsal *rehearsal = source;
    for (int i = 0; i < rehearsal->state.mover_count; i++) {
        const MoverState *state = &rehearsal->state.movers[i];
        const NavMover *mover = &rehearsal->level->movers.items[state->mover];
        if (mover->serial != serial) continue;
        Vec3 back = vec3_scale(mover->travel, state->earlier_share);
        Vec3 carried =
            mover_point(mover, vec3_sub(point, back), state->share - state->earlier_share);
        return vec3_sub(vec3_add(carried, back), point);
    }
    return vec3_splat(0);
}

static Ambience ambience(void *source, Vec3 point) {
    Rehearsal *rehearsal = source;
    Ambience all = {.gravity_scale = 1};
    if (!rehearsal->level->has_ambience) return all;
    cover(rehearsal, (Box){point, point});
    for (size_t i = 0; i < rehearsal->near_zones.count; i++) {
        const NavZone *zone = near_zone(rehearsal, i);
        if (zone->kind != ZONE_AMBIENCE || !nav_shape_holds(&zone->shape, point)) continue;
        all.gravity_scale = clamp(all.gravity_scale * zone->ambience.gravity_scale, -1e3, 1e3);
        all.is_liquid |= zone->ambience.is_liquid;
    }
    return all;
}

static const Surroundings LEVEL_SURROUNDINGS = {gather, carry, ambience};

void rehearsal_init(Rehearsal *rehearsal, const NavLevel *level, bool is_sketch) {
    *rehearsal = (Rehearsal){
        .level = level, .is_sketch = is_sketch, .cached = box_empty(), .district = box_empty()};
    rehearsal->nearby = (Nearby){&LEVEL_SURROUNDINGS, .source = rehearsal};
}

void rehearsal_free(Rehearsal *rehearsal) {
    nearby_free(&rehearsal->nearby);
    ARRAY_FREE(&rehearsal->fixed);
    ARRAY_FREE(&rehearsal->numbers);
    ARRAY_FREE(&rehearsal->near_movers);
    ARRAY_FREE(&rehearsal->near_zones);
    ARRAY_FREE(&rehearsal->district_movers);
    ARRAY_FREE(&rehearsal->district_zones);
}

void rehearsal_put(Rehearsal *rehearsal, Vec3 feet, const Gait *gait) {
    const Physique *physique = &rehearsal->level->physique;
    rehearsal->state.walker =
        (Walker){.nearby = &rehearsal->nearby, .physique = physique, .feet = feet, .gait = *gait};
    rehearsal->path = physique_box(physique, feet);
    rehearsal->was_blocked = false;
}

void rehearsal_hold_away(Rehearsal *rehearsal, Box box, uint32_t group) {
    RehearsalState *state = &rehearsal->state;
    state->mover_count = 0;
    for (uint32_t i = 0; i < rehearsal->level->movers.count; i++) {
        const NavMover *mover = &rehearsal->level->movers.items[i];
        if ((group == NO_INDEX || mover->group == group) && box_touches(box, mover->swept_bounds) &&
            state->mover_count < ACTIVE_MOVER_LIMIT)
            state->movers[state->mover_count++] = (MoverState){i, .share = 1, .earlier_share = 1};
    }
}

static Capsule covered_capsule(Rehearsal *rehearsal) {
    Capsule capsule = physique_capsule(&rehearsal->level->physique, rehearsal->state.walker.feet);
    cover(rehearsal, capsule_bounds(&capsule));
    return capsule;
}

int rehearsal_triggers(Rehearsal *rehearsal, uint32_t *zones, int limit) {
    Capsule capsule = covered_capsule(rehearsal);
    int count = 0;
    for (size_t i = 0; i < rehearsal->near_zones.count && count < limit; i++) {
        const NavZone *zone = near_zone(rehearsal, i);
        if (zone->kind == ZONE_TRIGGER && nav_shape_touches(&zone->shape, &capsule))
            zones[count++] = rehearsal->near_zones.items[i];
    }
    return count;
}

/* The pad, teleporter or hazard that it touches, or NULL. A teleporter saves it from a hazard. */
static const NavZone *acting_zone(Rehearsal *rehearsal) {
    if (rehearsal->level->zones.count == 0) return NULL;
    Capsule capsule = covered_capsule(rehearsal);
    const NavZone *found = NULL;
    for (size_t i = 0; i < rehearsal->near_zones.count; i++) {
        const NavZone *zone = near_zone(rehearsal, i);
        if (zone->kind == ZONE_TRIGGER || zone->kind == ZONE_AMBIENCE ||
            !nav_shape_touches(&zone->shape, &capsule))
            continue;
        if (zone->kind == ZONE_TELEPORTER) return zone;
        if (!found || found->kind != ZONE_HAZARD) found = zone;
    }
    return found;
}

static bool swings_towards(const NavMover *mover, Vec3 point) {
    Vec3 middle = box_center(mover->shape.bounds);
    Vec3 swing = vec3_cross(mover->turn_deg, vec3_sub(middle, mover->pivot));
    return vec3_dot(swing, vec3_sub(point, middle)) > 0;
}

static void set_off(Rehearsal *rehearsal, uint32_t number, const NavTrigger *trigger) {
    RehearsalState *state = &rehearsal->state;
    MoverState *active = find_state(state, number);
    const NavMover *mover = &rehearsal->level->movers.items[number];
    if (trigger->recalls) {
        if (active)
            active->recalled_until =
                state->clock + fabs(active->share) * mover->seconds + mover->recall_wait;
        return;
    }
    if (!active) {
        if (state->mover_count == ACTIVE_MOVER_LIMIT)
            memmove(state->movers, state->movers + 1, --state->mover_count * sizeof *active);
        active = &state->movers[state->mover_count++];
        *active = (MoverState){.mover = number, .returns_at = -INFINITY};
        active->is_backwards = mover->turns_away && swings_towards(mover, state->walker.feet);
    }
    if (state->clock >= active->returns_at) active->starts_at = state->clock + trigger->delay;
    double arrives_at =
        greater(active->starts_at, state->clock) + (1 - fabs(active->share)) * mover->seconds;
    active->returns_at = arrives_at + mover->wait;
}

static void touch_triggers(Rehearsal *rehearsal) {
    enum { LIMIT = 8 };
    const NavLevel *level = rehearsal->level;
    uint32_t zones[LIMIT];
    int count = level->movers.count > 0 ? rehearsal_triggers(rehearsal, zones, LIMIT) : 0;
    for (int touched = 0; touched < count; touched++)
        for (uint32_t number = 0; number < level->movers.count; number++) {
            const NavMover *mover = &level->movers.items[number];
            for (size_t i = 0; i < mover->triggers.count; i++)
                if (mover->triggers.items[i].zone == zones[touched])
                    set_off(rehearsal, number, &mover->triggers.items[i]);
        }
}

static void advance_movers(Rehearsal *rehearsal, double seconds) {
    RehearsalState *state = &rehearsal->state;
    int kept = 0;
    for (int i = 0; i < state->mover_count; i++) {
        MoverState active = state->movers[i];
        double step = seconds / rehearsal->level->movers.items[active.mover].seconds;
        bool returns = state->clock >= active.returns_at;
        if (returns || state->clock < active.recalled_until) step = -step;
        active.earlier_share = active.share;
        if (state->clock >= active.starts_at)
            active.share = clamp(fabs(active.share) + step, 0, 1) * (active.is_backwards ? -1 : 1);
        if (!returns || active.earlier_share != 0) state->movers[kept++] = active;
    }
    state->mover_count = kept;
}

static void take_tick(Rehearsal *rehearsal, Vec3 wanted, double tick_rate) {
    Walker *walker = &rehearsal->state.walker;
    walker_tick(walker, &(WalkerInput){tick_rate, rehearsal->level->gravity, wanted});
    Nearby *nearby = &rehearsal->nearby;
    rehearsal->work += 40 + 4 * nearby->obstacles.count + 12 * nearby->triangle_tests;
    nearby->triangle_tests = 0;
    rehearsal->failed |= nearby->failed;
    rehearsal->was_blocked |= walker->gait.blocked_by.serial != 0;
    rehearsal->path = box_union(rehearsal->path, physique_box(walker->physique, walker->feet));
}

/* A leg that is being played. */
typedef struct {
    Rehearsal *rehearsal;
    RouteLeg *leg;
    Follower follower;
    RouteCursor cursor;
    int careful_ticks;              /* So many more are taken one by one. */
    const NavZone *last_pad, *zone; /* The second is what it touched after the last tick. */
} Play;

static void play_ticks(Play *play, int ticks) {
    Walker *walker = &play->rehearsal->state.walker;
    Follower follower = play->follower;
    follower.tick_rate /= ticks;
    Vec3 wanted = steer_along_leg(play->leg, &follower, &play->cursor, walker->feet, &walker->gait);
    if (!play->rehearsal->is_sketch) advance_movers(play->rehearsal, 1 / follower.tick_rate);
    take_tick(play->rehearsal, wanted, follower.tick_rate);
}

/* A flight follows one curve at any tick rate, so several ticks of it can be taken as one as long
 * as it meets nothing, or only goes on down a wall. */
static bool try_long_step(Play *play) {
    Rehearsal *rehearsal = play->rehearsal;
    Walker *walker = &rehearsal->state.walker;
    if (!rehearsal->is_sketch || is_supported(&walker->gait) || play->careful_ticks-- > 0)
        return false;
    const Gait *gait = &walker->gait;
    double pace = vec3_length(horizontal(gait->drift)) + play->follower.speed;
    double seconds = lesser(LONG_STEP * walker->physique->radius / pace,
                            walker->physique->height / (fabs(gait->rise) + pace));
    int ticks = (int)lesser(seconds * play->follower.tick_rate, 1000);
    if (ticks < 2) return false;
    Walker before = *walker;
    RouteCursor cursor = play->cursor;
    play_ticks(play, ticks);
    bool slid_down = before.gait.blocked_by.serial && before.gait.rise < 0 && gait->rise < 0 &&
                     fabs(gait->blocked_by.hit.normal.y) < HARMLESS_OVERLAP;
    if (!is_supported(gait) && (!gait->blocked_by.serial || slid_down) && !acting_zone(rehearsal))
        return true;
    *walker = before;
    play->cursor = cursor;
    play->careful_ticks = ticks - 1;
    return false;
}

/* What the level's scripts do to it after a tick. PLAYED if the leg goes on. A flight that comes
 * back to its pad would bounce for ever. */
static LegOutcome meet_zones(Play *play) {
    Rehearsal *rehearsal = play->rehearsal;
    Walker *walker = &rehearsal->state.walker;
    if (!rehearsal->is_sketch) touch_triggers(rehearsal);
    const NavZone *zone = acting_zone(rehearsal);
    bool bounces = zone && zone == play->last_pad && zone != play->zone;
    play->zone = zone;
    if (bounces) return STALLED;
    if (!zone) {
        bool is_out = walker->feet.y + walker->physique->height < rehearsal->level->bounds.min.y;
        return is_out ? FELL_OUT : PLAYED;
    }
    if (zone->kind == ZONE_HAZARD) return KILLED;
    play->last_pad = zone;
    bool was_launched = walker->gait.launched;
    if (zone->kind == ZONE_TELEPORTER) {
        walker->feet = zone->exit;
        walker->gait = (Gait){.just_placed = true};
    }
    if (!vec3_is_zero(zone->velocity)) gait_launch(&walker->gait, zone->velocity);
    return zone->kind == ZONE_TELEPORTER ? TELEPORTED : was_launched ? PLAYED : LAUNCHED;
}

/* The least time that the rest of the leg can take. */
static double seconds_left(const Play *play) {
    if (play->leg->kind != LEG_WALK || play->leg->until != UNTIL_DONE) return 0;
    Vec3 way = horizontal(vec3_sub(play->leg->aim, play->rehearsal->state.walker.feet));
    return (vec3_length(way) - play->leg->slack) / play->follower.speed;
}

static LegOutcome play_leg(Play *play, double deadline) {
    RehearsalState *state = &play->rehearsal->state;
    const Walker *walker = &state->walker;
    double moved_at = greater(state->clock, play->leg->leave_at);
    while (state->clock + seconds_left(play) <= deadline && !play->rehearsal->failed) {
        Vec3 before = walker->feet;
        if (!try_long_step(play)) play_ticks(play, 1);
        state->clock = play->cursor.clock;
        LegOutcome outcome = meet_zones(play);
        if (play->rehearsal->trace)
            play->rehearsal->failed |=
                !ARRAY_PUSH(play->rehearsal->trace, (TracePoint){walker->feet, state->clock});
        if (outcome != PLAYED ||
            leg_is_over(play->leg, &play->follower, &play->cursor, walker->feet, &walker->gait))
            return outcome;
        if (play->leg->until == UNTIL_TOUCHING && walker->gait.grounded) break;
        bool is_waiting = !play->rehearsal->is_sketch && state->mover_count > 0;
        if (is_waiting || vec3_distance(before, walker->feet) > 1e-4)
            moved_at = greater(moved_at, state->clock);
        if (state->clock > moved_at + PATIENCE) break;
    }
    return STALLED;
}

LegOutcome rehearse_leg(Rehearsal *rehearsal, RouteLeg *leg, double deadline) {
    const NavLevel *level = rehearsal->level;
    Play play = {.rehearsal = rehearsal,
                 .leg = leg,
                 .follower = {&level->physique, level->speed, level->jump_speed, level->tick_rate},
                 .cursor.clock = rehearsal->state.clock};
    if (rehearsal->state.walker.gait.launched) play.last_pad = play.zone = acting_zone(rehearsal);
    LegOutcome outcome = play_leg(&play, deadline);
    if (outcome == LAUNCHED) leg->until = UNTIL_LAUNCHED;
    if (outcome == TELEPORTED) leg->until = UNTIL_TELEPORTED;
    if (leg->until != UNTIL_TOUCHING) leg->end = rehearsal->state.walker.feet;
    return outcome;
}

/* One stride, which is taken back unless it ends safely. */
static StrideOutcome try_stride(Rehearsal *rehearsal, Vec3 stride) {
    Walker *walker = &rehearsal->state.walker;
    Walker before = *walker;
    take_tick(rehearsal, vec3_scale(stride, STRIDE_RATE), STRIDE_RATE);
    StrideOutcome outcome = acting_zone(rehearsal) ? STRODE_TO_ZONE
                            : is_supported(&walker->gait) && walker->gait.rise <= 0
                                ? STRODE_THERE
                                : STRODE_TO_BRINK;
    if (outcome != STRODE_THERE) *walker = before;
    return outcome;
}

static Vec3 way_left(const Walker *walker, Vec3 aim) {
    Vec3 way = vec3_sub(aim, walker->feet);
    return walker->gait.swimming ? way : horizontal(way);
}

StrideOutcome rehearse_strides(Rehearsal *rehearsal, Vec3 aim) {
    const Walker *walker = &rehearsal->state.walker;
    double radius = walker->physique->radius;
    for (;;) {
        Vec3 way = way_left(walker, aim);
        double distance = vec3_length(way);
        if (distance < HARMLESS_OVERLAP) return STRODE_THERE;
        double length = lesser(distance, LONG_STEP * radius);
        StrideOutcome outcome = try_stride(rehearsal, vec3_scale(way, length / distance));
        if (outcome != STRODE_THERE) return outcome;
        double left = vec3_length(way_left(walker, aim));
        if (left < HARMLESS_OVERLAP) return STRODE_THERE;

        /* Against a flat wall one stride ends as near as it can get. Round a corner it takes more.
         */
        Vec3 wall = vec3_normalized(horizontal(walker->gait.blocked_by.hit.normal));
        bool is_square =
            walker->gait.blocked_by.serial && vec3_dot(way_left(walker, aim), wall) < -0.995 * left;
        if (is_square || distance - left < length / (left > 2 * length ? 4 : 32))
            return STRODE_INTO_WALL;
    }
}

void rehearse_to_brink(Rehearsal *rehearsal, Vec3 aim, double precision) {
    Walker *walker = &rehearsal->state.walker;
    Vec3 way = horizontal(vec3_sub(aim, walker->feet)), start = walker->feet;
    double length = lesser(vec3_length(way), LONG_STEP * walker->physique->radius);
    way = vec3_normalized(way);
    while ((length /= 2) > precision / 2) try_stride(rehearsal, vec3_scale(way, length));
    if (precision <= BRINK_PRECISION && vec3_distance(start, walker->feet) > BRINK_PRECISION)
        try_stride(rehearsal, vec3_scale(way, -BRINK_PRECISION));
}

static bool is_inside_mover(Rehearsal *rehearsal, uint32_t number) {
    const NavMover *mover = &rehearsal->level->movers.items[number];
    const MoverState *state = find_state(&rehearsal->state, number);
    Capsule capsule = physique_capsule(&rehearsal->level->physique, rehearsal->state.walker.feet);
    capsule.radius *= 0.99;
    if (state) {
        NavMover back = {.turn_deg = vec3_negate(mover->turn_deg), .pivot = mover->pivot};
        Vec3 center = vec3_add_scaled(capsule.center, mover->travel, -state->share);
        capsule.center = mover_point(&back, center, state->share);
        back.pivot = vec3_splat(0);
        capsule.half_axis = mover_point(&back, capsule.half_axis, state->share);
    }
    return nav_shape_touches(&mover->shape, &capsule);
}

bool rehearsal_has_footing(Rehearsal *rehearsal) {
    Capsule capsule = covered_capsule(rehearsal);
    for (size_t i = 0; i < rehearsal->near_movers.count; i++)
        if (is_inside_mover(rehearsal, rehearsal->near_movers.items[i])) return false;
    Walker probe = rehearsal->state.walker;
    Bump support;
    nearby_begin(&rehearsal->nearby, probe.physique, capsule_bounds(&capsule));
    return probe.gait.swimming || walker_advance(&probe, vec3(0, -0.01, 0), &support);
}
