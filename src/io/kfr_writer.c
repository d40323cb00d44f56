#include "io/kfr_writer.h"

#include "io/import/kfr_parts.h"
#include "scene/gradient_edits.h"
#include "scene/palette_table.h"

#include <math.h>
#include <string.h>

enum {
    MAX_TYPE = 200,
};

/* Reads the type as a file with these settings would be read. */
static bool is_type(const View *view, const KfrSettings *settings)
{
    Scene tried;
    scene_init(&tried);
    Import import = {.scene = &tried, .mirrored = settings->imag_points_up == 0};
    Error other;
    bool same =
        kfr_set_formula(&import, settings, &other) &&
        formulas_agree(&tried.view.formula, &view->formula) &&
        (strcmp(tried.view.start, view->start) == 0 || (view->formula.centred && !view->start[0]));
    scene_destroy(&tried);
    return same;
}

/* Kalles Fraktaler's imaginary axis points down, so the view is written mirrored, which all its
 * releases show the same way up. If it lacks the mirrored formula, as for burning-ship, that takes
 * ImagPointsUp, which only its later releases know. */
static bool find_type(const View *view, KfrSettings *settings)
{
    *settings = (KfrSettings){.power = fmax(floor(view->formula.degree), 2), .factor_ar = 1};
    for (int type = 0; type < MAX_TYPE; type++) {
        for (int points_up = 0; points_up < 2; points_up++) {
            settings->fractal_type = type;
            settings->imag_points_up = points_up;
            if (is_type(view, settings))
                return true;
        }
    }
    return false;
}

bool kfr_check(const Scene *scene, Error *error)
{
    const View *view = &scene->view;
    KfrSettings settings;
    const char *lacks = view->julia                  ? "a Julia set"
                        : view->tolerance > 0        ? "a tolerance"
                        : find_type(view, &settings) ? NULL
                        : view->start[0]             ? "a start"
                                         : "a formula that is none of Kalles Fraktaler's types";
    return !lacks || REFUSE(error, "a .kfr file cannot hold %s; save the scene as .json", lacks);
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

static void print_rounded(Text *text, const char *key, double number)
{
    const int digits = 6; /* a layer has one more */
    text_add(text, "%s: ", key);
    text_add_rounded(text, number, digits);
    text_add(text, "\r\n");
}

/* Returns false if the file gets the plain look in place of the scene's. */
static bool print_layers(Text *text, const Scene *scene)
{
    const Look *look = &scene->look;
    double cycle = look->cycle_length == AUTOMATIC ? 256 : (double)look->cycle_length;
    KfrSettings settings = {.smooth = 1, .iter_div = cycle / look->density / KFR_RING_ENTRIES};
    bool found = kfr_find_look(scene, &settings);
    print_number(text, "ColorMethod", settings.color_method);
    print_number(text, "Differences", settings.differences);
    print_number(text, "Smooth", settings.smooth);
    print_number(text, "Flat", settings.flat);
    print_number(text, "IterDiv", settings.iter_div);
    print_number(text, "Slopes", settings.slopes);
    if (settings.slopes > 0) {
        print_rounded(text, "SlopePower", settings.slope_power);
        print_rounded(text, "SlopeRatio", settings.slope_ratio);
        print_rounded(text, "SlopeAngle", settings.slope_angle);
    }
    return found;
}

bool kfr_print(Text *text, const Scene *scene, i64 limit)
{
    const Look *look = &scene->look;
    View view;
    view_init(&view);
    view_copy(&view, &scene->view);
    KfrSettings type;
    find_type(&view, &type);
    view.rotate = 0 - view.rotate;
    if (type.imag_points_up == 0)
        mpz_neg(view.center.im.digits, view.center.im.digits);
    print_decimal(text, "Re", &view.center.re);
    print_decimal(text, "Im", &view.center.im);
    print_decimal(text, "Zoom", &view.zoom);
    text_add(text, "Iterations: %lld\r\n", (long long)limit);
    print_number(text, "RotateAngle", view.rotate);
    if (view.stretch != 1) {
        print_number(text, "StretchAngle", view.rotate - view.stretch_angle);
        print_number(text, "StretchAmount", log2(view.stretch));
    }
    view_destroy(&view);
    print_number(text, "ImagPointsUp", type.imag_points_up);
    print_number(text, "FractalType", type.fractal_type);
    print_number(text, "Power", type.power);
    print_number(text, "BailoutRadiusPreset",
                 scene->escape_radius == 10000 ? KFR_RADIUS_HIGH
                 : scene->escape_radius == 2   ? KFR_RADIUS_TWO
                                               : KFR_RADIUS_CUSTOM);
    print_number(text, "BailoutRadiusCustom", scene->escape_radius);
    bool has_layers = print_layers(text, scene);
    print_number(text, "ColorOffset",
                 fmod(round((look->offset + 1) * KFR_RING_ENTRIES), KFR_RING_ENTRIES));
    text_add(text, "Colors: ");
    /* It has no positions and no spline, so it gets a colour for each entry of its table. */
    Palette palette = look->palette;
    gradient_give_positions(&palette);
    for (int index = 0; index < KFR_RING_ENTRIES; index++) {
        Stop stop = palette_stop_at(&palette, index * STOP_POSITIONS / KFR_RING_ENTRIES);
        text_add(text, "%d,%d,%d,", stop.b, stop.g, stop.r);
    }
    text_add(text, "\r\nInteriorColor: %d,%d,%d,\r\n", look->interior_rgb & 255,
             look->interior_rgb >> 8 & 255, look->interior_rgb >> 16);
    return has_layers;
}
