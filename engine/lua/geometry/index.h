#pragma once

#include "lua/geometry/queries.h"

/* The object holds an `Index *`. */
extern const ObjectType INDEX_TYPE;
extern const QueryTarget INDEX_QUERIES;

/* Its user values. All but the first belong to a script's strategy. */
enum { INDEX_MESH = 1, INDEX_CANDIDATES, INDEX_CELLS, INDEX_VISITED_CELLS };

/* The index lives as long as the value does. A script's strategy lives only as long as the value,
 * whoever retains the index. */
Index *check_index(Call call, int index, const char *what);

/* Sets `queries`, `cells_visited` and `triangle_tests` in the table on top of the stack. */
void set_tally_fields(lua_State *L, Tally tally);
