/* What a script is told about each spot that can be reached. */
#pragma once

#include "analysis/nav_times.h"

typedef struct {
    uint32_t spot;
    double time;
    uint32_t parent;    /* The report of the spot before it, which comes earlier. Or NO_INDEX. */
    uint32_t component; /* From 0. Spots that can reach each other share one. */
    uint32_t fall;      /* One of the graph's, or NO_INDEX. */
    bool is_trapped;    /* Nothing leads out of its component, not even to death. */
} SpotReport;

typedef ARRAY(SpotReport) SpotReports;

/* Fills an empty list, soonest first. False if memory runs out. */
bool report_spots(const NavGraph *graph, const NavTimes *times, SpotReports *reports);
