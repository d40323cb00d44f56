/* Which set is shown, and where. An Offset is a position on the screen, measured from the middle in
 * heights of the view, with y up; so it has the same size at any depth. */
#ifndef SCENE_VIEW_H
#define SCENE_VIEW_H

#include "formula/formula.h"
#include "scene/decimal.h"

enum {
    MIN_ZOOM_POWER = -3, /* of ten */
    MAX_ZOOM_POWER = 1000000,
};

typedef struct {
    Formula formula;
    bool julia;
    Point c; /* the Julia constant */
    Point center;
    Decimal zoom;  /* the view is 4 / zoom high */
    double rotate; /* degrees */
} View;

typedef struct {
    double x, y;
} Offset;

/* mantissa * 2^exponent */
typedef struct {
    double mantissa;
    int exponent;
} Length;

/* The whole Julia set of -0.8+0.156i. */
void view_init(View *view);
void view_destroy(View *view);
void view_copy(View *to, const View *from);
bool view_equal(const View *a, const View *b);
bool view_same_set(const View *a, const View *b);

/* Frames the whole of the view's set. */
void view_go_home(View *view);

/* Near 0, a Julia set looks like the Mandelbrot set near its c, with all distances square-rooted
 * (or by the root of the formula's degree).
 * These go from a view of either to the matching view of the other, or to the whole of it if the
 * view is shallow. `to` and `from` must differ. */
void view_of_julia(View *to, const View *from, const Point *c);
void view_of_parameter(View *to, const View *from);

Length view_height(const View *view);

/* e^(i rotate), exact at right angles and the same on every platform. */
Offset view_turn(const View *view);

/* log2 of the zoom. Setting it keeps within the limits. */
double view_depth(const View *view);
void view_set_depth(View *view, double depth);

/* Rounded to the digits that the view's depth needs. `point` may be the view's own centre. */
void view_point_at(const View *view, Offset offset, Point *point);

/* Infinite if the point is too far away. */
Offset view_offset_of(const View *view, const Point *point);

/* Moves the centre so that `point` shows at `offset`. */
void view_place(View *view, const Point *point, Offset offset);

/* The view a fraction of the way from one to another. The zoom changes at a constant ratio, about
 * the one point that has the same offset in both. */
void view_between(View *view, const View *from, const View *to, double fraction);

static inline Offset offset_multiply(Offset a, Offset b)
{
    return (Offset){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

static inline Offset offset_of_pixel(double x, double y, int width, int height)
{
    return (Offset){(x - width / 2.0) / height, (height / 2.0 - y) / height};
}

#endif
