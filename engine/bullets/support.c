#include "bullets/support.h"

#include "bullets/contact_search.h"
#include "world/world.h"

/* A surface this near still holds a bullet. */
#define HOLDING_GAP 1e-5

/* A slip this slow has no direction for friction to oppose. */
#define STANDSTILL 1e-6

static void drop(Extras *extras, int which) {
    collider_release(extras->supports[which].collider);
    extras->support_count--;
    for (int i = which; i < extras->support_count; i++)
        extras->supports[i] = extras->supports[i + 1];
}

static void drop_all(Extras *extras) {
    while (extras->support_count > 0) drop(extras, 0);
}

static double speed_away(const Support *support, Vec3 velocity) {
    return vec3_dot(vec3_sub(velocity, support->velocity), support->normal);
}

/* Leaving a surface any slower, a bullet would not get clear of its own skin. */
static double least_rebound(const Stage *stage, const Bullet *bullet) {
    return sqrt(ARC_SKIN * greater(vec3_length(bullet_forces(stage->world, bullet).pull), 10));
}

double rest_speed_of(const Stage *stage, const Bullet *bullet, const ContactRules *rules) {
    return greater(rules->rest_speed, least_rebound(stage, bullet));
}

static void take_surface(Support *support, const Stage *stage, const Bullet *bullet,
                         const Contact *contact) {
    ContactRules rules = stage_contact_rules(stage, bullet, contact);
    support->friction = rules.friction;
    support->rest_speed = rest_speed_of(stage, bullet, &rules);
    support->velocity = stage_sight(stage, contact->collider, stage->begin).velocity;
}

void supports_add(const Stage *stage, Bullet *bullet, const Contact *contact) {
    Extras *extras = bullet->extras;
    Support added = {.collider = collider_retain(contact->collider), .normal = contact->at.normal};
    take_surface(&added, stage, bullet, contact);
    Vec3 *velocity = &bullet->flight.arc.velocity;
    *velocity =
        vec3_add_scaled(*velocity, added.normal, -greater(speed_away(&added, *velocity), 0));
    for (int i = extras->support_count - 1; i >= 0; i--)
        if (vec3_dot(extras->supports[i].normal, added.normal) > 1 - 1e-9) drop(extras, i);
    if (extras->support_count == MAX_SUPPORTS) drop(extras, 0);
    extras->supports[extras->support_count++] = added;
}

void supports_stick(const Stage *stage, Bullet *bullet, const Contact *contact) {
    drop_all(bullet->extras);
    supports_add(stage, bullet, contact);
    Sighting sighting = stage_sight(stage, contact->collider, bullet->flight.start);
    bullet->extras->anchor = point_to_local(&sighting.placement, bullet->flight.arc.origin);
    bullet->flight.arc.velocity = sighting.velocity;
    bullet->motion = MOTION_STUCK;
}

void supports_shake(Bullet *bullet, Vec3 velocity) {
    Extras *extras = bullet->extras;
    if (!extras) return;
    if (bullet->motion == MOTION_STUCK) drop_all(extras);
    for (int i = extras->support_count - 1; i >= 0; i--)
        if (speed_away(&extras->supports[i], velocity) < -extras->supports[i].rest_speed)
            drop(extras, i);
    bullet->motion = MOTION_FLYING;
}

bool supports_are_disturbed(const Bullet *bullet) {
    for (int i = 0; i < bullet->extras->support_count; i++) {
        const Collider *collider = bullet->extras->supports[i].collider;
        if (collider->moving || collider->edited) return true;
    }
    return false;
}

