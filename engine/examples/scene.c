/* A small scene through libcarom: a guard behind a plank, a fan, a rifle and a grenade.
 * scene.lua and scene_luajit.lua are the same scene, and all three print the same hash.
 *
 *     cc scene.c $(pkg-config --cflags --libs carom) */
#include <carom.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static CaromError error;

static void check(bool done) {
    if (done) return;
    fprintf(stderr, "scene: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static CaromBodyId add_box(CaromWorld *world, CaromVec3 min, CaromVec3 max, const char *material) {
    CaromBodyDef def = carom_default_body_def();
    def.mesh = carom_mesh_box(min, max, &error);
    def.material = material;
    check(def.mesh);
    CaromBodyId body = carom_body_create(world, &def, &error);
    check(body);
    carom_mesh_release(def.mesh);
    return body;
}

static void build_level(CaromWorld *world) {
    CaromMaterial wood = carom_default_material();
    wood.hardness = 2;
    check(carom_set_material(world, "wood", &wood, &error));
    add_box(world, (CaromVec3){-30, -1, -30}, (CaromVec3){30, 0, 30}, NULL);
    add_box(world, (CaromVec3){10, 0, -2}, (CaromVec3){10.1, 2, 2}, "wood");
    CaromBodyId fan = add_box(world, (CaromVec3){-3, 0, -0.1}, (CaromVec3){3, 1, 0.1}, NULL);
    check(carom_body_spin(world, fan, (CaromVec3){0, 90, 0}, &error));
}

static CaromActorId add_guard(CaromWorld *world) {
    CaromPart parts[] = {
        {.name = "body", .from = {0, 0.3, 0}, .to = {0, 1.2, 0}, .radius = 0.3, .damage_scale = 1},
        {.name = "head",
         .from = {0, 1.65, 0},
         .to = {0, 1.65, 0},
         .radius = 0.15,
         .damage_scale = 4},
    };
    CaromActorDef def = carom_default_actor_def();
    def.position = (CaromVec3){12, 0, 0};
    def.parts = parts;
    def.part_count = 2;
    CaromActorId guard = carom_actor_create(world, &def, &error);
    check(guard);
    return guard;
}

static CaromProjectileId define_rifle(CaromWorld *world) {
    CaromRules rules = carom_default_rules();
    rules.speed = 800;
    rules.ballistic_coefficient = 0.3;
    rules.spread_deg = 1;
    rules.penetration = 0.3;
    rules.damage = 30;
    rules.damage_kept = 0.5;
    return carom_projectile_create(world, &rules, &error);
}

static CaromProjectileId define_grenade(CaromWorld *world) {
    CaromRules rules = carom_default_rules();
    rules.speed = 14;
    rules.radius = 0.08;
    rules.bounciness = 0.4;
    rules.friction = 0.3;
    rules.lifetime = 2.5;
    rules.blast_radius = 8;
    rules.blast_damage = 90;
    rules.blast_push = 6;
    return carom_projectile_create(world, &rules, &error);
}

/* Fires along the low arc that leads the guard. */
static void fire_at(CaromWorld *world, CaromProjectileId projectile, CaromActorId guard) {
    CaromShot shot = carom_default_shot();
    shot.position = (CaromVec3){-2, 1.6, 1};
    CaromAim aim;
    if (!carom_aim(world, projectile, NULL, shot.position, &(CaromTarget){.actor = guard}, &aim,
                   &error))
        return;
    shot.direction = aim.low;
    check(carom_fire(world, projectile, &shot, &error));
}

int main(void) {
    CaromWorldDef def = carom_default_world_def();
    def.wind = (CaromVec3){0, 0, 3};
    CaromWorld *world = carom_world_create(&def, &error);
    check(world);
    build_level(world);
    CaromActorId guard = add_guard(world);
    CaromProjectileId rifle = define_rifle(world), grenade = define_grenade(world);
    check(rifle && grenade && carom_actor_move(world, guard, (CaromVec3){0, 0, 0.5}, &error));

    double damage = 0;
    for (int tick = 0; tick < 300; tick++) {
        if (tick % 10 == 0) fire_at(world, tick % 60 == 0 ? grenade : rifle, guard);
        check(carom_step(world, &error));
        for (CaromEvents events = carom_events(world); events.count--; events.items++)
            if (events.items->kind == CAROM_EVENT_ACTOR_HIT) damage += events.items->impact->damage;
    }
    printf("%016" PRIx64 " after %.3f damage\n", carom_hash(world), damage);
    carom_world_destroy(world);
    return EXIT_SUCCESS;
}
