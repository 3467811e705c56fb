#include "analysis/key_table.h"

#include <stdbool.h>
#include <stdlib.h>

/* The key's slot, or the free one where it belongs. */
static KeySlot *slot_for(const KeyTable *table, uint64_t key) {
    for (size_t at = hash_scramble(key);; at++) {
        KeySlot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->is_used || slot->key == key) return slot;
    }
}

static bool grow(KeyTable *table) {
    KeyTable larger = {.count = table->count, .capacity = table->count ? 2 * table->capacity : 64};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].is_used) *slot_for(&larger, table->slots[i].key) = table->slots[i];
    free(table->slots);
    *table = larger;
    return true;
}

uint32_t *key_table_number(KeyTable *table, uint64_t key) {
    if (2 * table->count >= table->capacity && !grow(table)) return NULL;
    KeySlot *slot = slot_for(table, key);
    if (!slot->is_used) {
        *slot = (KeySlot){.key = key, .is_used = true};
        table->count++;
    }
    return &slot->number;
}

uint32_t key_table_find(const KeyTable *table, uint64_t key) {
    return table->count ? slot_for(table, key)->number : 0;
}

void key_table_free(KeyTable *table) {
    free(table->slots);
    *table = (KeyTable){0};
}
