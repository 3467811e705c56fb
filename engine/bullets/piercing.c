#include "bullets/piercing.h"

#include <string.h>

#include "math/elementary.h"

#define SHEET_THICKNESS 0.01

/* Surfaces nearer to each other than this are at one place. */
#define CROSSING_GAP 1e-6

/* A ball is clear of a surface at the first of these distances, and aims for the second. */
#define TOUCHING (1.5 * ARC_SKIN)
#define WELL_CLEAR (2.5 * ARC_SKIN)

/* The way out is found along a straight line, so a curved path is looked at this often. */
#define CURVED_REVIEW_SECONDS (1.0 / 120)

#define PASSAGE_IS_OVER (-1.0)

/* Level shots down the middle of boxes run exactly through edges, where entries and exits cannot
 * be counted. So lines are moved aside, by less than a bullet's skin and along no axis or diagonal.
 */
static const Vec3 SIDESTEP = {{0.071 * ARC_SKIN, 0.113 * ARC_SKIN, 0.167 * ARC_SKIN}};

/* The line that a bullet follows, as a collider sees it at that moment. */
typedef struct {
    const StepContext *step;
    Bullet *bullet;
    Shape *shape;
    Pose pose;
    Vec3 origin, direction;
    double speed;
} Line;

static Line line_through(const StepContext *step, Bullet *bullet, const Collider *collider,
                         const FlightState *state) {
    Stance room;
    const Stance *stance = step_sight(step, collider, state->time, &room);
    const Pose *pose = &stance->pose;
    Vec3 velocity =
        vec3_sub(state->velocity, velocity_at(pose, &stance->movement, state->position));
    return (Line){step,
                  bullet,
                  stance->shape,
                  *pose,
                  vec3_add(point_to_local(pose, state->position), SIDESTEP),
                  vec3_normalized(direction_to_local(pose, velocity)),
                  vec3_length(velocity)};
}

/* The surfaces of one body that a line goes through. */
typedef struct {
    const bool *closed;
    Vec3 direction;
    HitList hits; /* Nearest first. For the caller to free. */
} Crossings;

/* If memory runs out, this notes that and finds nothing. */
static Crossings crossings_between(const Line *line, Vec3 from, Vec3 to) {
    Crossings crossings = {.direction = vec3_normalized(vec3_sub(to, from))};
    if (vec3_equal(from, to) || !vec3_within_limit(from) || !vec3_within_limit(to))
        return crossings;
    crossings.closed = shape_closed_faces(line->shape);
    Tally work = {0};
    Segment segment = {.from = from, .to = to};
    if (!crossings.closed ||
        !index_raycast_all(line->shape->index, &segment, &work, &crossings.hits)) {
        *line->step->out_of_memory = true;
        crossings.hits.count = 0;
    }
    step_count_query(line->step, line->bullet);
    step_count_work(line->step, line->shape->index, work);
    return crossings;
}

/* 1 for the way into a solid, -1 for the way out, and 0 for a sheet. */
static int crossing_step(const Crossings *crossings, size_t which) {
    const Hit *hit = &crossings->hits.items[which];
    if (!crossings->closed[hit->triangle]) return 0;
    return hit->front ? 1 : -1;
}

/* The crossing after which a line that starts `depth` solids deep is in the open. The count of
 * crossings if it never is. */
static size_t crossing_out(const Crossings *crossings, int depth) {
    const HitList *hits = &crossings->hits;
    for (size_t i = 0; i < hits->count; i++) {
        depth += crossing_step(crossings, i);
        bool is_last_here = i + 1 == hits->count ||
                            hits->items[i + 1].distance - hits->items[i].distance > CROSSING_GAP;
        if (depth <= 0 && is_last_here) return i;
    }
    return hits->count;
}

