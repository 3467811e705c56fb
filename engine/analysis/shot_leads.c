#include "analysis/shot_leads.h"

#include "analysis/shot_sight.h"

typedef struct {
    BoxProbe probe;
    Marksman *marksman;
    const Rules *rules;
    const Trial *shot;
    const TrackChord *chord;
} Offer;

static bool is_clearly_better(const Trial *lead, const Trial *best) {
    if (!arrives(*best)) return lead->score < 0.7 * best->score;
    if (!arrives(*lead)) return false;
    return lead->damage > 1.02 * best->damage ||
           (lead->damage >= best->damage && lead->time < 0.8 * best->time);
}

static bool is_wanted(const Target *target, const Trial *lead) {
    return lead->score <= atomic_load_explicit(&target->lead_score, memory_order_relaxed) &&
           is_clearly_better(lead, &target->best);
}

/* Ties go to the earlier turn, so the lead that is left does not depend on who came first. */
static void hand_in(const Marksman *marksman, Target *target, const Trial *lead) {
    while (atomic_exchange_explicit(&target->is_locked, true, memory_order_acquire)) continue;
    if (lead->score < target->lead.score ||
        (lead->score == target->lead.score && marksman->turn < target->lead_turn)) {
        target->lead = *lead;
        target->lead_turn = marksman->turn;
        atomic_store_explicit(&target->lead_score, lead->score, memory_order_relaxed);
    }
    atomic_store_explicit(&target->is_locked, false, memory_order_release);
}

static Trial harmful_lead(const Offer *offer, double damage, double world_time) {
    Trial lead = *offer->shot;
    lead.damage = damage;
    lead.time = world_time - offer->marksman->world->now;
    lead.score = score_of_harm(damage, lead.time);
    return lead;
}

static Trial lead_of_hit(const Offer *offer, const Target *target) {
    const TrackChord *chord = offer->chord;
    const CaromRules *values = &offer->rules->values;
    Vec3 nearest = edge_closest_point(chord->from, chord->to, zone_middle(&target->zone));
    double along = vec3_distance(chord->from, nearest);
    double share = along > 0 ? along / vec3_distance(chord->from, chord->to) : 0;
    double damage = values->damage * chord->leg->damage_share;
    if (offer->rules->falloff) damage *= curve_at(offer->rules->falloff, chord->distance + along);
    if (has_blast_damage(values) && (values->proximity > 0 || values->damage <= 0))
        damage = values->blast_damage * greater(1 - values->proximity / values->blast_radius, 0);
    return harmful_lead(offer, damage, chord->begin + share * (chord->end - chord->begin));
}

static void visit_beside_chord(BoxProbe *probe, BoxEntry *entry) {
    const Offer *offer = (Offer *)probe;
    Target *target = (Target *)entry;
    if (target == offer->marksman->target) return;
    const CaromRules *values = &offer->rules->values;
    Trial lead = *offer->shot;
    lead.score =
        zone_distance(&target->zone, probe->from, probe->to) - values->radius - values->proximity;
    if (lead.score > NEAR_ENOUGH) return;
    if (lead.score <= 0) lead = lead_of_hit(offer, target);
    if (is_wanted(target, &lead)) hand_in(offer->marksman, target, &lead);
}

static void visit_near_burst(BoxProbe *probe, BoxEntry *entry) {
    const Offer *offer = (Offer *)probe;
    Target *target = (Target *)entry;
    if (target == offer->marksman->target) return;
    const CaromRules *values = &offer->rules->values;
    double share = 1 - zone_point_distance(&target->zone, probe->from) / values->blast_radius;
    double known = greater(target->best.damage, -target->lead_score / 1.01);
    if (share <= 0 || share * values->blast_damage < known) return;
    Marksman *marksman = offer->marksman;
    Trial lead = harmful_lead(offer, share * values->blast_damage, marksman->prediction.end.time);
    if (!is_wanted(target, &lead)) return;
    Vec3 middle = zone_middle(&target->zone);
    Vec3 top = vec3(middle.x, zone_bounds(&target->zone).max.y, middle.z);
    if (!is_in_sight(marksman, probe->from, middle) && !is_in_sight(marksman, probe->from, top))
        return;
    /* Someone who stood in its way would have turned it aside, and it would burst elsewhere. */
    if (track_distance(&marksman->track, &target->zone) > values->radius + values->proximity)
        hand_in(marksman, target, &lead);
}

static void walk(Offer *offer, Vec3 from, Vec3 to, double reach,
                 void (*visit)(BoxProbe *probe, BoxEntry *entry)) {
    offer->probe = (BoxProbe){from, to, vec3_splat(reach), {RANGE_LAYER, RANGE_LAYER}, 1, visit};
    box_tree_walk(&offer->marksman->search->target_tree, &offer->probe);
}

typedef struct {
    BoxProbe probe;
    size_t count;
} Census;

static void count_target(BoxProbe *probe, BoxEntry *entry) {
    (void)entry;
    ((Census *)probe)->count++;
}

double share_of_turns_with_leads(ShotSearch *search) {
    enum { SAMPLES = 256, USUAL_NEIGHBOURS = 32 };
    if (!is_crowded(search)) return 1;
    Census census = {0};
    for (size_t i = 0; i < SAMPLES; i++) {
        Vec3 middle = zone_middle(&search->targets.items[i * search->targets.count / SAMPLES].zone);
        census.probe =
            (BoxProbe){middle, middle, vec3_splat(1), {RANGE_LAYER, RANGE_LAYER}, 1, count_target};
        box_tree_walk(&search->target_tree, &census.probe);
    }
    return lesser(1, (double)SAMPLES * USUAL_NEIGHBOURS / (double)census.count);
}

void offer_leads(Marksman *marksman, const Trial *shot) {
    const ShotSearch *search = marksman->search;
    if (search->target_tree.count == 0 || !marksman->offers_leads) return;
    Offer offer = {.marksman = marksman, .rules = search->request.rules, .shot = shot};
    const CaromRules *values = &offer.rules->values;
    double reach = values->radius + values->proximity + NEAR_ENOUGH;
    for (size_t i = 0; harms_on_its_way(values) && i < marksman->track.count; i++) {
        offer.chord = &marksman->track.items[i];
        walk(&offer, offer.chord->from, offer.chord->to, reach, visit_beside_chord);
    }
    Vec3 end = marksman->prediction.end.position;
    if (has_blast_damage(values) || (values->blast_radius > 0 && is_harmless(values)))
        walk(&offer, end, end, values->blast_radius, visit_near_burst);
}

Trial take_lead(Target *target) {
    Trial lead = target->lead;
    target->lead = NO_TRIAL;
    atomic_store_explicit(&target->lead_score, INFINITY, memory_order_relaxed);
    return is_clearly_better(&lead, &target->best) ? lead : NO_TRIAL;
}
