/* The way from a tuned scenario into a game: reads the rules that `carom export` wrote, hands them
 * to the library, and flies the export's reference flights to show that nothing was lost.
 *
 *     carom export scenario.lua --out rules.json
 *     exported_rules rules.json
 *
 * A game needs only read_rules and read_material. A port to another engine can keep the rest as its
 * test, with a tolerance to suit. */
#include <carom.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXPORT_VERSION = 1, MOST_TICKS = 1 << 24 };

/* In metres, and in metres a second. */
static const double TOLERANCE = 1e-9;

static CaromError error;

static void need(bool holds, const char *problem) {
    if (holds) return;
    fprintf(stderr, "exported_rules: %s\n", problem);
    exit(2);
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static CaromVec3 vector_at(const json_t *object, const char *key) {
    CaromVec3 v;
    need(!json_unpack(json_object_get(object, key), "[FFF]", &v.x, &v.y, &v.z),
         "a vector is not three numbers");
    return v;
}

/* ---- Rules and materials --------------------------------------------------------------------- */

/* Null is a rule that is off, or that a material leaves to the projectile, which is the default in
 * both cases. False is a rule that a material switches off. */
static void read_rule(const json_t *entry, const CaromRuleInfo *info, void *field) {
    const json_t *value = json_object_get(entry, info->name);
    double *rule = field;
    if (json_is_number(value)) *rule = json_number_value(value);
    if (json_is_boolean(value))
        *rule = info->type == CAROM_RULE_BOOLEAN ? json_is_true(value) : CAROM_NONE;
}

/* The caller frees the rows. */
static CaromTable read_table(const json_t *list) {
    size_t count = json_array_size(list);
    CaromRow *rows = calloc(count + 1, sizeof *rows);
    need(rows, "out of memory");
    for (size_t i = 0; i < count; i++)
        need(!json_unpack(json_array_get(list, i), "[FF]", &rows[i].x, &rows[i].y),
             "a table's row is not two numbers");
    return (CaromTable){rows, count};
}

static CaromLayers read_layers(CaromWorld *world, const json_t *names) {
    CaromLayers layers = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        CaromLayers layer = carom_layer_make(world, name, &error);
        need(layer, error.message);
        layers |= layer;
    }
    return layers;
}

/* The library names its rules, so a rule that a later release adds needs no change here. */
static CaromRules read_rules(CaromWorld *world, const json_t *entry) {
    CaromRules rules = carom_default_rules();
    for (const CaromRuleInfo *info = carom_rule_list(); info->name; info++)
        read_rule(entry, info, (char *)&rules + info->offset);

    const json_t *model = json_object_get(entry, "drag_model");
    if (json_is_array(model)) rules.drag_model = CAROM_DRAG_TABLE;
    if (json_is_string(model) && !strcmp(json_string_value(model), "g7"))
        rules.drag_model = CAROM_DRAG_G7;
    rules.drag_table = read_table(model);
    rules.falloff = read_table(json_object_get(entry, "falloff"));
    rules.layers = read_layers(world, json_object_get(entry, "layer"));
    return rules;
}

static CaromMaterial read_material(const json_t *entry) {
    CaromMaterial material = carom_default_material();
    material.hardness = number_at(entry, "hardness");
    for (const CaromRuleInfo *info = carom_rule_list(); info->name; info++)
        if (info->material_offset)
            read_rule(entry, info, (char *)&material + info->material_offset);
    return material;
}

static CaromWorld *create_world(const json_t *export) {
    const json_t *options = json_object_get(export, "world");
    CaromWorldDef def = carom_default_world_def();
    def.tick_rate = number_at(options, "tick_rate");
    def.gravity = vector_at(options, "gravity");
    def.wind = vector_at(options, "wind");
    def.air_density = number_at(options, "air_density");
    def.sound_speed = number_at(options, "sound_speed");
    CaromWorld *world = carom_world_create(&def, &error);
    need(world, error.message);

    const char *name;
    json_t *entry;
    json_object_foreach(json_object_get(export, "materials"), name, entry) {
        CaromMaterial material = read_material(entry);
        need(carom_set_material(world, name, &material, &error), error.message);
    }
    return world;
}

/* ---- Reference flights ----------------------------------------------------------------------- */

static void add_boxes(CaromWorld *world, const json_t *boxes, CaromLayers layers) {
    for (size_t i = 0; i < json_array_size(boxes); i++) {
        const json_t *box = json_array_get(boxes, i);
        CaromBodyDef def = carom_default_body_def();
        def.mesh = carom_mesh_box(vector_at(box, "min"), vector_at(box, "max"), &error);
        def.material = json_string_value(json_object_get(box, "material"));
        def.layers = layers;
        need(def.mesh && carom_body_create(world, &def, &error), error.message);
        carom_mesh_release(def.mesh);
    }
}

