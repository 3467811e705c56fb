/* One flight tells of every target that it passes or bursts near, which is what makes a map of
 * thousands cheap. What it would do to each is only estimated, since nobody stood there to change
 * its course. So it is a lead, which that target tries for itself in the next round. */
#pragma once

#include "analysis/shot_trial.h"

/* Offers the flight that the marksman has just predicted. */
void offer_leads(Marksman *marksman, const Trial *shot);

/* Between rounds. NO_TRIAL if no lead is clearly better than the target's best. */
Trial take_lead(Target *target);
