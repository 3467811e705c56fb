#include "world/volume.h"

#include "world/world.h"

/* The faces of a closed mesh cancel: their areas, as vectors, add up to nothing. Unlike a test of
 * edges, this allows the T-junctions and hairline cracks that brushes have. */
static bool is_closed(const Mesh *mesh) {
    Vec3 sum = vec3_splat(0);
    double area = 0;
    for (uint32_t i = 0; i < mesh->faces.count; i++) {
        Triangle triangle = mesh_triangle(mesh, i);
        sum = vec3_add(sum, triangle_cross(&triangle));
        area += vec3_length(triangle_cross(&triangle));
    }
    return mesh->faces.count >= 4 && vec3_length(sum) <= 1e-4 * area;
}

Volume *volume_add(World *world, const CaromVolumeDef *def, Error *error) {
    Index *index = (Index *)def->mesh;
    if (!is_closed(index_mesh(index))) {
        fail(error, "a volume's mesh must be closed, with all of its faces turned outwards");
        return NULL;
    }
    ColliderDef collider = {
        .kind = COLLIDER_VOLUME,
        .size = sizeof(Volume),
        .limit = VOLUME_LIMIT,
        .plural = "volumes",
        .shape = shape_of_mesh(index, NULL, error),
        .pose = pose_from_degrees(vec3_in(def->position), vec3_in(def->rotation_deg)),
        .layers = NOTICED_BY_ACTORS | (def->bullets ? NOTICED_BY_BULLETS : 0),
        .name = def->name,
        .user = def->user,
    };
    Volume *volume = collider_add(world, &collider, error);
    if (!volume) return NULL;
    volume->collider.reports = def->reports;
    volume->medium = (Medium){def->drag, def->gravity_scale, def->liquid};
    volume->rotation_deg = vec3_in(def->rotation_deg);
    return volume;
}

void volume_place(Volume *volume, Vec3 position, Vec3 rotation_deg) {
    volume->rotation_deg = rotation_deg;
    collider_place(&volume->collider, pose_from_degrees(position, rotation_deg));
}

/* A line to the outside leaves more solids than it enters. That also holds where solids overlap or
 * abut. The line runs along no axis or diagonal, so that it grazes no edge of a box. */
static bool holds_point(VolumeQuery *query, const Shape *shape, Vec3 point) {
    if (!box_holds(shape->bounds, (Box){point, point})) return false;
    double far = 2 * vec3_length(box_size(shape->bounds)) + 1;
    Segment out = {.from = point, .to = vec3_add_scaled(point, vec3(0.1173, 0.9791, 0.1661), far)};
    HitList hits = {0};
    query->out_of_memory |= !index_raycast_all(shape->index, &out, &(Tally){0}, &hits);
    int depth = 0;
    for (size_t i = 0; i < hits.count; i++) depth += hits.items[i].front ? -1 : 1;
    ARRAY_FREE(&hits);
    return depth != 0;
}

bool volume_holds(VolumeQuery *query, const Collider *volume, const Capsule *capsule) {
    bool by_stance = query->noticed_by == NOTICED_BY_BULLETS && query->world->handling_events;
    if (by_stance && !volume->stance.present) return false;
    PosedShape posed = {volume->shape, by_stance ? &volume->stance.pose : &volume->pose};
    if (holds_point(query, posed.shape, point_to_local(posed.pose, capsule->center))) return true;
    if (capsule->radius == 0) return false;
    TriangleList touched = {0};
    query->out_of_memory |= !shape_overlap_capsule(posed, capsule, &(Tally){0}, &touched);
    bool touches = touched.count > 0;
    ARRAY_FREE(&touched);
    return touches;
}

typedef struct {
    BoxProbe probe;
    VolumeQuery *query;
    const Capsule *capsule;
    ColliderList *found;
} Gathering;

static void gather(BoxProbe *probe, BoxEntry *entry) {
    Gathering *gathering = (Gathering *)probe;
    ColliderList *found = gathering->found;
    Collider *volume = collider_of(entry);
    if (!volume_holds(gathering->query, volume, gathering->capsule)) return;
    if (!ARRAY_PUSH(found, volume)) {
        gathering->query->out_of_memory = true;
        return;
    }
    for (size_t at = found->count - 1; at > 0 && found->items[at - 1]->serial > volume->serial;
         at--) {
        found->items[at] = found->items[at - 1];
        found->items[at - 1] = volume;
    }
}

void volumes_holding(VolumeQuery *query, const Capsule *capsule, ColliderList *found) {
    Gathering gathering = {
        {capsule->center, capsule->center, capsule_reach(capsule), {query->noticed_by}, 1, gather},
        query,
        capsule,
        found};
    box_tree_walk(&query->world->colliders.trees[COLLIDER_VOLUME], &gathering.probe);
}

Medium medium_of(const ColliderList *volumes) {
    Medium all = OPEN_AIR;
    for (size_t i = 0; i < volumes->count; i++) {
        const Medium *own = &as_volume(volumes->items[i])->medium;
        all.drag += own->drag;
        all.gravity_scale = clamp(all.gravity_scale * own->gravity_scale, -1e3, 1e3);
        all.liquid |= own->liquid;
    }
    return all;
}

Medium medium_at(VolumeQuery *query, Vec3 point) {
    ColliderList found = {0};
    volumes_holding(query, &(Capsule){.center = point}, &found);
    Medium medium = medium_of(&found);
    ARRAY_FREE(&found);
    return medium;
}

uint64_t hash_volume(uint64_t hash, const Volume *volume) {
    const Medium *medium = &volume->medium;
    return hash_vec3(hash, vec3(medium->drag, medium->gravity_scale, medium->liquid));
}
