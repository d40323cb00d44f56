#include "render/precision.h"

#include "render/overflow.h"
#include "render/rounding.h"

#include <math.h>

enum {
    MAX_USER_LIMIT = 2000000000, /* the user's kernel counts in an int */
};

static i64 limit_given(const Scene *scene)
{
    const Grade *grade = scene_grade(scene);
    return scene->iterations == AUTOMATIC && grade && grade->has_stats ? grade->stats.limit
                                                                       : scene->iterations;
}

static double unit_roundoff(int bits)
{
    return bits == 32 ? 0x1p-24 : 0x1p-53;
}

bool can_perturb(const Scene *scene)
{
    return scene_family(scene) < FAMILY_TYPED;
}

static int choose_bits(const Scene *scene, const DeviceInfo *device, const RoundingBounds *bounds)
{
    if (scene->precision != AUTOMATIC)
        return scene->precision;
    if (device->has_fp64 && unit_roundoff(32) > rounding_stretch_bounds(scene).right)
        return 64;
    bool fp32_is_right = unit_roundoff(32) <= fmin(bounds->anywhere, bounds->near_critical) &&
                         !formula_overflows(scene, 32);
    /* Once a pixel's orbit has left the reference, perturbation adds no bits to it. A parabolic
     * gate (deep/limit_hint.c) squeezes such orbits together, and then needs fp64. */
    bool perturbed_fp32_is_right =
        can_perturb(scene) && view_is_narrow(&scene->view) && !bounds->near_parabolic;
    return fp32_is_right || !device->has_fp64 || (perturbed_fp32_is_right && !device->fast_fp64)
               ? 32
               : 64;
}

Precision precision_choose(const Scene *scene, const DeviceInfo *device)
{
    RoundingBounds bounds = rounding_bounds(scene);
    Precision precision = {.bits = choose_bits(scene, device, &bounds)};
    double roundoff = unit_roundoff(precision.bits);
    precision.too_stretched = roundoff > rounding_stretch_bounds(scene).invisible;
    if (can_perturb(scene)) {
        bool too_thin = scene->view.stretch != 1 && roundoff > bounds.resolves_pixels;
        precision.perturbed = roundoff > bounds.near_critical || too_thin ||
                              (roundoff > bounds.anywhere && view_is_narrow(&scene->view));
        precision.may_widen = precision.perturbed && precision.bits == 32 &&
                              scene->precision == AUTOMATIC && device->has_fp64;
    } else if (scene->kernel) {
        /* It need not iterate the scene's formula. */
        precision.too_deep = roundoff > bounds.resolves_pixels;
        precision.too_long = limit_given(scene) > MAX_USER_LIMIT;
    } else {
        precision.too_deep = roundoff > bounds.invisible;
        precision.overflows = formula_overflows(scene, precision.bits);
    }
    return precision;
}

const char *precision_refusal(Precision precision)
{
    if (precision.too_long)
        return "your kernel's pixel.limit is an int; lower the limit to 2000000000 or less";
    if (precision.overflows)
        return precision.bits == 32
                   ? "the formula overflows f32 within the escape radius; use f64, or a smaller "
                     "radius"
                   : "the formula overflows f64 within the escape radius; use a smaller radius";
    if (precision.too_stretched)
        return precision.bits == 32
                   ? "the stretch is past what f32 resolves at this size; lessen it, or use f64"
                   : "the stretch is past what f64 resolves at this size; lessen it";
    if (precision.too_deep)
        return precision.bits == 32 ? "the view is past what f32 resolves; zoom out, or use f64"
                                    : "the view is past what f64 resolves; zoom out, since only "
                                      "built-in formulas go deeper";
    return NULL;
}

bool precision_check(const Scene *scene, const DeviceInfo *device, Error *error)
{
    const char *refusal = precision_refusal(precision_choose(scene, device));
    return !refusal || REFUSE(error, "%s", refusal);
}

const char *precision_name(Precision precision)
{
    static const char *const names[2][2] = {{"f32", "f32 perturbed"}, {"f64", "f64 perturbed"}};
    return names[precision.bits == 64][precision.perturbed];
}
