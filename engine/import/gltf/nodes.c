/* The nodes of a glTF scene: their places, properties, visibility and physics colliders. */
#include "import/gltf/hull.h"
#include "import/gltf/parts.h"

typedef struct {
    uint32_t parent; /* One more than its index, or 0. */
    bool holds_mesh; /* One of its children has a mesh. */
    bool is_joint, is_lower_detail, is_placed, is_read;
} NodeFacts;

typedef struct {
    Gltf *gltf;
    const json_t *nodes;
    NodeFacts *facts;   /* Both have an entry for each of `nodes`. */
    Affine *placements; /* Known where `is_placed`. */
    ARRAY(GltfPart) parts;
    size_t visits;
    Mentions hidden, lower_detail, lines, unknown_colliders, concave_hulls, other_scenes;
    Mentions doubled_colliders;
} Walk;

/* What a node has from those above it. */
typedef struct {
    Affine placement;
    uint32_t owner;
    int depth;
    bool is_hidden;
} Above;

static bool local_placement(Gltf *gltf, const json_t *node, Affine *placement) {
    double matrix[16], rotation[] = {0, 0, 0, 1};
    Vec3 translation = vec3_splat(0), scale = vec3_splat(1);
    if (!gltf_numbers(gltf, node, "matrix", matrix, 16) ||
        !gltf_numbers(gltf, node, "translation", translation.axis, 3) ||
        !gltf_numbers(gltf, node, "rotation", rotation, 4) ||
        !gltf_numbers(gltf, node, "scale", scale.axis, 3))
        return fail_in_object(gltf_name(node), gltf->error);
    *placement = json_object_get(node, "matrix") ? placement_from_matrix(matrix)
                                                 : gltf_placement(translation, rotation, scale);
    return true;
}

static bool place_within(Gltf *gltf, const json_t *node, const Affine *outer, Affine *placement) {
    Affine local;
    if (!local_placement(gltf, node, &local)) return false;
    *placement = placement_within(outer, &local);
    return true;
}

static bool check_visit(Walk *walk, int depth) {
    if (depth > NESTING_LIMIT)
        return fail(walk->gltf->error,
                    "objects nest deeper than the limit of %d, or hold themselves", NESTING_LIMIT);
    return ++walk->visits <= 2 * (size_t)NODE_LIMIT ||
           fail(walk->gltf->error, "there are more than the limit of %d objects", NODE_LIMIT);
}

/* A joint need not be in the scene, so it is placed by its own line of parents. */
static bool place_joint(Walk *walk, size_t index, int depth) {
    NodeFacts *facts = &walk->facts[index];
    if (facts->is_placed) return true;
    if (!check_visit(walk, depth)) return false;
    if (facts->parent && !place_joint(walk, facts->parent - 1, depth + 1)) return false;
    facts->is_placed = true;
    return place_within(walk->gltf, json_array_get(walk->nodes, index),
                        facts->parent ? &walk->placements[facts->parent - 1] : &UNMOVED,
                        &walk->placements[index]);
}

/* NULL on failure. */
static NodeFacts *facts_at(Walk *walk, const json_t *list, size_t position) {
    const json_t *index = json_array_get(list, position);
    return gltf_item(walk->gltf, "nodes", index) ? &walk->facts[gltf_index(index)] : NULL;
}

static bool has_mesh(const Walk *walk, size_t index) {
    return json_object_get(json_array_get(walk->nodes, index), "mesh");
}

