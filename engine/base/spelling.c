#include "base/spelling.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>

enum { LETTERS_COMPARED = 48 };

static int least(int a, int b) {
    return a < b ? a : b;
}

/* Levenshtein's distance, ignoring case. */
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, LETTERS_COMPARED), columns = (int)strnlen(b, LETTERS_COMPARED);
    int row[LETTERS_COMPARED + 1];
    for (int j = 0; j <= LETTERS_COMPARED; j++) row[j] = j;
    for (int i = 1; i <= rows; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= columns; j++) {
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int replaced = diagonal + differs;
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

/* In half edits. A word that is part of the other ("gravity" for "gravity_scale") is nearer than
 * any two edits. */
static int unlikeness(const char *word, const char *candidate) {
    int edits = 2 * edit_distance(word, candidate);
    bool is_part = (strlen(word) > 2 && strstr(candidate, word)) ||
                   (strlen(candidate) > 2 && strstr(word, candidate));
    return is_part ? least(edits, 3) : edits;
}

const char *nearest_word(const char *word, const char *const known[]) {
    const char *nearest = NULL;
    for (int best = INT_MAX; *known; known++) {
        int score = unlikeness(word, *known);
        if (score >= best) continue;
        best = score;
        nearest = *known;
    }
    return nearest;
}
