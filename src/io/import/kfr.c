#include "io/import/kfr.h"

#include "base/util.h"
#include "scene/palette_table.h"
#include "scene/parse.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    RING_ENTRIES = 1024, /* in its palette; each entry covers IterDiv counts */
    RADIUS_HIGH = 0,
    RADIUS_TWO = 1,
    RADIUS_LOW = 2,
    RADIUS_CUSTOM = 3,
};

enum {
    TYPE_MANDELBROT = 0,
    TYPE_BURNING_SHIP = 1,
    TYPE_MANDELBAR = 4,
};

typedef struct {
    Import *import;
    bool located; /* a key of the view was seen */
    int type, power, points_up, hybrid, radius_preset;
    int old_preset;     /* SmoothMethod, or -1 */
    bool new_smoothing; /* SmoothingMethod was seen, which leaves the old key without effect */
    double custom_radius, divisor, colour_offset;
    const char *hybrid_formula;
    const char *changed_key; /* a key that changes the formula */
    bool coloured;
} Location;

typedef struct {
    const char *key;
    double value;
} Neutral;

/* With any other value, these change the formula. */
static const Neutral FORMULA_KEYS[] = {
    {"SeedR", 0}, {"SeedI", 0}, {"FactorAR", 1}, {"FactorAI", 0}, {"real", 1}, {"imag", 1},
};

/* With these values they do nothing, so nothing is lost. */
static const Neutral EFFECTS[] = {
    {"SmoothingMethod", 0},
    {"ColorMethod", 0},
    {"Differences", 0},
    {"Rotate", 0},
    {"Ratio", 360},
    {"Smooth", 1},
    {"MultiColor", 0},
    {"BlendMC", 0},
    {"Slopes", 0},
    {"StretchAngle", 0},
    {"StretchAmount", 0},
    {"BailoutNormPreset", 1},
    {"Flat", 0},
    {"TextureEnabled", 0},
};

/* These say nothing of the picture, or only tune an effect that has a key of its own. */
static const char *const HARMLESS_KEYS[] = {"SlopePower",        "SlopeRatio",  "SlopeAngle",
                                            "Version",           "MultiColors", "Period",
                                            "BailoutNormCustom", NULL};

static void read_other(Location *location, const char *key, const char *value)
{
    for (int index = 0; index < LENGTH(FORMULA_KEYS); index++) {
        if (parse_is_word(key, FORMULA_KEYS[index].key)) {
            if (!import_equals(value, FORMULA_KEYS[index].value))
                location->changed_key = FORMULA_KEYS[index].key;
            return;
        }
    }
    for (int index = 0; index < LENGTH(EFFECTS); index++) {
        if (parse_is_word(key, EFFECTS[index].key) && import_equals(value, EFFECTS[index].value))
            return;
    }
    for (const char *const *harmless = HARMLESS_KEYS; *harmless; harmless++) {
        if (parse_is_word(key, *harmless))
            return;
    }
    import_ignore(location->import, key);
}

static bool read_setting(Location *location, const char *key, const char *value, Error *error)
{
    const struct {
        const char *key;
        int *value;
        int max;
    } choices[] = {
        {"FractalType", &location->type, 1000},
        {"Power", &location->power, 1000000},
        {"ImagPointsUp", &location->points_up, 1},
        {"UseHybridFormula", &location->hybrid, 1},
        {"BailoutRadiusPreset", &location->radius_preset, RADIUS_CUSTOM},
        {"SmoothMethod", &location->old_preset, 1000},
    };
    for (int index = 0; index < LENGTH(choices); index++) {
        if (parse_is_word(key, choices[index].key))
            return parse_int(choices[index].value, value, 0, choices[index].max, error);
    }
    if (parse_is_word(key, "BailoutRadiusCustom"))
        return parse_double(&location->custom_radius, value, 0, 1e300, error);
    if (parse_is_word(key, "IterDiv"))
        return parse_double(&location->divisor, value, 0, 1e300, error);
    if (parse_is_word(key, "ColorOffset"))
        return parse_double(&location->colour_offset, value, -1e9, 1e9, error);
    if (parse_is_word(key, "HybridFormula"))
        location->hybrid_formula = value;
    else
        read_other(location, key, value);
    return true;
}