/* As far as the way out. Most walls are thin and most bodies large, so the line starts short. */
static Crossings crossings_ahead(const Line *line, int depth) {
    double most = vec3_length(box_size(box_including(line->shape->bounds, line->origin))) + 1;
    for (double length = 0.5 + 4 * bullet_radius(line->bullet);; length *= 16) {
        length = lesser(length, most);
        Crossings ahead = crossings_between(line, line->origin,
                                            vec3_add_scaled(line->origin, line->direction, length));
        size_t out = crossing_out(&ahead, depth);
        if (length == most ||
            (out < ahead.hits.count && ahead.hits.items[out].distance < length - 2 * CROSSING_GAP))
            return ahead;
        ARRAY_FREE(&ahead.hits);
    }
}

/* How far along the line one is `height` past that crossing's plane. */
static double distance_past(const Crossings *crossings, size_t which, double height) {
    const Hit *hit = &crossings->hits.items[which];
    double steepness = fabs(vec3_dot(hit->normal, crossings->direction));
    return hit->distance + height / greater(steepness, 1e-3);
}

static void exit_through(Exit *exit, const Hit *hit) {
    exit->point = hit->point;
    exit->normal = vec3_negate(hit->normal);
    exit->piece = hit->triangle;
}

typedef struct {
    const char *name;
    const CaromMaterial *values; /* May be NULL. */
    double hardness;
} Stuff;

static Stuff stuff_at(const Line *line, uint32_t piece) {
    const char *name = shape_material(line->shape, piece);
    const CaromMaterial *values = materials_find(line->step->bullets->materials, name);
    return (Stuff){name, values, values ? values->hardness : 1};
}

static bool is_same_stuff(const char *a, const char *b) {
    return a == b || (a && b && !strcmp(a, b));
}

static void charge(const Line *line, Quote *quote, Stuff stuff, double thickness, double cost) {
    const Rules *rules = line->bullet->rules;
    quote->exit.thickness += thickness;
    quote->exit.cost += cost;
    quote->exit.speed_share *= power(RULE_ON(stuff.values, rules, speed_kept), cost);
    quote->damage_share *= power(RULE_ON(stuff.values, rules, damage_kept), cost);
    CaromPierced *last = quote->layers.count ? &quote->layers.items[quote->layers.count - 1] : NULL;
    if (last && (thickness <= CROSSING_GAP || is_same_stuff(last->material, stuff.name)))
        last->thickness += thickness;
    else if (last && last->thickness <= CROSSING_GAP)
        *last = (CaromPierced){stuff.name, last->thickness + thickness};
    else
        *line->step->out_of_memory |=
            !ARRAY_PUSH(&quote->layers, (CaromPierced){stuff.name, thickness});
}

/* Where solids overlap, only the excess over the hardest that is paid for already is owed. */
static double cost_of(const Extras *extras, Stretch stretch) {
    double cost = 0;
    for (double at = stretch.begin; at < stretch.end;) {
        double until = stretch.end, paid = 0;
        for (size_t i = 0; extras && i < extras->paid.count; i++) {
            const Stretch *old = &extras->paid.items[i];
            if (old->end <= at) continue;
            until = lesser(until, old->begin > at ? old->begin : old->end);
            if (old->begin <= at) paid = greater(paid, old->hardness);
        }
        cost += (until - at) * greater(stretch.hardness - paid, 0);
        at = until;
    }
    return cost;
}

/* How many solids of each material a line is inside. Past this many kinds, the last stands in. */
enum { MAX_KINDS = 16 };

typedef struct {
    Stuff kinds[MAX_KINDS];
    int open[MAX_KINDS], count;
} Inside;

/* A solid may be entered through one material and left through another. Then the way out closes
 * the solid that was entered last. */
static void cross(Inside *inside, Stuff stuff, int step) {
    int kind = 0;
    while (kind < inside->count && !is_same_stuff(inside->kinds[kind].name, stuff.name)) kind++;
    if (step < 0 && (kind == inside->count || inside->open[kind] <= 0))
        for (int other = 0; other < inside->count; other++)
            if (inside->open[other] > 0) kind = other;
    if (kind == MAX_KINDS) kind--;
    if (kind == inside->count) inside->kinds[inside->count++] = stuff;
    inside->open[kind] += step;
}

static Stuff hardest(const Inside *inside) {
    Stuff found = {.hardness = -1};
    for (int kind = 0; kind < inside->count; kind++)
        if (inside->open[kind] > 0 && inside->kinds[kind].hardness > found.hardness)
            found = inside->kinds[kind];
    found.hardness = greater(found.hardness, 0);
    return found;
}

