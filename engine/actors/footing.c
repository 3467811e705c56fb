#include "actors/footing.h"

#include "math/elementary.h"

/* How far behind a contact to look, and how far a step may pass step_height: exported meshes
 * hold their heights only as floats. */
#define HAIR 0.001

/* The surface behind an edge may lie this much below it. */
#define DIP (5 * HAIR)

/* A contact whose normal rises or falls by less is with something upright. */
#define UPRIGHT 0.05

enum { BEVEL_FACE_LIMIT = 4 };

static Column column_at(Vec3 spot, double low, double high, Layers layers) {
    return (Column){spot.x, spot.z, low, high, layers};
}

bool ground_under(Nearby *nearby, Vec3 feet, double depth, Bump *ground) {
    Column column = column_at(feet, feet.y - depth - HAIR, feet.y + HAIR, LAYER_GROUND);
    return nearby_highest(nearby, column, ground);
}

static FloorPlane floor_of(const Bump *surface) {
    return (FloorPlane){surface->hit.point, surface->hit.normal};
}

static double height_on(const FloorPlane *floor, Vec3 spot) {
    Vec3 offset = horizontal(vec3_sub(spot, floor->point));
    return floor->point.y - vec3_dot(floor->normal, offset) / floor->normal.y;
}

/* The height of the floor at the foot of a step. Its plane tells, unless it falls towards the step
 * and may level out on the way. */
static double foot_of_step(Nearby *nearby, const FloorPlane *floor, Vec3 edge, Vec3 forward) {
    double height = height_on(floor, edge);
    if (height >= floor->point.y - HAIR) return height;
    Vec3 spot = vec3_add_scaled(edge, forward, -HAIR);
    Bump level;
    Column column = column_at(spot, height, lesser(floor->point.y, edge.y), LAYER_GROUND);
    return nearby_highest(nearby, column, &level) ? level.hit.point.y : height;
}

/* Follows steep faces up from the contact. Each says where it would reach `limit`, and the top of a
 * bevel has been reached by then. */
static bool find_top(Nearby *nearby, Vec3 edge, Vec3 forward, double limit, Bump *top) {
    const Physique *physique = nearby->physique;
    double reach = HAIR;
    for (int face = 0; face < BEVEL_FACE_LIMIT; face++) {
        Column column =
            column_at(vec3_add_scaled(edge, forward, reach), edge.y - DIP, limit, SOLID_LAYERS);
        if (!nearby_highest(nearby, column, top)) return false;
        Vec3 normal = top->hit.normal;
        double steepness = -vec3_dot(normal, forward) / normal.y;
        if (is_gentle(physique, normal) || steepness <= 0) break;
        reach += (limit - top->hit.point.y) / steepness + HAIR;
        if (reach > 2 * physique->radius) break;
    }
    return true;
}

/* INFINITY if the actor fits. */
static double headroom_over(Nearby *nearby, Vec3 spot) {
    Column column =
        column_at(spot, spot.y + DIP, spot.y + nearby->physique->height - HAIR, SOLID_LAYERS);
    Bump ceiling;
    return nearby_lowest(nearby, column, &ceiling) ? ceiling.hit.point.y - spot.y : INFINITY;
}

static Refusal slope_refusal(Vec3 normal) {
    return (Refusal){REFUSED_SLOPE, atan2_deg(vec3_length(horizontal(normal)), normal.y)};
}

/* What the contact alone says. */
static Refusal plain_refusal(const Physique *physique, const Bump *bump) {
    Vec3 normal = bump->hit.normal;
    if (bump->is_actor) return (Refusal){.kind = REFUSED_ACTOR};
    if (normal.y < -UPRIGHT) return (Refusal){.kind = REFUSED_CEILING};
    if (is_gentle(physique, normal) && !bump->is_ground) return (Refusal){.kind = REFUSED_LAYER};
    if (normal.y > UPRIGHT && bump->on_face) return slope_refusal(normal);
    return (Refusal){.kind = REFUSED_WALL};
}

static Footing refused(Refusal refusal) {
    return (Footing){.kind = FOOTING_NONE, .refusal = refusal};
}

/* A contact that may be with a step. */
typedef struct {
    Nearby *nearby;
    const Bump *bump;
    const FloorPlane *floor;
    Vec3 forward;
    double foot, limit; /* The heights between which a step can be climbed. */
    Refusal plain;
} StepApproach;

