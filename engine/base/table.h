/* A hash table that gives a number for a key, or for a key and a name. Zeroed, it is empty. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/slice.h"

typedef struct {
    uint64_t key;
    Slice name; /* Borrowed. A slot is free while `start` is NULL. */
    uint32_t number;
} TableSlot;

typedef struct {
    TableSlot *slots;
    size_t count, capacity;
} HashTable;

/* Both return where the number is kept, until the next call. It is 0 for an entry that is new. They
 * return NULL if memory runs out. */
uint32_t *table_number(HashTable *table, uint64_t key);
uint32_t *table_number_of_name(HashTable *table, uint64_t key, Slice name, Error *error);

/* Both return 0 for an entry that is not there. */
uint32_t table_find(const HashTable *table, uint64_t key);
uint32_t table_find_name(const HashTable *table, uint64_t key, Slice name);

void table_free(HashTable *table);