/* Charges for the solid that the first crossings lead into. False if they lead into none. */
static bool charge_solid(const Line *line, Quote *quote, const Crossings *ahead) {
    const Hit *hits = ahead->hits.items;
    size_t out = crossing_out(ahead, 0);
    if (out == ahead->hits.count || hits[out].distance - hits[0].distance <= CROSSING_GAP)
        return false;
    double flown = line->bullet->flight.distance;
    Inside inside = {0};
    for (size_t i = 0; i < out; i++) {
        cross(&inside, stuff_at(line, hits[i].triangle), crossing_step(ahead, i));
        Stuff stuff = hardest(&inside);
        Stretch stretch = {flown + hits[i].distance, flown + hits[i + 1].distance, stuff.hardness};
        charge(line, quote, stuff, hits[i + 1].distance - hits[i].distance,
               cost_of(line->bullet->extras, stretch));
        *line->step->out_of_memory |= !ARRAY_PUSH(&quote->stretches, stretch);
    }
    exit_through(&quote->exit, &hits[out]);
    return true;
}

/* Whether the centre goes in through the surface that the ball touches. */
static bool enters_at_once(const Line *line, const Crossings *ahead) {
    double reach = bullet_radius(line->bullet) + CROSSING_GAP;
    return ahead->hits.count > 0 && distance_past(ahead, 0, -reach) <= 0;
}

/* The line is the centre's if that enters the surface that was touched. A ball that only clips a
 * rim is measured along the line through the point of contact, sunk just into the body. */
static Crossings crossings_of_passage(Line line, const Contact *contact) {
    Crossings ahead = crossings_ahead(&line, 0);
    double reach = bullet_radius(line.bullet) + CROSSING_GAP;
    if (enters_at_once(&line, &ahead)) return ahead;
    ARRAY_FREE(&ahead.hits);

    Vec3 sunk = vec3_add_scaled(contact->at.point, contact->at.normal, -CROSSING_GAP);
    line.origin = vec3_add_scaled(vec3_add(point_to_local(&line.pose, sunk), SIDESTEP),
                                  line.direction, -reach);
    ahead = crossings_ahead(&line, 0);
    if (ahead.hits.count > 0 && ahead.hits.items[0].distance > 2 * reach) ahead.hits.count = 0;
    return ahead;
}

static void quote_body(const Line *line, const Contact *contact, Quote *quote) {
    Crossings ahead = crossings_of_passage(*line, contact);
    if (!charge_solid(line, quote, &ahead)) {
        Stuff stuff = stuff_at(line, contact->at.triangle);
        charge(line, quote, stuff, SHEET_THICKNESS, SHEET_THICKNESS * stuff.hardness);
    }
    ARRAY_FREE(&ahead.hits);
}

/* A round part costs its radius wherever it is hit, and a box its thickness along the flight. */
static void quote_actor(const Line *line, const Contact *contact, Quote *quote) {
    const Primitive *solid = &line->shape->parts[contact->at.triangle].solid;
    double far = vec3_length(box_size(box_including(solid->bounds, line->origin))) + 1;
    Segment through = {.from = line->origin,
                       .to = vec3_add_scaled(line->origin, line->direction, far)};
    Hit out = {0};
    Vec3 entry = quote->exit.point;
    if (line->speed > 0 && segment_leaves_primitive(&through, solid, &out)) {
        out.triangle = contact->at.triangle;
        exit_through(&quote->exit, &out);
    }
    quote->exit.time =
        line->bullet->flight.start + (line->speed > 0 ? out.distance / line->speed : 0);
    Stuff stuff = stuff_at(line, contact->at.triangle);
    double thickness = solid->is_box
                           ? greater(vec3_distance(entry, quote->exit.point), SHEET_THICKNESS)
                           : solid->capsule.radius;
    charge(line, quote, stuff, thickness, thickness * stuff.hardness);
}

