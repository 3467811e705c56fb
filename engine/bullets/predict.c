#include "bullets/predict.h"

#include "ballistics/aim.h"
#include "bullets/events.h"
#include "bullets/launch.h"
#include "bullets/step.h"

typedef struct {
    Observer observer;
    Ledger ledger;
    Prediction *prediction;
} Rehearsal;

static void add_point(Rehearsal *rehearsal, Vec3 point) {
    Prediction *prediction = rehearsal->prediction;
    if (prediction->wants_points)
        rehearsal->ledger.out_of_memory |= !ARRAY_PUSH(&prediction->points, point);
}

static void observe(Observer *self, const Bullet *bullet, const CaromEvent *event) {
    (void)bullet;
    Rehearsal *rehearsal = (Rehearsal *)self;
    Prediction *prediction = rehearsal->prediction;
    if (event->kind == CAROM_EVENT_REST)
        prediction->rest_time = lesser(prediction->rest_time, event->time);
    if (event->kind != CAROM_EVENT_HIT) return;
    add_point(rehearsal, vec3_in(event->impact->hit.center));
    CaromImpact *hit = impact_copy(event->impact);
    if (hit && ARRAY_PUSH(&prediction->hits, hit)) return;
    free(hit);
    rehearsal->ledger.out_of_memory = true;
}

static void add_leg(Observer *self, const Bullet *bullet, const Forces *forces) {
    Rehearsal *rehearsal = (Rehearsal *)self;
    FlightLeg leg = {bullet->flight, *forces, bullet->extras ? bullet->extras->damage_share : 1};
    rehearsal->ledger.out_of_memory |= !ARRAY_PUSH(&rehearsal->prediction->legs, leg);
}

/* The ends of the ticks from the context's on, up to the one in which the bullet is next due. */
static int64_t coast(Rehearsal *rehearsal, const StepContext *step, Bullet *bullet, int64_t last) {
    int64_t next = bullet->due > step->tick ? bullet->due : step->tick + 1;
    if (next > last) next = last + 1;
    if (!rehearsal->prediction->wants_points) return next;
    Path path;
    bullet_path(step, bullet, &path);
    for (int64_t tick = step->tick; tick < next; tick++) {
        double time = world_time_at(step->world, tick);
        path_seek(&path, time);
        Flight arc = path_arc(&path, time);
        add_point(rehearsal, arc_position(&arc.arc, time - arc.start));
    }
    return next;
}

static void rehearse(Rehearsal *rehearsal, StepContext *step, Bullet *bullet) {
    int64_t last = step->tick + PREDICTION_TICK_LIMIT - 1;
    add_point(rehearsal, bullet->flight.arc.origin);
    while (step->tick <= last && !rehearsal->ledger.out_of_memory) {
        bullet_begin_tick(step, bullet);
        if (!bullet_fly(step, bullet, 0)) break;
        step_go_to_tick(step, coast(rehearsal, step, bullet, last));
    }
    Prediction *prediction = rehearsal->prediction;
    prediction->reason = bullet->end_reason;
    prediction->end = bullet_state(step, bullet, bullet->end_reason ? 0 : step->begin);
    if (bullet->end_reason && bullet->end_reason != CAROM_END_HIT)
        add_point(rehearsal, prediction->end.position);
}

static void clear(Prediction *prediction) {
    while (prediction->hits.count > 0) free(prediction->hits.items[--prediction->hits.count]);
    prediction->points.count = prediction->legs.count = 0;
    prediction->rest_time = INFINITY;
}

bool bullets_predict(Bullets *bullets, Rules *rules, const CaromShot *shot, Prediction *prediction,
                     Error *error) {
    clear(prediction);
    Rehearsal rehearsal = {.observer.event = observe, .prediction = prediction};
    if (prediction->wants_legs) rehearsal.observer.launch = add_leg;
    StepContext step = rehearsal_context(bullets, &rehearsal.ledger);
    step.observer = &rehearsal.observer;
    Bullet bullet = {0};
    bool begun = bullet_begin(&step, &bullet, 0, rules, shot, NULL);
    if (begun) rehearse(&rehearsal, &step, &bullet);
    extras_free(bullet.extras);
    return (begun && !rehearsal.ledger.out_of_memory) || fail_memory(error);
}

void prediction_free(Prediction *prediction) {
    clear(prediction);
    ARRAY_FREE(&prediction->points);
    ARRAY_FREE(&prediction->legs);
    ARRAY_FREE(&prediction->hits);
}

bool bullets_aim(Bullets *bullets, Rules *rules, Vec3 from, Vec3 target, Vec3 target_velocity,
                 CaromAim *aim) {
    StepContext step = rehearsal_context(bullets, &(Ledger){0});
    Forces before_decay, after_decay;
    bullet_forces(&step, &(Bullet){.rules = rules}, &before_decay);
    bullet_forces(&step, &(Bullet){.rules = rules, .decayed = true}, &after_decay);
    return aim_at(&rules->values, &before_decay, &after_decay, vec3_sub(target, from),
                  target_velocity, aim);
}
