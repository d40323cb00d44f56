#include "scene/options.h"

#include "base/util.h"
#include "scene/formula_types.h"
#include "scene/look_types.h"
#include "scene/scene_diff.h"
#include "scene/scene_types.h"

#define OPTION_OWNER Scene

static const char *const INTERIOR_NAMES[] = {"black", "shaded", NULL};
static const char *const PRECISION_NAMES[] = {"auto", "f32", "f64", NULL};
static const char *const BITS_NAMES[] = {"8", "16", NULL};

/* Scenes are written in this order. The centre and the zoom have no default of their own: they
 * frame whichever set is chosen. */
/* clang-format off */
const Option SCENE_OPTIONS[] = {
    {"julia", .prompt_name = "c", JULIA(view), .initial = "-0.8+0.156i", .excludes = "mandelbrot",
     .group = GROUP_FRACTAL, .invalidates = CHANGE_SET,
     .argument = "C", .help = "The Julia set of C, as RE,IM or {default} (the default)"},

    {"mandelbrot", MANDELBROT(view),
     .group = GROUP_FRACTAL, .invalidates = CHANGE_SET,
     .help = "The Mandelbrot set, or another formula's parameter plane"},

    {"formula", FORMULA(view.formula), .initial = "z^2+c",
     .group = GROUP_FRACTAL, .invalidates = CHANGE_SET, .varies_bench = true,
     .argument = "F", .help = "A name, or any expression; A;B is a hybrid (default {default})"},

    {"param", PARAMETERS(view),
     .group = GROUP_FRACTAL, .invalidates = CHANGE_SET,
     .argument = "NAME=VALUE", .help = "A complex constant that the formula names; repeat it"},

    {"start", START(view), .initial = "auto", .omit_default = true,
     .group = GROUP_FRACTAL, .invalidates = CHANGE_SET,
     .argument = "Z", .help = "The first z in the parameter plane: an expression, or critical"},

    {"tolerance", TOLERANCE(view.tolerance, 1e-12, 1), .scale = SCALE_LOG,
     .initial = "auto", .omit_default = true,
     .group = GROUP_FRACTAL, .invalidates = CHANGE_SET,
     .argument = "T", .help = "A step shorter than T ends an orbit; {min} to {max}, or 0 for none"},

    {"center", .spelling = "centre", POINT(view.center),
     .group = GROUP_VIEW, .invalidates = CHANGE_REFERENCE,
     .argument = "P", .help = "The point in the middle, with up to {digits} digits"},

    {"zoom", ZOOM(view.zoom, MIN_ZOOM_POWER, MAX_ZOOM_POWER), .scale = SCALE_LOG,
     .group = GROUP_VIEW, .invalidates = CHANGE_REFERENCE,
     .argument = "Z", .help = "The view is 4/Z high; from {min} to {max} (1.6 shows the set)"},

    {"rotate", REAL(view.rotate, -1e6, 1e6), .initial = "0", .slider = {-180, 180},
     .group = GROUP_VIEW, .invalidates = CHANGE_COUNTS,
     .argument = "DEGREES", .help = "Turns the view anticlockwise over the plane"},

    {"stretch", STRETCH(view, MIN_STRETCH, MAX_STRETCH), .scale = SCALE_LOG,
     .initial = "1", .slider = {0.01, 100}, .omit_default = true,
     .group = GROUP_VIEW, .invalidates = CHANGE_REFERENCE,
     .argument = "S", .help = "S times more along an axis, S times less across; auto undoes skew"},

    {"stretch-angle", REAL(view.stretch_angle, -1e6, 1e6), .initial = "0", .slider = {-90, 90}, .omit_default = true,
     .group = GROUP_VIEW, .invalidates = CHANGE_COUNTS,
     .argument = "A", .help = "Of that axis on the screen, in degrees anticlockwise"},

    {"size", SIZE(width, MAX_SIDE), .initial = "1920x1080", .viewer_initial = "1280x720",
     .group = GROUP_EXPORT, .invalidates = CHANGE_REFERENCE, .varies_bench = true,
     .before_file = true, /* some formats fit their view to the image's shape */
     .argument = "WxH", .help = "Of the image or the window; up to {max} a side"},

    {"iterations", .prompt_name = "limit", COUNT_OR_AUTO(iterations, 1, MAX_ITERATIONS),
     .scale = SCALE_LOG, .initial = "auto", .slider = {10, 1e7},
     .group = GROUP_VIEW, .invalidates = CHANGE_REFERENCE, .varies_bench = true,
     .argument = "N", .help = "The limit, up to {max} (default {default})"},

    /* Above 1e9, the square of the first z outside would overflow fp32. */
    {"escape-radius", ESCAPE_RADIUS(1 / MAX_ESCAPE_RADIUS, MAX_ESCAPE_RADIUS), .scale = SCALE_LOG, .initial = "256", .slider = {1.1, 1e9},
     .group = GROUP_FRACTAL, .invalidates = CHANGE_REFERENCE,
     .argument = "R", .help = "From {min} to {max} (default {default}, or the formula's own)"},

    {"precision", CHOICE(precision, PRECISION_NAMES), .values = (const int[]){AUTOMATIC, 32, 64},
     .initial = "auto",
     .group = GROUP_DEVICE, .invalidates = CHANGE_REFERENCE, .varies_bench = true,
     .help = "The mantissa of each pixel's arithmetic"},

    {"samples", INTEGER(samples, 1, MAX_SAMPLES), .scale = SCALE_LOG,
     .initial = "1", .viewer_initial = "8", .slider = {1, 64},
     .group = GROUP_EXPORT, .invalidates = CHANGE_ANTIALIASING, .argument = "N",
     .help = "Antialiasing samples per pixel, up to {max} "
             "(viewer {viewer default}, else {default})"},

    /* It comes before the palette, since it may bring one. */
    {"look", LOOK(look), .presets = NAMED_LOOKS, .replaces = "colouring",
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS, .varies_bench = true,
     .argument = "NAME|FILE", .help = "A stack of colouring layers; see `juliascope list`"},

    {"palette", PALETTE(look.palette), .initial = "aurora",
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS,
     .argument = "NAME|FILE", .help = "See `juliascope list`"},

    {"colouring", .spelling = "coloring", COLOURING(look),
     .initial = "smooth", .replaces = "look",
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS,
     .argument = "NAME", .help = "{choices}"},

    {"layer", LAYER(look),
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS, .varies_bench = true,
     .argument = "L", .help = "One more on top, such as 'stripes frequency=5 blend=overlay'"},

    {"interior", INTERIOR(look, INTERIOR_NAMES), .initial = "black",
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS,
     .help = "How the inside of the set is drawn; or a colour, as #102030"},

    {"density", REAL(look.density, MIN_DENSITY, MAX_DENSITY), .scale = SCALE_LOG, .initial = "1", .slider = {0.1, 10},
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS, .argument = "D",
     .help = "How fast the colours change, from {min} to {max} (default {default})"},

    {"offset", REAL(look.offset, -1, 1), .initial = "0", .slider = {-1, 1},
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS,
     .argument = "TURNS", .help = "Shifts the palette, from {min} to {max}"},

    {"cycle-length", COUNT_OR_AUTO(look.cycle_length, 1, 1000000), .scale = SCALE_LOG,
     .initial = "auto", .slider = {2, 1e4},
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS,
     .argument = "N", .help = "Counts to a turn of the palette (IterDiv x 1024), or auto"},

    {"line-width", REAL(look.line_width, MIN_LINE_WIDTH, MAX_LINE_WIDTH), .scale = SCALE_LOG,
     .initial = "1", .slider = {0.1, 10}, .omit_default = true,
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS,
     .argument = "PIXELS", .help = "Of outlines, as in the distance colouring (default {default})"},

    {"colour-lock", .spelling = "color-lock", COLOUR_LOCK(look.lock),
     .initial = "off", .omit_default = true,
     .group = GROUP_LOOK, .invalidates = CHANGE_COLOURS,
     .argument = "on|off", .help = "Keeps this view's range of colours for any other"},

    {"bits", CHOICE(channel_bits, BITS_NAMES), .values = (const int[]){8, 16},
     .initial = "8", .omit_default = true,
     .group = GROUP_EXPORT, .invalidates = CHANGE_FILE,
     .help = "To a channel of a PNG (default {default})"},

    {"dpi", INTEGER(dpi, 0, 60000), .initial = "0", .omit_default = true,
     .group = GROUP_EXPORT, .invalidates = CHANGE_FILE,
     .argument = "N", .help = "The pixels to an inch that a PNG or a JPEG states; 0 for none"},

    {"grade", GRADE, .invalidates = CHANGE_REFERENCE,
     .argument = "G", .help = "The limit and colour range of a film's frame; auto drops them"},

    {0},
};
/* clang-format on */
_Static_assert(LENGTH(SCENE_OPTIONS) <= MAX_OPTIONS, "raise MAX_OPTIONS");
