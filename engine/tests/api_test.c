/* carom.h as a game uses it: what Lua, which always has callbacks and checks its arguments first,
 * cannot reach. */
#include <string.h>

#include "include/carom.h"
#include "tests/check.h"

static CaromError error;

/* Whether the last failure's message holds the text. It is forgotten either way. */
static bool said(const char *text) {
    bool found = strstr(error.message, text) != NULL;
    error.message[0] = '\0';
    return found;
}

static CaromBodyId add_box(CaromWorld *world, CaromVec3 min, CaromVec3 max, void *user) {
    CaromBodyDef def = carom_default_body_def();
    def.mesh = carom_mesh_box(min, max, NULL);
    def.material = "wood";
    def.user = user;
    CaromBodyId body = carom_body_create(world, &def, NULL);
    carom_mesh_release(def.mesh);
    return body;
}

static CaromBodyId add_wall(CaromWorld *world, double x, void *user) {
    return add_box(world, (CaromVec3){x, -9, -9}, (CaromVec3){x + 0.1, 9, 9}, user);
}

static CaromWorld *new_world(CaromWorldDef def) {
    def.gravity = (CaromVec3){0, 0, 0};
    return carom_world_create(&def, NULL);
}

static CaromBulletId fire(CaromWorld *world, const CaromRules *rules, double x) {
    CaromShot shot = {.position = {x, 0, 0}, .direction = {1, 0, 0}, .rules = rules};
    return carom_fire(world, 0, &shot, &error);
}

static void meshes_come_from_arrays(void) {
    CaromVec3 vertices[] = {{0, 0, 0}, {0, 0, 4}, {4, 0, 0}, {4, 0, 4}};
    uint32_t corners[] = {0, 1, 2, 2, 1, 3}, numbers[] = {1, 0};
    CaromMeshDef def = {vertices, 4,       corners, 2, (const char *[]){"ice", "mud"},
                        2,        numbers, "grid"};
    CaromWorld *world = new_world(carom_default_world_def());
    CaromBodyDef body = carom_default_body_def();
    body.mesh = carom_mesh_create(&def, NULL);
    CaromBodyId floor = carom_body_create(world, &body, NULL);
    carom_mesh_release(body.mesh);

    CaromHit hit;
    CHECK(carom_ground(world, (CaromVec3){3, 2, 3}, NULL, &hit, NULL));
    CHECK(hit.id == floor && hit.triangle == 1 && hit.distance == 2 &&
          !strcmp(hit.material, "ice"));
    CaromBatch *batch = carom_batch_create(2, NULL);
    CaromSegment segments[] = {{{9, 1, 9}, {9, -1, 9}}, {{1, 1, 1}, {1, -3, 1}}};
    size_t found;
    CHECK(carom_batch_set(batch, 0, segments, 2, NULL));
    CHECK(carom_batch_ask(world, batch, &(CaromBatchQuery){.count = 2}, NULL, &found, NULL));
    CHECK(found == 1 && !carom_batch_hit(world, batch, 0, &hit, NULL));
    CHECK(carom_batch_hit(world, batch, 1, &hit, NULL) && hit.fraction == 0.25 &&
          !strcmp(hit.material, "mud"));
    CHECK(!carom_batch_set(batch, 1, segments, 2, &error) && said("holds only 2"));
    carom_batch_destroy(batch);

    corners[5] = 4;
    CHECK(!carom_mesh_create(&def, &error) && said("triangle 1 names vertex 4"));
    carom_world_destroy(world);
}

static void events_come_in_order_and_outlast_their_causes(void) {
    CaromWorld *world = new_world(carom_default_world_def());
    CaromBodyId wall = add_wall(world, 1, NULL);
    add_wall(world, 1.5, NULL);
    CaromRules rules = carom_default_rules();
    rules.penetration = 0.15;
    CaromBulletId late = fire(world, &rules, 0), early = fire(world, &rules, 0.2);
    CHECK(carom_remove(world, fire(world, &rules, 0), NULL) && carom_step(world, NULL));

    const struct {
        CaromEventKind kind;
        CaromBulletId bullet;
        double metres;
    } expected[] = {{CAROM_EVENT_HIT, early, 0.8}, {CAROM_EVENT_HIT, late, 1},
                    {CAROM_EVENT_HIT, early, 1.3}, {CAROM_EVENT_END, early, 1.3},
                    {CAROM_EVENT_HIT, late, 1.5},  {CAROM_EVENT_END, late, 1.5}};
    CaromEvents events = carom_events(world);
    CHECK(carom_remove(world, wall, NULL) && fire(world, &rules, 0));
    if (CHECK(events.count == 7)) {
        CHECK(events.items[0].reason == CAROM_END_DESTROYED);
        for (size_t i = 0; i < 6; i++) {
            const CaromEvent *event = &events.items[i + 1];
            CHECK(event->kind == expected[i].kind && event->bullet.id == expected[i].bullet);
            CHECK_NEAR(expected[i].metres / 100, event->time, 1e-8);
        }
        const CaromImpact *pierce = events.items[1].impact;
        CHECK(pierce->response == CAROM_PIERCE && !strcmp(pierce->pierced[0].material, "wood"));
    }
    carom_world_destroy(world);
}

