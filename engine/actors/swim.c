/* A walker swims while its middle is in a liquid. It neither sinks nor floats up, moves in all
 * three directions as it is told, and soon loses whatever speed it came in with. */
#include "actors/walker.h"

/* How fast a liquid slows a fall, a jump or a knock, in m/s^2. */
#define LIQUID_FRICTION 30.0

/* In metres: a walker whose middle is no deeper is at the surface. */
#define SURFACE_DEPTH 0.1

/* In metres: how far under the surface a walker's own strokes leave its middle. */
#define TREADING_DEPTH 0.01

enum { SURFACE_HALVINGS = 12 };

static Ambience ambience_over(const Walker *walker, double above_middle) {
    Vec3 point = vec3_add(walker->feet, vec3(0, walker->physique->height / 2 + above_middle, 0));
    return walker->nearby->surroundings->ambience(walker->nearby->source, point);
}

Ambience walker_feel_ambience(Walker *walker) {
    Gait *gait = &walker->gait;
    Ambience ambience = ambience_over(walker, 0);
    gait->swimming = ambience.is_liquid;
    gait->surfaced = gait->swimming && !ambience_over(walker, SURFACE_DEPTH).is_liquid;
    gait->launched &= !gait->swimming;
    return ambience;
}

/* How far its momentum carries it in that time. */
static Vec3 spend_momentum(Gait *gait, double seconds) {
    Vec3 before = gait->grounded ? gait->knock : vec3_add(gait->knock, horizontal(gait->drift));
    before.y = gait->rise;
    double lasts = vec3_length(before) / LIQUID_FRICTION;
    Vec3 after = lasts > seconds ? vec3_scale(before, 1 - seconds / lasts) : vec3_splat(0);
    gait->knock = horizontal(after);
    gait->drift = vec3_splat(0);
    gait->rise = after.y;
    return vec3_scale(vec3_add(before, after), lesser(lasts, seconds) / 2);
}

/* As much of a stroke upwards as leaves it in the liquid, so that it does not bob. */
static double stroke_under_surface(const Walker *walker, double stroke) {
    if (stroke <= 0 || ambience_over(walker, stroke + TREADING_DEPTH).is_liquid) return stroke;
    double under = 0;
    for (int i = 0; i < SURFACE_HALVINGS; i++)
        if (ambience_over(walker, under + (stroke /= 2) + TREADING_DEPTH).is_liquid)
            under += stroke;
    return under > TREADING_DEPTH / 100 ? under : 0;
}

/* At the surface it heaves itself onto a bank that is no higher than its head. */
static void climb_out(Walker *walker, double gravity) {
    Gait *gait = &walker->gait;
    const Hit *wall = &gait->blocked_by.hit;
    const Physique *physique = walker->physique;
    Vec3 ahead = vec3_add_scaled(wall->point, vec3_normalized(horizontal(wall->normal)),
                                 -physique->radius / 4);
    Column column = {ahead.x, ahead.z, walker->feet.y, walker->feet.y + physique->height,
                     SOLID_LAYERS};
    Bump bank, ceiling;
    if (!nearby_highest(walker->nearby, column, &bank) || !bank.is_ground ||
        !is_gentle(physique, bank.hit.normal))
        return;
    double top = bank.hit.point.y;
    column.low = top + TREADING_DEPTH;
    column.high = top + physique->height - TREADING_DEPTH;
    if (nearby_lowest(walker->nearby, column, &ceiling)) return;
    double height = top - walker->feet.y + physique->radius / 4;
    gait->rise = sqrt(2 * (LIQUID_FRICTION * SURFACE_DEPTH - gravity * height));
    gait->grounded = false;
}

void walker_swim(Walker *walker, const WalkerInput *input) {
    Gait *gait = &walker->gait;
    double seconds = 1 / input->tick_rate;
    Vec3 move = spend_momentum(gait, seconds);
    move.y += stroke_under_surface(walker, input->wanted.y * seconds);
    gait->grounded &= move.y <= 0;
    walker_travel(walker, horizontal(vec3_add_scaled(move, input->wanted, seconds)));
    if (gait->surfaced && gait->blocked_by.serial && gait->rise == 0 && input->gravity < 0)
        climb_out(walker, input->gravity);
    if (gait->grounded || move.y == 0) return;
    if (move.y > 0 ? !walker_leap(walker, move.y) : !walker_fall(walker, -move.y)) gait->rise = 0;
}
