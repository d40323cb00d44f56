#include "io/import/kfr.h"

#include "base/util.h"
#include "io/import/kfr_parts.h"
#include "scene/parse.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *key;
    size_t offset;
    double initial, min, max;
} NumberKey;

#define NUMBER(key, member, ...)                        \
    {                                                   \
        key, offsetof(KfrSettings, member), __VA_ARGS__ \
    }

static const NumberKey NUMBERS[] = {
    NUMBER("FractalType", fractal_type, 0, 0, 1000),
    NUMBER("Power", power, 2, 2, 1000000),
    NUMBER("UseHybridFormula", use_hybrid, 0, 0, 1),
    NUMBER("SeedR", seed_r, 0, -1e6, 1e6),
    NUMBER("SeedI", seed_i, 0, -1e6, 1e6),
    NUMBER("FactorAR", factor_ar, 1, -1e6, 1e6),
    NUMBER("FactorAI", factor_ai, 0, -1e6, 1e6),
    NUMBER("RotateAngle", rotate_angle, 0, -1e6, 1e6),
    NUMBER("StretchAngle", stretch_angle, 0, -1e6, 1e6),
    NUMBER("StretchAmount", stretch_amount, 0, -1000, 1000),
    NUMBER("ImagPointsUp", imag_points_up, 0, 0, 1),
    NUMBER("BailoutRadiusPreset", radius_preset, 0, 0, KFR_RADIUS_CUSTOM),
    NUMBER("BailoutRadiusCustom", radius_custom, 2, 0, 1e300),
    NUMBER("SmoothMethod", smooth_method, -1, 0, 1000),
    NUMBER("SmoothingMethod", smoothing_method, -1, 0, 1),
    NUMBER("IterDiv", iter_div, 1, 0, 1e20),
    NUMBER("ColorOffset", color_offset, 0, -1e9, 1e9),
    NUMBER("ColorMethod", color_method, 0, 0, 11),
    NUMBER("Differences", differences, 0, 0, 7),
    NUMBER("Smooth", smooth, 1, 0, 1),
    NUMBER("Flat", flat, 0, 0, 1),
    NUMBER("Slopes", slopes, 0, 0, 1),
    NUMBER("SlopePower", slope_power, 50, 0, 1e9),
    NUMBER("SlopeRatio", slope_ratio, 20, 0, 100),
    NUMBER("SlopeAngle", slope_angle, 45, -1e6, 1e6),
};

/* With any other value, these change the picture in a way that is not followed. A key that is
 * neither here nor above says nothing of the picture, or only tunes one of these. */
static const struct {
    const char *key;
    double neutral;
} EFFECTS[] = {
    {"real", 1},
    {"imag", 1},
    {"Ratio", 360},
    {"MultiColor", 0},
    {"TextureEnabled", 0},
    {"UseOpenGL", 0},
    {"InvTransition", 0},
    {"ExponentialMap", 0},
    {"BailoutNormPreset", 1},
    {"ColorPhaseStrength", 0},
};

static double *number_of(KfrSettings *settings, const NumberKey *number)
{
    return (double *)(void *)((char *)settings + number->offset);
}

static bool read_interior(Look *look, const char *value, Error *error)
{
    Palette one;
    bool ok = palette_read_bgr(&one, value, error);
    look->interior_rgb = ok ? one.stops->r << 16 | one.stops->g << 8 | one.stops->b : 0;
    return ok;
}

