#include "bullets/sliding.h"

#include "bullets/contact.h"
#include "bullets/launch.h"

/* A surface this near still holds a bullet. */
#define HOLDING_GAP 1e-5

/* A slip this slow has no direction for friction to oppose. */
#define STANDSTILL 1e-6

/* A slide that would need a new arc sooner than this gets one on every tick instead. */
#define SHORTEST_STEADY_SLIDE (1.0 / 60)

static void drop(Extras *extras, int which) {
    extras->support_count--;
    for (int i = which; i < extras->support_count; i++)
        extras->supports[i] = extras->supports[i + 1];
}

static double speed_away(const Support *support, Vec3 velocity) {
    return vec3_dot(vec3_sub(velocity, support->velocity), support->normal);
}

/* Leaving a surface any slower, a bullet would not get clear of its own skin. */
static double least_rebound(const StepContext *step, const Bullet *bullet) {
    Forces forces;
    bullet_forces(step, bullet, &forces);
    return sqrt(ARC_SKIN * greater(vec3_length(forces.pull) + bullet->rules->values.thrust, 10));
}

double rest_speed_on(const StepContext *step, const Bullet *bullet, const CaromMaterial *material) {
    return greater(RULE_ON(material, bullet->rules, rest_speed), least_rebound(step, bullet));
}

bool surface_tilts(const Stance *surface, Vec3 normal) {
    Vec3 spin = surface->movement.spin;
    return vec3_magnitude(vec3_cross(spin, normal)) > 1e-12 * vec3_magnitude(spin);
}

static void take_surface(Support *support, const StepContext *step, const Bullet *bullet,
                         const Stance *surface, uint32_t piece, Vec3 position) {
    const CaromMaterial *material =
        materials_find(step->bullets->materials, shape_material(surface->shape, piece));
    support->friction = RULE_ON(material, bullet->rules, friction);
    support->rest_speed = rest_speed_on(step, bullet, material);
    support->velocity = velocity_at(&surface->pose, &surface->movement, position);
}

void supports_add(const StepContext *step, Bullet *bullet, const Contact *contact) {
    Extras *extras = bullet->extras;
    Arc *arc = &bullet->flight.arc;
    Support added = {.collider = contact->collider->id, .normal = contact->at.normal};
    Stance room;
    take_surface(&added, step, bullet,
                 step_sight(step, contact->collider, bullet->flight.start, &room),
                 contact->at.triangle, arc->origin);
    arc->velocity = vec3_add_scaled(arc->velocity, added.normal,
                                    -greater(speed_away(&added, arc->velocity), 0));

    for (int i = extras->support_count - 1; i >= 0; i--)
        if (vec3_dot(extras->supports[i].normal, added.normal) > 1 - 1e-9) drop(extras, i);
    if (extras->support_count == MAX_SUPPORTS) drop(extras, 0);
    extras->supports[extras->support_count++] = added;
    extras->is_stopped = false;
}

void supports_stop(const StepContext *step, Bullet *bullet, const Contact *contact) {
    bullet->extras->support_count = 0;
    supports_add(step, bullet, contact);
    bullet->flight.arc.velocity = bullet->extras->supports[0].velocity;
    bullet->extras->is_stopped = true;
}

void supports_stick(const StepContext *step, Bullet *bullet, const Contact *contact) {
    supports_stop(step, bullet, contact);
    Stance room;
    const Stance *carrier = step_sight(step, contact->collider, bullet->flight.start, &room);
    bullet->extras->anchor = point_to_local(&carrier->pose, bullet->flight.arc.origin);
    bullet->motion = MOTION_STUCK;
}

void supports_shake(Bullet *bullet, Vec3 velocity) {
    Extras *extras = bullet->extras;
    if (!extras) return;
    if (bullet->motion == MOTION_STUCK) extras->support_count = 0;
    for (int i = extras->support_count - 1; i >= 0; i--)
        if (speed_away(&extras->supports[i], velocity) < -extras->supports[i].rest_speed)
            drop(extras, i);
    extras->is_stopped = false;
    bullet->motion = MOTION_FLYING;
}

bool supports_are_disturbed(const StepContext *step, const Bullet *bullet) {
    for (int i = 0; i < bullet->extras->support_count; i++) {
        const Collider *collider =
            collider_by_id(step->world, bullet->extras->supports[i].collider);
        if (!collider || collider->moving || collider->edited) return true;
    }
    return false;
}

/* What a probe found under the bullet. Only a face that stands still is steady. */
typedef struct {
    bool is_steady;
    Triangle face;
    Vec3 acceleration;
} Footing;

