#include "index/tree.h"

enum { TRIANGLES_PER_ENTRY = 28 };

/* On each side, as a share of a square's width. */
#define MARGIN 0.18F

size_t lay_out_entries(Entries *entries, FloatBox bounds, size_t triangles) {
    Float4 size = bounds.max - bounds.min + FRAME_PADDING;
    float wanted = (float)triangles / TRIANGLES_PER_ENTRY;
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