typedef struct {
    CaromWorld *world;
    int contacts, releases;
    bool could_step;
} Host;

static CaromResponse bounce_once(void *context, const CaromEvent *event) {
    Host *host = context;
    if (event->kind != CAROM_EVENT_CONTACT) return CAROM_UNDECIDED;
    host->could_step |= carom_step(host->world, NULL) || carom_snapshot(host->world, NULL);
    carom_world_destroy(host->world);
    return host->contacts++ ? (CaromResponse)99 : CAROM_BOUNCE;
}

static void count_release(void *context, CaromId id, void *user) {
    (void)id;
    ((Host *)context)->releases++;
    *(bool *)user = true;
}

static void callbacks_choose_and_hear_of_releases(void) {
    Host host = {0};
    CaromWorldDef def = carom_default_world_def();
    def.on_event = bounce_once;
    def.on_release = count_release;
    def.context = &host;
    CaromWorld *world = host.world = new_world(def);
    bool wall_is_gone = false, rules_are_gone = false;
    CaromBodyId wall = add_wall(world, 1, &wall_is_gone);
    add_wall(world, -1, NULL);
    CaromRules rules = carom_default_rules();
    rules.events = 1U << CAROM_EVENT_CONTACT;
    rules.user = &rules_are_gone;
    CaromBulletId bullet = fire(world, &rules, 0);
    CHECK(carom_step(world, NULL) && carom_is_alive(world, bullet) && !rules_are_gone);
    CHECK(carom_step(world, NULL) && !carom_is_alive(world, bullet) && rules_are_gone);
    CHECK(host.contacts == 2 && !host.could_step && carom_events(world).count == 0);

    CHECK(carom_remove(world, wall, NULL) && carom_step(world, NULL));
    CHECK(wall_is_gone && host.releases == 2);
    rules.speed = -1;
    CHECK(!fire(world, &rules, 0) && said("'speed' must be at least 0") && host.releases == 3);
    carom_world_destroy(world);
}

/* Every function that takes an id, on one that names nothing of its type. */
static int calls_that_take(CaromWorld *world, CaromId id) {
    CaromVec3 v = {1, 0, 0};
    CaromShot shot = {.direction = v};
    CaromRules rules = carom_default_rules();
    return carom_remove(world, id, NULL) + carom_set_user(world, id, &v, NULL) +
           carom_body_info(world, id, &(CaromBodyInfo){0}, NULL) +
           carom_body_move(world, id, v, NULL) + carom_body_spin(world, id, v, NULL) +
           carom_body_place(world, id, v, NULL, NULL) +
           carom_actor_info(world, id, &(CaromActorInfo){0}, NULL) +
           carom_actor_move(world, id, v, NULL) + carom_actor_jump(world, id, 1, NULL) +
           carom_actor_place(world, id, v, NULL) + carom_actor_turn(world, id, 1, NULL) +
           carom_actor_pose(world, id, NULL, 0, NULL) + carom_actor_resize(world, id, 1, NULL) +
           carom_volume_place(world, id, v, v, NULL) + carom_volume_contains(world, id, v, NULL) +
           carom_projectile_change(world, id, &rules, NULL) +
           (carom_fire(world, id, &shot, NULL) != 0) +
           (carom_predict(world, id, &shot, NULL) != NULL) +
           carom_bullet_info(world, id, &(CaromBulletInfo){0}, NULL) +
           carom_bullet_set_velocity(world, id, v, NULL) + carom_restore(world, id, NULL) +
           carom_is_alive(world, id) + (carom_number(world, id) != 0);
}