/* Feels for the surface along its normal, and takes up the material that is there now. */
static bool still_holds(Support *support, const StepContext *step, Bullet *bullet,
                        const FlightState *state, Footing *footing) {
    Collider *collider = collider_by_id(step->world, support->collider);
    if (!collider || !(collider->entry.layers & bullet->rules->values.layers)) return false;
    Stance room;
    const Stance *surface = step_sight(step, collider, state->time, &room);
    if (surface_tilts(surface, support->normal)) return false;
    Vec3 along = velocity_at(&surface->pose, &surface->movement, state->position);
    Arc probe = {state->position, vec3_sub(along, support->normal), vec3_splat(0)};
    ContactSearch search = {.step = step,
                            .bullet = bullet,
                            .query = {probe, 0, HOLDING_GAP, bullet_radius(bullet), false},
                            .start = state->time};
    step_count_query(step, bullet);
    search_collider(&search, collider);
    if (!search.first.collider) return false;
    take_surface(support, step, bullet, surface, search.first.at.triangle, state->position);
    footing->acceleration = acceleration_at(&surface->pose, &surface->movement, state->position);
    footing->is_steady = surface->shape->index && is_still(&surface->movement);
    if (footing->is_steady)
        footing->face = shape_triangle(surface->shape, &surface->pose, search.first.at.triangle);
    return true;
}

/* The nearest vector to `free` that goes into no support, and how hard each pushed for it. */
typedef struct {
    Vec3 vector;
    Vec3 pushes;
} Constrained;

/* Solves for the pushes of just the supports in the mask. The others stand in the system as rows
 * of the identity, which keeps it 3 by 3. False if the chosen normals are dependent. */
static bool push_with(const Extras *extras, unsigned mask, Vec3 shortfall, Vec3 *pushes) {
    Vec3 rows[3] = {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)};
    for (int i = 0; i < 3; i++) {
        if (!(mask >> i & 1)) shortfall.axis[i] = 0;
        for (int j = 0; j < 3; j++)
            if (mask >> i & mask >> j & 1)
                rows[i].axis[j] = vec3_dot(extras->supports[i].normal, extras->supports[j].normal);
    }
    double determinant = vec3_dot(rows[0], vec3_cross(rows[1], rows[2]));
    if (determinant < 1e-12) return false;
    for (int i = 0; i < 3; i++)
        pushes->axis[i] =
            vec3_dot(shortfall, vec3_cross(rows[(i + 1) % 3], rows[(i + 2) % 3])) / determinant;
    return true;
}

static Vec3 along_normals(const Extras *extras, Vec3 vector) {
    Vec3 along = vec3_splat(0);
    for (int i = 0; i < extras->support_count; i++)
        along.axis[i] = vec3_dot(vector, extras->supports[i].normal);
    return along;
}

static Vec3 pushed(const Extras *extras, Vec3 vector, Vec3 pushes) {
    for (int i = 0; i < extras->support_count; i++)
        vector = vec3_add_scaled(vector, extras->supports[i].normal, pushes.axis[i]);
    return vector;
}

/* `least` is how far along its normal each support needs the vector to point. Tries every set of
 * supports for one in which none pulls and none is gone into; failing that, it is jammed. */
static Constrained constrain_by_several(const Extras *extras, Vec3 free, Vec3 least, Vec3 jammed) {
    Vec3 shortfall = vec3_sub(least, along_normals(extras, free)), pushes;
    double tolerance = 1e-12 * (vec3_magnitude(free) + vec3_magnitude(least));
    for (unsigned mask = 0; mask < 1U << extras->support_count; mask++) {
        if (!push_with(extras, mask, shortfall, &pushes)) continue;
        Vec3 vector = pushed(extras, free, pushes);
        Vec3 excess = vec3_sub(along_normals(extras, vector), least);
        bool fits = true;
        for (int i = 0; i < extras->support_count; i++)
            fits &= pushes.axis[i] >= 0 && (mask >> i & 1 || excess.axis[i] >= -tolerance);
        if (fits) return (Constrained){vector, pushes};
    }
    return (Constrained){.vector = jammed};
}

static inline Constrained constrain(const Extras *extras, Vec3 free, Vec3 least, Vec3 jammed) {
    if (extras->support_count != 1) return constrain_by_several(extras, free, least, jammed);
    Vec3 normal = extras->supports[0].normal;
    double push = greater(least.x - vec3_dot(free, normal), 0) / vec3_dot(normal, normal);
    return (Constrained){vec3_add_scaled(free, normal, push), vec3(push, 0, 0)};
}

/* In a ditch a bullet would swing from side to side ever faster. Once it crosses the crease at
 * less than the rest speed, it follows it instead. */
