/* The least that a host of libcarom does: one wall, one bullet, and the events that follow. */
#include <carom.h>
#include <stdio.h>
#include <stdlib.h>

static CaromError error;

static void check(bool done) {
    if (done) return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

int main(void) {
    CaromWorldDef def = carom_default_world_def();
    CaromWorld *world = carom_world_create(&def, &error);
    check(world);

    CaromBodyDef wall = carom_default_body_def();
    wall.mesh = carom_mesh_box((CaromVec3){50, -5, -5}, (CaromVec3){51, 5, 5}, &error);
    check(wall.mesh && carom_body_create(world, &wall, &error));
    carom_mesh_release(wall.mesh);

    CaromRules rules = carom_default_rules();
    rules.speed = 400;
    CaromProjectileId rifle = carom_projectile_create(world, &rules, &error);
    CaromShot shot = carom_default_shot();
    shot.direction = (CaromVec3){1, 0, 0};
    check(rifle && carom_fire(world, rifle, &shot, &error));

    for (int tick = 0; tick < 60; tick++) {
        check(carom_step(world, &error));
        CaromEvents events = carom_events(world);
        for (size_t i = 0; i < events.count; i++)
            if (events.items[i].kind == CAROM_EVENT_HIT)
                printf("a hit at %.3f s\n", events.items[i].time);
    }
    carom_world_destroy(world);
    return EXIT_SUCCESS;
}
