/* How forgiving a throw is, and which throws differ. A throw's tolerance is the half angle of the
 * widest cone about its aim in which every shot that was tried arrives. */
#pragma once

#include "analysis/shot_trial.h"

/* Turns a shot that arrives to where it has the most room. Its tolerance is negative if the search
 * knew of that throw as the round began. */
Throw centre_throw(Marksman *marksman, Trial trial);

/* Leaves in the search's list as many different throws as are wanted, the most forgiving first. */
void choose_throws(Marksman *marksman);
