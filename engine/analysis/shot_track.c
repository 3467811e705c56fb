#include "analysis/shot_track.h"

#define CHORD_SAG 0.02
#define LONGEST_INTEGRATED_CHORD_SECONDS 0.2

/* Chords grow with the age of a leg, so that a fall of many minutes has few of them. */
#define CHORD_GROWTH 0.05

static bool follow_leg(Track *track, const FlightLeg *leg, double end, Vec3 end_position) {
    const Flight *flight = &leg->flight;
    bool is_integrated = flight_is_integrated(flight);
    double pull = vec3_length(flight->arc.acceleration);
    double shortest = pull > 0 ? sqrt(8 * CHORD_SAG / pull) : INFINITY;
    if (is_integrated) shortest = lesser(shortest, LONGEST_INTEGRATED_CHORD_SECONDS);
    FlightState from = flight_origin(flight);
    /* Most legs of a fast round are so short that their ends say all. */
    if (is_integrated && end > flight->start && end - flight->start < shortest / 2)
        return ARRAY_PUSH(track, (TrackChord){from.position, end_position, flight->start, end,
                                              from.distance, 2 * CHORD_SAG, leg});
    Path path;
    path_begin(&path, flight, &leg->forces);
    for (double begin = flight->start; begin < end;) {
        double until = begin + greater(shortest, CHORD_GROWTH * (begin - flight->start));
        if (until > end || until == begin) until = end;
        FlightState to = path_state_at(&path, until);
        Vec3 heading = vec3_normalized(vec3_sub(to.position, from.position));
        Vec3 turn = vec3_sub(to.velocity, from.velocity);
        if (vec3_dot(to.velocity, from.velocity) > 0) turn = vec3_reject(turn, heading);
        double slack = vec3_length(turn) * (until - begin) / 4 + CHORD_SAG;
        TrackChord chord = {from.position, to.position, begin, until, from.distance, slack, leg};
        if (!ARRAY_PUSH(track, chord)) return false;
        from = to;
        begin = until;
    }
    return true;
}

bool track_follow(Track *track, const Prediction *prediction) {
    track->count = 0;
    for (size_t i = 0; i < prediction->legs.count; i++) {
        const FlightLeg *leg = &prediction->legs.items[i];
        bool is_last = i + 1 == prediction->legs.count;
        FlightState end = is_last ? prediction->end : flight_origin(&leg[1].flight);
        if (!follow_leg(track, leg, end.time, end.position)) return false;
    }
    return true;
}

static bool is_within(const TrackChord *chord, const Zone *zone, double distance) {
    Box around = box_padded(zone->core, vec3_splat(zone->radius + distance));
    return box_touches(around, box_between(chord->from, chord->to));
}

/* From the end, which is most often the nearest part. */
double track_distance(const Track *track, const Zone *zone) {
    double least = INFINITY;
    for (size_t i = track->count; i-- > 0;) {
        const TrackChord *chord = &track->items[i];
        if (is_within(chord, zone, least))
            least = lesser(least, zone_distance(zone, chord->from, chord->to));
    }
    return least;
}

static double chord_entry_time(const TrackChord *chord, const Primitive *solid, double radius) {
    Path path;
    path_begin(&path, &chord->leg->flight, &chord->leg->forces);
    for (double time = chord->begin; time < chord->end;) {
        path_seek(&path, time);
        Flight arc = path_arc(&path, time);
        ArcQuery query = {arc.arc, time - arc.start, lesser(arc.end, chord->end) - arc.start,
                          radius, false};
        if (primitive_clearance(solid, arc_position(&arc.arc, query.begin), radius) < 0)
            return time;
        ArcContact contact;
        if (arc_meets_primitive(&query, solid, &contact)) return arc.start + contact.time;
        time = arc.end;
    }
    return INFINITY;
}

double track_entry_time(const Track *track, const Zone *zone, double radius) {
    Primitive solid = zone_solid(zone);
    for (size_t i = 0; i < track->count; i++) {
        const TrackChord *chord = &track->items[i];
        if (!is_within(chord, zone, radius + chord->slack)) continue;
        double time = chord_entry_time(chord, &solid, radius);
        if (time < INFINITY) return time;
    }
    return INFINITY;
}
