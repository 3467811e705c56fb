#include "import/name_table.h"

#include "base/hash.h"

static bool matches(const NameEntry *entry, uint32_t scope, Span name) {
    return entry->scope == scope && entry->name.length == name.length &&
           !memcmp(entry->name.start, name.start, name.length);
}

static NameEntry *slot_for(const NameTable *table, uint32_t scope, Span name) {
    uint64_t hash = hash_scramble(scope);
    for (size_t i = 0; i < name.length; i++)
        hash = hash_integer(hash, (unsigned char)name.start[i]);
    for (;; hash++) {
        NameEntry *slot = &table->slots[hash & (table->capacity - 1)];
        if (!slot->name.start || matches(slot, scope, name)) return slot;
    }
}

static bool grow(NameTable *table) {
    NameTable grown = {.count = table->count,
                       .capacity = table->capacity ? 2 * table->capacity : 16};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < table->capacity; i++) {
        NameEntry entry = table->slots[i];
        if (entry.name.start) *slot_for(&grown, entry.scope, entry.name) = entry;
    }
    free(table->slots);
    *table = grown;
    return true;
}

uint32_t *name_table_number(NameTable *table, uint32_t scope, Span name, Error *error) {
    if (2 * table->count >= table->capacity && !grow(table)) {
        fail_memory(error);
        return NULL;
    }
    if (!name.length) name = span_of("");
    NameEntry *slot = slot_for(table, scope, name);
    if (!slot->name.start) {
        *slot = (NameEntry){name, scope, 0};
        table->count++;
    }
    return &slot->number;
}

uint32_t name_table_find(const NameTable *table, uint32_t scope, Span name) {
    return table->count ? slot_for(table, scope, name)->number : 0;
}

void name_table_free(NameTable *table) {
    free(table->slots);
    *table = (NameTable){0};
}
