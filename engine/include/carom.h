/* libcarom: bullets, actors and exact collision queries, for a game or a tool to embed.
 *
 * Units are metres, seconds and degrees. Y is up, and the axes are right-handed. The same calls
 * give the same bits on every machine, with every index and on any number of threads.
 *
 * Definitions. Start each from its carom_default_ function, and change what you need. The library
 * copies all that a definition points to.
 *
 * Errors. A function that fails returns false, 0 or NULL, changes nothing, and describes the cause
 * in `error`, which may be NULL. A bad id or argument is such a failure. A query that finds nothing
 * returns false too, but leaves `error` alone.
 *
 * Threads. Worlds share nothing but meshes. Use a world, and all worlds that share a mesh, from one
 * thread at a time. */
#ifndef CAROM_H
#define CAROM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef CAROM_API
#if defined(__GNUC__) && !defined(_WIN32)
#define CAROM_API __attribute__((visibility("default")))
#else
#define CAROM_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Values ---------------------------------------------------------------------------------- */

typedef struct CaromWorld CaromWorld;

typedef struct {
    char message[512];
} CaromError;

typedef struct {
    double x, y, z;
} CaromVec3;

/* An id names one thing in one world, and is never given to another. 0 names nothing. Ids differ
 * from run to run, so do not sort by them or send them to another machine. */
typedef uint64_t CaromId;
typedef CaromId CaromBodyId;
typedef CaromId CaromActorId;
typedef CaromId CaromVolumeId;
typedef CaromId CaromProjectileId;
typedef CaromId CaromBulletId;
typedef CaromId CaromSnapshotId;

typedef enum {
    CAROM_NOTHING,
    CAROM_BODY,
    CAROM_ACTOR,
    CAROM_VOLUME,
    CAROM_BULLET,
    CAROM_PROJECTILE,
    CAROM_SNAPSHOT
} CaromType;

/* A set of layers, one bit each. Actors stand on GROUND and are stopped by WALL. Bullets and
 * queries meet SHOT unless told otherwise. */
typedef uint32_t CaromLayers;
enum {
    CAROM_LAYER_GROUND = 1,
    CAROM_LAYER_WALL = 2,
    CAROM_LAYER_SHOT = 4,
    CAROM_LAYER_RENDER = 8,
    CAROM_LAYER_LIMIT = 32
};

/* The value of a rule or an option that is switched off. */
enum { CAROM_NONE = -1 };

/* What a query or a bullet met. The names stay valid until the world is next changed. */
typedef struct {
    CaromVec3 point;
    CaromVec3 normal; /* A unit vector that faces whoever arrived. */
    double distance;  /* Along the query; for a bullet, along its whole flight. */
    double fraction;  /* Of the query; for a bullet, of the tick. */
    CaromId id;       /* Of the body or the actor. */
    void *user;       /* Of the body or the actor. */
    /* Any of these may be NULL. `object` is the mesh's name for the triangle, or else the name of
     * the body or the actor. */
    const char *material, *object, *part;
    uint32_t triangle; /* From 0. On an actor, the number of the part. */
    bool front;        /* False for the back of a triangle, or an actor from inside. */
    /* Sweeps and bullets only. */
    bool start_solid; /* The shape overlapped from the start, by `depth`. */
    double depth;
    CaromVec3 center; /* Of the shape, at the hit. */
} CaromHit;

/* ---- Projectiles' rules and materials -------------------------------------------------------- */

typedef enum { CAROM_DRAG_G1, CAROM_DRAG_G7, CAROM_DRAG_TABLE } CaromDragModel;

/* Both modes find the same contacts, to the bit. A countdown searches a flight once and then waits
 * for the tick in which it can hit something. */
typedef enum { CAROM_DETECT_COUNTDOWN, CAROM_DETECT_EVERY_TICK } CaromDetection;

/* A table is linear between its rows, and holds its value beyond the ends. `x` must rise. */
typedef struct {
    double x, y;
} CaromRow;

typedef struct {
    const CaromRow *rows;
    size_t count;
} CaromTable;

