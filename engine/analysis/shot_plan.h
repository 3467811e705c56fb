/* Which turns a round of the search for shots has. */
#pragma once

#include "analysis/shot_search.h"

/* A search for harm has no more than these: one in which every target takes a plain shot, twelve
 * that share out the search's shots, and two that only try the leads that are left. */
enum { OPEN_ROUNDS = 12, HARM_ROUNDS = 1 + OPEN_ROUNDS + 2 };

/* How many shots a search for harm takes unless it is told. */
int64_t shots_for_harm(const CaromRules *rules, size_t target_count);

/* Fills the search's empty list of turns. It leaves that empty once the search is done. */
void plan_round(ShotSearch *search);
