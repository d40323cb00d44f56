#include "scene/decimal.h"

#include "base/ascii.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GUARD_BITS = 32,
    END_DIGITS = 32,
    MAX_PLAIN_ZEROS = 6, /* more are written as an exponent */
};

void decimal_init(Decimal *number)
{
    mpz_init(number->digits);
    number->exponent = 0;
}

void decimal_destroy(Decimal *number)
{
    mpz_clear(number->digits);
}

void decimal_copy(Decimal *to, const Decimal *from)
{
    mpz_set(to->digits, from->digits);
    to->exponent = from->exponent;
}

static void drop_trailing_zeros(Decimal *number)
{
    const mp_limb_t ten_limb = 10;
    mpz_t ten;
    if (mpz_sgn(number->digits) == 0)
        number->exponent = 0;
    else
        number->exponent +=
            (long)mpz_remove(number->digits, number->digits, mpz_roinit_n(ten, &ten_limb, 1));
}

void decimal_set(Decimal *number, long digits, long exponent)
{
    mpz_set_si(number->digits, digits);
    number->exponent = exponent;
    drop_trailing_zeros(number);
}

bool decimal_equal(const Decimal *a, const Decimal *b)
{
    return a->exponent == b->exponent && mpz_cmp(a->digits, b->digits) == 0;
}

static void digits_in_units(mpz_t digits, const Decimal *number, long exponent)
{
    if (mpz_sgn(number->digits) != 0) /* the power may have a million digits */
        mpz_ui_pow_ui(digits, 10, (unsigned long)(number->exponent - exponent));
    mpz_mul(digits, digits, number->digits);
}

void decimal_add(Decimal *sum, const Decimal *a, int sign, const Decimal *b)
{
    long exponent = a->exponent < b->exponent ? a->exponent : b->exponent;
    mpz_t first, second;
    mpz_inits(first, second, NULL);
    digits_in_units(first, a, exponent);
    digits_in_units(second, b, exponent);
    mpz_mul_si(second, second, sign);
    mpz_add(sum->digits, first, second);
    sum->exponent = exponent;
    drop_trailing_zeros(sum);
    mpz_clears(first, second, NULL);
}

static bool starts_exponent(const char *text)
{
    return ascii_to_lower(text[0]) == 'e' &&
           ascii_is_digit(text[text[1] == '-' || text[1] == '+' ? 2 : 1]);
}

bool decimal_scan(Decimal *number, const char **cursor, Error *error)
{
    const char *whole = *cursor;
    size_t whole_length = strspn(whole, "0123456789");
    const char *fraction = whole + whole_length + (whole[whole_length] == '.');
    size_t fraction_length = strspn(fraction, "0123456789");
    if (whole_length + fraction_length == 0)
        return REFUSE(error, "not a number");
    if (whole_length + fraction_length > MAX_DIGITS)
        return REFUSE(error, "more than %d digits", MAX_DIGITS);
    char *end = (char *)fraction + fraction_length;
    long exponent = starts_exponent(end) ? strtol(end + 1, &end, 10) : 0;
    if (exponent < -MAX_DIGITS)
        return REFUSE(error, "out of range, with more than %d decimals", MAX_DIGITS);
    if (exponent > MAX_DIGITS)
        return REFUSE(error, "out of range");

    Text digits = {0};
    text_add(&digits, "%.*s%.*s", (int)whole_length, whole, (int)fraction_length, fraction);
    mpz_set_str(number->digits, digits.chars, 10);
    text_free(&digits);
    number->exponent = exponent - (long)fraction_length;
    drop_trailing_zeros(number);
    *cursor = end;
    return true;
}

void decimal_print(Text *text, const Decimal *number)
{
    char *signed_digits = xmalloc(mpz_sizeinbase(number->digits, 10) + 2);
    mpz_get_str(signed_digits, 10, number->digits);
    const char *sign = signed_digits[0] == '-' ? "-" : "";
    const char *digits = signed_digits + strlen(sign);
    int length = (int)strlen(digits);
    int point = length + (int)number->exponent; /* digits before the point */
    const char zeros[MAX_PLAIN_ZEROS + 1] = "000000";
    if (point > MAX_PLAIN_ZEROS || -point >= MAX_PLAIN_ZEROS)
        text_add(text, "%s%c%s%se%d", sign, digits[0], length > 1 ? "." : "", digits + 1,
                 point - 1);
    else if (point <= 0)
        text_add(text, "%s0.%.*s%s", sign, -point, zeros, digits);
    else if (point >= length)
        text_add(text, "%s%s%.*s", sign, digits, point - length, zeros);
    else
        text_add(text, "%s%.*s.%s", sign, point, digits, digits + point);
    free(signed_digits);
}

static long last_place_for(double log2_size, int significant)
{
    return (long)floor(log2_size / log2(10)) + 1 - significant;
}

static void round_exactly(Decimal *rounded, const Decimal *number, long last_place)
{
    decimal_copy(rounded, number);
    if (number->exponent >= last_place)
        return;
    mpz_t unit;
    mpz_init(unit);
    mpz_ui_pow_ui(unit, 10, (unsigned long)(last_place - number->exponent - 1));
    mpz_tdiv_q(rounded->digits, rounded->digits, unit);
    mpz_set_si(unit, 5L * mpz_sgn(number->digits));
    mpz_add(rounded->digits, rounded->digits, unit);
    mpz_tdiv_q_ui(rounded->digits, rounded->digits, 10);
    mpz_clear(unit);
    rounded->exponent = last_place;
    drop_trailing_zeros(rounded);
}

