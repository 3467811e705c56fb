/* Horizontal movement. Walls are solved from above, in two dimensions, and what they allow is then
 * laid on the slope underfoot. So speed is measured on the map, and pressing against something
 * steep never lifts an actor. */
#include "actors/planes.h"
#include "actors/walker.h"

/* Each stride is at most a radius long, up to so many in a tick, so that it follows the ground. */
enum { STRIDE_LIMIT = 16, CONTACT_LIMIT = 12 };

/* A move that is shorter is none. */
#define NO_DISTANCE 1e-12

typedef struct {
    Vec3 slope;
    Planes walls;
    bool may_climb;
} Stride;

static Vec3 laid_on(Vec3 slope, Vec3 flat) {
    return vec3(flat.x, 0 - vec3_dot(slope, flat) / slope.y, flat.z);
}

/* A wall that leans meets the slope in a line, which is the wall as seen from above. */
static Vec3 allowed_motion(const Stride *stride, Vec3 wanted) {
    Planes lines;
    lines.count = 0;
    for (int i = 0; i < stride->walls.count; i++) {
        Vec3 wall = stride->walls.items[i].normal;
        Vec3 line = horizontal(vec3_add_scaled(wall, stride->slope, -wall.y / stride->slope.y));
        planes_add(&lines, vec3_normalized(line), 0);
    }
    Vec3 flat;
    planes_allow(&lines, wanted, &flat);
    return laid_on(stride->slope, flat);
}

/* Lifts the feet to the ledge's top; settling then rolls the capsule onto its edge. An edge that
 * overhangs has to be passed at arm's length. */
static bool climb(Walker *walker, const Bump *bump, const Footing *ledge) {
    Vec3 start = walker->feet, outwards = horizontal(bump->hit.normal);
    double overhang = bump->hit.normal.y < 0 ? 1 - vec3_length(outwards) : 0;
    Vec3 back = vec3_scale(vec3_normalized(outwards), overhang * walker->actor->def.radius);
    Bump unused;
    if (overhang > 0) walker_advance(walker, back, &unused);
    walker_advance(walker, vec3(0, greater(ledge->top - start.y, 0), 0), &unused);
    if (overhang > 0) walker_advance(walker, vec3_negate(back), &unused);
    return walker->feet.y > start.y + HARMLESS_OVERLAP;
}

static Vec3 stopped_by(Vec3 wall, Vec3 velocity) {
    return vec3_dot(velocity, wall) < 0 ? vec3_reject(velocity, wall) : velocity;
}

/* Of several walls, the one that stands most squarely in its way is reported. */
static void note_wall(Walker *walker, const Bump *bump, Refusal refusal) {
    Gait *gait = &walker->gait;
    Vec3 wall = vec3_normalized(horizontal(bump->hit.normal));
    gait->knock = stopped_by(wall, gait->knock);
    gait->drift = stopped_by(wall, gait->drift);
    Vec3 earlier = vec3_normalized(horizontal(gait->blocked_by.hit.normal));
    if (gait->blocked_by.serial && vec3_dot(vec3_sub(wall, earlier), walker->heading) >= 0) return;
    gait->blocked_by = touch_of(bump);
    gait->refusal = refusal;
}

/* Whether it met the thing only by following the slope down, and would pass it on the level. */
static bool dipped_into(const Bump *bump, Vec3 motion) {
    return motion.y < 0 && vec3_dot(bump->hit.normal, horizontal(motion)) > 0;
}

static void respond(Walker *walker, Stride *stride, const Bump *bump, Vec3 motion) {
    Gait *gait = &walker->gait;
    Footing footing = footing_at(walker->nearby, bump, gait->grounded ? &gait->floor : NULL);
    if (footing.kind == FOOTING_FIRM) {
        stride->slope = bump->hit.normal;
        gait->floor = footing.floor;
    } else if (dipped_into(bump, motion)) {
        stride->slope = vec3(0, 1, 0);
    } else if (footing.kind == FOOTING_LEDGE && stride->may_climb &&
               climb(walker, bump, &footing)) {
        stride->slope = vec3(0, 1, 0);
        gait->floor = footing.floor;
    } else {
        planes_add(&stride->walls, bump->hit.normal, 0);
        note_wall(walker, bump, footing.refusal);
    }
}

static void take_stride(Walker *walker, Vec3 distance, Stride stride) {
    stride.slope = walker->gait.grounded ? walker->gait.slope : vec3(0, 1, 0);
    for (int i = 0; i < CONTACT_LIMIT && stride.walls.count < PLANE_LIMIT; i++) {
        Vec3 motion = allowed_motion(&stride, distance);
        Bump bump;
        if (vec3_magnitude(motion) < NO_DISTANCE || !walker_advance(walker, motion, &bump)) break;
        distance = vec3_scale(distance, 1 - bump.hit.fraction);
        respond(walker, &stride, &bump, motion);
    }
}

/* The ground may have fallen away by a step, or by the steepest slope over that distance. */
static Slip regain_ground(Walker *walker, double start_height, double length) {
    const Actor *actor = walker->actor;
    double cosine = actor->slope_cosine, tangent = sqrt(1 - cosine * cosine) / cosine;
    double drop = greater(actor->def.step_height, length * lesser(tangent, 4)) + HARMLESS_OVERLAP;
    drop += greater(walker->feet.y - start_height, 0);
    return walker_settle(walker, drop, length + actor->def.radius / 20);
}

/* A stride that ends up on something that the actor slips back from is undone, since taking it
 * tick after tick would make the actor shake. `cause` is then that thing. */
static bool try_stride(Walker *walker, Vec3 distance, Stride stride, Bump *cause) {
    Walker before = *walker;
    take_stride(walker, distance, stride);
    Vec3 progress = vec3_sub(walker->feet, before.feet);
    Slip slip = regain_ground(walker, before.feet.y, vec3_length(distance));
    bool slips_back = (vec3_dot(slip.aside, progress) < 0 || vec3_dot(slip.aside, distance) < 0) &&
                      slip.height > before.feet.y - HARMLESS_OVERLAP;
    if (!slips_back) return true;
    *walker = before;
    *cause = slip.bump;
    return false;
}

static void stride_on_ground(Walker *walker, Vec3 distance) {
    Bump cause;
    if (try_stride(walker, distance, (Stride){.may_climb = true}, &cause)) return;
    note_wall(walker, &cause, footing_at(walker->nearby, &cause, &walker->gait.floor).refusal);
    Stride around = {.may_climb = false};
    planes_add(&around.walls, cause.hit.normal, 0);
    if (!try_stride(walker, distance, around, &cause)) regain_ground(walker, walker->feet.y, 0);
}

void walker_travel(Walker *walker, Vec3 distance) {
    int strides =
        (int)clamp(ceil(vec3_length(distance) / walker->actor->def.radius), 1, STRIDE_LIMIT);
    walker->heading = distance;
    distance = vec3_divide(distance, strides);
    for (int i = 0; i < strides; i++) {
        if (walker->gait.grounded)
            stride_on_ground(walker, distance);
        else
            take_stride(walker, distance, (Stride){.may_climb = false});
    }
}