static bool gather_facts(Walk *walk) {
    NodeFacts *facts;
    for (size_t i = 0; i < json_array_size(walk->nodes); i++) {
        const json_t *node = json_array_get(walk->nodes, i);
        const json_t *children = json_object_get(node, "children");
        const json_t *levels = json_object_get(gltf_extension(node, "MSFT_lod"), "ids");
        for (size_t k = 0; k < json_array_size(children); k++) {
            if (!(facts = facts_at(walk, children, k))) return false;
            facts->parent = i + 1;
            walk->facts[i].holds_mesh |= has_mesh(walk, facts - walk->facts);
        }
        for (size_t k = 0; k < json_array_size(levels); k++) {
            if (!(facts = facts_at(walk, levels, k))) return false;
            facts->is_lower_detail = facts != &walk->facts[i];
        }
    }
    const json_t *skins = json_object_get(walk->gltf->root, "skins");
    for (size_t i = 0; i < json_array_size(skins); i++) {
        const json_t *joints = json_object_get(json_array_get(skins, i), "joints");
        for (size_t k = 0; k < json_array_size(joints); k++) {
            if (!(facts = facts_at(walk, joints, k)) || !place_joint(walk, facts - walk->facts, 0))
                return false;
            facts->is_joint = true;
        }
    }
    return true;
}

static bool add_members(Gltf *gltf, json_t *table, uint32_t depth);

static bool add_property(Gltf *gltf, Slice key, json_t *value, uint32_t depth) {
    if (json_is_null(value)) return true;
    Property property = {.node = model_last_node(gltf->model),
                         .depth = depth,
                         .kind = json_is_string(value)    ? VALUE_TEXT
                                 : json_is_integer(value) ? VALUE_INTEGER
                                 : json_is_real(value)    ? VALUE_REAL
                                 : json_is_boolean(value) ? VALUE_BOOLEAN
                                                          : VALUE_TABLE,
                         .number = json_is_true(value) ? 1 : json_number_value(value)};
    return model_add_property(gltf->model, key, gltf_text(value), property, gltf->error) &&
           (property.kind != VALUE_TABLE || add_members(gltf, value, depth + 1));
}

static bool add_members(Gltf *gltf, json_t *table, uint32_t depth) {
    if (depth + 1 >= NESTING_LIMIT)
        return fail(gltf->error, "properties nest deeper than the limit of %d", NESTING_LIMIT);
    for (size_t i = 0; depth > 0 && i < json_array_size(table); i++)
        if (!add_property(gltf, slice_of(""), json_array_get(table, i), depth)) return false;
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        Slice key = slice_of(json_object_iter_key(at));
        if (key.length && !add_property(gltf, key, json_object_iter_value(at), depth)) return false;
    }
    return true;
}

static bool add_part(Walk *walk, GltfPart part) {
    return ARRAY_PUSH(&walk->parts, part) || fail_memory(walk->gltf->error);
}

static bool add_mesh_part(Walk *walk, GltfPart part, const json_t *index) {
    part.mesh = gltf_item(walk->gltf, "meshes", index);
    return (part.mesh || fail_in_object(part.name, walk->gltf->error)) && add_part(walk, part);
}

/* Gives the part an owner of its own: a nameless node, which is still of the same body. */
static bool set_role(Walk *walk, GltfPart *part, NodeRole role) {
    ModelNode node = node_at(&part->placement, part->owner, false);
    node.role = role;
    if (!model_add_node(walk->gltf->model, slice_of(""), node, walk->gltf->error)) return false;
    part->owner = model_last_node(walk->gltf->model);
    return true;
}

/* The meshes of a node and of all below it, with that node standing where the collider does. */
static bool add_borrowed(Walk *walk, GltfPart part, const json_t *node, int depth) {
    const json_t *mesh = json_object_get(node, "mesh"),
                 *children = json_object_get(node, "children");
    part.node = node;
    if (!check_visit(walk, depth) || (mesh && !add_mesh_part(walk, part, mesh))) return false;
    for (size_t i = 0; i < json_array_size(children); i++) {
        const json_t *child = gltf_item(walk->gltf, "nodes", json_array_get(children, i));
        GltfPart inner = part;
        if (!child || !place_within(walk->gltf, child, &part.placement, &inner.placement) ||
            !add_borrowed(walk, inner, child, depth + 1))
            return false;
    }
    return true;
}