/* Leaves the first and the last END_DIGITS, or about as many, and the place of the first. */
static void drop_middle(Decimal *number)
{
    long dropped = (long)mpz_sizeinbase(number->digits, 10) - 2L * END_DIGITS;
    if (dropped <= 0)
        return;
    mpz_t unit, head;
    mpz_inits(unit, head, NULL);
    mpz_ui_pow_ui(unit, 10, (unsigned long)(dropped + END_DIGITS));
    mpz_tdiv_q(head, number->digits, unit);
    mpz_ui_pow_ui(unit, 10, END_DIGITS);
    mpz_tdiv_r(number->digits, number->digits, unit);
    mpz_addmul(number->digits, head, unit);
    number->exponent += dropped;
    mpz_clears(unit, head, NULL);
}

void decimal_print_short(Text *text, const Decimal *number, int significant)
{
    Decimal rounded;
    decimal_init(&rounded);
    if (mpz_sgn(number->digits) != 0 && significant > 2 * END_DIGITS) {
        round_exactly(&rounded, number, last_place_for(decimal_log2(number), significant));
        drop_middle(&rounded);
    } else if (mpz_sgn(number->digits) != 0) {
        mpfr_t value;
        mpfr_init2(value, 4 * significant + GUARD_BITS);
        decimal_to_mpfr(value, number);
        decimal_from_mpfr(&rounded, value, last_place_for(decimal_log2(number), significant));
        mpfr_clear(value);
    }
    decimal_print(text, &rounded);
    decimal_destroy(&rounded);
}

/* value *= 10^power */
static void shift_places(mpfr_t value, long power)
{
    mpfr_t factor;
    mpfr_init2(factor, mpfr_get_prec(value));
    mpfr_ui_pow_ui(factor, 10, (unsigned long)labs(power), MPFR_RNDN);
    if (power < 0)
        mpfr_div(value, value, factor, MPFR_RNDN);
    else
        mpfr_mul(value, value, factor, MPFR_RNDN);
    mpfr_clear(factor);
}

void decimal_to_mpfr(mpfr_t to, const Decimal *number)
{
    mpfr_t value;
    mpfr_init2(value, mpfr_get_prec(to) + GUARD_BITS);
    mpfr_set_z(value, number->digits, MPFR_RNDN);
    shift_places(value, number->exponent);
    mpfr_set(to, value, MPFR_RNDN);
    mpfr_clear(value);
}

double decimal_to_double(const Decimal *number)
{
    MPFR_DECL_INIT(value, DBL_MANT_DIG);
    decimal_to_mpfr(value, number);
    return mpfr_get_d(value, MPFR_RNDN);
}

bool decimal_to_int64(int64_t *to, const Decimal *number)
{
    if (number->exponent < 0 || decimal_log2(number) > 62)
        return false;
    int64_t value = 0; /* mpz_get_si would not do, since a long has 32 bits on Windows */
    mpz_export(&value, NULL, 1, sizeof value, 0, 0, number->digits);
    for (long place = 0; place < number->exponent; place++)
        value *= 10;
    *to = value * mpz_sgn(number->digits);
    return true;
}

double decimal_log2(const Decimal *number)
{
    long exponent = 0;
    double mantissa = mpz_get_d_2exp(&exponent, number->digits);
    return log2(fabs(mantissa)) + (double)exponent + (double)number->exponent * log2(10);
}

void decimal_from_mpfr(Decimal *number, const mpfr_t value, long last_place)
{
    mpfr_t units;
    mpfr_init2(units, mpfr_get_prec(value) + GUARD_BITS);
    mpfr_set(units, value, MPFR_RNDN);
    shift_places(units, -last_place);
    mpfr_get_z(number->digits, units, MPFR_RNDN);
    number->exponent = last_place;
    drop_trailing_zeros(number);
    mpfr_clear(units);
}

void decimal_from_log2(Decimal *number, double power, int significant)
{
    MPFR_DECL_INIT(value, DBL_MANT_DIG);
    mpfr_set_d(value, exp2(power - floor(power)), MPFR_RNDN);
    mpfr_mul_2si(value, value, (long)floor(power), MPFR_RNDN);
    decimal_from_mpfr(number, value, last_place_for(power, significant));
}

void point_init(Point *point)
{
    decimal_init(&point->re);
    decimal_init(&point->im);
}

void point_destroy(Point *point)
{
    decimal_destroy(&point->re);
    decimal_destroy(&point->im);
}

void point_copy(Point *to, const Point *from)
{
    decimal_copy(&to->re, &from->re);
    decimal_copy(&to->im, &from->im);
}

bool point_equal(const Point *a, const Point *b)
{
    return decimal_equal(&a->re, &b->re) && decimal_equal(&a->im, &b->im);
}

bool point_in_range(const Point *point)
{
    return fabs(decimal_to_double(&point->re)) <= MAX_COORDINATE &&
           fabs(decimal_to_double(&point->im)) <= MAX_COORDINATE;
}

void point_add(Point *sum, const Point *a, int sign, const Point *b)
{
    decimal_add(&sum->re, &a->re, sign, &b->re);
    decimal_add(&sum->im, &a->im, sign, &b->im);
}

void point_print(Text *text, const Point *point)
{
    decimal_print(text, &point->re);
    text_add(text, ",");
    decimal_print(text, &point->im);
}