/* Sets up the flight's boxes and fires its shot, which is one pellet without spread. */
static CaromBulletId launch(CaromWorld *world, const json_t *entry, const json_t *flight) {
    CaromRules rules = read_rules(world, entry);
    rules.spread_deg = 0;
    rules.pellets = 1;
    CaromProjectileId projectile = carom_projectile_create(world, &rules, &error);
    free((void *)rules.drag_table.rows);
    free((void *)rules.falloff.rows);
    need(projectile, error.message);
    add_boxes(world, json_object_get(flight, "boxes"), rules.layers);

    const json_t *given = json_object_get(flight, "shot");
    CaromShot shot = carom_default_shot();
    shot.position = vector_at(given, "position");
    shot.direction = vector_at(given, "direction");
    shot.has_target = json_object_get(given, "target") != NULL;
    if (shot.has_target) shot.target_point = vector_at(given, "target");
    CaromBulletId bullet = carom_fire(world, projectile, &shot, &error);
    need(bullet, error.message);
    return bullet;
}

static double gap(CaromVec3 a, CaromVec3 b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

/* How far a flight has come, and how far it has strayed from the reference. */
typedef struct {
    size_t samples, hits;
    bool ended;
    double worst;
} Comparison;

static void compare_state(Comparison *so_far, const CaromBulletInfo *bullet, const json_t *state) {
    if (!state) {
        so_far->worst = INFINITY;
        return;
    }
    so_far->worst = fmax(so_far->worst, gap(bullet->position, vector_at(state, "position")));
    so_far->worst = fmax(so_far->worst, gap(bullet->velocity, vector_at(state, "velocity")));
}

static void compare_events(Comparison *so_far, CaromEvents events, const json_t *flight) {
    const json_t *hits = json_object_get(flight, "hits");
    for (size_t i = 0; i < events.count; i++) {
        const CaromEvent *event = &events.items[i];
        if (event->kind == CAROM_EVENT_HIT && so_far->hits < json_array_size(hits)) {
            const json_t *hit = json_array_get(hits, so_far->hits++);
            double off = gap(event->impact->hit.point, vector_at(hit, "point"));
            off = fmax(off, fabs(event->impact->damage - number_at(hit, "damage")));
            so_far->worst = fmax(so_far->worst, off);
        } else if (event->kind == CAROM_EVENT_END) {
            compare_state(so_far, &event->bullet, json_object_get(flight, "finish"));
            so_far->ended = true;
        }
    }
}

/* Returns the greatest difference from the reference: infinity if something did not happen. */
static double fly(const json_t *export, const json_t *flight) {
    const char *name = json_string_value(json_object_get(flight, "projectile"));
    const json_t *entry = json_object_get(json_object_get(export, "projectiles"), name);
    const json_t *samples = json_object_get(flight, "samples");
    need(entry, "a flight names no projectile of the export");
    CaromWorld *world = create_world(export);
    CaromBulletId bullet = launch(world, entry, flight);

    /* Samples are taken at ticks that double, and the flight ends before the next would be due. */
    size_t count = json_array_size(samples);
    bool ends = json_object_get(flight, "finish") != NULL;
    double last = count ? number_at(json_array_get(samples, count - 1), "tick") : 1;
    Comparison so_far = {0};
    for (int tick = 1; tick <= fmin(ends ? 2 * last : last, MOST_TICKS) && !so_far.ended; tick++) {
        need(carom_step(world, &error), error.message);
        compare_events(&so_far, carom_events(world), flight);
        const json_t *sample = json_array_get(samples, so_far.samples);
        CaromBulletInfo info;
        if (tick == number_at(sample, "tick") && carom_bullet_info(world, bullet, &info, NULL)) {
            compare_state(&so_far, &info, sample);
            so_far.samples++;
        }
    }
    carom_world_destroy(world);
    bool is_whole = so_far.samples == count && so_far.ended == ends &&
                    so_far.hits == json_array_size(json_object_get(flight, "hits"));
    return is_whole ? so_far.worst : INFINITY;
}

int main(int argc, char **argv) {
    need(argc == 2, "usage: exported_rules RULES.json");
    json_error_t problem;
    json_t *export = json_load_file(argv[1], JSON_DECODE_INT_AS_REAL, &problem);
    need(export, problem.text);
    need(number_at(export, "version") == EXPORT_VERSION, "the export is of another version");

    const json_t *flights = json_object_get(export, "flights");
    size_t count = json_array_size(flights), reproduced = 0;
    for (size_t i = 0; i < count; i++) {
        double off = fly(export, json_array_get(flights, i));
        if (off <= TOLERANCE)
            reproduced++;
        else
            printf("flight %zu is off by %g\n", i + 1, off);
    }
    printf("%zu of %zu flights reproduced\n", reproduced, count);
    json_decref(export);
    return reproduced == count ? 0 : 1;
}
