/* A world's life, its step, and what it has once. */
#include "actors/actor.h"
#include "api/api.h"
#include "base/parallel.h"
#include "bullets/events.h"
#include "bullets/step.h"
#include "math/elementary.h"
#include "world/body.h"

CaromWorldDef carom_default_world_def(void) {
    return (CaromWorldDef){.tick_rate = 60,
                           .gravity = {0, -9.81, 0},
                           .air_density = 1.225,
                           .sound_speed = 340.294,
                           .seed = 1,
                           .threads = 1};
}

static bool valid_wind(Error *error, CaromVec3 wind) {
    return valid_length(error, "wind", wind, 1e4, "m/s");
}

static bool valid_world_def(Error *error, const CaromWorldDef *def) {
    return valid_pointer(error, "def", def) &&
           valid_range(error, "tick_rate", def->tick_rate, 1, 100000) &&
           valid_length(error, "gravity", def->gravity, 1e4, "m/s^2") &&
           valid_wind(error, def->wind) &&
           valid_range(error, "air_density", def->air_density, 0, 1e4) &&
           valid_range(error, "sound_speed", def->sound_speed, 1, 1e6) &&
           valid_range(error, "threads", def->threads, 0, THREAD_LIMIT);
}

CaromWorld *carom_world_create(const CaromWorldDef *def, CaromError *error) {
    if (!valid_world_def(error, def)) return NULL;
    CaromWorld *self = calloc(1, sizeof *self);
    if (!self) {
        fail_memory(error);
        return NULL;
    }
    /* Stamps start where no other world's are likely to be, so that its ids find nothing here. */
    self->world = (World){.tick_rate = def->tick_rate,
                          .gravity = vec3_in(def->gravity),
                          .random = random_seeded(def->seed),
                          .ids.last_stamp = hash_scramble((uintptr_t)self),
                          .on_release = def->on_release,
                          .context = def->context};
    self->bullets = (Bullets){.world = &self->world,
                              .next_number = 1,
                              .air = {vec3_in(def->wind), def->air_density, def->sound_speed},
                              .next_wind = vec3_in(def->wind),
                              .threads = def->threads,
                              .on_event = def->on_event};
    return self;
}

bool valid_between_ticks(Error *error, const CaromWorld *world, const char *what) {
    if (!valid_world(error, world)) return false;
    return (!world->is_stepping && world->bullets.callback_depth == 0) ||
           fail(error, "a hook cannot %s its own world", what);
}

void events_forget(CaromWorld *world) {
    while (world->events.count > 0) free((void *)world->events.items[--world->events.count].impact);
}

void carom_world_destroy(CaromWorld *world) {
    if (!valid_between_ticks(NULL, world, "destroy")) return;
    world->world.on_release = NULL;
    events_forget(world);
    snapshots_free(world);
    bullets_free(&world->bullets);
    colliders_free(&world->world.colliders);
    layer_names_free(&world->world.layer_names);
    ARRAY_FREE(&world->world.ids.slots);
    ARRAY_FREE(&world->presences);
    ARRAY_FREE(&world->events);
    ARRAY_FREE(&world->ids);
    ARRAY_FREE(&world->hits);
    ARRAY_FREE(&world->impacts);
    free(world);
}

CaromWorldInfo carom_world_info(const CaromWorld *world) {
    if (!world) return (CaromWorldInfo){0};
    const World *own = &world->world;
    return (CaromWorldInfo){.tick = own->tick,
                            .time = own->now,
                            .tick_rate = own->tick_rate,
                            .gravity = vec3_out(own->gravity),
                            .wind = vec3_out(world->bullets.next_wind),
                            .air_density = world->bullets.air.density,
                            .sound_speed = world->bullets.air.sound_speed,
                            .bullets = world->bullets.pool.living,
                            .queries = own->tally.queries,
                            .cells_visited = own->tally.cells_visited,
                            .triangle_tests = own->tally.triangle_tests,
                            .hits = own->hits};
}

void carom_reset_counters(CaromWorld *world) {
    if (!world) return;
    world->world.tally = (Tally){0};
    world->world.hits = 0;
}