/* What a node's collider or trigger is made of. At most one of the three is set. */
typedef struct {
    const json_t *shape, *node, *mesh_index;
    bool is_hull, is_omi;
} Geometry;

static bool is_given(const Geometry *geometry) {
    return geometry->shape || geometry->node || geometry->mesh_index;
}

/* `kind` is "collider" or "trigger". A trigger that only groups others has no geometry. */
static bool find_geometry(Walk *walk, const json_t *node, const char *kind, Geometry *geometry) {
    Gltf *gltf = walk->gltf;
    const json_t *khr = json_object_get(gltf_extension(node, "KHR_physics_rigid_bodies"), kind);
    const json_t *omi = json_object_get(gltf_extension(node, "OMI_physics_body"), kind);
    const json_t *given = khr ? khr : omi;
    if (json_object_get(given, "geometry")) given = json_object_get(given, "geometry");
    *geometry =
        (Geometry){.is_hull = json_is_true(json_object_get(given, "convexHull")), .is_omi = !khr};
    const json_t *shapes =
        gltf_extension(gltf->root, khr ? "KHR_implicit_shapes" : "OMI_physics_shape");
    const json_t *shape = json_object_get(given, "shape"), *lender = json_object_get(given, "node");
    if (!shape || json_number_value(shape) < 0) {
        geometry->mesh_index = json_object_get(given, "mesh");
        return !lender || (geometry->node = gltf_item(gltf, "nodes", lender));
    }
    shape = shapes ? gltf_item_of(gltf, shapes, "shapes", shape) : NULL;
    if (shapes && !shape) return false;
    Slice type = gltf_text(json_object_get(shape, "type"));
    geometry->is_hull = slice_is(type, "convex");
    geometry->mesh_index = json_object_get(json_object_get(shape, type.start), "mesh");
    if (gltf_knows_shape(shape)) *geometry = (Geometry){.shape = shape, .is_omi = !khr};
    if (!is_given(geometry)) mention(&walk->unknown_colliders, gltf_name(node));
    return true;
}

static bool add_geometry(Walk *walk, GltfPart part, const Geometry *geometry, NodeRole role) {
    if (!is_given(geometry)) return true;
    part = (GltfPart){.shape = geometry->shape,
                      .name = part.name,
                      .placement = part.placement,
                      .owner = part.owner,
                      .is_hull = geometry->is_hull,
                      .is_omi = geometry->is_omi};
    if (!set_role(walk, &part, role)) return false;
    if (geometry->node) return add_borrowed(walk, part, geometry->node, 0);
    return geometry->shape ? add_part(walk, part) : add_mesh_part(walk, part, geometry->mesh_index);
}

/* Godot keeps a body's colliders apart from its meshes, which are its children or its parent, and
 * does not say which stands for which. Only one of the two may be solid, or bullets would meet each
 * wall twice. */
static bool is_of_drawn_body(const Walk *walk, const NodeFacts *collider) {
    if (!collider->parent) return false;
    const NodeFacts *body = &walk->facts[collider->parent - 1];
    return gltf_extension(json_array_get(walk->nodes, collider->parent - 1), "OMI_physics_body") &&
           (body->holds_mesh || (body->parent && has_mesh(walk, body->parent - 1)));
}