static bool read_pair(Location *location, const char *key, const char *value, Error *error)
{
    Import *import = location->import;
    Scene *scene = import->scene;
    bool re = parse_is_word(key, "Re");
    if (re || parse_is_word(key, "Im")) {
        location->located = true;
        return import_point(&scene->view.center, re ? value : NULL, re ? NULL : value, error);
    }
    bool zoom = parse_is_word(key, "Zoom");
    if (zoom || parse_is_word(key, "Iterations")) {
        location->located = true;
        return import_set(import, zoom ? "zoom" : "iterations", value, error);
    }
    if (parse_is_word(key, "RotateAngle"))
        return import_set(import, "rotate", value, error);
    if (parse_is_word(key, "Colors")) {
        location->coloured = *value != '\0';
        return !*value || palette_read_bgr(&scene->look.palette, value, error);
    }
    location->located |= parse_is_word(key, "FractalType") || parse_is_word(key, "Power");
    location->new_smoothing |= parse_is_word(key, "SmoothingMethod");
    return read_setting(location, key, value, error);
}

static bool read_formula(const Location *location, Error *error)
{
    static const char *const names[] = {"Mandelbrot", "Burning Ship", "Buffalo", "Celtic",
                                        "Mandelbar"};
    int type = location->type;
    int power = location->power;
    if (type >= LENGTH(names))
        return LACKS_FORMULA(error, "FractalType %d", type);
    bool ship = type == TYPE_BURNING_SHIP;
    bool bar = type == TYPE_MANDELBAR;
    if (type == TYPE_MANDELBROT ? power < 2 || power > MAX_CANONICAL_POWER
                                : power != 2 || !(ship || bar))
        return LACKS_FORMULA(error, "%s of power %d", names[type], power);
    char same_as_hybrid[64];
    snprintf(same_as_hybrid, sizeof same_as_hybrid, "0/1|%d,%d,0,%d,%d,1,0;0,0,0,0,0,0,0;0", ship,
             ship, bar, power);
    if (location->hybrid && location->hybrid_formula &&
        strcmp(location->hybrid_formula, same_as_hybrid) != 0)
        return LACKS_FORMULA(error, "the hybrid %.80s", location->hybrid_formula);
    location->import->scene->view.formula =
        ship || bar ? formula_named(ship ? "burning-ship" : "tricorn") : formula_of_power(power);
    return !location->changed_key ||
           LACKS_FORMULA(error, "%s with a changed %s", names[type], location->changed_key);
}

static void follow_colours(const Location *location)
{
    Look *look = &location->import->scene->look;
    double counts = round(RING_ENTRIES * location->divisor);
    look->cycle_length = (int)clamp(counts, 1, 1e6);
    look->offset = fmod(location->colour_offset / RING_ENTRIES, 1);
    if ((double)look->cycle_length != counts)
        import_ignore(location->import, "IterDiv");
}

static double escape_radius(const Location *location)
{
    int preset = location->radius_preset;
    if (location->old_preset >= 0 && !location->new_smoothing)
        preset = location->old_preset <= RADIUS_LOW ? location->old_preset : RADIUS_HIGH;
    switch (preset) {
    case RADIUS_TWO:
        return 2;
    case RADIUS_LOW: {
        /* pow may differ in the last bit between platforms. */
        MPFR_DECL_INIT(root, DBL_MANT_DIG);
        mpfr_set_ui(root, 2, MPFR_RNDN);
        mpfr_rootn_ui(root, root, (unsigned long)location->power - 1, MPFR_RNDN);
        return mpfr_get_d(root, MPFR_RNDN);
    }
    case RADIUS_CUSTOM:
        return location->custom_radius;
    default:
        return 10000;
    }
}

static bool finish(const Location *location, Error *error)
{
    if (!location->located)
        return REFUSE(error, "this is no Kalles Fraktaler location: it has no Re, Im or Zoom");
    if (!read_formula(location, error))
        return false;
    /* RotateAngle turns the screen, so flipping the axis reverses it. */
    View *view = &location->import->scene->view;
    if (location->points_up)
        view->rotate = 0 - view->rotate;
    else
        import_mirror(view);
    if (location->coloured)
        follow_colours(location);
    return import_set_number(location->import, "escape-radius", escape_radius(location), error) ||
           LOCATE(error, "BailoutRadiusCustom");
}

