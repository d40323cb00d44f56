#include "render/precision.h"

#include "deep/start.h"
#include "formula/infinity.h"
#include "render/overflow.h"
#include "render/rounding.h"

#include <float.h>
#include <math.h>

enum {
    MAX_USER_LIMIT = 2000000000, /* the user's kernel counts in an int */
    SHORT_FORMULA = 48,          /* operations, with which a step can always be perturbed */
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

/* The smooth count needs a converging orbit's last step, which is too short for fp32, and a high
 * power's last z, which is too large. */
static bool ends_need_fp64(const Scene *scene, const Program *program)
{
    return program && (program->traits.converges ||
                       (program->degree > MAX_CANONICAL_POWER && !(program->uses & USES_FUNCTION) &&
                        program->degree * log2(scene->escape_radius) >= FLT_MAX_EXP - 1));
}

static int choose_bits(const Scene *scene, const Program *program, const DeviceInfo *device,
                       const RoundingBounds *bounds)
{
    if (scene->precision != AUTOMATIC)
        return scene->precision;
    if (device->has_fp64 &&
        (unit_roundoff(32) > rounding_stretch_bounds(scene).right ||
         ends_need_fp64(scene, program) ||
         look_channels(&scene->look) & CHANNELS_CYCLE /* Newton's method is not perturbed */))
        return 64;
    bool fp32_is_right = unit_roundoff(32) <= fmin(bounds->anywhere, bounds->near_critical) &&
                         !formula_overflows(scene, program, 32);
    /* Once a pixel's orbit has left the reference, perturbation adds no bits to it. A parabolic
     * gate (deep/limit_hint.c) squeezes such orbits together, and then needs fp64. */
    bool perturbed_fp32_is_right = !scene->kernel && (!program || program->traits.centred) &&
                                   view_is_narrow(&scene->view) && !bounds->near_parabolic;
    return fp32_is_right || !device->has_fp64 || (perturbed_fp32_is_right && !device->fast_fp64)
               ? 32
               : 64;
}

static bool can_perturb(const Scene *scene, const Dynamics *dynamics)
{
    Program *program = dynamics->program;
    if (!program)
        return true;
    /* Beside a critical point, a Julia set's pixels come closer by the degree, and norms square
     * that. */
    if (scene->view.julia && 2 * program->degree * view_depth(&scene->view) > -FLOATEXP_ZERO / 2.0)
        return false;
    /* Beside a pole, z grows by the degree, and the next step's powers do so again. */
    double degree = program->traits.unbounded ? inner_degree(program) : 0;
    if (2 * degree * degree * view_depth(&scene->view) > -FLOATEXP_ZERO / 2.0)
        return false;
    if (dynamics_jumps_at_start(dynamics))
        return false;
    Error ignored;
    return (program->parsed.line_count == 2 && program->direct[0][1].length < SHORT_FORMULA) ||
           program_perturb(program, &ignored);
}

/* Only the perturbed kernel follows an unbounded orbit past the range of plain floats. The direct
 * one ends it there, which leaves a false disc round each pole. */
static bool poles_would_show(const Scene *scene, const Program *program, int bits)
{
    const double margin = 8; /* octaves, since a preimage of the disc may be larger */
    return program && program->traits.unbounded &&
           plain_range(program, bits) / inner_degree(program) <
               view_finest_depth(&scene->view) + ilogb(scene->height) + margin;
}

static Precision choose(const Scene *scene, const Dynamics *dynamics, const DeviceInfo *device)
{
    RoundingBounds bounds = rounding_bounds(scene, dynamics);
    Precision precision = {.bits = choose_bits(scene, dynamics->program, device, &bounds)};
    double roundoff = unit_roundoff(precision.bits);
    precision.too_stretched = roundoff > rounding_stretch_bounds(scene).invisible;
    if (scene->kernel) {
        /* It need not iterate the scene's formula. */
        precision.too_deep = roundoff > bounds.resolves_pixels;
        precision.too_long = limit_given(scene) > MAX_USER_LIMIT;
        return precision;
    }
    bool too_thin = scene->view.stretch != 1 && roundoff > bounds.resolves_pixels;
    bool wanted = roundoff > bounds.near_critical || too_thin ||
                  (roundoff > bounds.anywhere && view_is_narrow(&scene->view));
    precision.perturbed = (wanted || poles_would_show(scene, dynamics->program, precision.bits)) &&
                          can_perturb(scene, dynamics);
    precision.too_deep = wanted && !precision.perturbed && roundoff > bounds.invisible;
    precision.may_widen = precision.perturbed && precision.bits == 32 &&
                          scene->precision == AUTOMATIC && device->has_fp64;
    precision.overflows = formula_overflows(scene, dynamics->program, precision.bits);
    return precision;
}

/* A formula that is refused is reported when the scene is drawn. */
Precision precision_choose(const Scene *scene, const DeviceInfo *device)
{
    Dynamics dynamics = {0};
    Error ignored;
    bool opens =
        view_is_quadratic(&scene->view) || dynamics_open(&dynamics, &scene->view, &ignored);
    Precision precision = opens ? choose(scene, &dynamics, device) : (Precision){.bits = 32};
    dynamics_close(&dynamics);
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
        return precision.bits == 32
                   ? "the view is past what f32 resolves; zoom out, or use f64"
                   : "the view is past what f64 resolves; zoom out, since a kernel, a very long "
                     "formula, a very high power or a --start at which the formula jumps goes no "
                     "deeper";
    return NULL;
}

bool precision_check(const Scene *scene, const DeviceInfo *device, Error *error)
{
    const char *refusal = precision_refusal(precision_choose(scene, device));
    return dynamics_check(&scene->view, error) && (!refusal || REFUSE(error, "%s", refusal));
}

const char *precision_name(Precision precision)
{
    static const char *const names[2][2] = {{"f32", "f32 perturbed"}, {"f64", "f64 perturbed"}};
    return names[precision.bits == 64][precision.perturbed];
}