/* How a kind of projectile flies and what it does. carom_rule_list describes each number. */
typedef struct {
    double speed, radius, spread_deg, pellets, inherit_velocity;
    double gravity_scale, drag, ballistic_coefficient, decay_distance;
    double thrust, burn_time, max_speed, homing;
    double bounciness, friction, max_bounces, ricochet_deg, rest_speed, stop_speed, sticky;
    double penetration, speed_kept, damage_kept;
    double damage, blast_radius, blast_damage, blast_push;
    double lifetime, max_distance, proximity;

    CaromDragModel drag_model;
    CaromTable drag_table; /* For CAROM_DRAG_TABLE: the drag coefficient, by Mach number. */
    CaromTable falloff;    /* The share of `damage`, by distance flown. May be empty. */
    CaromLayers layers;    /* What it meets. */
    CaromDetection detection;
    uint32_t events; /* What is reported: a bit, 1 << kind, for each CaromEventKind. */
    uint32_t color;  /* For whoever draws. */
    void *user;
} CaromRules;

/* Each rule that is not NaN replaces the projectile's on this material. */
typedef struct {
    double hardness; /* What a metre of it takes from a bullet's `penetration`. */
    double bounciness, friction, max_bounces, ricochet_deg, rest_speed, stop_speed, sticky;
    double speed_kept, damage_kept;
    uint32_t color; /* For whoever draws. */
} CaromMaterial;

typedef enum { CAROM_RULE_NUMBER, CAROM_RULE_INTEGER, CAROM_RULE_BOOLEAN } CaromRuleType;

/* One of the doubles in CaromRules, for an editor or a loader that goes by names. */
typedef struct {
    const char *name;
    size_t offset;          /* In CaromRules. */
    size_t material_offset; /* In CaromMaterial; 0 if a material cannot replace it. */
    CaromRuleType type;
    double fallback; /* The default. If it is CAROM_NONE, the rule can be switched off. */
    double min, max;
    const char *group, *unit, *help;
} CaromRuleInfo;

/* By default HIT and END are reported. */
CAROM_API CaromRules carom_default_rules(void);
CAROM_API CaromMaterial carom_default_material(void);

/* The list ends in a row whose name is NULL. */
CAROM_API const CaromRuleInfo *carom_rule_list(void);

/* Fails where the library would refuse these rules. */
CAROM_API bool carom_rules_check(const CaromRules *rules, CaromError *error);

/* ---- Events ---------------------------------------------------------------------------------- */

typedef enum {
    CAROM_UNDECIDED, /* From a callback: leave it to the rules. */
    CAROM_STOP,
    CAROM_BOUNCE,
    CAROM_PIERCE,
    CAROM_STICK,
    CAROM_IGNORE,
    CAROM_SLIDE /* A bounce that was too slow. A callback cannot ask for it. */
} CaromResponse;

typedef enum {
    CAROM_END_NOT_YET,
    CAROM_END_HIT,
    CAROM_END_LIFETIME,
    CAROM_END_DISTANCE,
    CAROM_END_DESTROYED,
    CAROM_END_PROXIMITY
} CaromEndReason;

typedef struct {
    const char *material; /* May be NULL. */
    double thickness;
} CaromPierced;

/* A bullet's or a blast's hit. */
typedef struct {
    CaromHit hit;
    double time;
    double damage;         /* After falloff, earlier pierces and the part's damage_scale. */
    CaromVec3 velocity;    /* On arrival. */
    CaromVec3 local_point; /* In the body's or the actor's own frame at that instant. */
    CaromResponse response;
    const char *decided_by; /* The name of the rule that chose the response, or "on_hit". */

    /* Where the bullet pierces, or cannot pay to. */
    bool has_cost;
    double thickness, cost;
    double penetration; /* What is left of its budget afterwards. */
    CaromVec3 exit;
    const CaromPierced *pierced;
    size_t pierced_count;

    /* For a blast, `hit.center` is where it went off and `hit.distance` how far that is from the
     * actor's surface. */
    bool is_blast;
    double share;
} CaromImpact;

