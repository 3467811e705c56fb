/* One step of the integration under drag or thrust, and how long it may be. */
#pragma once

#include "ballistics/flight.h"

/* Fills in a path of which the forces and the stride's start are set. A stride that has no length
 * yet is given one, and one that has comes out the same as it did then. */
void work_out_stride(Path *path);
