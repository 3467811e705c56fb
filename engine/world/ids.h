/* Ids: a type, a stamp and a slot in one number. The slot says where to look, and the stamp is
 * never used twice, so an id of something that is gone finds nothing. */
#pragma once

#include "base/array.h"
#include "base/error.h"

enum { ID_SLOT_BITS = 24, ID_STAMP_BITS = 37 };

typedef struct {
    CaromId id;
    void
        *thing; /* NULL in a vacant slot, whose `id` is then the next vacant one's number plus 1. */
} IdSlot;

/* Zeroed, it is empty. Bullets and projectiles take their stamps here, but have slots of their own.
 */
typedef struct {
    ARRAY(IdSlot) slots;
    uint64_t first_vacant; /* Plus 1. */
    uint64_t last_stamp;
} Ids;

static inline CaromType id_type(CaromId id) {
    return (CaromType)(id >> (ID_SLOT_BITS + ID_STAMP_BITS));
}

static inline uint32_t id_slot(CaromId id) {
    return id & ((1U << ID_SLOT_BITS) - 1);
}

static inline CaromId id_make(Ids *ids, CaromType type, size_t slot) {
    uint64_t stamp = ++ids->last_stamp & (((uint64_t)1 << ID_STAMP_BITS) - 1);
    return ((uint64_t)type << ID_STAMP_BITS | stamp) << ID_SLOT_BITS | slot;
}

/* NULL if the id is stale, or not of this table. */
static inline void *ids_find(const Ids *ids, CaromId id) {
    if (id_slot(id) >= ids->slots.count) return NULL;
    const IdSlot *slot = &ids->slots.items[id_slot(id)];
    return slot->id == id ? slot->thing : NULL;
}

/* 0 when memory runs out. */
static inline CaromId ids_add(Ids *ids, CaromType type, void *thing) {
    if (!ids->first_vacant) {
        if (ids->slots.count >> ID_SLOT_BITS || !ARRAY_PUSH(&ids->slots, (IdSlot){0})) return 0;
        ids->first_vacant = ids->slots.count;
    }
    size_t slot = ids->first_vacant - 1;
    ids->first_vacant = ids->slots.items[slot].id;
    ids->slots.items[slot] = (IdSlot){id_make(ids, type, slot), thing};
    return ids->slots.items[slot].id;
}

static inline void ids_remove(Ids *ids, CaromId id) {
    ids->slots.items[id_slot(id)] = (IdSlot){ids->first_vacant, NULL};
    ids->first_vacant = id_slot(id) + 1;
}
