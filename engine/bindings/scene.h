#pragma once

#include "bindings/draw.h"
#include "world/bullets/rules.h"

Color bullet_color(const Rules *rules);