typedef struct {
    CaromBulletId id;
    uint64_t number; /* As carom_number gives it. */
    CaromProjectileId projectile;
    CaromVec3 position, velocity;
    double age, distance;
    double radius;
    double penetration; /* What is left of its budget. */
    uint32_t bounces, queries;
    CaromActorId owner;
    bool has_target;
    CaromId target; /* 0 for `target_point`. */
    CaromVec3 target_point;
    void *user, *rules_user;
} CaromBulletInfo;

/* A contact gives CONTACT, ACTOR_HIT and HIT, in that order. A blast gives an ACTOR_HIT for each
 * actor that it hurts, nearest first, before END. */
typedef enum {
    CAROM_EVENT_SPAWN,     /* Always reported for a bullet with a user's pointer. */
    CAROM_EVENT_COUNTDOWN, /* So many `ticks` are certainly free of what stands still. */
    CAROM_EVENT_TICK,      /* At the end of every tick. */
    CAROM_EVENT_DECAY,     /* It passed its decay_distance. */
    CAROM_EVENT_CONTACT,   /* Before the response is decided, which a callback may do. */
    CAROM_EVENT_ACTOR_HIT, /* Reported if the actor asks for it, unless the response is IGNORE. */
    CAROM_EVENT_HIT,       /* After the response. */
    CAROM_EVENT_EXIT,      /* It leaves what it pierced. */
    CAROM_EVENT_REST,      /* It has come to rest, or stuck. */
    CAROM_EVENT_END,       /* Always reported for a bullet with a user's pointer. */
    CAROM_EVENT_ENTER,     /* A bullet or an actor enters a volume that asks for it. */
    CAROM_EVENT_LEAVE
} CaromEventKind;

typedef struct {
    CaromEventKind kind;
    double time;
    CaromBulletInfo bullet;    /* As it stands at the event. Zeroed if the event has no bullet. */
    const CaromImpact *impact; /* For CONTACT, ACTOR_HIT, HIT and EXIT. */
    CaromEndReason reason;     /* For END. */
    int64_t ticks;             /* For COUNTDOWN. */
    CaromVolumeId volume;      /* For ENTER and LEAVE, */
    CaromActorId actor;        /* with the actor, if it is no bullet's. */
} CaromEvent;

typedef struct {
    const CaromEvent *items;
    size_t count;
} CaromEvents;

/* ---- Worlds ---------------------------------------------------------------------------------- */

typedef struct {
    double tick_rate;
    CaromVec3 gravity, wind;
    double air_density, sound_speed;
    uint64_t seed;
    int threads; /* The most that a step uses: 1. With 0 it is the number of cores. */

    /* With a callback, events are handed to it as they happen, and carom_events stays empty. It may
     * do anything but step, save, restore or destroy the world. Its result counts only for
     * CAROM_EVENT_CONTACT. It runs on the thread that called the library. */
    CaromResponse (*on_event)(void *context, const CaromEvent *event);

    /* Says that the world is done with a user's pointer. For a body, an actor or a volume that is
     * once it is removed and no bullet or snapshot holds it; it can still be read during the call.
     * For rules, whose `id` is 0, it is called once for each call that was handed them, even one
     * that failed. It must not change the world. May be NULL. */
    void (*on_release)(void *context, CaromId id, void *user);
    void *context;
} CaromWorldDef;

typedef struct {
    int64_t tick; /* How many are done. */
    double time;  /* In a callback, the time of its event. */
    double tick_rate;
    CaromVec3 gravity, wind;
    double air_density, sound_speed;
    /* All but `bullets` add up until carom_reset_counters. */
    uint64_t bullets, queries, cells_visited, triangle_tests, hits;
} CaromWorldInfo;

CAROM_API CaromWorldDef carom_default_world_def(void);
CAROM_API CaromWorld *carom_world_create(const CaromWorldDef *def, CaromError *error);

/* Frees the world with its snapshots, and calls no callback. It does nothing from a callback. */
CAROM_API void carom_world_destroy(CaromWorld *world);

CAROM_API CaromWorldInfo carom_world_info(const CaromWorld *world);
CAROM_API void carom_reset_counters(CaromWorld *world);

/* Advances by one tick. If memory runs out it fails, but the tick is done and the world sound. */
CAROM_API bool carom_step(CaromWorld *world, CaromError *error);

