#pragma once

#include "bullets/rules.h"
#include "lua/draw/draw.h"

Color bullet_color(const Rules *rules);
