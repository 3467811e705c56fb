/* What a countdown cannot know: things that move, edits to the map, and changed rules. */
#pragma once

#include "bullets/stage.h"

/* As a tick begins, brings forward the bullets that any of those may concern. Where there are
 * none, it touches no bullet. */
void disturb_bullets(const Stage *stage);
