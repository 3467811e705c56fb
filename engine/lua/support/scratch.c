#include "lua/support/scratch.h"

#include <string.h>

#include "base/array.h"
#include "lua/module.h"
#include "lua/support/object.h"

static void free_items(void *array) {
    void *items;
    memcpy(&items, array, sizeof items);
    free(items);
}

static const ObjectType SCRATCH_TYPE = {
    .name = "scratch", .size = sizeof(ARRAY(char)), .destroy = free_items};

void *push_scratch_array(lua_State *L) {
    return push_object(L, &SCRATCH_TYPE);
}

void open_scratch(lua_State *L) {
    define_object_type(L, &SCRATCH_TYPE);
}