/* What happened in the last step, in order, after what calls had caused since the step before. All
 * that it points to stays valid until the next step or restore. */
CAROM_API CaromEvents carom_events(const CaromWorld *world);

/* Bullets in flight feel it from the next tick. */
CAROM_API bool carom_set_wind(CaromWorld *world, CaromVec3 wind, CaromError *error);

/* Describes a material, or replaces all that was said of it. */
CAROM_API bool carom_set_material(CaromWorld *world, const char *name,
                                  const CaromMaterial *material, CaromError *error);

/* From the world's seed, at least `min` and under `max`. */
CAROM_API double carom_random(CaromWorld *world, double min, double max);

/* A digest of all the state that decides the future. No index, detection mode, id, user's pointer
 * or counter shows in it. */
CAROM_API uint64_t carom_hash(CaromWorld *world);

/* Checks the library's own invariants, at a cost that grows with the world. For tests. */
CAROM_API bool carom_validate(CaromWorld *world, CaromError *error);

/* The layer of that name. The second makes it if it is new, and the first then returns 0. */
CAROM_API CaromLayers carom_layer_find(const CaromWorld *world, const char *name);
CAROM_API CaromLayers carom_layer_make(CaromWorld *world, const char *name, CaromError *error);

/* The name of the layer with that bit's number. NULL after the last. */
CAROM_API const char *carom_layer_name(const CaromWorld *world, int bit);

/* A unit vector that is the same on every machine. Yaw 0 looks along -Z, and yaw 90 along -X. */
CAROM_API CaromVec3 carom_direction(double yaw_deg, double pitch_deg);

/* ---- Anything with an id --------------------------------------------------------------------- */

CAROM_API CaromType carom_type_of(CaromId id);
CAROM_API bool carom_is_alive(const CaromWorld *world, CaromId id);

/* From 1, in order of making: one count for bodies, actors and volumes, and one for bullets. Unlike
 * the id, it is the same in every run. 0 for a bad id. */
CAROM_API uint64_t carom_number(const CaromWorld *world, CaromId id);

/* Takes a body, an actor or a volume out at once, or ends a bullet as CAROM_END_DESTROYED. */
CAROM_API bool carom_remove(CaromWorld *world, CaromId id, CaromError *error);

/* The user's pointer of a body, an actor, a volume or a bullet. */
CAROM_API void *carom_user(const CaromWorld *world, CaromId id);
CAROM_API bool carom_set_user(CaromWorld *world, CaromId id, void *user, CaromError *error);

/* The lists that functions return belong to the world, and last until its next call. */
typedef struct {
    const CaromId *items;
    size_t count;
} CaromIds;

/* The living bodies, actors, volumes or bullets, oldest first. */
CAROM_API bool carom_list(CaromWorld *world, CaromType type, CaromIds *ids, CaromError *error);

/* ---- Meshes ---------------------------------------------------------------------------------- */

/* Triangles with an index over them. Any number of bodies and worlds may share one. */
typedef struct CaromMesh CaromMesh;

typedef struct {
    const CaromVec3 *vertices;
    size_t vertex_count;
    const uint32_t *corners; /* Three for each triangle, counter-clockwise from its front. */
    size_t triangle_count;
    const char *const *materials; /* Names. May be NULL. */
    size_t material_count;
    const uint32_t *triangle_materials; /* With `materials`: a number in it for each triangle. */
    const char *index; /* "bvh" if NULL; or "grid", "octree", "quadrants" or "brute". */
} CaromMeshDef;

CAROM_API CaromMeshDef carom_default_mesh_def(void);
CAROM_API CaromMesh *carom_mesh_create(const CaromMeshDef *def, CaromError *error);
CAROM_API CaromMesh *carom_mesh_box(CaromVec3 min, CaromVec3 max, CaromError *error);

/* A mesh lives on for as long as a body or a volume uses it. */
CAROM_API void carom_mesh_release(CaromMesh *mesh);

/* ---- Bodies: meshes that stand, or move as they are told ------------------------------------- */

