/* A hash table from a scope and a name to a number. Zeroed, it is empty. */
#pragma once

#include <stdint.h>

#include "import/bytes.h"

typedef struct {
    Span name; /* Borrowed. A slot is free while `start` is NULL. */
    uint32_t scope, number;
} NameEntry;

typedef struct {
    NameEntry *slots;
    size_t count, capacity;
} NameTable;

/* Where the name's number is kept, until the next call. It is 0 for a name that is new. NULL if
 * memory runs out. */
uint32_t *name_table_number(NameTable *table, uint32_t scope, Span name, Error *error);

/* 0 for a name that is not there. */
uint32_t name_table_find(const NameTable *table, uint32_t scope, Span name);

void name_table_free(NameTable *table);
