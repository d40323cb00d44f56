#include "scene/parse.h"

#include "base/ascii.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Takes the token if it is next, in either letter case. */
static bool take_exactly(const char **cursor, const char *token)
{
    bool found = ascii_case_starts_with(*cursor, token);
    *cursor += found ? strlen(token) : 0;
    return found;
}

static void skip_spaces(const char **cursor)
{
    while (ascii_is_space(**cursor) || take_exactly(cursor, "\u00a0"))
        *cursor += ascii_is_space(**cursor);
}

static bool take(const char **cursor, const char *token)
{
    skip_spaces(cursor);
    return take_exactly(cursor, token);
}

static bool at_end(const char *cursor)
{
    skip_spaces(&cursor);
    return *cursor == '\0';
}

/* 0 if there is none. Typeset text has a minus sign or a dash in the hyphen's place. */
static int take_sign(const char **cursor)
{
    bool minus = take(cursor, "-") || take(cursor, "\u2212") || take(cursor, "\u2013");
    int sign = minus ? -1 : take(cursor, "+");
    skip_spaces(cursor);
    return sign;
}

static bool scan_signed(Decimal *value, const char **cursor, Error *error)
{
    int sign = take_sign(cursor);
    if (!decimal_scan(value, cursor, error))
        return false;
    if (sign < 0)
        mpz_neg(value->digits, value->digits);
    return true;
}

bool parse_decimal(Decimal *value, const char *text, Error *error)
{
    Decimal read;
    decimal_init(&read);
    bool ok = scan_signed(&read, &text, error) &&
              (at_end(text) || REFUSE(error, "not a number%s",
                                      *text == ',' ? " (write a point for decimals, and no "
                                                     "separator for thousands)"
                                                   : ""));
    if (ok)
        decimal_copy(value, &read);
    decimal_destroy(&read);
    return ok;
}

bool parse_double(double *value, const char *text, double min, double max, Error *error)
{
    Decimal number;
    decimal_init(&number);
    Error cause;
    bool ok = parse_decimal(&number, text, &cause);
    double read = decimal_to_double(&number);
    decimal_destroy(&number);
    if (ok && ((read >= min && read <= max) || REFUSE(&cause, "out of range"))) {
        *value = read;
        return true;
    }
    const int significant = 10;
    Text range = {0};
    text_add_rounded(&range, min, significant);
    text_add(&range, " to ");
    text_add_rounded(&range, max, significant);
    error_set(error, ERROR_INPUT, "%s; give a number from %s", cause.message, range.chars);
    text_free(&range);
    return false;
}

void parse_print_bound(Text *text, int64_t bound)
{
    int zeros = 0;
    for (bool is_long = bound > INT_MAX; is_long && bound % 10 == 0; bound /= 10)
        zeros++;
    text_add(text, "%lld", (long long)bound);
    if (zeros > 0)
        text_add(text, "e%d", zeros);
}

bool parse_int64(int64_t *value, const char *text, int64_t min, int64_t max, Error *error)
{
    Decimal number;
    decimal_init(&number);
    Error cause;
    int64_t read = 0;
    bool ok = parse_decimal(&number, text, &cause) &&
              (number.exponent >= 0 || REFUSE(&cause, "not whole")) &&
              ((decimal_to_int64(&read, &number) && read >= min && read <= max) ||
               REFUSE(&cause, "out of range"));
    decimal_destroy(&number);
    if (ok) {
        *value = read;
        return true;
    }
    Text top = {0};
    parse_print_bound(&top, max);
    error_set(error, ERROR_INPUT, "%s; give a whole number from %lld to %s", cause.message,
              (long long)min, top.chars);
    text_free(&top);
    return false;
}

bool parse_int(int *value, const char *text, int min, int max, Error *error)
{
    int64_t read = 0;
    if (!parse_int64(&read, text, min, max, error))
        return false;
    *value = (int)read;
    return true;
}

static bool take_unit(const char **cursor)
{
    return take(cursor, "i") || take(cursor, "j");
}

/* One term of a sum: 2, 2i, 2*i, i2 or i. */
static bool scan_term(Decimal *value, bool *imaginary, const char **cursor, Error *error)
{
    int sign = take_sign(cursor);
    *imaginary = take_unit(cursor);
    bool times = *imaginary && take(cursor, "*");
    skip_spaces(cursor);
    if (*imaginary && !times && !ascii_is_digit(**cursor) && **cursor != '.')
        decimal_set(value, 1, 0);
    else if (!decimal_scan(value, cursor, error))
        return false;
    if (!*imaginary) {
        times = take(cursor, "*");
        *imaginary = take_unit(cursor);
        if (times && !*imaginary)
            return REFUSE(error, "not a complex number");
    }
    if (sign < 0)
        mpz_neg(value->digits, value->digits);
    return true;
}

static bool scan_point(Point *point, const char *cursor, Error *error)
{
    bool bracketed = take(&cursor, "(");
    bool first_imaginary = false;
    if (!scan_term(&point->re, &first_imaginary, &cursor, error))
        return false;
    bool pair = take(&cursor, ",");
    const char *ahead = cursor;
    bool well_formed = true;
    if (pair || take_sign(&ahead) != 0) {
        bool second_imaginary = false;
        if (!scan_term(&point->im, &second_imaginary, &cursor, error))
            return false;
        well_formed = pair ? !first_imaginary : first_imaginary != second_imaginary;
    }
    if (!well_formed || (bracketed && !take(&cursor, ")")) || !at_end(cursor))
        return REFUSE(error, "not a complex number");
    if (first_imaginary)
        *point = (Point){point->im, point->re};
    return point_in_range(point) || REFUSE(error, "out of range");
}

bool parse_point(Point *value, const char *text, Error *error)
{
    Point read;
    point_init(&read);
    Error cause;
    bool ok = scan_point(&read, text, &cause);
    if (ok)
        point_copy(value, &read);
    point_destroy(&read);
    return ok || REFUSE(error, "%s; write RE,IM or -0.8+0.156i, each part from %d to %d",
                        cause.message, -MAX_COORDINATE, MAX_COORDINATE);
}

static bool scan_side(int *side, const char **cursor, int max)
{
    skip_spaces(cursor);
    if (!ascii_is_digit(**cursor))
        return false;
    char *end = NULL;
    long read = strtol(*cursor, &end, 10);
    *cursor = end;
    *side = (int)read;
    return read >= 1 && read <= max;
}

bool parse_size(int *width, int *height, const char *text, int max, Error *error)
{
    int across = 0;
    int down = 0;
    if (!scan_side(&across, &text, max) || !(take(&text, "x") || take(&text, "\u00d7")) ||
        !scan_side(&down, &text, max) || !at_end(text))
        return REFUSE(error, "write WIDTHxHEIGHT, such as 1920x1080, each from 1 to %d", max);
    *width = across;
    *height = down;
    return true;
}

bool parse_is_word(const char *text, const char *word)
{
    return take(&text, word) && at_end(text);
}

bool parse_choice(int *value, const char *text, const char *const *names, Error *error)
{
    Text list = {0};
    int index = 0;
    for (; names[index] && !parse_is_word(text, names[index]); index++)
        text_add_item(&list, names[index]);
    if (names[index])
        *value = index;
    else
        error_set(error, ERROR_INPUT, "choose one of %s", text_string(&list));
    text_free(&list);
    return names[index] != NULL;
}
