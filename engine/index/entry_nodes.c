#include "index/tree.h"

enum { TRIANGLES_PER_ENTRY = 28 };

/* On each side, as a share of a square's width. */
#define MARGIN 0.18F

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Where nearly all of the triangles are, by a sample. A level often stands on a vast, bare plain.
 */
static FloatBox busy_part(const Mesh *mesh, const IndexFrame *frame) {
    enum { SAMPLES = 96, STRAYS = 2 };
    FloatBox bounds = frame_box(frame, mesh->bounds);
    for (int axis = 0; axis < 3; axis += 2) {
        float places[SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++) {
            size_t triangle =
                (size_t)((uint64_t)(uint32_t)(i * 0x9e3779b9) * mesh->faces.count >> 32);
            places[i] = frame_corner(frame, mesh, triangle, 0)[axis];
        }
        qsort(places, SAMPLES, sizeof *places, compare_floats);
        float low = places[STRAYS], high = places[SAMPLES - 1 - STRAYS], room = (high - low) / 4;
        bounds.min[axis] = greater_float(bounds.min[axis], low - room);
        bounds.max[axis] = lesser_float(bounds.max[axis], high + room);
    }
    return bounds;
}

size_t lay_out_entries(Entries *entries, const Mesh *mesh, const IndexFrame *frame) {
    FloatBox bounds = busy_part(mesh, frame);
    Float4 size = bounds.max - bounds.min + FRAME_PADDING;
    float wanted = (float)mesh->faces.count / TRIANGLES_PER_ENTRY;
    float step =
        greater_float(sqrtf(size[0] * size[2] / wanted), greater_float(size[0], size[2]) / wanted);
    Float4 counts = {greater_float(roundf(size[0] / step), 1), 1,
                     greater_float(roundf(size[2] / step), 1), 1};
    *entries = (Entries){.origin = bounds.min,
                         .per_step = counts / size,
                         .last = counts - 1,
                         .margin = {MARGIN * step, INFINITY, MARGIN * step, INFINITY},
                         .width = (uint32_t)counts[0]};
    return (size_t)counts[0] * (size_t)counts[2];
}

/* A bit for each of the node's boxes that the zone touches. */
static unsigned slots_in_zone(const NodePlan *plan, FloatBox zone) {
    unsigned slots = 0;
    for (int first = 0; first < NODE_WIDTH; first += 4) {
        Float4 planes[6];
        for (int plane = 0; plane < 6; plane++)
            memcpy(&planes[plane], plan->planes + plane * NODE_WIDTH + first, sizeof *planes);
        Int4 touches = (planes[0] <= zone.max[0]) & (planes[3] >= zone.min[0]) &
                       (planes[2] <= zone.max[2]) & (planes[5] >= zone.min[2]);
        slots |= int4_bits(touches) << first;
    }
    return slots & ((1U << plan->count) - 1);
}

static void take_slots(NodePlan *entry, const NodePlan *source, unsigned slots) {
    for (; slots; slots &= slots - 1) {
        int slot = __builtin_ctz(slots);
        plan_box(entry, entry->count, slot_box(source->planes, slot));
        entry->children[entry->count++] = source->children[slot];
    }
}

/* Replaces the slot with those of its children that touch the zone, if there is room. */
static bool open_slot(NodePlan *entry, int slot, const NodePlan plans[], FloatBox zone) {
    if (entry->children[slot] >= TREE_LEAF) return false;
    const NodePlan *child = &plans[entry->children[slot]];
    unsigned slots = slots_in_zone(child, zone);
    if (entry->count - 1 + __builtin_popcount(slots) > NODE_WIDTH) return false;
    entry->count--;
    plan_box(entry, slot, slot_box(entry->planes, entry->count));
    entry->children[slot] = entry->children[entry->count];
    take_slots(entry, child, slots);
    return true;
}

NodePlan plan_entry(const Entries *entries, const NodePlan plans[], size_t number) {
    size_t row = number / entries->width, column = number % entries->width;
    Float4 square = {(float)column, 0, (float)row};
    FloatBox zone = {entries->origin + square / entries->per_step,
                     entries->origin + (square + 1) / entries->per_step};
    zone = float_box_padded(zone, entries->margin + FRAME_PADDING);
    for (int axis = 0; axis < 3; axis += 2) { /* The outermost squares serve all that is beyond. */
        if (square[axis] == 0) zone.min[axis] = -INFINITY;
        if (square[axis] == entries->last[axis]) zone.max[axis] = INFINITY;
    }

    /* Passing over the slots again and again opens them a level at a time. */
    NodePlan entry = {0};
    take_slots(&entry, plans, slots_in_zone(plans, zone));
    for (bool opened = true; opened;) {
        opened = false;
        for (int slot = entry.count - 1; slot >= 0; slot--)
            opened |= open_slot(&entry, slot, plans, zone);
    }
    return entry;
}
