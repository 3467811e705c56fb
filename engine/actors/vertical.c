/* Vertical movement, which slides over whatever cannot hold the actor. */
#include "actors/planes.h"
#include "actors/walker.h"

/* Most strides end on the ground, and a sweep this short finds that at a fraction of the cost. */
#define FIRST_LOOK 1e-4

static void stand(Walker *walker, const Bump *support, Floor floor, Vec3 slope) {
    Gait *gait = &walker->gait;
    gait->grounded = true;
    gait->rise = 0;
    gait->ground = touch_of(support);
    gait->support = gait->ground.serial;
    gait->floor = floor;
    gait->slope = slope;
}

static bool stand_on_ledge(Walker *walker, const Bump *bump, const Floor *floor) {
    Footing footing = footing_at(walker->nearby, bump, floor);
    if (footing.kind != FOOTING_LEDGE) return false;
    stand(walker, &footing.ground, footing.floor, vec3(0, 1, 0));
    return true;
}

static bool find_floor_below(Walker *walker, Vec3 point, Floor *floor) {
    Bump below;
    if (!ground_under(walker->nearby, point, walker->actor->def.step_height, &below)) return false;
    *floor = (Floor){below.hit.point, below.hit.normal};
    return is_gentle(walker->actor, below.hit.normal);
}

/* The edge of a step holds an actor that is climbing it, and any that has ground close below its
 * feet or below that edge. From the edge of a drop it slips. */
static bool stand_on_step(Walker *walker, const Bump *bump) {
    const Gait *gait = &walker->gait;
    Vec3 outwards = vec3_normalized(horizontal(bump->hit.normal));
    Vec3 before_edge = vec3_add_scaled(bump->hit.point, outwards, walker->actor->def.radius / 8);
    Floor below;
    bool has_floor = find_floor_below(walker, walker->feet, &below) ||
                     (!bump->on_face && find_floor_below(walker, before_edge, &below));
    bool is_climbing = vec3_dot(walker->heading, outwards) < 0;
    if (gait->grounded && (has_floor || is_climbing) && stand_on_ledge(walker, bump, &gait->floor))
        return true;
    return has_floor && stand_on_ledge(walker, bump, &below);
}

static bool stand_on(Walker *walker, const Bump *bump) {
    if (!is_gentle(walker->actor, bump->hit.normal)) return stand_on_step(walker, bump);
    Footing footing = footing_at(walker->nearby, bump, NULL);
    if (footing.kind != FOOTING_FIRM) return false;
    stand(walker, &footing.ground, footing.floor, bump->hit.normal);
    return true;
}

typedef enum { DESCENT_FREE, DESCENT_CAUGHT, DESCENT_GROUNDED } Descent;

/* Steep faces hold an actor between them where the way down that they leave is gentle, as at the
 * bottom of a ditch. */
static Descent descend(Walker *walker, double distance, Slip *slip) {
    Planes planes;
    planes.count = 0;
    Vec3 way = vec3(0, -1, 0);
    Bump bump, bank = {0};
    while (walker_advance(walker, vec3_scale(way, distance), &bump)) {
        if (stand_on(walker, &bump)) return DESCENT_GROUNDED;
        if (planes.count == 0) *slip = (Slip){.bump = bump, .height = walker->feet.y};
        if (is_ground(bump.collider) && bump.hit.normal.y > bank.hit.normal.y) bank = bump;
        distance *= 1 - bump.hit.fraction;
        planes_add(&planes, bump.hit.normal, 0);
        planes_allow(&planes, vec3(0, -1, 0), &way);

        /* The way is gravity's share along the slide, so this is the normal of that slope. */
        Vec3 slope = vec3_normalized(vec3_add(way, vec3(0, 1, 0)));
        if (!is_gentle(walker->actor, slope) && planes.count < PLANE_LIMIT) continue;
        if (!bank.collider || !is_gentle(walker->actor, slope)) return DESCENT_CAUGHT;
        stand(walker, &bank, (Floor){walker->feet, slope}, slope);
        return DESCENT_GROUNDED;
    }
    return DESCENT_FREE;
}

bool walker_fall(Walker *walker, double distance) {
    Slip unused;
    return descend(walker, distance, &unused) == DESCENT_FREE;
}

Slip walker_settle(Walker *walker, double depth, double leeway) {
    Vec3 start = walker->feet;
    Slip slip = {0};
    Descent descent = descend(walker, lesser(depth, FIRST_LOOK), &slip);
    if (descent != DESCENT_GROUNDED) {
        walker->feet = start;
        descent = descend(walker, depth, &slip);
    }
    bool landed = descent == DESCENT_GROUNDED;
    slip.aside = horizontal(vec3_sub(walker->feet, start));
    double slid = vec3_length(slip.aside);
    walker->gait.grounded = landed && slid <= leeway;
    if (!walker->gait.grounded) walker->feet = start;
    return slid < HARMLESS_OVERLAP ? (Slip){0} : slip;
}

bool walker_leap(Walker *walker, double distance) {
    Planes planes;
    planes.count = 0;
    Vec3 way = vec3(0, 1, 0);
    Bump bump;
    while (walker_advance(walker, vec3_scale(way, distance), &bump)) {
        distance *= 1 - bump.hit.fraction;
        planes_add(&planes, bump.hit.normal, 0);
        planes_allow(&planes, vec3(0, 1, 0), &way);
        if (way.y > 0.5 && planes.count < PLANE_LIMIT) continue;
        walker->gait.blocked_by = touch_of(&bump);
        walker->gait.refusal.kind = as_actor(bump.collider) ? REFUSED_ACTOR : REFUSED_CEILING;
        return false;
    }
    return true;
}
