#include "lua/draw/color.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static const char *const NAMES[] = {"white",  "black",   "grey",  "gray",  "red",
                                    "orange", "yellow",  "green", "cyan",  "blue",
                                    "purple", "magenta", "pink",  "brown", NULL};

/* Chosen to stand out both on pale surfaces and against the sky. */
static const Color NAMED[] = {0xffffff, 0x000000, 0x80868e, 0x80868e, 0xf0372f, 0xff8c1a, 0xffd23f,
                              0x2fbf5b, 0x22c7e0, 0x2f7bf5, 0x9a5cf0, 0xe640c8, 0xff86b0, 0x96643c};

_Static_assert(COUNT_OF(NAMES) == COUNT_OF(NAMED) + 1, "each name has a colour");

#define OPAQUE 0xff000000U

static Color color_from_hex(Call call, const char *text) {
    size_t digits = strspn(text + 1, "0123456789abcdefABCDEF");
    if (text[1 + digits] || (digits != 6 && digits != 8))
        call_fail(call, "'color' must look like \"#ff8000\", not \"%.40s\"", text);
    Color value = (Color)strtoul(text + 1, NULL, 16);
    return digits == 6 ? value | OPAQUE : value >> 8 | value << 24;
}

static Color color_from_table(Call call, int index) {
    static const char *const what[] = {"color[1]", "color[2]", "color[3]", "color[4]"};
    float parts[4] = {0, 0, 0, 1};
    for (int i = 0; i < 4; i++) {
        if (lua_rawgeti(call.L, index, i + 1) != LUA_TNIL || i < 3)
            parts[i] = (float)clamp(check_number(call, -1, what[i]), 0, 1);
        lua_pop(call.L, 1);
    }
    return color_from_rgba(parts[0], parts[1], parts[2], parts[3]);
}

Color check_color(Call call, int index, Color fallback) {
    if (lua_isnoneornil(call.L, index)) return fallback;
    if (lua_istable(call.L, index)) return color_from_table(call, index);
    if (lua_type(call.L, index) != LUA_TSTRING)
        call_fail_type(call, index, "color", "a name, \"#rrggbb\" or {r, g, b, a}");
    const char *text = lua_tostring(call.L, index);
    if (text[0] == '#') return color_from_hex(call, text);
    return NAMED[check_choice(call, index, "color", NAMES)] | OPAQUE;
}