typedef struct {
    CaromMesh *mesh;
    CaromVec3 position;
    CaromVec3 rotation_deg; /* About X, then Y, then Z. */
    CaromVec3 pivot;        /* What it spins about, in the mesh's coordinates. */
    CaromLayers layers;
    const char *name;
    const char *material; /* Replaces those of the mesh. */
    void *user;
} CaromBodyDef;

typedef struct {
    CaromVec3 position, rotation_deg, pivot, velocity, spin_rate;
    CaromLayers layers;
} CaromBodyInfo;

CAROM_API CaromBodyDef carom_default_body_def(void);
CAROM_API CaromBodyId carom_body_create(CaromWorld *world, const CaromBodyDef *def,
                                        CaromError *error);
CAROM_API bool carom_body_info(const CaromWorld *world, CaromBodyId body, CaromBodyInfo *info,
                               CaromError *error);

/* These two hold until they are changed, and are swept: the body strikes bullets on its way, and
 * carries and pushes actors. A spin is a vector along its axis, counter-clockwise. */
CAROM_API bool carom_body_move(CaromWorld *world, CaromBodyId body, CaromVec3 velocity,
                               CaromError *error);
CAROM_API bool carom_body_spin(CaromWorld *world, CaromBodyId body, CaromVec3 deg_per_second,
                               CaromError *error);

/* Puts it there at once, meeting nothing on the way. With a NULL rotation it keeps its own. */
CAROM_API bool carom_body_place(CaromWorld *world, CaromBodyId body, CaromVec3 position,
                                const CaromVec3 *rotation_deg, CaromError *error);

/* Changes to another index over the very same triangles. No answer changes. */
CAROM_API bool carom_body_reindex(CaromWorld *world, CaromBodyId body, CaromMesh *mesh,
                                  CaromError *error);

/* ---- Actors: upright capsules that walk ------------------------------------------------------ */

/* A hit box, in the actor's own frame: from its feet, facing -Z. It is the box from `from` to `to`,
 * or else everything within `radius` of the line between them. */
typedef struct {
    const char *name, *material;
    bool is_box;
    CaromVec3 from, to;
    double radius;
    double damage_scale;
} CaromPart;

typedef struct {
    CaromVec3 position; /* Of its feet. */
    double yaw_deg;
    double radius;
    double height; /* With CAROM_NONE, 1.8 or twice the radius, whichever is more. */
    double step_height, max_slope_deg, gravity_scale;
    double speed, jump_speed; /* For following a route. */
    bool kinematic;           /* It moves exactly as told, through the map and without gravity. */
    bool reports_hits;        /* With CAROM_EVENT_ACTOR_HIT: true. */
    CaromLayers layers;       /* Where it is hit. On WALL it blocks other actors. */
    const char *name, *material;
    const CaromPart *parts; /* If it has any, bullets and queries meet those alone. */
    size_t part_count;
    void *user;
} CaromActorDef;

typedef struct {
    CaromActorDef def;  /* As it is now. `parts` is NULL: see carom_actor_part. */
    CaromVec3 velocity; /* As it turned out, after walls, platforms and pushes. */
    bool grounded, swimming;
    bool arrived; /* At the end of a route that a script had it follow. */
} CaromActorInfo;

/* A hit whose id is 0 is none. */
typedef struct {
    CaromHit ground;     /* Under its feet. */
    CaromHit blocked_by; /* What stopped it or turned it aside in the last tick, */
    char reason[128];    /* and why. */
} CaromActorContacts;

CAROM_API CaromPart carom_default_part(void);
CAROM_API CaromActorDef carom_default_actor_def(void);
CAROM_API CaromActorId carom_actor_create(CaromWorld *world, const CaromActorDef *def,
                                          CaromError *error);
CAROM_API bool carom_actor_info(const CaromWorld *world, CaromActorId actor, CaromActorInfo *info,
                                CaromError *error);
CAROM_API bool carom_actor_contacts(const CaromWorld *world, CaromActorId actor,
                                    CaromActorContacts *contacts, CaromError *error);
CAROM_API bool carom_actor_part(const CaromWorld *world, CaromActorId actor, size_t number,
                                CaromPart *part, CaromError *error);

