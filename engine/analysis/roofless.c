#include "analysis/roofless.h"

#include "math/elementary.h"

#define WIDEST_CRACK 0.15
#define WIDEST_TRENCH 1.0
#define KNEE 0.5

/* Without a roof, a ray that rises this much is for the sky. Seen from further below, the corner
 * between two walls of different heights would narrow until it looked like a crack. */
#define SKYWARD 0.1
#define DOWNWARD 0.5

/* A ray that is not over the ground for so many columns has left it for good. */
enum { LOST_STRIDES = 24 };

enum { RING_RAYS = 16, OPEN_RUN = 3, RANDOM_RAYS = 100000, WIDEST_HOLE = 16 };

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

static uint64_t column_key(const OpenGround *ground, Vec3 point, int east, int south) {
    int64_t x = (int64_t)floor(point.x / ground->column_width + 0.27) + east;
    int64_t z = (int64_t)floor(point.z / ground->column_width + 0.27) + south;
    return hash_integer(hash_integer(0, (uint64_t)x), (uint64_t)z);
}

OpenGround open_ground_new(Survey *survey) {
    const AuditRequest *request = survey->request;
    OpenGround ground = {.survey = survey, .column_width = request->spacing};
    for (size_t i = 0; i < request->place_count && !survey->out_of_memory; i++) {
        const Place *place = &request->places[i];
        if (!place->is_roofless || place->is_beyond_opening) continue;
        uint32_t *lowest =
            table_number(&ground.columns, column_key(&ground, place->position, 0, 0));
        survey->out_of_memory |= !lowest;
        if (lowest && (!*lowest || place->position.y < request->places[*lowest - 1].position.y))
            *lowest = (uint32_t)i + 1;
    }
    return ground;
}

void open_ground_free(OpenGround *ground) {
    table_free(&ground->columns);
    ARRAY_FREE(&ground->escapes);
}

/* A player's width keeps the spots away from walls, so two columns on either side count too. */
const Vec3 *open_ground_below(const OpenGround *ground, Vec3 point) {
    const Vec3 *nearest = NULL;
    double least = INFINITY;
    for (int i = 0; i < 25 && ground->columns.count > 0; i++) {
        int east = (i % 5 + 2) % 5 - 2, south = (i / 5 + 2) % 5 - 2;
        uint32_t number = table_find(&ground->columns, column_key(ground, point, east, south));
        const Vec3 *feet = number ? &ground->survey->request->places[number - 1].position : NULL;
        if (!feet || feet->y > point.y + 0.01 || east * east + south * south >= least) continue;
        if (i == 0) return feet;
        nearest = feet;
        least = east * east + south * south;
    }
    return nearest;
}