/* Feels for the surface along its normal, and takes up the material that is there now. */
static bool still_holds(Support *support, const Stage *stage, Bullet *bullet,
                        const FlightState *state) {
    Collider *collider = support->collider;
    if (!collider->alive || !(collider->entry.layers & bullet->rules->layers)) return false;
    Vec3 towards = vec3_sub(stage_sight(stage, collider, state->time).velocity, support->normal);
    ContactSearch search = {
        .stage = stage,
        .bullet = bullet,
        .query = {{state->position, towards, vec3_splat(0)},
                  0,
                  HOLDING_GAP,
                  bullet->rules->radius,
                  false},
        .start = state->time,
    };
    stage_count_query(stage, bullet);
    search_collider(&search, collider);
    if (search.first.collider) take_surface(support, stage, bullet, &search.first);
    return search.first.collider;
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
static Constrained constrain(const Extras *extras, Vec3 free, Vec3 least, Vec3 jammed) {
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

/* In a ditch a bullet would swing from side to side ever faster. Once it crosses the crease at
 * less than the rest speed, it follows it instead. */
static Vec3 settled_in_crease(const Extras *extras, Vec3 velocity, Vec3 least) {
    Vec3 shortfall = vec3_sub(least, along_normals(extras, velocity)), pushes;
    unsigned all = (1U << extras->support_count) - 1;
    if (extras->support_count < 2 || !push_with(extras, all, shortfall, &pushes)) return velocity;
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

/* One arc of constant acceleration, and the time at which friction has done its work on it. */
static void slide(const Stage *stage, Bullet *bullet, const FlightState *state, Forces *forces) {
    Extras *extras = bullet->extras;
    const Support *ground = &extras->supports[0];
    Traction traction = traction_of(extras, forces->pull);
    Vec3 slip = vec3_sub(state->velocity, ground->velocity);
    double speed = vec3_length(slip), drag = forces->drag;
    bool held = vec3_length(traction.pull) <= traction.grip + 1e-9;
    if (held && speed <= ground->rest_speed) {
        *forces = (Forces){0};
        if (bullet->motion != MOTION_RESTING) extras->rest_time = state->time;
        return;
    }

    bullet->motion = MOTION_SLIDING;
    Vec3 heading = vec3_normalized(speed > STANDSTILL ? slip : traction.pull);
    double air = drag * speed * speed / (1 + drag * speed / stage->world->tick_rate);

    /* Friction is constrained too: it may drag the bullet against a mover that pushes it. */
    Vec3 braked = vec3_add_scaled(traction.pull, heading, -traction.grip - air);
    *forces = (Forces){traction_of(extras, braked).pull, 0};
    double slowing = -vec3_dot(forces->pull, heading);
    if (slowing > 0 && held)
        extras->rest_time = state->time + (speed - ground->rest_speed) / slowing;
    else if (slowing > 0 && speed > STANDSTILL)
        extras->review_time = state->time + speed / slowing; /* There friction turns round. */
}

static bool ride_along(const Stage *stage, Bullet *bullet, FlightState *state, Forces *forces) {
    const Collider *carrier = bullet->extras->supports[0].collider;
    if (!carrier->alive) return false;
    Sighting sighting = stage_sight(stage, carrier, state->time);
    state->position = point_to_world(&sighting.placement, bullet->extras->anchor);
    state->velocity = sighting.velocity;
    *forces = (Forces){0};
    return true;
}

void supports_constrain(const Stage *stage, Bullet *bullet, FlightState *state, Forces *forces) {
    Extras *extras = bullet->extras;
    if (bullet->motion == MOTION_STUCK && ride_along(stage, bullet, state, forces)) return;
    for (int i = extras->support_count - 1; i >= 0; i--)
        if (!still_holds(&extras->supports[i], stage, bullet, state)) drop(extras, i);
    if (bullet->motion == MOTION_RESTING && extras->support_count > 0)
        state->velocity = extras->supports[0].velocity;
    if (extras->support_count > 0) constrain_velocity(extras, state, least_rebound(stage, bullet));

    if (bullet->motion != MOTION_RESTING || extras->support_count == 0)
        bullet->motion = extras->support_count > 0 ? MOTION_SLIDING : MOTION_FLYING;
    if (extras->support_count > 0) slide(stage, bullet, state, forces);
}
