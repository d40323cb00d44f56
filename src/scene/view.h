/* Which set is shown, and where. An Offset is a position on the screen, measured from the middle in
 * heights of the view, with y up; so it has the same size at any depth. */
#ifndef SCENE_VIEW_H
#define SCENE_VIEW_H

#include "formula/formula.h"
#include "scene/decimal.h"
#include "scene/offset.h"

enum {
    MIN_ZOOM_POWER = -3, /* of ten */
    MAX_ZOOM_POWER = 1000000,
    MAX_PARAMETERS = 16,
    MAX_PARAMETER_NAME = 15, /* bytes */
    MAX_START_BYTES = 1024,
    AUTOMATIC_TOLERANCE = -1,
};

/* Rounding moves a pixel by the square of the stretch, and this is what fp64 can bear. */
#define MAX_STRETCH 1e5
#define MIN_STRETCH 1e-5

/* A constant that the formula names. */
typedef struct {
    char name[MAX_PARAMETER_NAME + 1]; /* in lower case */
    Point value;
} FormulaParameter;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its order is for the reader */
typedef struct {
    Formula formula;
    int parameter_count;
    FormulaParameter parameters[MAX_PARAMETERS]; /* sorted by name; the rest are not initialised */
    char start[MAX_START_BYTES + 1]; /* z_0 in the parameter plane, as text; empty is automatic */
    double tolerance; /* a shorter step ends an orbit; 0 is off, and negative is automatic */
    bool unbounded;   /* no orbit escapes, if infinity repels; else the scene's radius holds */
    bool julia;
    Point c; /* the Julia constant */
    Point center;
    Decimal zoom;  /* the view is 4 / zoom high */
    double rotate; /* degrees */
    /* Along the line at stretch_angle degrees on the screen, a pixel covers `stretch` times as much
     * of the plane, and across that line as many times less. */
    double stretch, stretch_angle;
    bool wants_auto_stretch; /* asked for, and not yet found by render/auto_stretch.h */
} View;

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

/* These take the formula with its parameters, start and tolerance. */
void view_copy_formula(View *to, const View *from);
bool view_same_formula(const View *a, const View *b);

/* Whether they differ at most in the parameters' values, so that one can morph into the other. */
bool view_same_formula_but_values(const View *a, const View *b);

/* NULL if the view has none of that name, in either letter case. */
const Point *view_parameter(const View *view, const char *name);

/* Adds or replaces one, whose name must fit. Returns false if there are MAX_PARAMETERS others. */
bool view_set_parameter(View *view, const char *name, const Point *value);
void view_clear_parameters(View *view);
bool view_same_parameters(const View *a, const View *b);

/* Whether the tuned kernels of z^2 + c draw it, and else those of FAMILY_FORMULA. */
bool view_is_quadratic(const View *view);
int view_family(const View *view);

/* Whether orbits also end by convergence, and the step that ends one in this precision, or 0. */
bool view_converges(const View *view);
double view_tolerance(const View *view, int bits);

/* Goes to the plane and the c that a named formula opens with. Returns false if it has none. */
bool view_open_formula(View *view);

/* Frames the whole of the view's set. */
void view_go_home(View *view);

/* Near 0, a Julia set looks like the Mandelbrot set near its c, with all distances square-rooted
 * (or by the root of the formula's degree).
 * These go from a view of either to the matching view of the other, or to the whole of it if the
 * view is shallow. `to` and `from` must differ. */
void view_of_julia(View *to, const View *from, const Point *c);
void view_of_parameter(View *to, const View *from);

Length view_height(const View *view);

/* From an offset on the screen to one in the plane, both in heights of the view: the stretch, and
 * then the rotation. It keeps areas, is exact at right angles, and is the same on every platform.
 */
Matrix view_to_plane(const View *view);
Matrix view_to_screen(const View *view);

/* The most by which either of those lengthens an offset; 1 with no stretch. */
double view_elongation(const View *view);

/* log2 of the zoom. Setting it keeps within the limits. */
double view_depth(const View *view);
void view_set_depth(View *view, double depth);

/* The depth of an unstretched view whose pixels are as fine as this one's are at their finest. */
double view_finest_depth(const View *view);

/* Rounded to the digits that the view's depth needs. `point` may be the view's own centre. */
void view_point_at(const View *view, Offset offset, Point *point);

/* Infinite if the point is too far away. */
Offset view_offset_of(const View *view, const Point *point);

/* Moves the centre so that `point` shows at `offset`. */
void view_place(View *view, const Point *point, Offset offset);

/* The view a fraction of the way from one to another. The zoom changes at a constant ratio, about
 * the one point that has the same offset in both. So does the stretch. Parameters move as the
 * centre does, if both views have the same ones. */
void view_between(View *view, const View *from, const View *to, double fraction);

#endif
