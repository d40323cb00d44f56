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
    if (isnan(pair[0]))
        return false;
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
    .parse = parse_tint, .print = print_tint, .equal = tints_equal, .takes_colour = true};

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
    {"where", CHOICE(where, WHERE_NAMES), .initial = "auto",
     .help = "Which side of the set it paints"},
    {"frequency", INTEGER(frequency, 1, 32), .initial = "1", .slider = {1, 16},
     .help = "How many stripes or lines there are to a turn"},
    {"memory", REAL(memory, 1, 1000), .scale = SCALE_LOG, .initial = "20", .slider = {1, 1000},
     .help = "The steps in which a point of the orbit fades"},
    {"shape", CHOICE(shape, SHAPE_NAMES), .initial = "point",
     .help = "What the orbit is measured against"},
    {"at", PAIR(OPTION_PAIR, at, 1e3), .initial = "0,0",
     .help = "The trap's middle, as RE,IM"},
    {"turn", REAL(turn, -360, 360), .initial = "0", .slider = {-90, 90},
     .help = "Of the trap's lines, in degrees"},
    {"radius", REAL(radius, 0, 1e3), .initial = "1", .slider = {0, 3},
     .help = "Of the trap's ring"},
    {"range", PAIR(OPTION_RANGE, range, 1e30), .initial = "auto",
     .help = "The source's values at the gradient's two ends, as LOW,HIGH"},
    {"transfer", CHOICE(transfer, TRANSFER_NAMES), .initial = "auto",
     .help = "How values are spread along the gradient"},
    {"cycle-length", COUNT_OR_AUTO(cycle_length, 1, 1000000), .scale = SCALE_LOG, .initial = "auto", .slider = {2, 1e4},
     .help = "Counts to one turn of the gradient"},
    {"density", REAL(density, 0.001, 1000), .scale = SCALE_LOG, .initial = "1", .slider = {0.1, 10},
     .help = "How fast the colours change"},
    {"offset", REAL(offset, -1000, 1000), .initial = "0", .slider = {-1, 1},
     .help = "Shifts the gradient, in turns"},
    {"wrap", CHOICE(wrap, WRAP_NAMES), .initial = "auto",
     .help = "What comes beyond the gradient's ends"},
    {"opacity", REAL(opacity, 0, 1), .initial = "1", .slider = {0, 1},
     .help = "How much of the layers below it covers"},
    {"blend", CHOICE(blend, BLEND_NAMES), .initial = "normal",
     .help = "How its colour joins those below"},
    {"light", OPTION_FIELD(OPTION_REAL_OR_NONE, double, light), .min = -360, .max = 360, .initial = "none", .slider = {0, 360},
     .help = "The light's direction, in degrees anticlockwise from the right"},
    {"height", REAL(height, 0, 90), .initial = "45", .slider = {0, 90},
     .help = "The light's, in degrees"},
    {"depth", REAL(depth, 0.001, 1000), .scale = SCALE_LOG, .initial = "1", .slider = {0.05, 20},
     .help = "How steep the landscape is"},
    {"highlight", REAL(highlight, 0, 10), .initial = "0.62", .slider = {0, 2},
     .help = "The strength of the lit side"},
    {"shadow", REAL(shadow, 0, 10), .initial = "0.85", .slider = {0, 2},
     .help = "The strength of the dark side"},
    {"shine", REAL(shine, 0, 10), .initial = "0", .slider = {0, 2},
     .help = "The gloss"},
    {"tint", OPTION_FIELD(OPTION_TINT, int, tint), .initial = "#ffffff",
     .help = "The light's colour"},
    {0},
};
/* clang-format on */
