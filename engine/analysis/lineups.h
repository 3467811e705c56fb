/* How forgiving a throw is, and which throws differ. A throw's tolerance is the half angle of the
 * widest cone about its aim in which every shot that was tried arrives. */
#pragma once

#include "analysis/shot_trial.h"

/* Whether the search has had enough of the throw that this shot is one of. */
bool is_known_throw(const ShotSearch *search, const Trial *trial);

/* Turns a shot that arrives to where it has the most room. */
Throw centre_throw(Marksman *marksman, Trial trial);

/* Between rounds: adds it to the search's list, unless that has better versions. */
void keep_throw(ShotSearch *search, Throw throw);

/* Leaves in the search's list as many different throws as are wanted, the most forgiving first. */
void choose_throws(Marksman *marksman);
