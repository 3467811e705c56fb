/* The moves that a walker's tick is made of.
 *
 * Vertical moves slide over whatever cannot hold the walker. For horizontal ones, walls are solved
 * from above, in two dimensions, and what they allow is then laid on the slope underfoot. So speed
 * is measured on the map, and pressing against something steep never lifts a walker. */
#include "actors/planes.h"
#include "actors/walker.h"

/* Most strides end on the ground, and a sweep this short finds that at a fraction of the cost. */
#define FIRST_LOOK 1e-4

/* Each stride is at most a radius long, up to so many in a tick, so that it follows the ground. */
enum { STRIDE_LIMIT = 16, CONTACT_LIMIT = 12 };

/* A move that is shorter is none. */
#define NO_DISTANCE 1e-12

static void stand(Walker *walker, const Bump *support, FloorPlane floor, Vec3 slope) {
    Gait *gait = &walker->gait;
    gait->grounded = true;
    gait->rise = 0;
    gait->ground = gait_hit(support);
    gait->support = gait->ground.serial;
    gait->floor = floor;
    gait->slope = slope;
}

static bool stand_on_ledge(Walker *walker, const Bump *bump, const FloorPlane *floor) {
    Footing footing = footing_at(walker->nearby, bump, floor);
    if (footing.kind != FOOTING_LEDGE) return false;
    stand(walker, &footing.ground, footing.floor, vec3(0, 1, 0));
    return true;
}

static bool find_floor_below(Walker *walker, Vec3 point, FloorPlane *floor) {
    Bump below;
    if (!ground_under(walker->nearby, point, walker->physique->step_height, &below)) return false;
    *floor = (FloorPlane){below.hit.point, below.hit.normal};
    return is_gentle(walker->physique, below.hit.normal);
}

/* The edge of a step holds an actor that is climbing it, and any that has ground close below its
 * feet or below that edge. From the edge of a drop it slips. */
static bool stand_on_step(Walker *walker, const Bump *bump) {
    const Gait *gait = &walker->gait;
    Vec3 outwards = vec3_normalized(horizontal(bump->hit.normal));
    Vec3 before_edge = vec3_add_scaled(bump->hit.point, outwards, walker->physique->radius / 8);
    FloorPlane below;
    bool has_floor = find_floor_below(walker, walker->feet, &below) ||
                     (!bump->on_face && find_floor_below(walker, before_edge, &below));
    bool is_climbing = vec3_dot(walker->heading, outwards) < 0;
    if (gait->grounded && (has_floor || is_climbing) && stand_on_ledge(walker, bump, &gait->floor))
        return true;
    return has_floor && stand_on_ledge(walker, bump, &below);
}

static bool stand_on(Walker *walker, const Bump *bump) {
    if (!is_gentle(walker->physique, bump->hit.normal)) return stand_on_step(walker, bump);
    Footing footing = footing_at(walker->nearby, bump, NULL);
    if (footing.kind != FOOTING_FIRM) return false;
    stand(walker, &footing.ground, footing.floor, bump->hit.normal);
    return true;
}

/* How a walker slid off what it came down on. Zeroed means that it did not. */
typedef struct {
    Bump bump;
    double height; /* Of its feet, when it met that. */
    Vec3 aside;    /* How far it went. Horizontal. */
} Slip;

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
        if (bump.is_ground && bump.hit.normal.y > bank.hit.normal.y) bank = bump;
        distance *= 1 - bump.hit.fraction;
        planes_add(&planes, bump.hit.normal, 0);
        planes_allow(&planes, vec3(0, -1, 0), &way);

        /* The way is gravity's share along the slide, so this is the normal of that slope. */
        Vec3 slope = vec3_normalized(vec3_add(way, vec3(0, 1, 0)));
        if (!is_gentle(walker->physique, slope) && planes.count < PLANE_LIMIT) continue;
        if (!bank.serial || !is_gentle(walker->physique, slope)) return DESCENT_CAUGHT;
        stand(walker, &bank, (FloorPlane){walker->feet, slope}, slope);
        return DESCENT_GROUNDED;
    }
    return DESCENT_FREE;
}

