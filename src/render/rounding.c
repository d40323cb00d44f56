/* A probe follows one pixel's orbit in fp64, with two derivatives: how far the next pixel's orbit
 * has moved away, and how far rounding has moved its own. Their ratio is a backward error, a shift
 * in pixels. A pixel is right if that shift is small, or else if the error itself stays small to
 * the end, as it does where the picture is flat.
 *
 * Beside a critical point and its preimages, neighbouring orbits close up by a power of their
 * distance from it. Probes spread over the view would often miss those discs, so further ones start
 * there, at the pixel spacing with which the view's orbits come by. */
#include "render/rounding.h"

#include "base/util.h"
#include "deep/critical.h"

#include <math.h>
#include <stdlib.h>

enum {
    PROBES = 32,
    MAX_PROBE_STEPS = 2048,
    MAX_STEPS_IN_ALL = 8 * MAX_PROBE_STEPS,
    NARROW_EXPONENT = -5, /* of the height, or of the long axis if stretched */
    MIN_PROBED_EXPONENT = -60,
};

enum {
    DERIVATIVE_PIXEL,
    DERIVATIVE_ERROR,
};

/* In pixels. */
static const double MAX_SHIFT = 1.0 / 256;
static const double VISIBLE_SHIFT = 1.0 / 4;

/* In counts. Where the whole view is flat, the colours magnify what little it varies. */
static const double MAX_ERROR = 0x1p-12;
static const double MAX_FLAT_ERROR = 0x1p-20;
static const double VISIBLE_ERROR = 0x1p-5;

static const Complex DIRECTIONS[] = {{0.8, 0.6}, {-0.28, 0.96}, {-0.96, -0.28}, {0.6, -0.8}};

/* For a unit roundoff of 1. */
typedef struct {
    double shift;
    double error;     /* infinite if the orbit's end was not seen */
    double end_shift; /* of an orbit that neither spread, escaped nor settled; else 0 */
    int count;        /* -1 if it did not escape */
} Probe;

typedef struct {
    const Scene *scene;
    Map map;
    bool julia;
    double tolerance;
    Complex c;
    uint64_t seed;
    int steps_left;
    double reach; /* pixels round a probe that it stands for */
    int critical_count;
    Complex critical[MAX_CRITICAL_POINTS];
    double spacing_at[MAX_CRITICAL_POINTS]; /* the least with which orbits come by; else infinite */
} Prober;

bool view_is_narrow(const View *view)
{
    Length height = view_height(view);
    return ldexp(height.mantissa * view_elongation(view), height.exponent) <
           ldexp(1, NARROW_EXPONENT);
}

/* A pixel's offset from the centre is rounded in proportion to the view's long axis, and that error
 * may lie along the short one. Perturbation does not help. */
StretchBounds rounding_stretch_bounds(const Scene *scene)
{
    double elongation = view_elongation(&scene->view);
    if (elongation == 1)
        return (StretchBounds){INFINITY, INFINITY};
    double shift = (elongation * elongation - 1) * int_max(scene->width, scene->height) / 2;
    return (StretchBounds){MAX_SHIFT / shift, VISIBLE_SHIFT / shift};
}

static void note_critical_passes(Prober *prober, MapState z)
{
    double spacing_norm = complex_norm(z.derivatives[DERIVATIVE_PIXEL]);
    for (int index = 0; index < prober->critical_count; index++) {
        if (squared_distance(z.value, prober->critical[index]) <
            prober->reach * prober->reach * spacing_norm)
            prober->spacing_at[index] = fmin(prober->spacing_at[index], sqrt(spacing_norm));
    }
}

static MapState step_with_rounding(Prober *prober, MapState z, Dual c)
{
    Complex rounding = map_rounding(&prober->map, &z, c.value, &prober->seed);
    z = map_step(&prober->map, z, c);
    z.derivatives[DERIVATIVE_ERROR] = complex_add(z.derivatives[DERIVATIVE_ERROR], rounding);
    return z;
}

static double shift_of(MapState z)
{
    return sqrt(complex_norm(z.derivatives[DERIVATIVE_ERROR]) /
                complex_norm(z.derivatives[DERIVATIVE_PIXEL]));
}

/* A critical orbit can land on a repelling cycle too, and rounding then leads it off again. */
static bool has_settled(const Map *map, CycleSearch *search, const MapState *z, Complex c, int n)
{
    int period = cycle_search_step(search, z->value, n, 0x1p-40);
    MapState orbit = {z->value, {{0.8, 0.6}}, {.value = z->w.value}, z->phase};
    for (int step = 0; step < period; step++)
        orbit = map_step(map, orbit, (Dual){.value = c});
    if (period > 0)
        *search = (CycleSearch){{NAN, NAN}, n};
    return period > 0 && complex_norm(orbit.derivatives[0]) < 1;
}

