/* A tick in order: recover from being placed, ride and be pushed, travel, fall or rise, and get out
 * of whatever moved into it. */
#include "actors/walker.h"

#include "actors/planes.h"
#include "math/elementary.h"

/* How fast a push fades on the ground, in m/s^2. */
#define KNOCK_FRICTION 15.0

/* A walker that is put this near above ground stands on it. */
#define PLACING_SNAP 0.01

/* A tick's move that is shorter is rounding, and is dropped. */
#define STANDSTILL 1e-9

/* A wedge that would squeeze a walker out faster than so many times its own speed crushes it. */
#define SQUEEZE_LIMIT 4

/* The instant at which a knocked walker lands or leaves the ground is found to this many seconds.
 */
#define TIMING 2e-5

/* How long a slip off rough ground may last. */
#define SLIDE_SECONDS 2

/* The movers are part of the way through their shifts, so they are left out meanwhile. */
static bool is_shoved_up_step(Walker *walker, const Bump *bump) {
    walker->nearby->passes_movers = true;
    bool has_climbed = vec3_is_zero(bump->shift) && walker_step_up(walker, bump);
    walker->nearby->passes_movers = false;
    return has_climbed;
}

/* Platforms and doors. Each plane that the walker meets moves with its obstacle, and the walker
 * takes the move that keeps ahead of them all and is nearest its platform's. Where there is none,
 * the movers pass into it and the walls that stand still hold. */
static void keep_ahead(Walker *walker, Vec3 carry) {
    Planes planes;
    planes.count = 0;
    Bump met[PLANE_LIMIT];
    Vec3 move = carry;
    double left = 1, fastest = vec3_length(carry);
    bool is_shoved = false;
    for (int turn = 0; turn < 2 * PLANE_LIMIT && planes.count < PLANE_LIMIT; turn++) {
        Bump *bump = &met[planes.count];
        bool stopped = nearby_sweep(walker->nearby, &walker->gait, walker->feet,
                                    vec3_scale(move, left), left, bump);
        double share = stopped ? left * bump->hit.fraction : left;
        walker->feet = vec3_add_scaled(walker->feet, move, share);
        if (!stopped) return;
        left -= share;
        if (is_shoved && is_shoved_up_step(walker, bump)) continue;
        is_shoved |= !vec3_is_zero(bump->shift);
        fastest = greater(fastest, vec3_length(bump->shift));
        planes_add(&planes, bump->hit.normal, vec3_dot(bump->hit.normal, bump->shift));
        if (!planes_allow(&planes, carry, &move) || vec3_length(move) > SQUEEZE_LIMIT * fastest)
            break;
    }
    for (int i = planes.count - 1; i >= 0; i--)
        if (planes.items[i].offset > 0) walker_add_crusher(walker, &met[i]);
    walker->nearby->overlapped = true;
}

/* Other walkers are no obstacle here. They are carried too, or they give way afterwards. */
static void ride(Walker *walker, Vec3 carry) {
    Vec3 start = walker->feet;
    FloorPlane *floor = &walker->gait.floor;
    Vec3 floor_point = floor->point;
    walker->nearby->passes_walkers = true;
    keep_ahead(walker, carry);
    walker->nearby->passes_walkers = false;
    if (vec3_equal(floor_point, floor->point))
        floor->point = vec3_add(floor_point, vec3_sub(walker->feet, start));
}

/* It is the ball of its feet that stays put on a deck, however that tilts. */
static Vec3 carry_of_support(const Walker *walker) {
    const Nearby *nearby = walker->nearby;
    if (!walker->gait.grounded || !nearby->has_movers) return vec3_splat(0);
    Vec3 ball = vec3_add(walker->feet, vec3(0, walker->physique->radius, 0));
    return nearby->surroundings->carry(nearby->source, walker->gait.support, ball);
}

/* How far the knock carries it in that time. */
static Vec3 spend_knock(Gait *gait, double seconds) {
    Vec3 before = gait->knock;
    if (!gait->grounded || vec3_is_zero(before)) return vec3_scale(before, seconds);
    double lasts = vec3_length(before) / KNOCK_FRICTION;
    gait->knock = lasts > seconds ? vec3_scale(before, 1 - seconds / lasts) : vec3_splat(0);
    return vec3_scale(vec3_add(before, gait->knock), lesser(lasts, seconds) / 2);
}