bool walker_fall(Walker *walker, double distance) {
    Slip unused;
    return descend(walker, distance, &unused) == DESCENT_FREE;
}

/* Grounds it if it can stand within `depth` without sliding more than `leeway` aside. */
static Slip settle(Walker *walker, double depth, double leeway) {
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

void walker_settle(Walker *walker, double depth) {
    settle(walker, depth, depth);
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
        walker->gait.blocked_by = gait_hit(&bump);
        walker->gait.refusal.kind = bump.is_actor ? REFUSED_ACTOR : REFUSED_CEILING;
        return false;
    }
    return true;
}

typedef struct {
    Vec3 slope;
    Planes walls;
    bool may_climb;
    bool has_levelled; /* It has ducked under something, and has not moved since. */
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
    Vec3 back = vec3_scale(vec3_normalized(outwards), overhang * walker->physique->radius);
    Bump unused;
    if (overhang > 0) walker_advance(walker, back, &unused);
    walker_advance(walker, vec3(0, greater(ledge->top - start.y, 0), 0), &unused);
    if (overhang > 0) walker_advance(walker, vec3_negate(back), &unused);
    return walker->feet.y > start.y + HARMLESS_OVERLAP;
}

bool walker_step_up(Walker *walker, const Bump *bump) {
    Gait *gait = &walker->gait;
    if (!gait->grounded) return false;
    Footing footing = footing_at(walker->nearby, bump, &gait->floor);
    if (footing.kind != FOOTING_LEDGE || !climb(walker, bump, &footing)) return false;
    gait->floor = footing.floor;
    return true;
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
    gait->blocked_by = gait_hit(bump);
    gait->refusal = refusal;
}

/* Whether it met the thing only by following the slope down, and would pass it on the level. */
static bool dipped_into(const Bump *bump, Vec3 motion) {
    return motion.y < 0 && vec3_dot(bump->hit.normal, horizontal(motion)) > 0;
}

/* Whether it met something overhead while following a slope up. The slope may have ended, as it
 * does over the edge of a step or at the top of a ramp, so the level is worth a try. */
static bool rose_into(const Bump *bump, Vec3 motion) {
    return motion.y > 0 && bump->hit.normal.y < -HARMLESS_OVERLAP;
}

static void respond(Walker *walker, Stride *stride, const Bump *bump, Vec3 motion) {
    Gait *gait = &walker->gait;
    Footing footing = footing_at(walker->nearby, bump, gait->grounded ? &gait->floor : NULL);
    if (footing.kind == FOOTING_FIRM) {
        stride->slope = bump->hit.normal;
        gait->floor = footing.floor;
    } else if (dipped_into(bump, motion)) {
        stride->slope = vec3(0, 1, 0);
    } else if (rose_into(bump, motion) && !stride->has_levelled) {
        stride->slope = vec3(0, 1, 0);
        stride->has_levelled = true;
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
        stride.has_levelled &= bump.hit.distance < HARMLESS_OVERLAP;
        respond(walker, &stride, &bump, motion);
    }
}

/* The ground may have fallen away by a step, or by the steepest slope over that distance. */
static Slip regain_ground(Walker *walker, double start_height, double length) {
    const Physique *physique = walker->physique;
    double cosine = physique->slope_cosine, tangent = sqrt(1 - cosine * cosine) / cosine;
    double drop = greater(physique->step_height, length * lesser(tangent, 4)) + HARMLESS_OVERLAP;
    drop += greater(walker->feet.y - start_height, 0);
    return settle(walker, drop, length + physique->radius / 20);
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
        (int)clamp(ceil(vec3_length(distance) / walker->physique->radius), 1, STRIDE_LIMIT);
    walker->heading = distance;
    distance = vec3_divide(distance, strides);
    for (int i = 0; i < strides; i++) {
        if (walker->gait.grounded)
            stride_on_ground(walker, distance);
        else
            take_stride(walker, distance, (Stride){.may_climb = false});
    }
}
