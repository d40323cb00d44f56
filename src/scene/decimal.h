/* Exact decimal numbers of any length. What is printed reads back as the same value, so a view
 * never drifts by being saved. */
#ifndef SCENE_DECIMAL_H
#define SCENE_DECIMAL_H

#include "base/text.h"

#include <stdint.h>
#include <stdio.h>

#include <mpfr.h>

enum {
    MAX_DIGITS = 2500000, /* in one number; also the largest exponent */
    MAX_COORDINATE = 1000000,
};

/* digits * 10^exponent, where digits does not end in 0. */
typedef struct {
    mpz_t digits;
    long exponent;
} Decimal;

typedef struct {
    Decimal re, im;
} Point;

void decimal_init(Decimal *number);
void decimal_destroy(Decimal *number);
void decimal_copy(Decimal *to, const Decimal *from);
void decimal_set(Decimal *number, long digits, long exponent);
bool decimal_equal(const Decimal *a, const Decimal *b);

/* a + sign b, exactly. */
void decimal_add(Decimal *sum, const Decimal *a, int sign, const Decimal *b);

/* Reads an unsigned number at `*cursor`, and moves past it. */
bool decimal_scan(Decimal *number, const char **cursor, Error *error);

void decimal_print(Text *text, const Decimal *number);

/* For display: rounded to this many significant digits. Of more than 64, those in the middle are
 * left out, unmarked, since to print a million would take longer than a frame. */
void decimal_print_short(Text *text, const Decimal *number, int significant);

/* To within a unit in the last place of `to`. */
void decimal_to_mpfr(mpfr_t to, const Decimal *number);
double decimal_to_double(const Decimal *number);

/* Exactly. Returns false unless the number is whole, and below about 2^62 in magnitude. */
bool decimal_to_int64(int64_t *to, const Decimal *number);

/* log2 |number|, which is minus infinity for zero. */
double decimal_log2(const Decimal *number);

/* Rounds to a multiple of 10^last_place. */
void decimal_from_mpfr(Decimal *number, const mpfr_t value, long last_place);

/* 2^power, rounded to this many significant digits. */
void decimal_from_log2(Decimal *number, double power, int significant);

void point_init(Point *point);
void point_destroy(Point *point);
void point_copy(Point *to, const Point *from);
bool point_equal(const Point *a, const Point *b);
bool point_in_range(const Point *point);

/* a + sign b, exactly. */
void point_add(Point *sum, const Point *a, int sign, const Point *b);

/* As RE,IM. */
void point_print(Text *text, const Point *point);

#endif
