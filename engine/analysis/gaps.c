#include "analysis/gaps.h"

#include "math/elementary.h"

/* A ray counts only with this much room around it, so rounding in a file makes no leak. */
#define CLEARANCE 4e-5
#define LEAST_RADIUS 0.75
#define WIDEST_CRACK 0.15
#define WIDEST_TRENCH 1.0

/* Without a roof, a ray that rises this much is for the sky. Seen from further below, the corner
 * between two walls of different heights would narrow until it looked like a crack. */
#define SKYWARD 0.1
#define DOWNWARD 0.5

/* A ray that is not over the ground for so many steps of the lattice has left it for good. */
enum { LOST_STRIDES = 24 };

enum { RING_RAYS = 16, OPEN_RUN = 3, ESCAPE_LIMIT = 4000 };

typedef struct {
    Vec3 from, direction;
} Ray;

/* What surrounds a ray where it leaves. */
typedef struct {
    WorldHit rim;
    double depth, width; /* Along the ray, and across. */
    bool is_closed;      /* It goes all the way round. */
} Frame;

static Vec3 point_on(Ray ray, double distance) {
    return vec3_add_scaled(ray.from, ray.direction, distance);
}

/* Spares the framing of most rays through a wide hole. */
static bool is_known(const Gaps *gaps, Segment escape) {
    for (size_t i = gaps->escapes.count; i-- > 0;) {
        const Escape *known = &gaps->escapes.items[i];
        Vec3 nearest = edge_closest_point(escape.from, escape.to, known->leak.position);
        if (vec3_distance(nearest, known->leak.position) < 0.3 * (known->radius - LEAST_RADIUS))
            return true;
    }
    return false;
}

/* Keeps `frames` in order of depth. */
static void insert_by_depth(Frame *frames, int count, Frame frame) {
    for (; count > 0 && frames[count - 1].depth > frame.depth; count--)
        frames[count] = frames[count - 1];
    frames[count] = frame;
}

/* Casts a cone of rays about the ray, as far as `depth`. A crack lets through those along its line,
 * but the top of a wall or the inside of a corner lets through a whole run of them. */
static bool frame_by_cone(Survey *survey, Ray ray, double slope, double depth, Frame *frame) {
    Vec3 right = vec3_perpendicular(ray.direction), up = vec3_cross(ray.direction, right);
    Frame hits[RING_RAYS];
    int count = 0, run = 0;
    for (int i = 0; i < RING_RAYS + OPEN_RUN - 1 && run < OPEN_RUN; i++) {
        double angle = (i + 0.3) * 360 / RING_RAYS;
        Vec3 aside = vec3_add_scaled(vec3_scale(right, cos_deg(angle)), up, sin_deg(angle));
        Vec3 end = vec3_add_scaled(point_on(ray, depth), aside, slope * depth);
        Frame hit = {0};
        run = survey_raycast(survey, LAYER_SHOT, ray.from, end, &hit.rim) ? 0 : run + 1;
        if (run > 0 || i >= RING_RAYS) continue;
        hit.depth = hit.rim.hit.fraction * depth;
        hit.width = hit.depth * slope;
        insert_by_depth(hits, count++, hit);
    }
    if (run == OPEN_RUN) return false;
    /* The nearer hits may be on a floor that the ray skims, and the last few beyond the gap. */
    *frame = hits[3 * count / 4];
    frame->is_closed = count == RING_RAYS;
    return true;
}

static bool frame_by_cones(Survey *survey, Ray ray, double depth, Frame *frame) {
    static const double SLOPES[] = {0.002, 0.006, 0.02, 0.06, 0.15, 0.3, 0.6, 1.2, 2.5, 6};
    for (size_t i = 0; i < COUNT_OF(SLOPES); i++)
        if (frame_by_cone(survey, ray, SLOPES[i], depth, frame)) return true;
    return false;
}

static bool meets_a_wall(Survey *survey, Ray ray, double aside, double depth, WorldHit *hit) {
    Vec3 right = vec3_normalized(vec3_cross(ray.direction, vec3(0, 1, 0)));
    ray.from = vec3_add_scaled(ray.from, right, aside);
    return survey_raycast(survey, LAYER_SHOT, ray.from, point_on(ray, depth), hit) &&
           fabs(hit->hit.normal.y) < 0.2 && vec3_dot(hit->hit.normal, ray.direction) < -0.7;
}

/* A breach is open above, so no cone frames it: it has a stretch of wall on either hand. */
static bool frame_by_walls(Survey *survey, Ray ray, double depth, Frame *frame) {
    for (int doubling = 0; doubling < 5; doubling++) {
        double width = 0.5 * (1 << doubling);
        int met = 0;
        for (int further = 2; further >= 0; further--)
            for (int side = -1; side <= 1; side += 2)
                met += meets_a_wall(survey, ray, side * (width + further), depth, &frame->rim);
        if (met < 6) continue;
        frame->depth = frame->rim.hit.distance;
        frame->width = width;
        return true;
    }
    return false;
}

/* Two walls seen from near their corner, or two platforms seen from above, hem in a ray as a frame
 * would. Only a narrow gap may be open at an end. */
