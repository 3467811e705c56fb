#include "bullets/stage.h"

#include "world/body.h"
#include "world/query.h"
#include "world/world.h"

Stage stage_of(World *world) {
    int64_t done = world->tick;
    return (Stage){.world = world,
                   .tick = done + 1,
                   .begin = world_time_at(world, done),
                   .end = world_time_at(world, done + 1)};
}

void stage_next_tick(Stage *stage) {
    stage->begin = stage->end;
    stage->end = world_time_at(stage->world, ++stage->tick);
}

Sighting stage_sight(const Stage *stage, const Collider *collider, double time) {
    if (stage->frozen) return (Sighting){.placement = collider->placement};
    Sighting sighting = {collider->stance.placement, collider->stance.velocity};
    if (!stage->world->handling_contacts)
        sighting.placement = collider->placement;
    else if (collider->moving)
        sighting.placement.position =
            vec3_add_scaled(sighting.placement.position, sighting.velocity, time - stage->begin);
    return sighting;
}

static const Material *material_at(const Stage *stage, const Collider *collider,
                                   uint32_t triangle) {
    const Body *body = as_body(collider);
    if (!body || stage->world->materials.count == 0) return NULL;
    return materials_find(&stage->world->materials, body_material(body, triangle));
}

ContactRules stage_contact_rules(const Stage *stage, const Bullet *bullet, const Contact *contact) {
    const Material *material = material_at(stage, contact->collider, contact->at.triangle);
    ContactRules own = bullet->rules->contact;
    return material ? contact_rules_replaced(own, material->contact) : own;
}

double stage_hardness(const Stage *stage, const Collider *collider, uint32_t triangle) {
    const Material *material = material_at(stage, collider, triangle);
    return material ? material->hardness : 1;
}

void stage_count_query(const Stage *stage, Bullet *bullet) {
    bullet->queries++;
    stage->world->tally.queries += !stage->frozen;
}

void stage_count_work(const Stage *stage, Index *index, Tally work) {
    if (!stage->frozen) book_work(&stage->world->tally, index, work);
}
