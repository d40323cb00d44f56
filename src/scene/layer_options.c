#include "scene/layers.h"

#include "scene/option_types.h"
#include "scene/parse.h"

#include <math.h>
#include <string.h>

static bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool parse_real_or_none(const Option *option, void *field, const char *text, Error *error)
{
    Error cause;
    if (parse_is_word(text, option->type->keyword))
        *(double *)field = NAN;
    else if (!parse_double(field, text, option->min, option->max, &cause))
        return REFUSE(error, "%s, or %s", cause.message, option->type->keyword);
    return true;
}

static bool reals_or_none_equal(const void *a, const void *b)
{
    return same_number(*(const double *)a, *(const double *)b);
}

static bool print_real_or_none(const Option *option, const void *field, Text *text)
{
    return !isnan(*(const double *)field) && OPTION_REAL.print(option, field, text);
}

static const OptionType OPTION_REAL_OR_NONE = {.parse = parse_real_or_none,
                                               .print = print_real_or_none,
                                               .equal = reals_or_none_equal,
                                               .keyword = "none"};

static bool parse_pair(const Option *option, void *field, const char *text, Error *error)
{
    double *pair = field;
    Point point;
    point_init(&point);
    bool ok = parse_point(&point, text, error);
    double first = decimal_to_double(&point.re);
    double second = decimal_to_double(&point.im);
    point_destroy(&point);
    if (!ok)
        return false;
    if (!(fmax(fabs(first), fabs(second)) <= option->max))
        return REFUSE(error, "out of range; keep both numbers within %.0e", option->max);
    pair[0] = first;
    pair[1] = second;
    return true;
}

static bool print_pair(const Option *option, const void *field, Text *text)
{
    (void)option;
    const double *pair = field;
    text_add_double(text, pair[0]);
    text_add(text, ",");
    text_add_double(text, pair[1]);
    return true;
}

static bool pairs_equal(const void *a, const void *b)
{
    const double *first = a;
    const double *second = b;
    return same_number(first[0], second[0]) && same_number(first[1], second[1]);
}

static const OptionType OPTION_PAIR = {
    .parse = parse_pair, .print = print_pair, .equal = pairs_equal};

static bool parse_range(const Option *option, void *field, const char *text, Error *error)
{
    double range[2] = {NAN, NAN};
    Error cause;
    if (!parse_is_word(text, option->type->keyword) &&
        !(strchr(text, ',') && parse_pair(option, range, text, &cause) &&
          fabsf((float)range[1] - (float)range[0]) > 1e-30F))
        return REFUSE(error, "write LOW,HIGH with two different numbers, or auto");
    memcpy(field, range, sizeof range);
    return true;
}

static const OptionType OPTION_RANGE = {
    .parse = parse_range, .print = print_pair, .equal = pairs_equal, .keyword = "auto"};

static bool parse_tint(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    return palette_read_rgb(field, text) || REFUSE(error, "give a colour such as #ffe0c0");
}

static bool print_tint(const Option *option, const void *field, Text *text)
{
    (void)option;
    text_add(text, "#%06x", *(const unsigned *)field);
    return true;
}

static bool tints_equal(const void *a, const void *b)
{
    return *(const int *)a == *(const int *)b;
}

static const OptionType OPTION_TINT = {
    .parse = parse_tint, .print = print_tint, .equal = tints_equal};

/* In the order of their enums, in kernels/interface. */
static const char *const WHERE_NAMES[] = {"auto", "outside", "inside", "both", NULL};
static const char *const TRANSFER_NAMES[] = {"auto", "linear", "root", "log", "histogram", NULL};
static const char *const WRAP_NAMES[] = {"auto", "repeat", "clamp", "mirror", NULL};
static const char *const SHAPE_NAMES[] = {"point", "line", "cross", "ring", NULL};
static const char *const BLEND_NAMES[] = {"normal",     "multiply",   "screen",    "overlay",
                                          "hard-light", "soft-light", "darken",    "lighten",
                                          "difference", "add",        "subtract",  "hue",
                                          "saturation", "colour",     "luminance", NULL};

#define OPTION_OWNER Layer
#define PAIR(option_type, member, bound) \
    .type = &(option_type), .offset = offsetof(Layer, member), .max = (bound)

/* clang-format off */
const Option LAYER_OPTIONS[] = {
    {"where", CHOICE(where, WHERE_NAMES), .initial = "auto"},
    {"frequency", INTEGER(frequency, 1, 32), .initial = "1"},
    {"memory", REAL(memory, 1, 1000), .scale = SCALE_LOG, .initial = "20"},
    {"shape", CHOICE(shape, SHAPE_NAMES), .initial = "point"},
    {"at", PAIR(OPTION_PAIR, at, 1e3), .initial = "0,0"},
    {"turn", REAL(turn, -360, 360), .initial = "0"},
    {"radius", REAL(radius, 0, 1e3), .initial = "1"},
    {"range", PAIR(OPTION_RANGE, range, 1e30), .initial = "auto"},
    {"transfer", CHOICE(transfer, TRANSFER_NAMES), .initial = "auto"},
    {"cycle-length", COUNT_OR_AUTO(cycle_length, 1, 1000000), .scale = SCALE_LOG, .initial = "auto"},
    {"density", REAL(density, 0.001, 1000), .scale = SCALE_LOG, .initial = "1"},
    {"offset", REAL(offset, -1000, 1000), .initial = "0"},
    {"wrap", CHOICE(wrap, WRAP_NAMES), .initial = "auto"},
    {"opacity", REAL(opacity, 0, 1), .initial = "1"},
    {"blend", CHOICE(blend, BLEND_NAMES), .initial = "normal"},
    {"light", OPTION_FIELD(OPTION_REAL_OR_NONE, double, light), .min = -360, .max = 360, .initial = "none"},
    {"height", REAL(height, 0, 90), .initial = "45"},
    {"depth", REAL(depth, 0.001, 1000), .scale = SCALE_LOG, .initial = "1"},
    {"highlight", REAL(highlight, 0, 10), .initial = "0.62"},
    {"shadow", REAL(shadow, 0, 10), .initial = "0.85"},
    {"shine", REAL(shine, 0, 10), .initial = "0"},
    {"tint", OPTION_FIELD(OPTION_TINT, int, tint), .initial = "#ffffff"},
    {0},
};
/* clang-format on */