/* Sets the velocity that it tries to keep, until the next call. */
CAROM_API bool carom_actor_move(CaromWorld *world, CaromActorId actor, CaromVec3 velocity,
                                CaromError *error);
CAROM_API bool carom_actor_jump(CaromWorld *world, CaromActorId actor, double speed,
                                CaromError *error);

/* A push adds a knock, which lasts in the air and fades on the ground. A launch replaces any knock
 * and fall, as a jump pad does. */
CAROM_API bool carom_actor_push(CaromWorld *world, CaromActorId actor, CaromVec3 velocity,
                                CaromError *error);
CAROM_API bool carom_actor_launch(CaromWorld *world, CaromActorId actor, CaromVec3 velocity,
                                  CaromError *error);

/* These three take effect at once, and meet nothing on the way. */
CAROM_API bool carom_actor_place(CaromWorld *world, CaromActorId actor, CaromVec3 feet,
                                 CaromError *error);
CAROM_API bool carom_actor_turn(CaromWorld *world, CaromActorId actor, double yaw_deg,
                                CaromError *error);
CAROM_API bool carom_actor_pose(CaromWorld *world, CaromActorId actor, const CaromPart *parts,
                                size_t count, CaromError *error);

/* False, with `error` left alone, if there is no room for it to be so tall. */
CAROM_API bool carom_actor_resize(CaromWorld *world, CaromActorId actor, double height,
                                  CaromError *error);

/* ---- Volumes: water and triggers, which block nothing ---------------------------------------- */

typedef struct {
    CaromMesh *mesh; /* A closed one. */
    CaromVec3 position, rotation_deg;
    double drag;          /* Added to that of a bullet whose centre is inside. */
    double gravity_scale; /* Multiplies that of what is inside. */
    bool liquid;          /* Actors swim in it, and no wind blows there. */
    bool bullets;         /* Bullets notice it: true. */
    bool reports;         /* With CAROM_EVENT_ENTER and CAROM_EVENT_LEAVE: true. */
    const char *name;
    void *user;
} CaromVolumeDef;

CAROM_API CaromVolumeDef carom_default_volume_def(void);
CAROM_API CaromVolumeId carom_volume_create(CaromWorld *world, const CaromVolumeDef *def,
                                            CaromError *error);
CAROM_API bool carom_volume_place(CaromWorld *world, CaromVolumeId volume, CaromVec3 position,
                                  CaromVec3 rotation_deg, CaromError *error);
CAROM_API bool carom_volume_info(const CaromWorld *world, CaromVolumeId volume,
                                 CaromVolumeDef *info, CaromError *error);
CAROM_API bool carom_volume_contains(CaromWorld *world, CaromVolumeId volume, CaromVec3 point,
                                     CaromError *error);

/* ---- Queries --------------------------------------------------------------------------------- */

/* Equal distances go to whichever was made first. A NULL filter stands for the default. */
typedef struct {
    CaromLayers layers; /* SHOT; with a NULL filter, GROUND for the ground queries. */
    bool actors;        /* Actors are met: true. */
    bool backfaces;     /* The backs of triangles are met: true. */
    const CaromId *ignore;
    size_t ignore_count;
} CaromFilter;

typedef struct {
    const CaromHit *items;
    size_t count;
} CaromHits;

CAROM_API CaromFilter carom_default_filter(void);

CAROM_API bool carom_raycast(CaromWorld *world, CaromVec3 from, CaromVec3 to,
                             const CaromFilter *filter, CaromHit *hit, CaromError *error);
CAROM_API bool carom_blocked(CaromWorld *world, CaromVec3 from, CaromVec3 to,
                             const CaromFilter *filter, CaromError *error);

/* The highest surface at or below the point. */
CAROM_API bool carom_ground(CaromWorld *world, CaromVec3 point, const CaromFilter *filter,
                            CaromHit *hit, CaromError *error);

/* Moves the centre of an upright capsule. With a height of 0 it is a sphere. */
CAROM_API bool carom_sweep(CaromWorld *world, CaromVec3 from, CaromVec3 to, double radius,
                           double height, const CaromFilter *filter, CaromHit *hit,
                           CaromError *error);