/* Tells a step that is too high, up to the actor's waist, from a wall. */
static Refusal refusal_of_height(const StepApproach *approach) {
    Vec3 edge = approach->bump->hit.point, spot = vec3_add_scaled(edge, approach->forward, HAIR);
    double waist = approach->limit + approach->nearby->physique->height / 2;
    Column column = column_at(spot, greater(edge.y - DIP, approach->limit), waist, SOLID_LAYERS);
    Bump top;
    bool is_step = approach->plain.kind == REFUSED_WALL &&
                   nearby_lowest(approach->nearby, column, &top) &&
                   is_gentle(approach->nearby->physique, top.hit.normal) &&
                   headroom_over(approach->nearby, top.hit.point) == INFINITY;
    return is_step ? (Refusal){REFUSED_STEP, top.hit.point.y - approach->foot} : approach->plain;
}

/* An edge with nothing behind it, such as a rail's. It never becomes the floor, or an edge that
 * rises steeply could be climbed a step at a time. */
static Footing footing_on_rail(const StepApproach *approach) {
    const Bump *bump = approach->bump;
    if (bump->on_face || bump->hit.normal.y <= 0 || !bump->is_ground)
        return refused(refusal_of_height(approach));
    return (Footing){FOOTING_LEDGE, *bump, *approach->floor, bump->hit.point.y, approach->plain};
}

static Footing footing_on_step(const StepApproach *approach) {
    Nearby *nearby = approach->nearby;
    Vec3 edge = approach->bump->hit.point;
    Bump top;
    if (edge.y > approach->limit) return refused(refusal_of_height(approach));
    if (!find_top(nearby, edge, approach->forward, approach->limit, &top))
        return footing_on_rail(approach);
    if (!is_gentle(nearby->physique, top.hit.normal)) return refused(slope_refusal(top.hit.normal));
    if (!top.is_ground) return refused((Refusal){.kind = REFUSED_LAYER});
    double headroom = headroom_over(nearby, top.hit.point);
    if (headroom < INFINITY)
        return refused(approach->plain.kind == REFUSED_SLOPE
                           ? approach->plain
                           : (Refusal){REFUSED_HEADROOM, headroom});
    bool has_reached_top = top.hit.point.y <= edge.y + DIP;
    return (Footing){FOOTING_LEDGE, top, has_reached_top ? floor_of(&top) : *approach->floor,
                     greater(edge.y, top.hit.point.y), approach->plain};
}

/* A gentle contact with an edge, or with a wall that may lie in the same place as ground. */
static Footing footing_on_top(const StepApproach *approach) {
    const Bump *bump = approach->bump;
    Vec3 edge = bump->hit.point, spot = vec3_add_scaled(edge, approach->forward, HAIR);
    if (edge.y > approach->limit) return refused((Refusal){REFUSED_STEP, edge.y - approach->foot});
    Bump top;
    Column column = column_at(spot, edge.y - DIP, edge.y + DIP, LAYER_GROUND);
    if (nearby_highest(approach->nearby, column, &top) &&
        is_gentle(approach->nearby->physique, top.hit.normal))
        return (Footing){.kind = FOOTING_FIRM, .ground = top, .floor = floor_of(&top)};
    if (!bump->is_ground) return refused(approach->plain);
    return (Footing){.kind = FOOTING_FIRM, .ground = *bump, .floor = {edge, vec3(0, 1, 0)}};
}

Footing footing_at(Nearby *nearby, const Bump *bump, const FloorPlane *floor) {
    const Physique *physique = nearby->physique;
    bool gentle = is_gentle(physique, bump->hit.normal);
    if (gentle && bump->on_face && bump->is_ground)
        return (Footing){.kind = FOOTING_FIRM, .ground = *bump, .floor = floor_of(bump)};

    StepApproach approach = {nearby, bump, floor, .plain = plain_refusal(physique, bump)};
    if (bump->is_actor || (!gentle && !floor)) return refused(approach.plain);
    approach.forward = vec3_negate(vec3_normalized(horizontal(bump->hit.normal)));
    approach.foot =
        floor ? foot_of_step(nearby, floor, bump->hit.point, approach.forward) : INFINITY;
    approach.limit = approach.foot + physique->step_height + HAIR;
    return gentle ? footing_on_top(&approach) : footing_on_step(&approach);
}
