#include "import/scanner.h"

#include <stdint.h>
#include <stdio.h>

/* Digits that a uint64_t always holds. Any more are below a double's precision. */
enum { DIGIT_LIMIT = 19 };

bool scan_character(Scanner *text, char wanted) {
    if (scan_blanks(text) != wanted) return false;
    text->at++;
    return true;
}

Slice scan_word(Scanner *text, const char *stops) {
    scan_blanks(text);
    const char *start = text->at, *end = start;
    while (!is_blank(*end) && !ends_line(*end) && !(*stops && strchr(stops, *end))) end++;
    text->at = end;
    return slice_between(start, end);
}

Slice scan_rest_of_line(Scanner *text) {
    scan_blanks(text);
    const char *start = text->at, *end = start + strcspn(start, "\r\n");
    text->at = end;
    while (end > start && is_blank(end[-1])) end--;
    return slice_between(start, end);
}

void scan_next_line(Scanner *text) {
    if (!ends_line(*text->at)) text->at += strcspn(text->at, "\r\n");
    if (scan_is_done(text)) return;
    text->at += text->at[0] == '\r' && text->at[1] == '\n' ? 2 : 1;
    text->line += !scan_is_done(text);
}

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    long long exponent;
    int significant;
} Decimal;

static const char *take_digits(const char *at, Decimal *decimal, bool after_point) {
    for (; is_digit(*at); at++) {
        bool fits = decimal->significant < DIGIT_LIMIT;
        if (fits) decimal->digits = decimal->digits * 10 + (*at - '0');
        decimal->significant += fits && decimal->digits;
        decimal->exponent += !fits - after_point;
    }
    return at;
}

/* Where both factors are exact doubles, one operation rounds correctly. Otherwise strtod does, and
 * is given no decimal point for the locale to disagree about. */
static double decimal_value(Decimal decimal) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    size_t power = llabs(decimal.exponent);
    double digits = (double)decimal.digits;
    if (decimal.digits <= (uint64_t)1 << 53 && power < COUNT_OF(powers))
        return decimal.exponent < 0 ? digits / powers[power] : digits * powers[power];
    char plain[48];
    snprintf(plain, sizeof plain, "%llue%lld", (unsigned long long)decimal.digits,
             decimal.exponent);
    return strtod(plain, NULL);
}

/* NULL if there are no digits. The value stops growing well short of overflow. */
static const char *take_integer(const char *at, long long *number) {
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at)) return NULL;
    long long size = 0;
    for (; is_digit(*at); at++)
        if (size < 100000000000000000) size = size * 10 + (*at - '0');
    *number = negative ? -size : size;
    return at;
}

/* "1.#INF" is how Microsoft's printf used to spell infinity, and no number before a comment. */
static bool ends_number(const char *at) {
    if (*at == '#') return at[-1] != '.' && at[-1] != ',';
    return is_blank(*at) || ends_line(*at) || strchr(")]}\\", *at);
}

bool scan_decimal(Scanner *text, bool comma_is_point, double *number) {
    bool negative = scan_blanks(text) == '-';
    const char *start = text->at + (negative || *text->at == '+');
    Decimal decimal = {0};
    const char *at = take_digits(start, &decimal, false);
    bool has_point = *at == '.' || (comma_is_point && *at == ',' && is_digit(at[1]));
    if (has_point) at = take_digits(at + 1, &decimal, true);
    if (at - start == has_point) return false;

    long long exponent = 0;
    if (*at == 'e' || *at == 'E') at = take_integer(at + 1, &exponent);
    if (!at) return false;
    decimal.exponent += exponent;
    double size = number ? decimal_value(decimal) : 0;
    if (!isfinite(size)) return false;
    if (number) *number = negative ? 0 - size : size;
    text->at = at;
    return true;
}

bool scan_number(Scanner *text, double *number) {
    scan_blanks(text);
    const char *start = text->at;
    double value = 0;
    if (!scan_decimal(text, true, number ? &value : NULL) || !ends_number(text->at)) {
        text->at = start;
        return false;
    }
    if (number) *number = value;
    return true;
}

bool scan_integer(Scanner *text, long long *number) {
    scan_blanks(text);
    const char *end = take_integer(text->at, number);
    if (end) text->at = end;
    return end;
}

bool scan_fail_expected(const Scanner *text, const char *what, Error *error) {
    Scanner ahead = *text;
    Slice found = scan_word(&ahead, "");
    if (found.length) return fail(error, "expected %s, found '%.*s'", what, EXCERPT(found));
    if (scan_is_done(&ahead))
        return fail(error, "expected %s, but the file ends: it may have been cut short", what);
    return fail(error, "expected %s, but the line ends", what);
}

bool scan_expect_number(Scanner *text, double *number, Error *error) {
    return scan_number(text, number) || scan_fail_expected(text, "a finite number", error);
}

bool scan_expect_vec3(Scanner *text, Vec3 *vector, Error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (!scan_expect_number(text, &vector->axis[axis], error)) return false;
    return true;
}
