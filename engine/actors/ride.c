/* Platforms and doors. Each plane that the actor meets moves with its obstacle, and the actor takes
 * the move that keeps ahead of them all and is nearest its platform's. */
#include "actors/planes.h"
#include "actors/walker.h"

/* A wedge that would squeeze an actor out faster than so many times its own speed crushes it. */
#define SQUEEZE_LIMIT 4

/* False if it is crushed. The movers then pass into it, and still walls hold. */
static bool keep_ahead(Walker *walker, Vec3 carry) {
    Planes planes;
    planes.count = 0;
    Touch pusher = {0};
    Vec3 move = carry;
    double left = 1, fastest = vec3_length(carry);
    while (planes.count < PLANE_LIMIT) {
        Bump bump;
        bool met = nearby_sweep(walker->nearby, walker->feet, vec3_scale(move, left), left, &bump);
        double share = met ? left * bump.hit.fraction : left;
        walker->feet = vec3_add_scaled(walker->feet, move, share);
        if (!met) return true;
        left -= share;
        if (!vec3_is_zero(bump.shift)) pusher = touch_of(&bump);
        fastest = greater(fastest, vec3_length(bump.shift));
        planes_add(&planes, bump.hit.normal, vec3_dot(bump.hit.normal, bump.shift));
        if (!planes_allow(&planes, carry, &move) || vec3_length(move) > SQUEEZE_LIMIT * fastest)
            break;
    }
    if (pusher.serial) walker->gait.crusher = pusher;
    return false;
}

void walker_ride(Walker *walker, Vec3 carry) {
    Vec3 start = walker->feet;
    if (!keep_ahead(walker, carry)) walker->nearby->overlapped = true;
    Floor *floor = &walker->gait.floor;
    floor->point = vec3_add(floor->point, vec3_sub(walker->feet, start));
}
