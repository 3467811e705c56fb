/* Lua userdata. Each begins with a pointer to its ObjectType, so checking an argument takes one
 * comparison instead of a look-up of metatables. */
#pragma once

#include "lua/support/call.h"

typedef struct {
    void *start;
    size_t size;
} Block;

enum { OBJECT_BLOCK_LIMIT = 4 };

typedef struct {
    const char *name;
    size_t size;
    int user_values;
    const luaL_Reg *methods, *metamethods; /* Either may be NULL. */

    /* The names of the fields, ending in NULL, and what pushes or assigns the one so numbered.
     * The object is at stack index 1 and the value to assign at 3. `set` may be NULL, and returns
     * false for a field that is read-only. */
    const char *const *fields;
    void (*get)(lua_State *L, void *object, int field);
    bool (*set)(lua_State *L, void *object, int field);

    /* For an object that scripts can change and no world's snapshot holds: lists the memory that it
     * owns, which must never move, and returns how many blocks that is. Rewinding saves them with
     * the object and its user values. NULL for any other. */
    int (*changing_memory)(void *object, Block blocks[OBJECT_BLOCK_LIMIT]);

    /* May be NULL. It must cope with a zeroed object. */
    void (*destroy)(void *object);
} ObjectType;

/* Makes the metatable, and sets `native[type->name]` to the table of methods, to which Carom's
 * scripts may add. The native table is on top of the stack. */
void define_object_type(lua_State *L, const ObjectType *type);

/* Pushes a zeroed object. Make it before the resource that it will own, so that no error in
 * between can leak that. */
void *push_object(lua_State *L, const ObjectType *type);

/* The collector sees only the small object, so tell it what the resource behind one weighs. */
void report_memory(lua_State *L, size_t bytes);

typedef struct {
    const ObjectType *type; /* NULL once destroyed, in case a finaliser revives the object. */
    uint64_t birth;         /* See next_birth. */
} ObjectHeader;

/* Numbers objects and tables in the order of their making, which `pairs` follows. */
uint64_t next_birth(void);

/* NULL if the value is no object, or a destroyed one. */
const ObjectType *object_type(lua_State *L, int index);

/* NULL if the value is anything else. */
static inline void *test_object(lua_State *L, int index, const ObjectType *type) {
    ObjectHeader *header = lua_touserdata(L, index);
    bool matches = header && lua_rawlen(L, index) > sizeof *header && header->type == type;
    return matches ? header + 1 : NULL;
}

void *check_object(Call call, int index, const char *what, const ObjectType *type);