static void bad_ids_are_errors(void) {
    CaromWorld *world = new_world(carom_default_world_def()),
               *other = new_world(carom_default_world_def());
    CaromRules rules = carom_default_rules();
    CaromActorDef actor = carom_default_actor_def();
    CaromId gone[] = {add_wall(world, 1, NULL), carom_actor_create(world, &actor, NULL),
                      fire(world, &rules, 5)};
    for (int i = 0; i < 3; i++) CHECK(carom_remove(world, gone[i], NULL));
    CHECK(carom_step(world, NULL));
    CaromId reused[] = {add_wall(world, 1, NULL), carom_actor_create(world, &actor, NULL),
                        fire(world, &rules, 5)};
    add_wall(other, 1, NULL);
    uint64_t hash = carom_hash(world);
    for (int i = 0; i < 3; i++) {
        CHECK(calls_that_take(world, gone[i]) == 0 && calls_that_take(other, reused[i]) == 0);
        CHECK(calls_that_take(NULL, reused[i]) == 0);
        for (int bit = 0; bit < 64; bit++)
            CHECK(calls_that_take(other, gone[i] ^ (uint64_t)1 << bit) == 0);
    }
    CHECK(calls_that_take(world, 0) == 0 && calls_that_take(world, UINT64_MAX) == 0);
    CHECK(!carom_body_move(world, reused[1], (CaromVec3){0}, &error) &&
          said("an actor, not a body"));
    CHECK(carom_hash(world) == hash && carom_validate(world, NULL));
    carom_world_destroy(world);
    carom_world_destroy(other);
}

static void bad_arguments_are_errors(void) {
    CaromWorld *world = new_world(carom_default_world_def());
    CaromVec3 zero = {0}, lost = {NAN, 0, 0};
    CaromRules rules = carom_default_rules();
    CHECK(!carom_world_create(&(CaromWorldDef){0}, &error) && said("'tick_rate'"));
    CHECK(!carom_world_create(NULL, &error) && said("'def'"));
    CHECK(!carom_body_create(world, &(CaromBodyDef){0}, &error) && said("'mesh'"));
    CHECK(!carom_actor_create(world, &(CaromActorDef){0}, &error) && said("'radius'"));
    CHECK(!carom_raycast(world, zero, lost, NULL, NULL, &error) && said("'to'"));
    CHECK(!carom_raycast(world, zero, zero, NULL, NULL, &error) && !error.message[0]);
    CHECK(!carom_sweep(world, zero, zero, 1, 1, NULL, NULL, &error) && said("'height'"));
    CHECK(!carom_blocked(world, zero, zero, &(CaromFilter){.ignore_count = 1}, &error) &&
          said("'ignore'"));
    CHECK(!carom_fire(world, 0, &(CaromShot){.rules = &rules}, &error) && said("'direction'"));
    CHECK(!carom_fire(world, 0, NULL, &error) && said("'shot'"));
    CHECK(!carom_set_wind(world, lost, &error) && said("'wind'"));
    for (const CaromRuleInfo *rule = carom_rule_list(); rule->name; rule++) {
        rules = carom_default_rules();
        memcpy((char *)&rules + rule->offset, &lost.x, sizeof lost.x);
        CHECK(!fire(world, &rules, 0) && said(rule->name));
    }
    CHECK(carom_world_info(world).bullets == 0);
    carom_world_destroy(world);
}

static void a_snapshot_brings_ids_back(void) {
    CaromWorld *world = new_world(carom_default_world_def());
    CaromRules rules = carom_default_rules();
    int mine;
    CaromBodyId wall = add_wall(world, 1, &mine);
    CaromBulletId bullet = fire(world, &rules, 0);
    CaromSnapshotId saved = carom_snapshot(world, NULL);
    uint64_t hash = carom_hash(world);
    CHECK(carom_step(world, NULL) && carom_remove(world, wall, NULL) &&
          !carom_is_alive(world, bullet));
    CaromBulletId later = fire(world, &rules, 0);
    CHECK(carom_restore(world, saved, NULL) && carom_hash(world) == hash);
    CHECK(carom_is_alive(world, bullet) && !carom_is_alive(world, later) &&
          carom_user(world, wall) == &mine);
    carom_snapshot_destroy(world, saved);
    CHECK(!carom_restore(world, saved, &error) && said("a snapshot that is gone"));
    carom_snapshot(world, NULL);
    carom_world_destroy(world);
}

int main(void) {
    RUN(meshes_come_from_arrays);
    RUN(events_come_in_order_and_outlast_their_causes);
    RUN(callbacks_choose_and_hear_of_releases);
    RUN(bad_ids_are_errors);
    RUN(bad_arguments_are_errors);
    RUN(a_snapshot_brings_ids_back);
    return report();
}