/* Nearest first. These three succeed with an empty list if they find nothing. */
CAROM_API bool carom_raycast_all(CaromWorld *world, CaromVec3 from, CaromVec3 to,
                                 const CaromFilter *filter, CaromHits *hits, CaromError *error);

/* Each touched triangle or actor. Of a hit they fill in only what it was. */
CAROM_API bool carom_overlap_box(CaromWorld *world, CaromVec3 min, CaromVec3 max,
                                 const CaromFilter *filter, CaromHits *hits, CaromError *error);
CAROM_API bool carom_overlap_sphere(CaromWorld *world, CaromVec3 center, double radius,
                                    const CaromFilter *filter, CaromHits *hits, CaromError *error);

typedef struct {
    const CaromImpact *items;
    size_t count;
} CaromImpacts;

/* The actors that a blast would reach, nearest first. It hurts and pushes nobody. */
CAROM_API bool carom_blast(CaromWorld *world, CaromVec3 position, double radius,
                           const CaromFilter *filter, CaromImpacts *impacts, CaromError *error);

/* A batch answers many queries several times faster than single calls do. */
typedef struct CaromBatch CaromBatch;

typedef struct {
    CaromVec3 from, to;
} CaromSegment;

typedef struct {
    size_t count; /* The first so many segments are asked about. */
    bool ground;  /* Find the ground under each `from`, instead of casting to its `to`. */
    int threads;  /* At most so many; 0 for the number of cores. */
} CaromBatchQuery;

CAROM_API CaromBatch *carom_batch_create(size_t size, CaromError *error);
CAROM_API void carom_batch_destroy(CaromBatch *batch);

/* Copies segments into the batch, from the place `first` on. */
CAROM_API bool carom_batch_set(CaromBatch *batch, size_t first, const CaromSegment *segments,
                               size_t count, CaromError *error);

/* Sets `found` to the number of segments that hit. */
CAROM_API bool carom_batch_ask(CaromWorld *world, CaromBatch *batch, const CaromBatchQuery *query,
                               const CaromFilter *filter, size_t *found, CaromError *error);

/* The answer for one segment. If what it hit has been removed since, the hit has no names. */
CAROM_API bool carom_batch_hit(const CaromWorld *world, const CaromBatch *batch, size_t place,
                               CaromHit *hit, CaromError *error);

/* ---- Firing ---------------------------------------------------------------------------------- */

typedef struct {
    CaromVec3 position;
    CaromVec3 direction; /* Of any length but zero. */
    bool has_velocity;   /* Then `velocity` replaces `direction` and the rules' speed. */
    CaromVec3 velocity;
    CaromActorId owner; /* Is spared until the bullet has left it. */
    bool has_eye;       /* Then whatever lies between `eye` and `position` is hit at once. */
    CaromVec3 eye;
    bool has_target; /* Then `homing` steers towards `target`, or without one `target_point`. */
    CaromId target;
    CaromVec3 target_point;
    const CaromId *ignore; /* Bodies and actors that it passes through. */
    size_t ignore_count;
    /* Rules for this shot alone, or NULL. Those that differ from the projectile's keep their
     * values when that is changed. With them the projectile may be 0. */
    const CaromRules *rules;
    void *user;
} CaromShot;

CAROM_API CaromShot carom_default_shot(void);

/* Names a kind of projectile. A change reaches its bullets in flight on the next tick. */
CAROM_API CaromProjectileId carom_projectile_create(CaromWorld *world, const CaromRules *rules,
                                                    CaromError *error);
CAROM_API bool carom_projectile_change(CaromWorld *world, CaromProjectileId projectile,
                                       const CaromRules *rules, CaromError *error);

/* The tables that the copy points to last until the projectile is changed. */
CAROM_API bool carom_projectile_rules(const CaromWorld *world, CaromProjectileId projectile,
                                      CaromRules *rules, CaromError *error);

/* Fires every pellet of the shot, and returns the first. Those before a failure stay fired. */
CAROM_API CaromBulletId carom_fire(CaromWorld *world, CaromProjectileId projectile,
                                   const CaromShot *shot, CaromError *error);

