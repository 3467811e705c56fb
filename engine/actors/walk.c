/* A tick in order: recover from being placed, ride and be pushed, travel, fall or rise, and get out
 * of whatever moved into it. */
#include "actors/walk.h"

#include "actors/walker.h"
#include "world/world.h"

/* How fast a push fades on the ground, in m/s^2. */
#define KNOCK_FRICTION 15.0

/* An actor that is put this near above ground stands on it. */
#define PLACING_SNAP 0.01

/* A tick's move that is shorter is rounding, and is dropped. */
#define STANDSTILL 1e-9

/* How far the knock carries it in that time, which is the same at any tick rate. */
static Vec3 spend_knock(Gait *gait, double seconds) {
    Vec3 before = gait->knock;
    if (!gait->grounded || vec3_is_zero(before)) return vec3_scale(before, seconds);
    double lasts = vec3_length(before) / KNOCK_FRICTION;
    gait->knock = lasts > seconds ? vec3_scale(before, 1 - seconds / lasts) : vec3_splat(0);
    return vec3_scale(vec3_add(before, gait->knock), lesser(lasts, seconds) / 2);
}

static Vec3 own_velocity(const Walker *walker) {
    Vec3 velocity = horizontal(walker->actor->wanted_velocity);
    return walker->gait.grounded ? velocity : vec3_add(velocity, walker->gait.drift);
}

static Vec3 shift_of_support(const World *world, const Gait *gait) {
    const Collider *support = gait->grounded ? living_collider(world, gait->support) : NULL;
    return support ? collider_shift(support) : vec3_splat(0);
}

/* Enough for an ordinary tick to gather only once. */
static Box expected_box(const Walker *walker, double seconds, double climb) {
    const ActorDef *def = &walker->actor->def;
    double length =
        vec3_length(vec3_add(own_velocity(walker), walker->gait.knock)) * seconds + PLACING_SNAP;
    double rise = 2 * length + (walker->gait.grounded ? def->step_height : fabs(climb));
    Box box = box_shifted(walker->actor->collider.bounds, walker->feet);
    return box_padded(box, vec3(length, rise, length));
}

static void find_feet(Walker *walker) {
    if (walker->gait.rise <= 0) walker_settle(walker, PLACING_SNAP, PLACING_SNAP);
}

static void move_through_air(Walker *walker, double climb, double speed_gained) {
    bool is_free = climb > 0 ? walker_leap(walker, climb) : walker_fall(walker, -climb);
    walker->gait.rise = is_free ? walker->gait.rise + speed_gained : 0;
}

/* Making room passes through other actors, or the middle of a crowd could never spread. */
static void get_clear(Walker *walker) {
    Vec3 room = walker_elbow_room(walker);
    walker->nearby->passes_actors = true;
    if (!vec3_is_zero(room)) walker_travel(walker, room);
    walker->nearby->passes_actors = false;
    if (walker_recover(walker)) find_feet(walker);
}

static void note_crushing(Walker *walker) {
    Gait *gait = &walker->gait;
    if (!walker->nearby->overlapped) gait->crusher.serial = 0;
    if (!gait->crusher.serial) return;
    gait->blocked_by = gait->crusher;
    gait->refusal = (Refusal){.kind = REFUSED_CRUSHED};
}

/* On level ground the feet take its height exactly, so that a query from them finds it. */
static void note_ground(Walker *walker) {
    Gait *gait = &walker->gait;
    const ActorDef *def = &walker->actor->def;
    Bump under;
    bool found = ground_under(walker->nearby, walker->feet, def->step_height, &under);
    if (found) gait->ground = touch_of(&under);
    Hit *hit = &gait->ground.hit;
    if (found && fabs(hit->point.y - walker->feet.y) < STANDSTILL) walker->feet.y = hit->point.y;
    *hit = (Hit){.point = hit->point,
                 .normal = hit->normal,
                 .distance = greater(walker->feet.y - hit->point.y, 0),
                 .triangle = hit->triangle,
                 .front = hit->front};
}

/* Returns its velocity, of which a recovery is no part. */
static Vec3 take_tick(Walker *walker, const World *world) {
    Gait *gait = &walker->gait;
    double seconds = 1 / world->tick_rate, speed_gained = world->gravity.y * seconds;
    double climb = (gait->rise + speed_gained / 2) * seconds;
    Vec3 carry = shift_of_support(world, gait);
    nearby_begin(walker->nearby, walker->actor, expected_box(walker, seconds, climb));
    if (gait->just_placed) walker_recover(walker);

    Vec3 start = walker->feet;
    if (walker->nearby->has_movers || !vec3_is_zero(carry)) walker_ride(walker, carry);
    if (gait->just_placed) find_feet(walker);
    gait->just_placed = false;
    gait->grounded &= speed_gained <= 0;
    bool is_airborne = !gait->grounded;
    walker_travel(walker,
                  vec3_add_scaled(spend_knock(gait, seconds), own_velocity(walker), seconds));
    if (is_airborne) move_through_air(walker, climb, speed_gained);
    if (vec3_magnitude(vec3_sub(walker->feet, start)) < STANDSTILL) walker->feet = start;
    return vec3_scale(vec3_sub(walker->feet, start), world->tick_rate);
}

void actor_walk(Actor *actor, Nearby *nearby) {
    World *world = nearby->world;
    Vec3 start = actor->collider.placement.position;
    Walker walker = {.nearby = nearby, .actor = actor, .feet = start, .gait = actor->gait};
    Gait *gait = &walker.gait;
    gait->blocked_by.serial = 0;
    gait->velocity = take_tick(&walker, world);
    note_crushing(&walker);
    if (nearby->overlapped) get_clear(&walker);
    if (gait->grounded) {
        note_ground(&walker);
        gait->drift = vec3_scale(horizontal(shift_of_support(world, gait)), world->tick_rate);
    } else {
        gait->velocity.y = gait->rise;
    }

    /* Having missed some obstacles, it may have passed through one. */
    world->out_of_memory |= nearby->failed;
    if (nearby->failed) return;
    actor->gait = *gait;
    Vec3 velocity = vec3_scale(vec3_sub(walker.feet, start), world->tick_rate);
    collider_glide(world, &actor->collider, walker.feet, velocity);
}
