#include "base/spelling.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>

enum { LETTERS_COMPARED = 48 };

static int least(int a, int b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, LETTERS_COMPARED), columns = (int)strnlen(b, LETTERS_COMPARED);
    int edits[LETTERS_COMPARED + 1][LETTERS_COMPARED + 1];
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i > 0 && j > 0)
                best = least(edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]),
                             least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[rows][columns];
}

/* Whether `part` begins one of the words of which `name` is made. */
static bool is_part(const char *part, const char *name) {
    if (strlen(part) < 3) return false;
    for (const char *at = name; (at = strstr(at, part)); at++)
        if (at == name || !isalpha((unsigned char)at[-1])) return true;
    return false;
}

/* In half edits, or INT_MAX if they are not alike. A word that is part of the other ("gravity" for
 * "gravity_scale") is nearer than any two edits. */
static int unlikeness(const char *word, const char *candidate) {
    /* A shared "--" or "grenade." makes no two names alike. */
    size_t shared = 0;
    for (size_t i = 0; word[i] && word[i] == candidate[i]; i++)
        if (word[i] == '.' || word[i] == '-') shared = i + 1;
    word += shared;
    candidate += shared;
    int edits = edit_distance(word, candidate), length = (int)strnlen(word, LETTERS_COMPARED);
    int allowed = length < 2 ? 0 : length < 6 ? 1 : length < 12 ? 2 : 3;
    int score = edits <= allowed ? 2 * edits : INT_MAX;
    return is_part(word, candidate) || is_part(candidate, word) ? least(score, 3) : score;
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