static Vec3 own_velocity(const Gait *gait, const WalkerInput *input) {
    if (gait->grounded) return horizontal(input->wanted);
    return horizontal(gait->launched ? gait->drift : vec3_add(input->wanted, gait->drift));
}

/* Quake's air control: in each second it gains its wanted velocity, until it is that fast that way.
 * Returns how far that takes it in this time. */
static Vec3 steer_launch(Gait *gait, const WalkerInput *input, double seconds) {
    Vec3 wanted = horizontal(input->wanted), way = vec3_normalized(wanted);
    double speed = vec3_length(wanted);
    double gain = clamp(speed - vec3_dot(gait->drift, way), 0, speed * seconds);
    gait->drift = vec3_add_scaled(gait->drift, way, gain);
    return vec3_scale(way, gain * seconds / 2);
}

static double climb_in(const Gait *gait, const WalkerInput *input, double seconds) {
    return (gait->rise + input->gravity * seconds / 2) * seconds;
}

/* In the air, a mover that has pushed it the way that it was going has done that part for it. */
static Vec3 left_after_push(Vec3 move, Vec3 push) {
    double length = vec3_length(push);
    if (length == 0) return move;
    return vec3_add_scaled(move, push, -clamp(vec3_dot(move, push) / (length * length), 0, 1));
}

/* A crusher's faces no longer stop it, so this keeps it on the side from which they came. */
static Vec3 away_from_crushers(const Gait *gait, Vec3 move) {
    Planes planes;
    planes.count = 0;
    for (int i = 0; i < gait->crusher_count; i++) planes_add(&planes, gait->crushers[i].normal, 0);
    planes_allow(&planes, move, &move);
    return move;
}

/* Its own part of a tick, or of some of it. False if it landed, left the ground or hit its head. */
static bool move_for(Walker *walker, const WalkerInput *input, double seconds, Vec3 push) {
    Gait *gait = &walker->gait;
    bool was_grounded = gait->grounded;
    Vec3 move = vec3_add_scaled(spend_knock(gait, seconds), own_velocity(gait, input), seconds);
    if (gait->launched && !was_grounded) move = vec3_add(move, steer_launch(gait, input, seconds));
    double climb = move.y = was_grounded ? 0 : climb_in(gait, input, seconds);
    if (!was_grounded) move = left_after_push(move, push);
    if (gait->crusher_count > 0) move = away_from_crushers(gait, move);
    walker_travel(walker, horizontal(move));
    if (was_grounded) return gait->grounded;

    bool is_held = gait->crusher_count > 0 && move.y != climb;
    bool is_free = move.y > 0 ? walker_leap(walker, move.y) : walker_fall(walker, -move.y);
    if (is_free && push.y > greater(climb, 0)) walker_settle(walker, HARMLESS_OVERLAP);
    is_free &= !is_held && !gait->grounded;
    gait->rise = is_free ? gait->rise + input->gravity * seconds : 0;
    return is_free;
}

/* Whether a move gains enough ground in the wanted direction. Sliding along walls gains the square
 * of the move over the stride, so what gains far less has been turned aside by a slip. */
static bool makes_headway(Vec3 move, Vec3 stride) {
    double size = vec3_dot(horizontal(move), horizontal(move));
    return vec3_dot(move, stride) >= lesser(size / 4, vec3_dot(stride, stride) / 10);
}

/* In a crease that lies almost square to its way, a walker would go to and fro across the end. */
static bool doubles_back(const Gait *gait, Vec3 move, Vec3 stride) {
    double size = vec3_dot(stride, stride);
    return vec3_dot(horizontal(move), gait->last_move) < 0 && vec3_dot(move, stride) < size / 100 &&
           vec3_distance(stride, gait->last_stride) < sqrt(size) / 1000;
}

/* Follows a copy of a walker that has just left the ground, and says whether it soon lands again
 * with nothing gained. */
static bool slides_back(Walker walker, const WalkerInput *input, Vec3 start, Vec3 stride) {
    double seconds = 1 / input->tick_rate, radius = walker.physique->radius;
    for (int tick = 0; tick * seconds < SLIDE_SECONDS && !walker.gait.grounded; tick++) {
        Vec3 move = vec3_sub(walker.feet, start);
        if (vec3_dot(move, stride) > radius * vec3_length(stride) || move.y < -2 * radius)
            return false;
        move_for(&walker, input, seconds, vec3_splat(0));
    }
    return walker.gait.grounded && !makes_headway(vec3_sub(walker.feet, start), stride);
}