/* The mesh of a node that has a collider or a trigger is only drawn, unless it is that collider. */
static bool add_parts(Walk *walk, const json_t *node, const NodeFacts *facts, const Above *own) {
    const json_t *mesh = json_object_get(node, "mesh");
    GltfPart part = {
        .node = node, .name = gltf_name(node), .placement = own->placement, .owner = own->owner};
    Geometry collider, trigger;
    if (!find_geometry(walk, node, "collider", &collider) ||
        !find_geometry(walk, node, "trigger", &trigger))
        return fail_in_object(part.name, walk->gltf->error);
    if (gltf_extension(node, "OMI_collider") || gltf_extension(node, "KHR_rigid_bodies"))
        mention(&walk->unknown_colliders, part.name);
    if (is_given(&collider) || is_given(&trigger))
        walk->gltf->model->nodes.items[own->owner].is_empty = false;
    if (is_given(&collider) && collider.is_omi && !own->is_hidden &&
        is_of_drawn_body(walk, facts)) {
        mention(&walk->doubled_colliders, part.name);
        collider = (Geometry){0};
    }
    bool is_own_collider =
        !own->is_hidden && !collider.is_hull &&
        (collider.node == node || (mesh && json_equal(collider.mesh_index, mesh)));
    if ((!is_own_collider && !add_geometry(walk, part, &collider, ROLE_COLLISION)) ||
        !add_geometry(walk, part, &trigger, ROLE_REGION))
        return false;
    if (mesh && own->is_hidden) mention(&walk->hidden, part.name);
    if (!mesh || own->is_hidden) return true;
    bool is_scenery = !is_own_collider && (is_given(&collider) || is_given(&trigger));
    return (!is_scenery || set_role(walk, &part, ROLE_SCENERY)) && add_mesh_part(walk, part, mesh);
}

static bool add_node(Walk *walk, const json_t *node, NodeFacts *facts, const Above *above);

static bool add_nodes(Walk *walk, const json_t *list, const Above *above) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        NodeFacts *facts = facts_at(walk, list, i);
        if (!facts ||
            !add_node(walk, json_array_get(walk->nodes, facts - walk->facts), facts, above))
            return false;
    }
    return true;
}

static bool add_node(Walk *walk, const json_t *node, NodeFacts *facts, const Above *above) {
    Gltf *gltf = walk->gltf;
    facts->is_read = true;
    if (!check_visit(walk, above->depth)) return false;
    if (facts->is_lower_detail) return true;
    const json_t *visibility = gltf_extension(node, "KHR_node_visibility");
    Above own = {.depth = above->depth + 1,
                 .is_hidden =
                     above->is_hidden || json_is_false(json_object_get(visibility, "visible"))};
    bool is_empty = !own.is_hidden && !facts->is_joint && !json_object_get(node, "mesh") &&
                    !json_object_get(node, "camera") &&
                    !gltf_extension(node, "KHR_lights_punctual");
    if (gltf_extension(node, "MSFT_lod")) mention(&walk->lower_detail, gltf_name(node));
    if (!place_within(gltf, node, &above->placement, &own.placement) ||
        !model_add_node(gltf->model, gltf_name(node),
                        node_at(&own.placement, above->owner, is_empty), gltf->error))
        return false;
    own.owner = model_last_node(gltf->model);
    return add_members(gltf, json_object_get(node, "extras"), 0) &&
           add_parts(walk, node, facts, &own) &&
           add_nodes(walk, json_object_get(node, "children"), &own);
}

/* A file without scenes is a library of nodes, and gives them all. */
static bool add_roots(Walk *walk) {
    Gltf *gltf = walk->gltf;
    const Above top = {.placement = UNMOVED};
    const json_t *scenes = json_object_get(gltf->root, "scenes");
    const json_t *chosen = json_object_get(gltf->root, "scene");
    if (!json_array_size(scenes)) {
        for (size_t i = 0; i < json_array_size(walk->nodes); i++)
            if (!walk->facts[i].parent &&
                !add_node(walk, json_array_get(walk->nodes, i), &walk->facts[i], &top))
                return false;
        return true;
    }
    const json_t *scene = chosen ? gltf_item(gltf, "scenes", chosen) : json_array_get(scenes, 0);
    if (!scene || !add_nodes(walk, json_object_get(scene, "nodes"), &top)) return false;
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        const json_t *other = json_array_get(scenes, i), *roots = json_object_get(other, "nodes");
        bool has_more = false;
        for (size_t k = 0; k < json_array_size(roots); k++) {
            const NodeFacts *facts = facts_at(walk, roots, k);
            has_more |= facts && !facts->is_read;
        }
        if (has_more) mention(&walk->other_scenes, gltf_name(other));
    }
    return true;
}