bool kfr_read(Import *import, char *text, Error *error)
{
    Scene *scene = import->scene;
    scene->view.julia = false;
    decimal_set(&scene->view.zoom, 1, 0);
    scene->iterations = 200;
    Location location = {import, .power = 2, .old_preset = -1, .custom_radius = 2, .divisor = 1};
    char *line = NULL;
    for (int number = 1; (line = string_next_line(&text)); number++) {
        if (!*line)
            continue;
        char *colon = strchr(line, ':');
        if (!colon)
            return REFUSE(error, "line %d: '%.40s' is not 'Key: value'; keep a value on one line",
                          number, line);
        *colon = '\0';
        if (!read_pair(&location, string_trim(line), string_trim(colon + 1), error))
            return LOCATE(error, "line %d: %.40s", number, line);
    }
    return finish(&location, error);
}

bool kfr_check(const Scene *scene, Error *error)
{
    if (scene->view.stretch != 1)
        return REFUSE(error, "a stretched view is not written as .kfr; save the scene as .json, or "
                             "give --stretch 1");
    if (scene->view.start[0] || scene->view.tolerance > 0)
        return REFUSE(error, "a %s is not written as .kfr; save the scene as .json",
                      scene->view.start[0] ? "start" : "tolerance");
    const Formula *formula = &scene->view.formula;
    bool known = formula->power || formula_is(formula, "burning-ship") ||
                 formula_is(formula, "upright-ship") || formula_is(formula, "tricorn");
    return (!scene->view.julia && known) ||
           REFUSE(error, "a .kfr file cannot hold a %s; save the scene as .json",
                  scene->view.julia ? "Julia set" : "typed formula");
}

static void print_decimal(Text *text, const char *key, const Decimal *number)
{
    text_add(text, "%s: ", key);
    size_t start = text->length;
    decimal_print(text, number);
    /* Kalles Fraktaler finds a zoom's exponent only after a capital E. */
    char *exponent = strchr(text->chars + start, 'e');
    if (exponent)
        *exponent = 'E';
    text_add(text, "\r\n");
}

static void print_number(Text *text, const char *key, double number)
{
    text_add(text, "%s: ", key);
    text_add_double(text, number);
    text_add(text, "\r\n");
}

/* Kalles Fraktaler's imaginary axis points down, so the view is written mirrored, which all its
 * releases show the same way up. A mirrored burning-ship is a formula that it lacks, so that one
 * uses ImagPointsUp, which only its later releases know. */
void kfr_print(Text *text, const Scene *scene, i64 limit)
{
    const Look *look = &scene->look;
    View view;
    view_init(&view);
    view_copy(&view, &scene->view);
    bool points_up = formula_is(&view.formula, "burning-ship");
    if (points_up)
        view.rotate = 0 - view.rotate;
    else
        import_mirror(&view);
    int type = view.formula.power                     ? TYPE_MANDELBROT
               : formula_is(&view.formula, "tricorn") ? TYPE_MANDELBAR
                                                      : TYPE_BURNING_SHIP;
    print_decimal(text, "Re", &view.center.re);
    print_decimal(text, "Im", &view.center.im);
    print_decimal(text, "Zoom", &view.zoom);
    text_add(text, "Iterations: %lld\r\n", (long long)limit);
    print_number(text, "RotateAngle", view.rotate);
    view_destroy(&view);
    text_add(text, "ImagPointsUp: %d\r\nFractalType: %d\r\nPower: %d\r\nSmooth: 1\r\n", points_up,
             type, (int)scene->view.formula.degree);
    print_number(text, "BailoutRadiusPreset",
                 scene->escape_radius == 10000 ? RADIUS_HIGH
                 : scene->escape_radius == 2   ? RADIUS_TWO
                                               : RADIUS_CUSTOM);
    print_number(text, "BailoutRadiusCustom", scene->escape_radius);
    double cycle = look->cycle_length == AUTOMATIC ? 256 : (double)look->cycle_length;
    print_number(text, "IterDiv", cycle / look->density / RING_ENTRIES);
    print_number(text, "ColorOffset", fmod(round((look->offset + 1) * RING_ENTRIES), RING_ENTRIES));
    text_add(text, "Colors: ");
    const Palette *palette = &look->palette;
    int count =
        palette->positioned ? RING_ENTRIES : palette->stop_count; /* it spaces them evenly */
    for (int index = 0; index < count; index++) {
        Stop stop = palette->positioned ? palette_stop_at(palette, index * STOP_POSITIONS / count)
                                        : palette->stops[index];
        text_add(text, "%d,%d,%d,", stop.b, stop.g, stop.r);
    }
    text_add(text, "\r\n");
}