/* On rough ground a walker can creep up something, slip off and start again. So from one place
 * where it stands to the next it must make headway, or it stays. Then it never comes back to a
 * place while its wanted velocity holds, and so cannot shake. */
static void walk_without_shaking(Walker *walker, const WalkerInput *input) {
    Walker start = *walker;
    move_for(walker, input, 1 / input->tick_rate, vec3_splat(0));
    Vec3 stride = vec3_divide(horizontal(input->wanted), input->tick_rate);
    if (vec3_is_zero(stride)) return;
    Gait *gait = &walker->gait;
    Vec3 move = vec3_sub(walker->feet, start.feet);
    if (gait->grounded ? makes_headway(move, stride) && !doubles_back(gait, move, stride)
                       : !slides_back(*walker, input, start.feet, stride)) {
        gait->last_stride = stride;
        gait->last_move = move;
        return;
    }
    Walker probe = start;
    Bump support;
    if (!walker_advance(&probe, vec3(0, -HARMLESS_OVERLAP, 0), &support)) return;
    start.gait.blocked_by = gait->blocked_by;
    start.gait.refusal = gait->refusal;
    if (!start.gait.blocked_by.serial) {
        start.gait.blocked_by = gait_hit(&support);
        start.gait.refusal = (Refusal){.kind = REFUSED_WALL};
    }
    *walker = start;
}

/* A knock fades only on the ground. So that it carries equally far at every tick rate, a tick in
 * which it changes between ground and air is split at that instant, which bisection finds. */
static void move_with_knock(Walker *walker, const WalkerInput *input) {
    double seconds = 1 / input->tick_rate;
    Vec3 push = vec3_splat(0);
    Walker start = *walker;
    if (move_for(walker, input, seconds, push)) return;
    double before = 0, after = seconds;
    while (after - before > TIMING) {
        Walker trial = start;
        double middle = (before + after) / 2;
        if (move_for(&trial, input, middle, push)) {
            before = middle;
        } else {
            after = middle;
            *walker = trial;
        }
    }
    move_for(walker, input, seconds - after, push);
}

static void move_through_tick(Walker *walker, const WalkerInput *input, Vec3 push) {
    const Gait *gait = &walker->gait;
    if (gait->swimming)
        walker_swim(walker, input);
    else if (!vec3_is_zero(gait->knock) && (gait->grounded || vec3_is_zero(push)))
        move_with_knock(walker, input);
    else if (gait->grounded)
        walk_without_shaking(walker, input);
    else
        move_for(walker, input, 1 / input->tick_rate, push);
}

/* Enough for an ordinary tick to gather only once. */
static Box expected_box(const Walker *walker, const WalkerInput *input) {
    const Gait *gait = &walker->gait;
    double seconds = 1 / input->tick_rate;
    double length =
        vec3_length(vec3_add(own_velocity(gait, input), gait->knock)) * seconds + PLACING_SNAP;
    double rise =
        gait->grounded ? walker->physique->step_height : fabs(climb_in(gait, input, seconds));
    return box_padded(physique_box(walker->physique, walker->feet),
                      vec3(length, 2 * length + rise, length));
}

static void find_feet(Walker *walker) {
    if (walker->gait.rise <= 0) walker_settle(walker, PLACING_SNAP);
}

/* Walkers in one place each go their own way, spread by the golden angle. */
static Vec3 away_from(const Walker *walker, const Capsule *other) {
    Vec3 away = vec3_normalized(horizontal(vec3_sub(walker->feet, other->center)));
    return vec3_is_zero(away) ? direction_from_angles(137.5 * (double)walker->serial, 0) : away;
}

/* The horizontal move that would clear the actors that it overlaps. An overlap with a walker counts
 * only as far as it was there when the tick began, since the other may be yet to move. */
static Vec3 separation(Walker *walker, Vec3 start) {
    Nearby *nearby = walker->nearby;
    Capsule capsule = physique_capsule(walker->physique, walker->feet);
    nearby_cover(nearby, capsule_bounds(&capsule));
    Vec3 way = vec3_splat(0);
    double deepest = 0;
    for (size_t i = 0; i < nearby->obstacles.count; i++) {
        const Obstacle *other = &nearby->obstacles.items[i];
        if (other->kind == OBSTACLE_TRIANGLE) continue;
        double depth = -obstacle_gap(other, &capsule).width;
        if (other->kind == OBSTACLE_WALKER) {
            Capsule earlier = physique_capsule(walker->physique, vec3_add(start, other->shift));
            depth = lesser(depth, -obstacle_gap(other, &earlier).width);
        }
        if (depth <= HARMLESS_OVERLAP) continue;
        way = vec3_add_scaled(way, away_from(walker, &other->capsule), depth);
        deepest = greater(deepest, depth);
    }
    return vec3_scale(vec3_normalized(way), deepest);
}