static Vec3 settled_in_crease(const Extras *extras, Vec3 velocity, Vec3 least) {
    if (extras->support_count < 2) return velocity;
    Vec3 shortfall = vec3_sub(least, along_normals(extras, velocity)), pushes;
    unsigned all = (1U << extras->support_count) - 1;
    if (!push_with(extras, all, shortfall, &pushes)) return velocity;
    Vec3 settled = pushed(extras, velocity, pushes);
    return vec3_distance(settled, velocity) < extras->supports[0].rest_speed ? settled : velocity;
}

static void constrain_velocity(Extras *extras, FlightState *state, double rebound) {
    Vec3 least = vec3_splat(0);
    for (int i = 0; i < extras->support_count; i++)
        least.axis[i] = vec3_dot(extras->supports[i].velocity, extras->supports[i].normal);
    Vec3 allowed = constrain(extras, state->velocity, least, extras->supports[0].velocity).vector;
    state->velocity = settled_in_crease(extras, allowed, least);
    for (int i = extras->support_count - 1; i >= 0; i--)
        if (speed_away(&extras->supports[i], state->velocity) >= rebound) drop(extras, i);
}

/* What is left of the pull along the supports, and the most that their friction can answer. */
typedef struct {
    Vec3 pull;
    double grip;
} Traction;

static Traction traction_of(const Extras *extras, Vec3 pull) {
    Constrained along = constrain(extras, pull, vec3_splat(0), vec3_splat(0));
    Traction traction = {along.vector, 0};
    for (int i = 0; i < extras->support_count; i++)
        traction.grip += extras->supports[i].friction * along.pushes.axis[i];
    return traction;
}

/* The acceleration of a bullet that slips along its supports at that velocity. */
static Vec3 sliding_acceleration(const Extras *extras, const Forces *forces, const Footing *footing,
                                 Vec3 velocity, double time) {
    Vec3 slip = vec3_sub(velocity, extras->supports[0].velocity);
    Vec3 free = vec3_sub(forces_acceleration(forces, velocity, time), footing->acceleration);
    /* Drag may take no more than the whole speed over the shortest arc. */
    if (forces->vary) {
        double speed = vec3_distance(velocity, forces->wind);
        double relief = 1 / (1 + drag_at(forces, speed) * speed * SHORTEST_STEADY_SLIDE);
        if (relief < 0.9) free = vec3_lerp(forces->pull, free, relief);
    }
    Traction traction = traction_of(extras, free);
    Vec3 heading = vec3_normalized(vec3_length(slip) > STANDSTILL ? slip : traction.pull);
    /* Friction is constrained too: it may drag the bullet against a mover that pushes it. */
    Vec3 braked = traction_of(extras, vec3_add_scaled(traction.pull, heading, -traction.grip)).pull;
    return vec3_add(braked, footing->acceleration);
}

/* How long the arc keeps the bullet over the face that it lies on. It ends so far past the edge
 * that the next probe finds the neighbour and not this face's rim. */
static double time_over_face(const Footing *footing, Vec3 normal, const Arc *arc, double radius) {
    Vec3 own = triangle_normal(&footing->face);
    if (!footing->is_steady || fabs(vec3_dot(own, normal)) < 1 - 1e-12) return 0;
    Vec3 corners[] = {footing->face.a, footing->face.b, footing->face.c, footing->face.a};
    double margin = sqrt(6 * ARC_SKIN * radius) + HOLDING_GAP, time = INFINITY;
    for (int edge = 0; edge < 3; edge++) {
        Vec3 out = vec3_normalized(vec3_cross(vec3_sub(corners[edge + 1], corners[edge]), own));
        Quadratic beyond = arc_along(arc, corners[edge], out);
        if (beyond.value > margin / 2) return 0;
        double leaves = quadratic_rises_through(beyond, margin);
        if (leaves >= 0) time = lesser(time, leaves);
    }
    return time;
}

/* Friction turns as the slip does, and drag changes with the speed. The arc takes the acceleration
 * of its middle, and ends before that has changed by much. Returns how long it lasts. */
static double steady_arc(const Extras *extras, const Forces *forces, const Footing *footing,
                         Arc *arc, double time) {
    const double velocity_tolerance = 0.004, moment = 1e-3;
    double speed = vec3_length(arc->velocity), pull = vec3_length(arc->acceleration);
    if (speed < 4 * pull * SHORTEST_STEADY_SLIDE) return 0;
    Vec3 soon = sliding_acceleration(extras, forces, footing, arc_velocity(arc, moment), time);
    double jerk = vec3_distance(soon, arc->acceleration) / moment;
    if (jerk < 1e-9) return INFINITY;
    double duration = lesser(sqrt(velocity_tolerance / jerk), speed / (4 * pull));
    if (duration < SHORTEST_STEADY_SLIDE) return 0;
    arc->acceleration =
        sliding_acceleration(extras, forces, footing, arc_velocity(arc, duration / 2), time);
    return duration;
}