static bool measure_parts(Walk *walk) {
    Gltf *gltf = walk->gltf;
    double triangles = 0, surfaces = 0;
    for (size_t i = 0; i < walk->parts.count; i++) {
        const GltfPart *part = &walk->parts.items[i];
        if (part->shape)
            triangles += gltf_measure_shape(part->shape);
        else if (!gltf_measure_mesh(gltf, part, &triangles, &surfaces))
            return fail_in_object(part->name, gltf->error);
        if (!check_scene_size(triangles, 0, gltf->error)) return false;
        if (surfaces > SURFACE_LIMIT)
            return fail(gltf->error, "its objects pass the limit of %d primitives", SURFACE_LIMIT);
    }
    return true;
}

static bool make_convex(Walk *walk, Slice name, size_t first_vertex, size_t first_face) {
    Mesh *mesh = walk->gltf->model->mesh;
    bool is_convex = mesh->faces.count - first_face <= 2;
    if (!is_convex &&
        !replace_with_hull(mesh, first_vertex, first_face, &is_convex, walk->gltf->error))
        return false;
    if (!is_convex) mention(&walk->concave_hulls, name);
    return true;
}

/* The parts of one collider follow each other, and have one hull together. */
static bool build_parts(Walk *walk) {
    Gltf *gltf = walk->gltf;
    const Mesh *mesh = gltf->model->mesh;
    size_t first_vertex = 0, first_face = 0;
    for (size_t i = 0; i < walk->parts.count; i++) {
        const GltfPart *part = &walk->parts.items[i];
        if (!(part->shape ? gltf_add_shape(gltf, part)
                          : gltf_add_mesh(gltf, part, walk->placements)))
            return fail_in_object(part->name, gltf->error);
        if (gltf_has_lines(part)) mention(&walk->lines, part->name);
        if (i + 1 < walk->parts.count && part[1].owner == part->owner) continue;
        if (part->is_hull && !make_convex(walk, part->name, first_vertex, first_face)) return false;
        first_vertex = mesh->vertices.count;
        first_face = mesh->faces.count;
    }
    return true;
}

static bool give_warnings(const Walk *walk) {
    Model *model = walk->gltf->model;
    Error *error = walk->gltf->error;
    return warn_of(model, &walk->hidden, HIDDEN_OBJECTS, error) &&
           warn_of(model, &walk->lower_detail, LOWER_DETAIL, error) &&
           warn_of(model, &walk->lines, LINES_AND_POINTS, error) &&
           warn_of(model, &walk->other_scenes, OTHER_SCENES, error) &&
           warn_of(model, &walk->unknown_colliders,
                   "left out the colliders that are endless or of an unknown kind", error) &&
           warn_of(model, &walk->doubled_colliders,
                   "left out the colliders of bodies whose meshes are solid", error) &&
           warn_of(model, &walk->concave_hulls,
                   "these colliders are too flat or too detailed to be made convex", error);
}

bool gltf_add_scene(Gltf *gltf) {
    Walk walk = {.gltf = gltf, .nodes = json_object_get(gltf->root, "nodes")};
    size_t count = json_array_size(walk.nodes);
    if (count > NODE_LIMIT)
        return fail(gltf->error, "there are more than the limit of %d objects", NODE_LIMIT);
    walk.facts = calloc(count + 1, sizeof *walk.facts);
    walk.placements = calloc(count + 1, sizeof *walk.placements);
    bool done = walk.facts && walk.placements
                    ? gather_facts(&walk) && add_roots(&walk) && measure_parts(&walk) &&
                          build_parts(&walk) && give_warnings(&walk)
                    : fail_memory(gltf->error);
    free(walk.facts);
    free(walk.placements);
    ARRAY_FREE(&walk.parts);
    return done;
}
