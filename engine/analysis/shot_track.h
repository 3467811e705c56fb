/* A predicted flight as a few straight chords, for asking what it comes near. */
#pragma once

#include "analysis/zone.h"
#include "bullets/predict.h"

typedef struct {
    Vec3 from, to;
    double begin, end; /* World times. */
    double distance;   /* Flown by `from`. */
    double slack;      /* The flight is never further from the chord than this. */
    const FlightLeg *leg;
} TrackChord;

typedef ARRAY(TrackChord) Track;

/* Overwrites the track, which then points into the prediction's legs. False when memory runs out.
 */
bool track_follow(Track *track, const Prediction *prediction);

/* No less than the least distance between the chords and the zone, and close to that. */
double track_distance(const Track *track, const Zone *zone);

/* The world time at which a ball on the true flight first touches the zone, or INFINITY. */
double track_entry_time(const Track *track, const Zone *zone, double radius);
