#include "analysis/lineups.h"

#include "math/elementary.h"

/* Throws that start further apart than this differ, whatever their aim. Nearer ones are the same if
 * their cones come within this angle of each other. */
#define SAME_PLACE 2.0
#define SAME_AIM_DEG 3.0

/* A tolerance is only a guess until it is checked, so a few versions of each throw are kept. */
enum { VERSIONS_OF_A_THROW = 3 };

#define GOLDEN_ANGLE_DEG 137.50776405003785

/* So many shots in a row must arrive for a cone to count as whole. The edge may dip between two of
 * them, so the cone is then narrowed to this share. */
enum { SHOTS_IN_A_CONE = 600, SHOTS_FOR_A_GUESS = 16 };
#define CONE_MARGIN 0.99

static double angle_between(Vec3 a, Vec3 b) {
    return atan2_deg(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

/* `bearing` says which way to turn, clockwise from up. */
static Vec3 turned(Vec3 aim, double bearing_deg, double angle_deg) {
    Vec3 up = vec3_reject(vec3(0, 1, 0), aim);
    up = vec3_length(up) > 1e-6 ? vec3_normalized(up) : vec3_perpendicular(aim);
    Vec3 aside = vec3_add_scaled(vec3_scale(up, cos_deg(bearing_deg)), vec3_cross(aim, up),
                                 sin_deg(bearing_deg));
    return vec3_normalized(
        vec3_add_scaled(vec3_scale(aim, cos_deg(angle_deg)), aside, sin_deg(angle_deg)));
}

static Trial try_turned(Marksman *marksman, const Trial *trial, double bearing, double angle) {
    return try_shot(marksman, trial->position, turned(trial->direction, bearing, angle));
}

/* An angle that arrives, within 1% of one that does not. */
static double close_in(Marksman *marksman, const Trial *trial, double bearing, double inside,
                       double outside) {
    for (int i = 0; i < 16 && outside - inside > 0.01 * outside; i++) {
        double angle = (inside + outside) / 2;
        *(arrives(try_turned(marksman, trial, bearing, angle)) ? &inside : &outside) = angle;
    }
    return inside;
}

/* How far the aim can be turned one way. */
static double room_towards(Marksman *marksman, const Trial *trial, double bearing, double guess) {
    double inside = 0, angle = greater(guess, 0.05);
    while (arrives(try_turned(marksman, trial, bearing, angle))) {
        if (angle >= 180) return 180;
        inside = angle;
        angle = lesser(2 * angle, 180);
    }
    return close_in(marksman, trial, bearing, inside, angle);
}

static bool are_near(const Throw *a, const Throw *b) {
    return vec3_distance(a->trial.position, b->trial.position) <= SAME_PLACE &&
           angle_between(a->trial.direction, b->trial.direction) <=
               a->tolerance_deg + b->tolerance_deg + SAME_AIM_DEG;
}

static int count_near(const ShotSearch *search, const Throw *throw, double least_tolerance) {
    int count = 0;
    for (size_t i = 0; i < search->throws.count; i++) {
        const Throw *known = &search->throws.items[i];
        count += known->tolerance_deg >= least_tolerance && are_near(known, throw);
    }
    return count;
}

bool is_known_throw(const ShotSearch *search, const Trial *trial) {
    return count_near(search, &(Throw){.trial = *trial}, 0) >= VERSIONS_OF_A_THROW;
}

void keep_throw(ShotSearch *search, Throw throw) {
    if (count_near(search, &throw, throw.tolerance_deg) < VERSIONS_OF_A_THROW)
        search->marksmen->ledger.out_of_memory |= !ARRAY_PUSH(&search->throws, throw);
}

/* Narrows the throw's cone until so many shots in a row arrive. Every other one is on the rim, and
 * the rest cover the inside evenly. Returns the bearing of the nearest miss. */
static double narrow_cone(Marksman *marksman, Throw *throw, int shots) {
    double nearest = 0;
    for (int i = 0, in_a_row = 0; in_a_row<shots &&throw->tolerance_deg> 1e-6; i++) {
        int number = i / 2;
        double bearing = number * GOLDEN_ANGLE_DEG, depth = number * sqrt(3);
        double angle = throw->tolerance_deg * (i % 2 ? sqrt(depth - floor(depth)) : 1);
        in_a_row++;
        if (arrives(try_turned(marksman, &throw->trial, bearing, angle))) continue;
        throw->tolerance_deg = close_in(marksman, &throw->trial, bearing, 0, angle);
        nearest = bearing;
        in_a_row = 0;
    }
    return nearest;
}

/* Narrows the cone, and then backs away from the nearest miss for as long as that widens it. */
static void fit_cone(Marksman *marksman, Throw *throw, int shots) {
    enum { MOST_RETREATS = 3 };
    throw->tolerance_deg = lesser(1.05 * throw->tolerance_deg, 180);
    double away = narrow_cone(marksman, throw, shots) + 180;
    for (int i = 0; i < MOST_RETREATS; i++) {
        double near = throw->tolerance_deg, far = room_towards(marksman, &throw->trial, away, near);
        if (far < 1.04 * near) return;
        Throw moved = {try_turned(marksman, &throw->trial, away, (far - near) / 2),
                       (far + near) / 2, false};
        if (!arrives(moved.trial)) return;
        away = narrow_cone(marksman, &moved, shots) + 180;
        if (moved.tolerance_deg <= near) return;
        *throw = moved;
    }
}

/* It moves to the middle of the room that it has along one line, and then along the next. */
Throw centre_throw(Marksman *marksman, Trial trial) {
    static const double BEARINGS[] = {0, 90, 0};
    marksman->allowed = INT64_MAX;
    double room = 0.5;
    for (size_t i = 0; i < COUNT_OF(BEARINGS); i++) {
        double ahead = room_towards(marksman, &trial, BEARINGS[i], room);
        double behind = room_towards(marksman, &trial, BEARINGS[i] + 180, room);
        Trial middle = try_turned(marksman, &trial, BEARINGS[i], (ahead - behind) / 2);
        if (arrives(middle)) trial = middle;
        room = arrives(middle) ? (ahead + behind) / 2 : lesser(ahead, behind);
    }
    Throw throw = {trial, room, false};
    fit_cone(marksman, &throw, SHOTS_FOR_A_GUESS);
    return throw;
}

static void check_cone(Marksman *marksman, Throw *throw) {
    fit_cone(marksman, throw, SHOTS_IN_A_CONE);
    if (throw->tolerance_deg < 180) throw->tolerance_deg *= CONE_MARGIN;
    throw->is_checked = true;
}

/* Two throws are also the same if every shot on the way from one to the other arrives. */
static bool are_same(Marksman *marksman, const Throw *a, const Throw *b) {
    enum { STEPS = 8 };
    if (are_near(a, b)) return true;
    const Trial *first = &a->trial, *last = &b->trial;
    if (vec3_distance(first->position, last->position) > SAME_PLACE) return false;
    for (int i = 1; i < STEPS; i++) {
        double share = (double)i / STEPS;
        Vec3 position = vec3_lerp(first->position, last->position, share);
        Vec3 direction = vec3_normalized(vec3_lerp(first->direction, last->direction, share));
        if (!arrives(try_shot(marksman, position, direction))) return false;
    }
    return true;
}

/* Checking a cone is dear and seldom widens it, so only the throw that is ahead gets checked. */
void choose_throws(Marksman *marksman) {
    ShotSearch *search = marksman->search;
    Throw *throws = search->throws.items;
    size_t chosen = 0, count = search->throws.count;
    while (chosen < search->request.throws_wanted && chosen < count) {
        Throw *ahead = &throws[chosen];
        for (size_t i = chosen + 1; i < count; i++)
            if (throws[i].tolerance_deg > ahead->tolerance_deg) ahead = &throws[i];
        bool is_new = true;
        for (size_t i = 0; i < chosen && is_new; i++)
            is_new = !are_same(marksman, &throws[i], ahead);
        if (!is_new) {
            *ahead = throws[--count];
        } else if (!ahead->is_checked) {
            check_cone(marksman, ahead);
        } else {
            Throw next = *ahead;
            *ahead = throws[chosen];
            size_t place = chosen++;
            for (; place > 0 && throws[place - 1].tolerance_deg < next.tolerance_deg; place--)
                throws[place] = throws[place - 1];
            throws[place] = next;
        }
    }
    search->throws.count = chosen;
}
