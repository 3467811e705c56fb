/* A hash table from 64-bit keys to numbers. Zeroed, it is empty. */
#pragma once

#include <stddef.h>

#include "base/hash.h"

typedef struct {
    uint64_t key;
    uint32_t number;
    uint32_t is_used;
} KeySlot;

typedef struct {
    KeySlot *slots;
    size_t count, capacity;
} KeyTable;

/* Where the key's number is kept, until the next call: 0 for a new key. NULL if memory runs out. */
uint32_t *key_table_number(KeyTable *table, uint64_t key);

/* 0 for a key that is not there. */
uint32_t key_table_find(const KeyTable *table, uint64_t key);

void key_table_free(KeyTable *table);
