/* The `draw` that a scenario is handed: a canvas and the view of its present frame. */
#pragma once

#include "lua/support/object.h"
#include "render/overlay.h"
#include "render/scenery.h"

typedef struct {
    Canvas canvas;
    Scenery scenery;
    Png png; /* It is kept here, so that an error of Lua's cannot leak it. */
    View world_view;
    View view; /* The same, unless it is drawing in a body's coordinates. */
    double line_width;
    bool on_top;
} Draw;

extern const ObjectType DRAW_TYPE;

/* The first argument. */
Draw *check_draw(Call call);

Pen draw_pen(Draw *draw, Color color);
