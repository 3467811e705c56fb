#pragma once

#include "lua/support/call.h"
#include "render/color.h"

/* A name, "#rrggbb", "#rrggbbaa" or {r, g, b, a}. Nil yields `fallback`. */
Color check_color(Call call, int index, Color fallback);