/* Fires the shot from each `from` of the batch's first `count` segments towards its `to`. */
CAROM_API bool carom_fire_batch(CaromWorld *world, CaromProjectileId projectile,
                                const CaromShot *shot, const CaromBatch *batch, size_t count,
                                CaromError *error);

CAROM_API bool carom_bullet_info(CaromWorld *world, CaromBulletId bullet, CaromBulletInfo *info,
                                 CaromError *error);

/* How many of the coming ticks are certainly free of what stands still. 0 for a bad id. */
CAROM_API int64_t carom_bullet_countdown(CaromWorld *world, CaromBulletId bullet);

/* From a callback in mid-tick these apply at once to that event's bullet and to one that was just
 * fired, and to any other as the tick ends. */
CAROM_API bool carom_bullet_set_position(CaromWorld *world, CaromBulletId bullet,
                                         CaromVec3 position, CaromError *error);
CAROM_API bool carom_bullet_set_velocity(CaromWorld *world, CaromBulletId bullet,
                                         CaromVec3 velocity, CaromError *error);
CAROM_API bool carom_bullet_set_penetration(CaromWorld *world, CaromBulletId bullet, double left,
                                            CaromError *error);

/* A body or an actor; or else the point; or, with 0 and NULL, nothing. */
CAROM_API bool carom_bullet_set_target(CaromWorld *world, CaromBulletId bullet, CaromId target,
                                       const CaromVec3 *point, CaromError *error);

/* ---- Questions about a shot that is not fired ------------------------------------------------ */

typedef struct {
    const CaromVec3 *points; /* The start, the end of each tick, each contact, and the end. */
    size_t point_count;
    const CaromImpact *const *hits;
    size_t hit_count;
    CaromVec3 position, velocity; /* As it ends. */
    double time;                  /* Its age then. */
    double rest_time;             /* Its age when it first comes to rest, or CAROM_NONE. */
    CaromEndReason reason;        /* NOT_YET if it is still on its way after 100,000 ticks. */
} CaromPrediction;

/* What firing would do, less spread, if nothing moved. It changes nothing and reports no event.
 * The prediction is the caller's, and may outlive the world. */
CAROM_API CaromPrediction *carom_predict(CaromWorld *world, CaromProjectileId projectile,
                                         const CaromShot *shot, CaromError *error);
CAROM_API void carom_prediction_destroy(CaromPrediction *prediction);

typedef struct {
    CaromActorId actor; /* Its centre and its velocity. If 0, the two below. */
    CaromVec3 position, velocity;
} CaromTarget;

/* Unit directions, and the times of flight. Where there is only one way the two are equal. */
typedef struct {
    CaromVec3 low, high;
    double low_time, high_time;
} CaromAim;

/* Leads the target, and allows for drag, wind and thrust but not for walls, volumes or homing.
 * `rules` may be NULL, or replace those of the projectile. False, with `error` left alone, if the
 * bullet cannot get there before it ends. The high arc may outlast it even so. */
CAROM_API bool carom_aim(CaromWorld *world, CaromProjectileId projectile, const CaromRules *rules,
                         CaromVec3 from, const CaromTarget *target, CaromAim *aim,
                         CaromError *error);

/* ---- Snapshots ------------------------------------------------------------------------------- */

/* Saves all that decides the future. Meshes are shared, and bodies that have not changed cost
 * nothing. */
CAROM_API CaromSnapshotId carom_snapshot(CaromWorld *world, CaromError *error);

/* Goes back, or forward, to a snapshot, any number of times. What was alive then is alive again
 * under the same id, and what was made since is not. No event is reported. */
CAROM_API bool carom_restore(CaromWorld *world, CaromSnapshotId snapshot, CaromError *error);

/* The memory that the snapshot has to itself. 0 for a bad id. */
CAROM_API size_t carom_snapshot_bytes(const CaromWorld *world, CaromSnapshotId snapshot);
CAROM_API void carom_snapshot_destroy(CaromWorld *world, CaromSnapshotId snapshot);

#ifdef __cplusplus
}
#endif

#endif