void quote_pierce(const StepContext *step, Bullet *bullet, const Contact *contact, Quote *quote) {
    FlightState state = flight_origin(&bullet->flight);
    Line line = line_through(step, bullet, contact->collider, &state);
    quote->is_made = true;
    quote->stretches.count = quote->layers.count = 0;
    quote->damage_share = 1;
    quote->exit = (Exit){.state = EXIT_AHEAD,
                         .point = point_to_local(&line.pose, contact->at.point),
                         .normal = vec3_negate(direction_to_local(&line.pose, contact->at.normal)),
                         .piece = contact->at.triangle,
                         .speed_share = 1};
    (line.shape->index ? quote_body : quote_actor)(&line, contact, quote);
    quote->exit_point = point_to_world(&line.pose, quote->exit.point);
}

/* A budget of exactly the thickness is enough, whatever the rounding. */
bool can_pay(const Bullet *bullet, const Quote *quote) {
    double left = bullet_penetration(bullet);
    return quote->exit.cost <=
           left + 1e-7 * greater(left, bullet->rules->values.penetration) + 1e-9;
}

void quote_free(Quote *quote) {
    ARRAY_FREE(&quote->stretches);
    ARRAY_FREE(&quote->layers);
}

/* The damage falls at once, since the bullet may meet the next thing before it is out of this. */
static bool pay(Bullet *bullet, const Quote *quote) {
    Extras *extras = bullet->extras;
    extras->penetration_spent += lesser(quote->exit.cost, bullet_penetration(bullet));
    extras->damage_share *= quote->damage_share;
    size_t kept = 0;
    for (size_t i = 0; i < extras->paid.count; i++)
        if (extras->paid.items[i].end > bullet->flight.distance)
            extras->paid.items[kept++] = extras->paid.items[i];
    extras->paid.count = kept;
    for (size_t i = 0; i < quote->stretches.count; i++)
        if (!ARRAY_PUSH(&extras->paid, quote->stretches.items[i])) return false;
    return true;
}

bool passage_begin(const StepContext *step, Bullet *bullet, const Collider *collider,
                   const Quote *quote) {
    Extras *extras = bullet_extras(step, bullet);
    if (!extras) return false;
    if (!passage_through(bullet, collider)) {
        FlightState state = flight_origin(&bullet->flight);
        Passage passage = {.collider = collider->id,
                           .anchor = line_through(step, bullet, collider, &state).origin};
        *step->out_of_memory |= !ARRAY_PUSH(&extras->passages, passage);
    }
    Passage *passage = passage_through(bullet, collider);
    if (!passage) return false;
    passage->pierced = quote != NULL;
    if (quote) passage->exit = quote->exit;
    if (quote) *step->out_of_memory |= !pay(bullet, quote);
    return true;
}

bool is_inside_a_body(const StepContext *step, const Bullet *bullet, bool moving_only) {
    for (size_t i = 0; i < bullet->extras->passages.count; i++) {
        CaromId id = bullet->extras->passages.items[i].collider;
        if (id_type(id) != CAROM_BODY) continue;
        const Collider *body = collider_by_id(step->world, id);
        if (!moving_only || (body && step_sees_moving(step, body))) return true;
    }
    return false;
}

Passage *bullet_is_leaving(const Bullet *bullet) {
    for (size_t i = 0; bullet->extras && i < bullet->extras->passages.count; i++)
        if (bullet->extras->passages.items[i].exit.state == EXIT_REACHED)
            return &bullet->extras->passages.items[i];
    return NULL;
}

static void count_crossings(const Line *line, Passage *passage) {
    Crossings since = crossings_between(line, passage->anchor, line->origin);
    for (size_t i = 0; i < since.hits.count; i++) {
        if (since.hits.items[i].distance == 0) continue; /* The last count ended on it. */
        passage->depth += crossing_step(&since, i);
        passage->crossed = true;
        exit_through(&passage->exit, &since.hits.items[i]);
    }
    if (passage->depth < 0) passage->depth = 0;
    passage->skimmed =
        since.hits.count ? 0 : passage->skimmed + vec3_distance(passage->anchor, line->origin);
    passage->anchor = line->origin;
    ARRAY_FREE(&since.hits);
}

