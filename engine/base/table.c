#include "base/table.h"

#include <stdlib.h>

#include "base/hash.h"

static const Slice NO_NAME = {"", 0};

/* The entry's slot, or the free one where it belongs. */
static TableSlot *slot_for(const HashTable *table, uint64_t key, Slice name) {
    uint64_t hash = hash_scramble(key);
    for (size_t i = 0; i < name.length; i++)
        hash = hash_integer(hash, (unsigned char)name.start[i]);
    for (;; hash++) {
        TableSlot *slot = &table->slots[hash & (table->capacity - 1)];
        if (!slot->name.start || (slot->key == key && slice_equal(slot->name, name))) return slot;
    }
}

static bool grow(HashTable *table) {
    HashTable grown = {.count = table->count,
                       .capacity = table->capacity ? 2 * table->capacity : 16};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < table->capacity; i++) {
        TableSlot entry = table->slots[i];
        if (entry.name.start) *slot_for(&grown, entry.key, entry.name) = entry;
    }
    free(table->slots);
    *table = grown;
    return true;
}

static uint32_t *find_or_add(HashTable *table, uint64_t key, Slice name) {
    if (2 * table->count >= table->capacity && !grow(table)) return NULL;
    TableSlot *slot = slot_for(table, key, name);
    if (!slot->name.start) {
        *slot = (TableSlot){key, name.length ? name : NO_NAME, 0};
        table->count++;
    }
    return &slot->number;
}

uint32_t *table_number(HashTable *table, uint64_t key) {
    return find_or_add(table, key, NO_NAME);
}

uint32_t *table_number_of_name(HashTable *table, uint64_t key, Slice name, Error *error) {
    uint32_t *number = find_or_add(table, key, name);
    if (!number) fail_memory(error);
    return number;
}

uint32_t table_find(const HashTable *table, uint64_t key) {
    return table_find_name(table, key, NO_NAME);
}

uint32_t table_find_name(const HashTable *table, uint64_t key, Slice name) {
    return table->count ? slot_for(table, key, name)->number : 0;
}

void table_free(HashTable *table) {
    free(table->slots);
    *table = (HashTable){0};
}
