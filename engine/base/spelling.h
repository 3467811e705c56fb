/* Suggestions for a misspelt name. */
#pragma once

/* The word of `known`, which ends in NULL, that takes the fewest edits. NULL if none is near. */
const char *nearest_word(const char *word, const char *const known[]);
