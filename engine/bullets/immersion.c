#include "bullets/immersion.h"

#include <string.h>

/* How far past a face a crossing is. It is under a bullet's skin, so one that bounces on a pool's
 * floor stays in the pool, and far over rounding, so the test of where it is then is sure. */
#define PAST_FACE (ARC_SKIN / 5)

/* A crossing may be this far outside its triangle. One too many does no harm. */
#define EDGE_MARGIN 1e-5

/* An arc on its way through the tree of volumes. */
typedef struct Voyage Voyage;
struct Voyage {
    BoxProbe probe;
    const StepContext *step;
    ArcQuery query;
    double (*meet)(const Voyage *voyage, Index *index, const ArcQuery *local);
    double first;
};

static void visit(BoxProbe *probe, BoxEntry *entry) {
    Voyage *voyage = (Voyage *)probe;
    const Collider *volume = collider_of(entry);
    if (!volume->stance.present && !voyage->step->is_rehearsal) return;
    Stance room;
    const Pose *pose = &step_sight(voyage->step, volume, 0, &room)->pose;
    ArcQuery local = voyage->query;
    local.arc =
        (Arc){point_to_local(pose, local.arc.origin), direction_to_local(pose, local.arc.velocity),
              direction_to_local(pose, local.arc.acceleration)};
    voyage->first = lesser(voyage->first, voyage->meet(voyage, volume->shape->index, &local));
}

static double sail(Voyage *voyage) {
    const ArcQuery *query = &voyage->query;
    voyage->probe = (BoxProbe){
        .from = arc_position(&query->arc, query->begin),
        .to = arc_position(&query->arc, query->end),
        .reach =
            vec3_add(arc_sag(&query->arc, query->end - query->begin), vec3_splat(arc_reach(query))),
        .layers = {NOTICED_BY_BULLETS},
        .limit = 1,
        .visit = visit,
    };
    voyage->first = INFINITY;
    box_tree_walk(&voyage->step->world->colliders.trees[COLLIDER_VOLUME], &voyage->probe);
    return voyage->first;
}

/* When the arc gets past the triangle's plane, going against `normal`. An arc that begins there has
 * just been launched by that very crossing. */
static double crossing_of(const ArcQuery *query, const Triangle *triangle, Vec3 normal) {
    Quadratic height = arc_along(&query->arc, triangle->a, normal);
    double time = quadratic_falls_through(height, -PAST_FACE);
    if (!span_holds((Span){query->begin, query->end}, time)) return INFINITY;
    if (fabs(height.value + PAST_FACE) < PAST_FACE / 20 && height.rate <= 0) return INFINITY;
    Vec3 center = arc_position(&query->arc, time);
    bool is_on_it = vec3_distance(center, triangle_closest_point(triangle, center)) < EDGE_MARGIN;
    return is_on_it ? time : INFINITY;
}

static double cross_mesh(const Voyage *voyage, Index *index, const ArcQuery *query) {
    Box swept =
        box_padded(arc_bounds(&query->arc, query->begin, query->end), vec3_splat(arc_reach(query)));
    TriangleList near = {0};
    Tally work = {0};
    *voyage->step->out_of_memory |= !index_overlap_box(index, swept, &work, &near);
    step_count_work(voyage->step, index, work);
    double first = INFINITY;
    for (size_t i = 0; i < near.count; i++) {
        Triangle triangle = mesh_triangle(index_mesh(index), near.items[i]);
        Vec3 normal = triangle_normal(&triangle);
        first = lesser(first, lesser(crossing_of(query, &triangle, normal),
                                     crossing_of(query, &triangle, vec3_negate(normal))));
    }
    ARRAY_FREE(&near);
    return first;
}

double next_crossing(const StepContext *step, const ArcQuery *query) {
    if (!has_volumes(step)) return INFINITY;
    Voyage voyage = {.step = step, .query = *query, .meet = cross_mesh};
    voyage.query.radius = 2 * EDGE_MARGIN;
    return sail(&voyage);
}

static double touch_mesh(const Voyage *voyage, Index *index, const ArcQuery *query) {
    Tally work = {0};
    ArcContact at;
    bool touches = index_arc(index, query, &work, &at);
    step_count_work(voyage->step, index, work);
    return touches ? at.time : INFINITY;
}

double first_near_volume(const StepContext *step, Arc arc, Span span, double slack) {
    if (!has_volumes(step)) return INFINITY;
    Voyage voyage = {.step = step,
                     .query = {arc, 0, span.end - span.begin, slack + 10 * EDGE_MARGIN, true},
                     .meet = touch_mesh};
    return span.begin + sail(&voyage);
}

static ColliderList volumes_around(const StepContext *step, Vec3 position) {
    ColliderList found = {0};
    if (!has_volumes(step)) return found;
    VolumeQuery query = {.world = step->world, .noticed_by = NOTICED_BY_BULLETS};
    volumes_holding(&query, &(Capsule){.center = position}, &found);
    *step->out_of_memory |= query.out_of_memory;
    return found;
}

bool is_misplaced(const StepContext *step, const Bullet *bullet, Vec3 position) {
    const IdList *known = bullet->extras ? &bullet->extras->volumes : &(IdList){0};
    if (!has_volumes(step)) return known->count > 0;
    ColliderList around = volumes_around(step, position);
    bool differs = around.count != known->count;
    for (size_t i = 0; i < around.count && !differs; i++)
        differs = around.items[i]->id != known->items[i];
    ARRAY_FREE(&around);
    return differs;
}

bool volumes_are_disturbed(const StepContext *step, const Bullet *bullet) {
    for (size_t i = 0; i < bullet->extras->volumes.count; i++) {
        const Collider *volume = collider_by_id(step->world, bullet->extras->volumes.items[i]);
        if (!volume || volume->edited) return true;
    }
    return false;
}

static bool lists(const ColliderList *volumes, CaromId id) {
    for (size_t i = 0; i < volumes->count; i++)
        if (volumes->items[i]->id == id) return true;
    return false;
}

static bool drop_one_left(IdList *known, const ColliderList *around, CaromId *left) {
    for (size_t i = 0; i < known->count; i++) {
        if (lists(around, known->items[i])) continue;
        *left = known->items[i];
        memmove(&known->items[i], &known->items[i + 1], (--known->count - i) * sizeof *left);
        return true;
    }
    return false;
}

/* Both lists are in one order, and all that are known are around. */
static CaromId add_one_entered(const StepContext *step, IdList *known, const ColliderList *around) {
    size_t at = 0;
    while (at < known->count && known->items[at] == around->items[at]->id) at++;
    if (at == around->count) return 0;
    if (!ARRAY_RESERVE(known, known->count + 1)) {
        *step->out_of_memory = true;
        return 0;
    }
    memmove(&known->items[at + 1], &known->items[at], (known->count++ - at) * sizeof(CaromId));
    return known->items[at] = around->items[at]->id;
}

Collider *change_volume(const StepContext *step, Bullet *bullet, bool *enters) {
    Extras *extras = bullet_extras(step, bullet);
    if (!extras) return NULL;
    ColliderList around = volumes_around(step, bullet->flight.arc.origin);
    CaromId changed;
    *enters = !drop_one_left(&extras->volumes, &around, &changed);
    if (*enters) changed = add_one_entered(step, &extras->volumes, &around);
    /* Any other change follows at this same instant, and so the medium can be the final one. */
    extras->medium = medium_of(&around);
    ARRAY_FREE(&around);
    return collider_by_id(step->world, changed);
}