bool open_ground_sees(const OpenGround *ground, Vec3 point) {
    const Vec3 *feet = open_ground_below(ground, point);
    if (!feet) return false;
    Survey *survey = ground->survey;
    Vec3 waist = vec3_add(*feet, vec3(0, survey->request->player_height / 2, 0));
    return !survey_blocked(survey, SOLID_LAYERS, waist, point) &&
           !survey_crosses_opening(survey, waist, point);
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

static bool has_ground(Survey *survey, Vec3 point, double yaw, double distance) {
    WorldHit hit;
    Vec3 there = vec3_add_scaled(point, direction_from_angles(yaw, 0), distance);
    return survey_ground(survey, LAYER_SHOT, there, &hit);
}

/* A ray at a slant makes the drop between two platforms look like a crack. That drop is wide,
 * though, and is open at an end. `knee` is a little above the level of the ground. */
static bool is_open_drop(Survey *survey, Vec3 knee) {
    int bare = 0;
    for (int i = 0; i < 8; i++) bare += !has_ground(survey, knee, 45 * i + 10, WIDEST_TRENCH / 2);
    for (int i = 0; bare >= 3 && i < 2 * RING_RAYS; i++) {
        double yaw = i * 180.0 / RING_RAYS;
        int metres = 1;
        while (metres <= WIDEST_HOLE && !has_ground(survey, knee, yaw, metres)) metres++;
        Vec3 end = vec3_add_scaled(knee, direction_from_angles(yaw, 0), WIDEST_HOLE);
        if (metres > WIDEST_HOLE && !survey_blocked(survey, LAYER_SHOT, knee, end)) return true;
    }
    return false;
}

/* Only what the ray passes as it last leaves the players' ground can make a gap: anything before
 * that has more of the map behind it. */
static bool frame_at_border(const OpenGround *ground, Ray *ray, double length, Frame *frame) {
    Survey *survey = ground->survey;
    const Vec3 *last = NULL;
    double distance = 0, step = ground->column_width;
    for (int i = 0; i * step < lesser(length, distance + LOST_STRIDES * step); i++) {
        const Vec3 *below = open_ground_below(ground, point_on(*ray, i * step));
        if (!below) continue;
        last = below;
        distance = i * step;
    }
    if (point_on(*ray, distance).y > survey->bounds.max.y) return false;

    ray->from = point_on(*ray, greater(0, distance - 4 * step));
    double depth = 9 * step;
    double ground_until = last ? vec3_dot(vec3_sub(*last, ray->from), ray->direction) : 0;
    if (frame_by_cones(survey, *ray, depth, frame) && !is_open_ended(survey, *ray, frame)) {
        Vec3 gap = point_on(*ray, frame->depth);
        bool is_in_ground = last && ray->direction.y < -SKYWARD && gap.y < last->y + KNEE / 4;
        return frame->depth > ground_until &&
               !(is_in_ground && is_open_drop(survey, vec3(gap.x, last->y + KNEE, gap.z)));
    }
    bool is_low = last && fabs(ray->direction.y) < 0.2 && ray->from.y < last->y + 2;
    return is_low && frame_by_walls(survey, *ray, depth, frame);
}

/* The ray starts where a player could fire it, and hits nothing. `line` may be NULL. */
static void consider_ray(OpenGround *ground, Ray ray, const RimLine *line) {
    Survey *survey = ground->survey;
    Segment escape = {.from = ray.from, .to = survey_beyond(survey, ray.from, ray.direction)};
    Frame frame;
    if (!escape_is_new(survey, &ground->escapes, escape) ||
        !frame_at_border(ground, &ray, vec3_distance(escape.from, escape.to), &frame))
        return;
    Finding leak = {.kind = FINDING_LEAK,
                    .position = line && line->is_grazing ? line->point : point_on(ray, frame.depth),
                    .body = frame.rim.collider,
                    .triangle = frame.rim.hit.triangle,
                    .escape = escape};
    double width = greater(line ? line->spacing : 0, frame.width);
    escapes_add(survey, &ground->escapes, leak, 1.5 * width);
}

/* Looks back along the line for somewhere that the shot could be fired from. */
static bool find_shooter(const OpenGround *ground, const RimLine *line, Vec3 *shooter) {
    static const double DISTANCES[] = {1, 0.4, 2, 3, 5, 8};
    for (size_t i = 0; i < COUNT_OF(DISTANCES); i++) {
        double back = lesser(DISTANCES[i], 0.8 * line->room);
        *shooter = vec3_add_scaled(line->point, line->direction, -back);
        if (open_ground_sees(ground, *shooter)) return true;
        if (line->room < DISTANCES[i] && i > 0) break;
    }
    return false;
}

bool open_ground_is_left(const OpenGround *ground, Vec3 point, Vec3 direction) {
    Vec3 ahead = vec3_add_scaled(point, direction, 2 + 3 * ground->column_width);
    return direction.y <= SKYWARD && !open_ground_below(ground, ahead);
}

void open_ground_consider(OpenGround *ground, const RimLine *line) {
    Vec3 behind = vec3_add_scaled(line->point, line->direction, -lesser(1, 0.8 * line->room));
    Vec3 shooter;
    if (open_ground_is_left(ground, line->point, line->direction) &&
        open_ground_below(ground, behind) && find_shooter(ground, line, &shooter))
        consider_ray(ground, (Ray){shooter, line->direction}, line);
}

void open_ground_report(OpenGround *ground) {
    Survey *survey = ground->survey;
    const AuditRequest *request = survey->request;
    Random random = random_seeded(1);
    size_t rays =
        ground->columns.count ? (size_t)lesser(RANDOM_RAYS, 64.0 * request->place_count) : 0;
    for (size_t i = 0; i < rays; i++) {
        if (i % 4096 == 0) survey_progress(survey, "looking for holes", i, rays);
        const Place *place = &request->places[i * request->place_count / rays];
        double height = random_between(&random, 0.1, 0.9) * request->player_height;
        Ray ray = {vec3_add(place->position, vec3(0, height, 0)), random_direction(&random)};
        if (place->is_roofless && !place->is_beyond_opening && ray.direction.y <= SKYWARD &&
            survey_escapes(survey, ray.from, ray.direction))
            consider_ray(ground, ray, NULL);
    }
    for (size_t gap = 0; gap < ground->escapes.count; gap++)
        if (ground->escapes.items[gap].gap == gap)
            SURVEY_PUSH(survey, survey->findings, escapes_central(&ground->escapes, gap));
}
