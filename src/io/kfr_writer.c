#include "io/kfr_writer.h"

#include "io/import/kfr_parts.h"
#include "scene/palette_table.h"

#include <math.h>
#include <string.h>

enum {
    TYPE_MANDELBROT = 0,
    TYPE_BURNING_SHIP = 1,
    TYPE_MANDELBAR = 4,
};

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
    view.rotate = 0 - view.rotate;
    if (!points_up)
        mpz_neg(view.center.im.digits, view.center.im.digits);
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
                 scene->escape_radius == 10000 ? KFR_RADIUS_HIGH
                 : scene->escape_radius == 2   ? KFR_RADIUS_TWO
                                               : KFR_RADIUS_CUSTOM);
    print_number(text, "BailoutRadiusCustom", scene->escape_radius);
    double cycle = look->cycle_length == AUTOMATIC ? 256 : (double)look->cycle_length;
    print_number(text, "IterDiv", cycle / look->density / KFR_RING_ENTRIES);
    print_number(text, "ColorOffset",
                 fmod(round((look->offset + 1) * KFR_RING_ENTRIES), KFR_RING_ENTRIES));
    text_add(text, "Colors: ");
    const Palette *palette = &look->palette;
    int count =
        palette->positioned ? KFR_RING_ENTRIES : palette->stop_count; /* it spaces them evenly */
    for (int index = 0; index < count; index++) {
        Stop stop = palette->positioned ? palette_stop_at(palette, index * STOP_POSITIONS / count)
                                        : palette->stops[index];
        text_add(text, "%d,%d,%d,", stop.b, stop.g, stop.r);
    }
    text_add(text, "\r\n");
}
