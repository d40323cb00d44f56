#include "io/import/par_view.h"

#include "base/util.h"
#include "scene/parse.h"

#include <math.h>

static const double SCREEN_ASPECT = 4.0 / 3;
static const double NOTICEABLE = 0.0075; /* files round their corners to a few digits */

bool par_view_by_center(Import *import, const char *const *numbers, int count, Error *error)
{
    View *view = &import->scene->view;
    if (count < 3 || count > 6)
        return REFUSE(error, "write x/y/mag, and at most xmag/rotation/skew after it");
    double extras[] = {1, 0, 0};
    for (int index = 3; index < count; index++) {
        if (!parse_double(&extras[index - 3], numbers[index], -1e6, 1e6, error))
            return false;
    }
    Decimal zoom;
    decimal_init(&zoom);
    Text digits = {0};
    bool ok = import_point(&view->center, numbers[0], numbers[1], error) &&
              parse_decimal(&zoom, numbers[2], error);
    decimal_add(&zoom, &zoom, 1, &zoom);
    decimal_print(&digits, &zoom);
    ok = ok && (import_set(import, "zoom", text_string(&digits), error) ||
                LOCATE(error, "the zoom, which is twice mag"));
    text_free(&digits);
    decimal_destroy(&zoom);
    Matrix skewed = {{1 / (extras[0] == 0 ? 1 : extras[0]), 0}, {tan(extras[2] * PI / 180), 1}};
    return ok && import_set_axes(import, matrix_multiply(import_turn(-extras[1]), skewed),
                                 NOTICEABLE, error);
}

static void halve(Decimal *number)
{
    Decimal zero;
    decimal_init(&zero);
    mpz_mul_ui(number->digits, number->digits, 5);
    number->exponent--;
    decimal_add(number, number, 1, &zero); /* drops the zeros at its end */
    decimal_destroy(&zero);
}

enum {
    TOP_LEFT,
    BOTTOM_RIGHT,
    BOTTOM_LEFT,
    LEFT_EDGE,
    POINTS,
};

static bool frame(Import *import, Point *points, Error *error)
{
    View *view = &import->scene->view;
    point_add(&points[LEFT_EDGE], &points[TOP_LEFT], -1, &points[BOTTOM_LEFT]);
    if (!import_set_height(import, &points[LEFT_EDGE].re, &points[LEFT_EDGE].im, 1, error))
        return false;
    /* Offsets in heights of the view stay within a double's range at any depth. */
    point_copy(&view->center, &points[BOTTOM_LEFT]);
    Offset up = view_offset_of(view, &points[TOP_LEFT]);
    Offset across = view_offset_of(view, &points[BOTTOM_RIGHT]);
    point_add(&view->center, &points[TOP_LEFT], 1, &points[BOTTOM_RIGHT]);
    halve(&view->center.re);
    halve(&view->center.im);
    Matrix to_plane = {{across.x / SCREEN_ASPECT, across.y / SCREEN_ASPECT}, up};
    return import_set_axes(import, to_plane, NOTICEABLE, error);
}

bool par_view_by_corners(Import *import, const char *const *numbers, int count, Error *error)
{
    if (count != 4 && count != 6)
        return REFUSE(error, "write xmin/xmax/ymin/ymax, and at most x3/y3 after it");
    Point points[POINTS];
    for (int index = 0; index < POINTS; index++)
        point_init(&points[index]);
    bool ok = import_point(&points[TOP_LEFT], numbers[0], numbers[3], error) &&
              import_point(&points[BOTTOM_RIGHT], numbers[1], numbers[2], error) &&
              import_point(&points[BOTTOM_LEFT], numbers[count == 6 ? 4 : 0],
                           numbers[count == 6 ? 5 : 2], error) &&
              frame(import, points, error);
    for (int index = 0; index < POINTS; index++)
        point_destroy(&points[index]);
    return ok;
}