static bool read_pair(Import *import, KfrSettings *settings, const char *key, char *value,
                      Error *error)
{
    Scene *scene = import->scene;
    bool re = parse_is_word(key, "Re");
    if (re || parse_is_word(key, "Im"))
        return import_point(&scene->view.center, re ? value : NULL, re ? NULL : value, error);
    bool zoom = parse_is_word(key, "Zoom");
    if (zoom || parse_is_word(key, "Iterations"))
        return import_set(import, zoom ? "zoom" : "iterations", value, error);
    if (parse_is_word(key, "Colors")) {
        settings->has_colours = *value != '\0';
        return !*value || palette_read_bgr(&scene->look.palette, value, error);
    }
    if (parse_is_word(key, "InteriorColor"))
        return read_interior(&scene->look, value, error);
    if (parse_is_word(key, "HybridFormula"))
        settings->hybrid_formula = value;
    for (const NumberKey *number = NUMBERS; number < NUMBERS + LENGTH(NUMBERS); number++) {
        if (parse_is_word(key, number->key))
            return parse_double(number_of(settings, number), value, number->min, number->max,
                                error);
    }
    for (int index = 0; index < LENGTH(EFFECTS); index++) {
        if (parse_is_word(key, EFFECTS[index].key) && !import_equals(value, EFFECTS[index].neutral))
            import_ignore(import, key);
    }
    return true;
}

/* SmoothMethod is the older key, and has no effect beside SmoothingMethod. */
static double escape_radius(const KfrSettings *settings)
{
    int preset = (int)settings->radius_preset;
    if (settings->smooth_method >= 0 && settings->smoothing_method < 0)
        preset = settings->smooth_method <= KFR_RADIUS_LOW ? (int)settings->smooth_method
                                                           : KFR_RADIUS_HIGH;
    switch (preset) {
    case KFR_RADIUS_TWO:
        return 2;
    case KFR_RADIUS_LOW: {
        /* pow may differ in the last bit between platforms. */
        MPFR_DECL_INIT(root, DBL_MANT_DIG);
        mpfr_set_ui(root, 2, MPFR_RNDN);
        mpfr_rootn_ui(root, root, (unsigned long)settings->power - 1, MPFR_RNDN);
        return mpfr_get_d(root, MPFR_RNDN);
    }
    case KFR_RADIUS_CUSTOM:
        return settings->radius_custom;
    default:
        return 10000;
    }
}

/* Its screen's y points down. */
static Matrix axes_of(const KfrSettings *settings)
{
    Matrix turned = matrix_multiply(import_turn(settings->rotate_angle), import_reflection());
    Matrix axes = matrix_multiply(
        import_stretch(exp2(settings->stretch_amount), settings->stretch_angle), turned);
    return settings->imag_points_up > 0 ? matrix_multiply(import_reflection(), axes) : axes;
}

static bool locates(const char *key)
{
    static const char *const keys[] = {"Re",          "Im",    "Zoom", "Iterations",
                                       "FractalType", "Power", NULL};
    int index = 0;
    Error other;
    return parse_choice(&index, key, keys, &other);
}

bool kfr_read(Import *import, char *text, Error *error)
{
    Scene *scene = import->scene;
    scene->view.julia = false;
    decimal_set(&scene->view.zoom, 1, 0);
    scene->iterations = 200;
    KfrSettings settings = {0};
    for (int index = 0; index < LENGTH(NUMBERS); index++)
        *number_of(&settings, &NUMBERS[index]) = NUMBERS[index].initial;
    bool located = false;
    char *line = NULL;
    for (int number = 1; (line = string_next_line(&text)); number++) {
        if (!*line)
            continue;
        char *colon = strchr(line, ':');
        if (!colon)
            return REFUSE(error, "line %d: '%.40s' is not 'Key: value'; keep a value on one line",
                          number, line);
        *colon = '\0';
        const char *key = string_trim(line);
        located |= locates(key);
        if (!read_pair(import, &settings, key, string_trim(colon + 1), error))
            return LOCATE(error, "line %d: %.40s", number, key);
    }
    if (!located)
        return REFUSE(error, "this is no Kalles Fraktaler location: it has no Re, Im or Zoom");
    return import_set_axes(import, axes_of(&settings), 1e-9, error) &&
           kfr_set_formula(import, &settings, error) &&
           (import_set_number(import, "escape-radius", escape_radius(&settings), error) ||
            LOCATE(error, "BailoutRadiusCustom")) &&
           kfr_set_look(import, &settings, error);
}