static Probe follow(Prober *prober, MapState z, Dual c)
{
    const Scene *scene = prober->scene;
    i64 limit = scene->iterations == AUTOMATIC ? MAX_ITERATIONS : scene->iterations;
    Probe probe = {.count = -1};
    CycleSearch search = {0};
    double widest = 0;
    for (int n = 1; n <= i64_min(limit, MAX_PROBE_STEPS); n++, prober->steps_left--) {
        note_critical_passes(prober, z);
        Complex before = z.value;
        z = step_with_rounding(prober, z, c);
        double norm = complex_norm(z.value);
        double spacing_norm = complex_norm(z.derivatives[DERIVATIVE_PIXEL]);
        double error = sqrt(complex_norm(z.derivatives[DERIVATIVE_ERROR]) / fmax(norm, 1));
        bool escaped = !(norm <= scene->escape_radius * scene->escape_radius);
        bool converged = squared_distance(z.value, before) < prober->tolerance * prober->tolerance;
        probe.count = escaped || converged ? n : -1;
        if (!isfinite(error + spacing_norm)) {
            probe.error = escaped ? probe.error : INFINITY;
            return probe;
        }
        probe.error = fmax(probe.error, error);
        /* An orbit that closes up and then settles has lost nothing. */
        if (spacing_norm >= widest || escaped)
            probe.shift = shift_of(z);
        widest = fmax(widest, spacing_norm);
        if (escaped || converged || has_settled(&prober->map, &search, &z, c.value, n))
            return probe;
        if (spacing_norm > fmax(norm, 1) && norm < 16) {
            probe.error = INFINITY;
            return probe;
        }
    }
    probe.end_shift = limit > MAX_PROBE_STEPS ? shift_of(z) : 0;
    return probe;
}

static double max_roundoff(double shift, double error, double shift_bound, double error_bound)
{
    return fmax(shift_bound / shift, error_bound / error);
}

/* The points of Roberts's sequence, any first few of which are well spread, and none on an axis. */
static Probe probe_view(Prober *prober, int index, Complex center, double spacing)
{
    const Scene *scene = prober->scene;
    Offset offset = {(fmod((index + 1) * 0.7548776662466927, 1) - 0.5) * scene->width,
                     (fmod((index + 1) * 0.5698402909980532, 1) - 0.5) * scene->height};
    offset = matrix_apply(view_to_plane(&scene->view), offset);
    Complex point = complex_scale_add(complex_make(offset.x, offset.y),
                                      spacing * view_elongation(&scene->view), center);
    Dual pixel = {point, {[DERIVATIVE_PIXEL] = {0.8 * spacing, 0.6 * spacing}}};
    if (prober->julia) {
        MapState start = {
            point, .derivatives = {pixel.derivatives[DERIVATIVE_PIXEL], complex_scale(point, 0.5)}};
        return follow(prober, start, (Dual){.value = prober->c});
    }
    MapState start = {0};
    if (prober->map.program && !prober->map.program->traits.centred)
        start = step_with_rounding(prober, (MapState){.phase = PHASE_OF_START}, pixel);
    return follow(prober, start, pixel);
}

/* A `max_error` of 0 lets no shift pass as harmless. */
static void tighten_bounds(RoundingBounds *bounds, Probe probe, bool julia, double max_error)
{
    bool unsettled = probe.end_shift > 0;
    double shift = julia ? fmax(probe.shift, probe.end_shift) : probe.shift;
    bounds->anywhere = fmin(bounds->anywhere,
                            max_roundoff(shift, probe.error, MAX_SHIFT, unsettled ? 0 : max_error));
    bounds->near_parabolic |= julia && probe.end_shift > 16 * probe.shift;
}

/* Returns the forward error that does no harm in this view. */
static double probe_whole_view(Prober *prober, Complex center, double spacing,
                               RoundingBounds *bounds)
{
    const View *view = &prober->scene->view;
    Probe probes[PROBES];
    int count = 0;
    int lowest = MAX_PROBE_STEPS, highest = -1;
    for (; count < PROBES && prober->steps_left > 0; count++) {
        probes[count] = probe_view(prober, count, center, spacing);
        lowest = int_min(lowest, probes[count].count);
        highest = int_max(highest, probes[count].count);
    }
    double max_error = highest > lowest + 1 ? MAX_ERROR : MAX_FLAT_ERROR;
    /* In a narrow view, the edge of the set may run between probes that all lie in flat parts. */
    bool narrow = view_is_narrow(view);
    double invisible[PROBES];
    for (int index = 0; index < count; index++) {
        Probe probe = probes[index];
        tighten_bounds(bounds, probe, prober->julia, narrow ? 0 : max_error);
        invisible[index] = max_roundoff(probe.shift, probe.error, VISIBLE_SHIFT, VISIBLE_ERROR);
    }
    qsort(invisible, (size_t)count, sizeof *invisible, compare_doubles);
    bounds->invisible = fmin(bounds->invisible, invisible[count / 8]);
    return max_error;
}