static bool touches(const Line *line) {
    Capsule ball = {.center = line->origin, .radius = bullet_radius(line->bullet) + TOUCHING};
    TriangleList touched = {0};
    Tally work = {0};
    *line->step->out_of_memory |=
        !index_overlap_capsule(line->shape->index, &ball, &work, &touched);
    step_count_query(line->step, line->bullet);
    step_count_work(line->step, line->shape->index, work);
    bool any = touched.count > 0;
    ARRAY_FREE(&touched);
    return any;
}

/* Outside the body but touching it, the bullet goes on in strides that double. */
static double skimming_stride(double radius, const Passage *passage, const Crossings *ahead) {
    double stride = radius / 2 + passage->skimmed + 100 * ARC_SKIN;
    if (ahead->hits.count == 0) return stride;
    bool nears_unpaid_surface = passage->pierced && passage->crossed &&
                                distance_past(ahead, 0, -radius - WELL_CLEAR) < stride;
    return nears_unpaid_surface ? PASSAGE_IS_OVER
                                : lesser(stride, distance_past(ahead, 0, WELL_CLEAR));
}

/* How far the bullet may go before the next look. */
static double next_stride(const Line *line, Passage *passage, bool is_at_entry) {
    if (passage->depth == 0 && !is_at_entry && !touches(line)) return PASSAGE_IS_OVER;
    if (line->speed == 0) return INFINITY;
    Crossings ahead = crossings_ahead(line, passage->depth);
    size_t out = crossing_out(&ahead, passage->depth);
    double stride;
    bool is_in = passage->depth > 0 || (is_at_entry && enters_at_once(line, &ahead));
    if (is_in && out < ahead.hits.count) {
        stride = distance_past(&ahead, out, WELL_CLEAR);
    } else {
        passage->depth = 0; /* With no way out, what it went through was a sheet after all. */
        stride = skimming_stride(bullet_radius(line->bullet), passage, &ahead);
    }
    ARRAY_FREE(&ahead.hits);
    return stride;
}

static void reach_exit(Passage *passage) {
    if (passage->exit.state == EXIT_AHEAD) passage->exit.state = EXIT_REACHED;
}

/* The seconds until the next look, or PASSAGE_IS_OVER. An actor is met only once, so a passage
 * through one lasts. */
static double review(const StepContext *step, Bullet *bullet, Passage *passage,
                     const FlightState *state, const Forces *forces) {
    const Collider *collider = collider_by_id(step->world, passage->collider);
    if (!collider) return PASSAGE_IS_OVER;
    if (!collider->shape->index) {
        if (state->time >= passage->exit.time) reach_exit(passage);
        return passage->exit.state == EXIT_AHEAD ? passage->exit.time - state->time : INFINITY;
    }
    Line line = line_through(step, bullet, collider, state);
    bool is_at_entry =
        passage->pierced && !passage->crossed && vec3_equal(passage->anchor, line.origin);
    count_crossings(&line, passage);
    double stride = next_stride(&line, passage, is_at_entry);
    if (stride == PASSAGE_IS_OVER) return PASSAGE_IS_OVER;
    if (passage->crossed && passage->depth == 0) reach_exit(passage);
    bool is_straight = vec3_is_zero(forces->pull) && !forces->vary && !collider->moving;
    return is_straight ? stride / line.speed : lesser(stride / line.speed, CURVED_REVIEW_SECONDS);
}

void passages_review(const StepContext *step, Bullet *bullet, const FlightState *state,
                     const Forces *forces) {
    Extras *extras = bullet->extras;
    size_t kept = 0;
    for (size_t i = 0; i < extras->passages.count; i++) {
        Passage *passage = &extras->passages.items[i];
        double seconds = review(step, bullet, passage, state, forces);
        if (seconds == PASSAGE_IS_OVER) {
            reach_exit(passage);
            if (passage->exit.state != EXIT_REACHED) continue;
        } else {
            double time = greater(state->time + seconds, nextafter(state->time, INFINITY));
            extras->review_time = lesser(extras->review_time, time);
        }
        extras->passages.items[kept++] = *passage;
    }
    extras->passages.count = kept;
}