/* Making room passes through other walkers, or the middle of a crowd could never spread. */
static void make_room(Walker *walker, Vec3 move) {
    walker->nearby->passes_walkers = true;
    if (!vec3_is_zero(horizontal(move))) walker_travel(walker, horizontal(move));
    if (move.y > 0) walker_leap(walker, move.y);
    walker->nearby->passes_walkers = false;
}

static void get_clear(Walker *walker, Vec3 start) {
    Gait *gait = &walker->gait;
    walker_update_crushers(walker);
    Crusher crusher = gait->crushers[0];
    bool was_crushed = gait->crusher_count > 0;
    make_room(walker, separation(walker, start));
    if (walker_recover(walker)) find_feet(walker);
    if (!was_crushed && gait->crusher_count == 0) return;
    if (!was_crushed) crusher = gait->crushers[0];
    Hit hit = {.point = crusher.point,
               .normal = crusher.normal,
               .triangle = crusher.triangle,
               .front = crusher.front};
    gait->blocked_by = (GaitHit){hit, crusher.serial};
    gait->refusal = (Refusal){.kind = REFUSED_CRUSHED};
}

/* On level ground the feet take its height exactly, so that a query from them finds it. */
static void note_ground(Walker *walker) {
    Gait *gait = &walker->gait;
    Bump under;
    bool found = ground_under(walker->nearby, walker->feet, walker->physique->step_height, &under);
    if (found) gait->ground = gait_hit(&under);
    Hit *hit = &gait->ground.hit;
    if (found && fabs(hit->point.y - walker->feet.y) < STANDSTILL) walker->feet.y = hit->point.y;
    *hit = (Hit){.point = hit->point,
                 .normal = hit->normal,
                 .distance = greater(walker->feet.y - hit->point.y, 0),
                 .triangle = hit->triangle,
                 .front = hit->front};
}

void walker_tick(Walker *walker, const WalkerInput *input) {
    Gait *gait = &walker->gait;
    Nearby *nearby = walker->nearby;
    gait->blocked_by.serial = 0;
    nearby_begin(nearby, walker->physique, expected_box(walker, input));
    if (gait->just_placed) walker_recover(walker);

    Vec3 start = walker->feet;
    if (nearby->has_movers) ride(walker, carry_of_support(walker));
    Vec3 push = vec3_sub(walker->feet, start);
    gait->pushed = !vec3_is_zero(push);
    if (gait->just_placed) find_feet(walker);
    gait->just_placed = false;
    WalkerInput here = *input;
    here.gravity *= walker_feel_ambience(walker).gravity_scale;
    gait->grounded &= here.gravity <= 0 || gait->swimming;
    move_through_tick(walker, gait->swimming ? input : &here, push);
    if (vec3_magnitude(vec3_sub(walker->feet, start)) < STANDSTILL) walker->feet = start;

    /* Getting out of something is no part of its velocity. */
    gait->velocity = vec3_scale(vec3_sub(walker->feet, start), input->tick_rate);
    if (nearby->overlapped || gait->crusher_count > 0)
        get_clear(walker, start);
    else
        gait->stuck = false;
    gait->search_pause -= gait->search_pause > 0;
    if (gait->grounded) {
        note_ground(walker);
        gait->launched = false;
        gait->drift = vec3_scale(carry_of_support(walker), input->tick_rate);
    } else if (!gait->swimming) {
        gait->velocity.y = gait->rise;
    }
    walker_feel_ambience(walker);
}

void walker_give_way(Walker *walker, const Capsule *other, double tick_rate) {
    Gait *gait = &walker->gait;
    Capsule capsule = physique_capsule(walker->physique, walker->feet);
    Gap gap = gap_to_capsule(&capsule, other);
    gait->pushed = true;
    if (gap.width > -HARMLESS_OVERLAP) return;
    Vec3 start = walker->feet;
    nearby_begin(walker->nearby, walker->physique, capsule_bounds(&capsule));
    make_room(walker, vec3_scale(gap.normal, -gap.width));
    gait->velocity = vec3_add_scaled(gait->velocity, vec3_sub(walker->feet, start), tick_rate);
    if (gait->grounded) note_ground(walker);
}