/* Tells of each presence that is in the first list and not in the second. */
static void tell_of_presences(CaromWorld *world, const Presences *some, const Presences *others,
                              CaromEventKind kind) {
    StepContext step = step_context(&world->bullets);
    for (size_t i = 0; i < some->count; i++) {
        if (presences_include(others, some->items[i])) continue;
        const Collider *actor = collider_by_serial(step.world, some->items[i].actor);
        const Collider *volume = collider_by_serial(step.world, some->items[i].volume);
        if (!actor || !volume || !volume->reports) continue;
        tell_host(&step,
                  &(CaromEvent){
                      .kind = kind, .time = step.now, .volume = volume->id, .actor = actor->id});
    }
}

static void update_presences(CaromWorld *world) {
    Presences now = {0}, before = world->presences;
    if (!presences_find(&world->world, &now)) {
        world->world.out_of_memory = true;
        ARRAY_FREE(&now);
        return;
    }
    world->presences = now;
    tell_of_presences(world, &before, &now, CAROM_EVENT_LEAVE);
    tell_of_presences(world, &now, &before, CAROM_EVENT_ENTER);
    ARRAY_FREE(&before);
}

/* The host reads a list of its own, so it may fire and destroy while it goes through it. */
static void publish_events(CaromWorld *world) {
    EventRecords *records = &world->bullets.records;
    events_forget(world);
    if (!ARRAY_RESERVE(&world->events, records->count)) {
        world->world.out_of_memory = true;
        records_clear(records);
    }
    for (size_t i = 0; i < records->count; i++) world->events.items[i] = records->items[i].event;
    world->events.count = records->count;
    records->count = 0;
}

bool carom_step(CaromWorld *world, CaromError *error) {
    if (!valid_between_ticks(error, world, "step")) return false;
    World *own = &world->world;
    world->is_stepping = true;

    colliders_begin_moves(own);
    bodies_advance(own);
    actors_advance(own);
    colliders_end_moves(own);

    own->handling_events = true;
    bullets_fly(&world->bullets);
    own->handling_events = false;
    colliders_show_edits(own);

    own->now = world_time_at(own, ++own->tick);
    bullets_close_tick(&world->bullets);
    update_presences(world);
    publish_events(world);

    world->is_stepping = false;
    bool is_whole = !own->out_of_memory;
    own->out_of_memory = false;
    return is_whole || fail_memory(error);
}

CaromEvents carom_events(const CaromWorld *world) {
    return world ? (CaromEvents){world->events.items, world->events.count} : (CaromEvents){0};
}

bool carom_set_wind(CaromWorld *world, CaromVec3 wind, CaromError *error) {
    if (!valid_world(error, world) || !valid_wind(error, wind)) return false;
    world->bullets.next_wind = vec3_in(wind);
    return true;
}

bool carom_set_material(CaromWorld *world, const char *name, const CaromMaterial *material,
                        CaromError *error) {
    return valid_world(error, world) &&
           materials_set(&world->bullets.materials, name, material, error);
}

double carom_random(CaromWorld *world, double min, double max) {
    return world ? random_between(&world->world.random, min, max) : min;
}

CaromLayers carom_layer_find(const CaromWorld *world, const char *name) {
    return world && name ? layer_find(&world->world.layer_names, name) : 0;
}

CaromLayers carom_layer_make(CaromWorld *world, const char *name, CaromError *error) {
    if (!valid_world(error, world) || !valid_pointer(error, "name", name)) return 0;
    return layer_named(&world->world.layer_names, name, error);
}

const char *carom_layer_name(const CaromWorld *world, int bit) {
    return world && bit >= 0 ? layer_name(&world->world.layer_names, bit) : NULL;
}

CaromVec3 carom_direction(double yaw_deg, double pitch_deg) {
    if (!isfinite(yaw_deg) || !isfinite(pitch_deg)) return (CaromVec3){NAN, NAN, NAN};
    return vec3_out(direction_from_angles(yaw_deg, pitch_deg));
}