static MapState start_beside(const Prober *prober, int index, double pixels, Complex direction)
{
    double spacing = prober->spacing_at[index];
    return (MapState){complex_scale_add(direction, pixels * spacing, prober->critical[index]),
                      .derivatives = {[DERIVATIVE_PIXEL] = complex_scale(direction, spacing)}};
}

/* The shift in the one step from this many pixels beside the critical point. */
static double shift_beside(Prober *prober, int index, double pixels)
{
    double sum = 0;
    for (int direction = 0; direction < LENGTH(DIRECTIONS); direction++) {
        MapState z = start_beside(prober, index, pixels, DIRECTIONS[direction]);
        sum += shift_of(step_with_rounding(prober, z, (Dual){.value = prober->c}));
    }
    return sum / LENGTH(DIRECTIONS);
}

/* The shift must be small outside a disc of a sixteenth of the height, and invisible outside one
 * of about a pixel. */
static void probe_critical_point(Prober *prober, int index, double max_error,
                                 RoundingBounds *bounds)
{
    double radius = fmax(prober->scene->height / 32.0, 0.5);
    double outer_shift = shift_beside(prober, index, radius);
    double inner_shift = shift_beside(prober, index, fmax(radius / 16, 0.5));
    Dual c = {.value = prober->c};
    double error = follow(prober, (MapState){.value = prober->critical[index]}, c).error;
    bounds->near_critical = fmin(bounds->near_critical,
                                 fmin(max_roundoff(outer_shift, error, MAX_SHIFT, max_error),
                                      max_roundoff(inner_shift, error, VISIBLE_SHIFT, max_error)));
    bounds->invisible =
        fmin(bounds->invisible, max_roundoff(outer_shift, error, VISIBLE_SHIFT, VISIBLE_ERROR));
    /* If the set has a parabolic gate, this orbit takes it, however few others do. */
    Probe beside = follow(prober, start_beside(prober, index, radius, DIRECTIONS[0]), c);
    if (fmax(beside.shift, beside.end_shift) > 16 * outer_shift)
        tighten_bounds(bounds, beside, true, max_error);
}

RoundingBounds rounding_bounds(const Scene *scene, const Dynamics *dynamics)
{
    const View *view = &scene->view;
    Length height = view_height(view);
    if (height.exponent < MIN_PROBED_EXPONENT)
        return (RoundingBounds){0};
    double elongation = view_elongation(view);
    /* Where stretched pixels are closest. */
    double spacing = ldexp(height.mantissa, height.exponent) / scene->height / elongation;
    Complex center = complex_of_point(&view->center);
    double coordinate =
        fmax(fabs(center.re), fabs(center.im)) + spacing * scene->height * elongation * elongation;
    RoundingBounds bounds = {
        .anywhere = MAX_SHIFT * spacing / coordinate,
        .near_critical = INFINITY,
        .invisible = VISIBLE_SHIFT * spacing / coordinate,
        .resolves_pixels = VISIBLE_SHIFT * spacing / coordinate,
    };
    Prober prober = {scene, .julia = dynamics->program ? dynamics->julia : view->julia,
                     view_tolerance(view, 64)};
    map_open(&prober.map, dynamics->program);
    prober.c = complex_of_point(&view->c);
    prober.seed = 1;
    prober.steps_left = MAX_STEPS_IN_ALL;
    prober.reach = sqrt((double)scene->width * scene->height / PROBES) * elongation;
    /* In the parameter plane, the change of c keeps neighbouring orbits apart. */
    int critical_count =
        prober.julia ? critical_points_find(&prober.map, prober.c, center, prober.critical) : 0;
    prober.critical_count = critical_count;
    for (int index = 0; index < critical_count; index++)
        prober.spacing_at[index] = INFINITY;

    double max_error = probe_whole_view(&prober, center, spacing, &bounds);
    for (int index = 0; index < critical_count; index++) {
        if (isfinite(prober.spacing_at[index]))
            probe_critical_point(&prober, index, max_error, &bounds);
    }
    map_close(&prober.map);
    return bounds;
}