static bool is_open_ended(Survey *survey, Ray ray, const Frame *frame) {
    if (frame->width <= WIDEST_CRACK) return false;
    if (frame->width > WIDEST_TRENCH && !frame->is_closed) return true;
    if (ray.direction.y < -DOWNWARD) return false;
    for (int i = 1; i <= RING_RAYS; i++) {
        Vec3 raised =
            vec3_normalized(vec3_lerp(ray.direction, vec3(0, 1, 0), (double)i / RING_RAYS));
        if (survey_blocked(survey, LAYER_SHOT, ray.from, survey_beyond(survey, ray.from, raised)))
            return false;
    }
    return true;
}

/* Under the sky, only what the ray passes as it last leaves the reach's ground can make a gap:
 * anything before that has more of the map behind it. */
static bool frame_at_border(Survey *survey, const Reach *reach, Ray *ray, double length,
                            Frame *frame) {
    if (ray->direction.y > SKYWARD) return false;
    const Station *last = NULL;
    double distance = 0, step = lattice_spacing(reach->levels - 1);
    for (int i = 0; i * step < lesser(length, distance + LOST_STRIDES * step); i++) {
        const Station *below = reach_ground_below(reach, point_on(*ray, i * step));
        if (!below) continue;
        last = below;
        distance = i * step;
    }
    if (point_on(*ray, distance).y > survey->bounds.max.y) return false;

    double scale = last ? lattice_spacing(last->level) : step;
    ray->from = point_on(*ray, greater(0, distance - 4 * scale));
    double depth = 8 * scale + step;
    double ground_until = last ? vec3_dot(vec3_sub(last->position, ray->from), ray->direction) : 0;
    if (frame_by_cones(survey, *ray, depth, frame) && !is_open_ended(survey, *ray, frame))
        return frame->depth > ground_until;
    bool is_low = last && fabs(ray->direction.y) < 0.2 && ray->from.y < last->floor + 2;
    return is_low && frame_by_walls(survey, *ray, depth, frame);
}

static size_t root_of(const Gaps *gaps, size_t number) {
    while (gaps->escapes.items[number].parent != number)
        number = gaps->escapes.items[number].parent;
    return number;
}

static void add_escape(Survey *survey, Gaps *gaps, Finding leak, double radius) {
    size_t added = gaps->escapes.count;
    for (size_t i = 0; i < added; i++) {
        const Escape *known = &gaps->escapes.items[i];
        if (known->radius >= radius &&
            vec3_distance(leak.position, known->leak.position) < 0.1 * radius)
            return;
    }
    if (SURVEY_PUSH(survey, &gaps->escapes, (Escape){leak, radius, added})) return;
    Escape *escapes = gaps->escapes.items;
    for (size_t i = 0; i < added; i++) {
        double apart = vec3_distance(leak.position, escapes[i].leak.position);
        if (apart > greater(radius, escapes[i].radius)) continue;
        size_t a = root_of(gaps, i), b = root_of(gaps, added), root = a < b ? a : b;
        escapes[a].parent = escapes[b].parent = escapes[i].parent = root;
    }
}

void gaps_consider(Survey *survey, Gaps *gaps, const Reach *reach, Vec3 from, Vec3 direction,
                   double spacing, const Vec3 *place) {
    Finding leak = {.kind = FINDING_LEAK, .position = from};
    leak.escape = (Segment){.from = from, .to = survey_beyond(survey, from, direction)};
    if (gaps->escapes.count == ESCAPE_LIMIT ||
        survey_crosses_opening(survey, from, leak.escape.to) || is_known(gaps, leak.escape))
        return;

    Ray ray = {from, direction};
    Frame frame;
    double length = vec3_distance(from, leak.escape.to);
    bool is_framed = reach->is_roofless ? frame_at_border(survey, reach, &ray, length, &frame)
                                        : frame_by_cones(survey, ray, length, &frame);
    if (!is_framed && (reach->is_roofless || gaps->has_unframed)) return;
    if (survey_ball_blocked(survey, LAYER_SHOT, from, leak.escape.to, CLEARANCE)) return;
    if (!is_framed) {
        gaps->unframed = leak;
        gaps->has_unframed = true;
        return;
    }
    leak.position = place ? *place : point_on(ray, frame.depth);
    leak.body = frame.rim.collider;
    leak.triangle = frame.rim.hit.triangle;
    add_escape(survey, gaps, leak, greater(LEAST_RADIUS, 1.5 * greater(spacing, frame.width)));
}

/* Of the escapes through one gap, the nearest to their middle. */
static Finding central_leak(const Gaps *gaps, size_t root) {
    const Escape *escapes = gaps->escapes.items;
    Box extent = box_empty();
    for (size_t i = root; i < gaps->escapes.count; i++)
        if (root_of(gaps, i) == root) extent = box_including(extent, escapes[i].leak.position);
    Vec3 middle = box_center(extent);
    Finding best = escapes[root].leak;
    for (size_t i = root; i < gaps->escapes.count; i++)
        if (root_of(gaps, i) == root &&
            vec3_distance(escapes[i].leak.position, middle) < vec3_distance(best.position, middle))
            best = escapes[i].leak;
    return best;
}

void gaps_report(Survey *survey, Gaps *gaps) {
    for (size_t i = 0; i < gaps->escapes.count; i++)
        if (root_of(gaps, i) == i) SURVEY_PUSH(survey, survey->findings, central_leak(gaps, i));
    if (gaps->escapes.count == 0 && gaps->has_unframed)
        SURVEY_PUSH(survey, survey->findings, gaps->unframed);
    ARRAY_FREE(&gaps->escapes);
}
