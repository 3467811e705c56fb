#include "world/spin.h"

#define EXACT_STRAY (ARC_SKIN / 25)

/* Bounds the work for a huge mesh at a huge spin, whose pieces then stray further. */
#define SHORTEST_SHARE 0x1p-16

typedef struct {
    const Pose *pose;
    const Movement *movement;
    const Arc *arc;
} Encounter;

static Arc piece_at(const Encounter *e, double time, double duration) {
    Pose first = pose_after(e->pose, e->movement, time);
    Vec3 position = arc_position(e->arc, time);
    Vec3 velocity =
        vec3_sub(arc_velocity(e->arc, time), velocity_at(&first, e->movement, position));
    Arc piece = {point_to_local(&first, position), direction_to_local(&first, velocity),
                 vec3_splat(0)};
    /* Over less time than this, the rounding of the ends would outweigh the bend. */
    if (duration < 1e-9) return piece;
    Pose last = pose_after(e->pose, e->movement, time + duration);
    Vec3 end = point_to_local(&last, arc_position(e->arc, time + duration));
    Vec3 bend = vec3_add_scaled(vec3_sub(end, piece.origin), piece.velocity, -duration);
    piece.acceleration = vec3_scale(bend, 2 / (duration * duration));
    return piece;
}

/* From a bound on the third derivative of the path that the mesh sees. Motion along the axis adds
 * nothing to that. */
static double stray_of(const Encounter *e, double time, double duration) {
    const Movement *movement = e->movement;
    Vec3 axis = vec3_normalized(movement->spin);
    Vec3 pivot =
        vec3_add_scaled(point_to_world(e->pose, movement->pivot), movement->velocity, time);
    Vec3 velocity = vec3_sub(arc_velocity(e->arc, time), movement->velocity);
    double rate = vec3_length(movement_angular_velocity(movement));
    double pull = vec3_length(vec3_reject(e->arc->acceleration, axis));
    double speed = vec3_length(vec3_reject(velocity, axis)) + pull * duration;
    double arm = vec3_length(vec3_reject(vec3_sub(arc_position(e->arc, time), pivot), axis)) +
                 speed * duration;
    double jerk = rate * (rate * (rate * arm + 3 * speed) + 3 * pull);
    return jerk * duration * duration * duration * (2.0 / 81);
}

static void contact_to_world(const Encounter *e, ArcContact *contact) {
    Pose pose = pose_after(e->pose, e->movement, contact->time);
    contact->point = point_to_world(&pose, contact->point);
    contact->normal = direction_to_world(&pose, contact->normal);
}

bool arc_meets_spinning(const Index *index, const Pose *pose, const Movement *movement,
                        const ArcQuery *query, Tally *work, ArcContact *contact) {
    Encounter e = {pose, movement, &query->arc};
    for (double time = 0, duration = query->end;;) {
        bool is_last = duration >= query->end - time;
        if (is_last) duration = query->end - time;
        double stray = stray_of(&e, time, duration);
        bool is_exact = stray <= EXACT_STRAY || duration <= SHORTEST_SHARE * query->end;
        ArcQuery piece = {piece_at(&e, time, duration), 0, duration,
                          query->radius + (is_exact ? 0 : stray + ARC_SKIN),
                          !is_exact || query->any_touch};
        if (!index_arc(index, &piece, work, contact)) {
            if (is_last) return false;
            time += duration;
            duration *= 2;
        } else if (is_exact) {
            contact->time += time;
            contact_to_world(&e, contact);
            return true;
        } else {
            time = lesser(time + contact->time, query->end);
            duration /= contact->time > 0 ? 4 : 2;
        }
    }
}
