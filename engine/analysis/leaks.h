/* The ways out of a roofed map. */
#pragma once

#include "analysis/cracks.h"
#include "analysis/interior.h"

/* A ray that starts inside and ends outside. */
typedef struct {
    Vec3 from, direction;
    double doubt;   /* The lower, the surer it is that `from` is inside. */
    double spacing; /* How far apart such rays through one hole may be. */
    uint32_t order; /* Breaks ties. */
    bool is_from_eye;
    bool is_in_the_open; /* It leaves by a wide sky. Set as leaks are reported. */
} Outbound;

typedef struct {
    const Interior *interior;
    ARRAY(Outbound) through_cracks;
    HashTable cracks; /* The places on rims that have a ray in that list. */
} LeakSearch;

/* Keeps the line if it starts inside. */
void leaks_consider(LeakSearch *search, const RimLine *line);

/* Adds a finding for each hole, the surest first, and frees the search. If no shot leaves in a
 * straight line but one can by bouncing, it adds an indirect leak and fills `way_out`. */
void leaks_report(LeakSearch *search, PointList *way_out);