/* On one still face a slide is an arc that holds for many ticks, and so it can count down. */
static void try_to_slide_steadily(Bullet *bullet, const Forces *forces, const Footing *footing,
                                  Arc *arc, double time) {
    Extras *extras = bullet->extras;
    bool has_thrust = forces->vary && forces->thrust > 0 && time < forces->burn_end;
    if (extras->support_count > 1 || !footing->is_steady || has_thrust || bullet_is_homing(bullet))
        return;
    Arc steady = *arc;
    double duration = steady_arc(extras, forces, footing, &steady, time);
    if (duration == 0) return;
    duration = lesser(duration, time_over_face(footing, extras->supports[0].normal, &steady,
                                               bullet_radius(bullet)));
    if (!(time + duration > time)) return;
    *arc = steady;
    extras->slides_steadily = true;
    extras->review_time = time + duration;
}

/* One arc of constant acceleration, and the time at which friction has done its work on it. The
 * air moves nothing that friction holds. */
static void slide(Bullet *bullet, const FlightState *state, Forces *forces,
                  const Footing *footing) {
    Extras *extras = bullet->extras;
    const Support *ground = &extras->supports[0];
    Traction traction = traction_of(extras, vec3_sub(forces->pull, footing->acceleration));
    Vec3 slip = vec3_sub(state->velocity, ground->velocity);
    double speed = vec3_length(slip);
    bool held = extras->is_stopped || vec3_length(traction.pull) <= traction.grip + 1e-9;
    if (held && speed <= ground->rest_speed) {
        *forces = (Forces){.pull = footing->acceleration};
        if (bullet->motion != MOTION_RESTING) extras->rest_time = state->time;
        return;
    }
    bullet->motion = MOTION_SLIDING;
    Arc arc = {state->position, state->velocity,
               sliding_acceleration(extras, forces, footing, state->velocity, state->time)};
    try_to_slide_steadily(bullet, forces, footing, &arc, state->time);
    *forces = (Forces){.pull = arc.acceleration};
    double slowing =
        -vec3_dot(vec3_sub(arc.acceleration, footing->acceleration), vec3_normalized(slip));
    if (slowing > 0 && held)
        extras->rest_time = state->time + (speed - ground->rest_speed) / slowing;
    else if (slowing > 0 && speed > STANDSTILL) /* There friction turns round. */
        extras->review_time = lesser(extras->review_time, state->time + speed / slowing);
}

/* The arc ends the tick where the anchor does, even if its carrier turns. */
static bool ride_along(const StepContext *step, Bullet *bullet, FlightState *state,
                       Forces *forces) {
    const Extras *extras = bullet->extras;
    const Collider *carrier = collider_by_id(step->world, extras->supports[0].collider);
    if (!carrier) return false;
    Stance room;
    const Stance *stance = step_sight(step, carrier, state->time, &room);
    state->position = point_to_world(&stance->pose, extras->anchor);
    state->velocity = velocity_at(&stance->pose, &stance->movement, state->position);
    *forces = (Forces){.pull = stance->movement.acceleration};
    double left = step->end - state->time;
    if (!is_spinning(&stance->movement) || left < 1e-6) return true;
    Pose last = pose_after(&stance->pose, &stance->movement, left);
    Vec3 way = vec3_sub(point_to_world(&last, extras->anchor), state->position);
    forces->pull = vec3_scale(vec3_add_scaled(way, state->velocity, -left), 2 / (left * left));
    return true;
}

void supports_constrain(const StepContext *step, Bullet *bullet, FlightState *state,
                        Forces *forces) {
    Extras *extras = bullet->extras;
    extras->slides_steadily = false;
    if (bullet->motion == MOTION_STUCK && ride_along(step, bullet, state, forces)) return;
    Footing footing = {0};
    for (int i = extras->support_count - 1; i >= 0; i--)
        if (!still_holds(&extras->supports[i], step, bullet, state, &footing)) drop(extras, i);
    int found = extras->support_count;
    if (bullet->motion == MOTION_RESTING && found > 0)
        state->velocity = extras->supports[0].velocity;
    if (found > 0) constrain_velocity(extras, state, least_rebound(step, bullet));
    if (found > 1) footing = (Footing){0};
    if (bullet->motion != MOTION_RESTING || extras->support_count == 0)
        bullet->motion = extras->support_count > 0 ? MOTION_SLIDING : MOTION_FLYING;
    if (extras->support_count > 0)
        slide(bullet, state, forces, &footing);
    else
        extras->is_stopped = false;
}
