#include "scene/option_types.h"

#include "scene/parse.h"
#include "scene/scene.h"

#include <string.h>

static bool parse_flag(const Option *option, void *field, const char *text, Error *error)
{
    (void)option, (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

static bool print_flag(const Option *option, const void *field, Text *text)
{
    (void)option, (void)text;
    return *(const bool *)field;
}

static bool flags_equal(const void *a, const void *b)
{
    return *(const bool *)a == *(const bool *)b;
}

const OptionType OPTION_FLAG = {
    .parse = parse_flag, .print = print_flag, .equal = flags_equal, .is_flag = true};

static bool parse_integer(const Option *option, void *field, const char *text, Error *error)
{
    return parse_int(field, text, (int)option->min, (int)option->max, error);
}

static bool print_integer(const Option *option, const void *field, Text *text)
{
    (void)option;
    text_add(text, "%d", *(const int *)field);
    return true;
}

static bool integers_equal(const void *a, const void *b)
{
    return *(const int *)a == *(const int *)b;
}

static void print_whole_limit(Text *text, double limit)
{
    parse_print_bound(text, (i64)limit);
}

const OptionType OPTION_INTEGER = {.parse = parse_integer,
                                   .print = print_integer,
                                   .equal = integers_equal,
                                   .print_limit = print_whole_limit};

static bool parse_count_or_auto(const Option *option, void *field, const char *text, Error *error)
{
    Error cause;
    if (parse_is_word(text, option->type->keyword))
        *(i64 *)field = AUTOMATIC;
    else if (!parse_int64(field, text, (i64)option->min, (i64)option->max, &cause))
        return REFUSE(error, "%s, or %s", cause.message, option->type->keyword);
    return true;
}

static bool print_count_or_auto(const Option *option, const void *field, Text *text)
{
    if (*(const i64 *)field == AUTOMATIC)
        text_add(text, "%s", option->type->keyword);
    else
        text_add(text, "%lld", (long long)*(const i64 *)field);
    return true;
}

static bool counts_equal(const void *a, const void *b)
{
    return *(const i64 *)a == *(const i64 *)b;
}

const OptionType OPTION_COUNT_OR_AUTO = {.parse = parse_count_or_auto,
                                         .print = print_count_or_auto,
                                         .equal = counts_equal,
                                         .print_limit = print_whole_limit,
                                         .keyword = "auto"};

static bool parse_real(const Option *option, void *field, const char *text, Error *error)
{
    return parse_double(field, text, option->min, option->max, error);
}

static bool print_real(const Option *option, const void *field, Text *text)
{
    (void)option;
    text_add_double(text, *(const double *)field);
    return true;
}

bool option_reals_equal(const void *a, const void *b)
{
    return *(const double *)a == *(const double *)b;
}

/* By way of a Decimal, which writes 1e9 where printf would write all the zeros. */
void option_print_real_limit(Text *text, double limit)
{
    Text digits = {0};
    text_add_double(&digits, limit);
    Decimal number;
    decimal_init(&number);
    Error none;
    parse_decimal(&number, digits.chars, &none);
    decimal_print(text, &number);
    decimal_destroy(&number);
    text_free(&digits);
}

const OptionType OPTION_REAL = {.parse = parse_real,
                                .print = print_real,
                                .equal = option_reals_equal,
                                .print_limit = option_print_real_limit};

static int value_of_choice(const Option *option, int index)
{
    return option->values ? option->values[index] : index;
}

static bool parse_one_of(const Option *option, void *field, const char *text, Error *error)
{
    int index = 0;
    if (!parse_choice(&index, text, option->choices, error))
        return false;
    *(int *)field = value_of_choice(option, index);
    return true;
}

static bool print_one_of(const Option *option, const void *field, Text *text)
{
    for (int index = 0; option->choices[index]; index++) {
        if (value_of_choice(option, index) == *(const int *)field) {
            text_add(text, "%s", option->choices[index]);
            return true;
        }
    }
    return false;
}

const OptionType OPTION_CHOICE = {
    .parse = parse_one_of, .print = print_one_of, .equal = integers_equal};

static bool parse_sides(const Option *option, void *field, const char *text, Error *error)
{
    int sides[2];
    if (!parse_size(&sides[0], &sides[1], text, (int)option->max, error))
        return false;
    memcpy(field, sides, sizeof sides);
    return true;
}

static bool print_sides(const Option *option, const void *field, Text *text)
{
    (void)option;
    int sides[2];
    memcpy(sides, field, sizeof sides);
    text_add(text, "%dx%d", sides[0], sides[1]);
    return true;
}

static bool sides_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(int[2])) == 0;
}

const OptionType OPTION_SIZE = {.parse = parse_sides,
                                .print = print_sides,
                                .equal = sides_equal,
                                .print_limit = print_whole_limit,
                                .separator = "x"};

static bool parse_name(const Option *option, void *field, const char *text, Error *error)
{
    *(const char **)field = text;
    return *text || REFUSE(error, "give %s", option->wanted);
}

static bool is_path(const char *text)
{
    return *text != '\0';
}

const OptionType OPTION_NAME = {.parse = parse_name};
const OptionType OPTION_INPUT = {.parse = parse_name, .reads_file = is_path};
const OptionType OPTION_OUTPUT = {.parse = parse_name, .writes_file = true};
