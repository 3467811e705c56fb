/* One flight tells of every target that it passes or bursts near, which is what makes a map of
 * thousands cheap. What it would do to each is only estimated, since nobody stood there to change
 * its course. So it is a lead, which that target tries for itself in the next round. */
#pragma once

#include "analysis/shot_trial.h"

/* A flight that passes this near is worth nudging. */
#define NEAR_ENOUGH 0.3

/* Where targets stand closer than a map of a level needs, each flight passes more of them. Only
 * this share of the turns may then offer leads, or the work would grow with the square of their
 * number. */
double share_of_turns_with_leads(ShotSearch *search);

/* Offers the flight that the marksman has just predicted. */
void offer_leads(Marksman *marksman, const Trial *shot);

/* Between rounds: the better of the target's best shot and its lead. */
static inline const Trial *known_shot(const Target *target) {
    return target->lead.score < target->best.score ? &target->lead : &target->best;
}

/* Between rounds. NO_TRIAL if no lead is clearly better than the target's best. */
Trial take_lead(Target *target);
