#include "deep/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    PIXEL_OCTAVES = 17, /* from a view's radius to a pixel of the largest image */
    MAX_AUTOMATIC_ORBIT = 1 << 24,
    MAX_AUTOMATIC_FORMULA_ORBIT = 1 << 21,
    REUSE_OCTAVES = 5, /* each costs a pixel one bit of its mantissa */
    MAX_FP32_STEPS_PER_OCTAVE = 2048,
    ALWAYS_FP32_STEPS = 1 << 19,
};

ReferenceSpec reference_spec(const Scene *scene, int bits)
{
    double aspect = (double)scene->width / scene->height;
    Length height = view_height(&scene->view);
    int exponent = 0;
    frexp(height.mantissa * sqrt(1 + aspect * aspect) / 2 * view_elongation(&scene->view),
          &exponent);
    return (ReferenceSpec){
        .view = scene->view,
        .radius_exponent = height.exponent + exponent,
        .limit = scene->iterations,
        .escape_radius = scene->escape_radius,
        .family = view_family(&scene->view),
        .bits = bits,
        .plain_steps = PLAIN_ORBIT_STEPS,
    };
}

static bool same_kind(const ReferenceSpec *a, const ReferenceSpec *b)
{
    return view_same_set(&a->view, &b->view) && a->escape_radius == b->escape_radius &&
           a->family == b->family && a->bits == b->bits && a->plain_steps == b->plain_steps;
}

bool reference_spec_equal(const ReferenceSpec *a, const ReferenceSpec *b)
{
    return same_kind(a, b) && a->radius_exponent == b->radius_exponent && a->limit == b->limit &&
           point_equal(&a->view.center, &b->view.center);
}

bool reference_serves(const Reference *reference, const ReferenceSpec *wanted)
{
    const ReferenceSpec *own = &reference->spec;
    if (!same_kind(own, wanted) || (reference->unfinished && own->limit != wanted->limit) ||
        wanted->radius_exponent < own->radius_exponent - REUSE_OCTAVES)
        return false;
    Offset apart = view_offset_of(&wanted->view, &own->view.center);
    /* A stretch has already cost the bits of its square. */
    double elongation = view_elongation(&wanted->view);
    return hypot(apart.x, apart.y) <= fmax((1 << REUSE_OCTAVES) / (elongation * elongation), 1);
}

/* An orbit that takes many steps for each octave of zoom lingers, as in a slow spiral. Its pixels
 * then take as many between two BLAs, and the roundings of fp32 add up, or close a false cycle. */
bool reference_spec_takes_fp64(const ReferenceSpec *spec, i64 steps)
{
    bool lingers = steps > ALWAYS_FP32_STEPS &&
                   steps > (i64)MAX_FP32_STEPS_PER_OCTAVE * -spec->radius_exponent;
    return spec->bits == AUTOMATIC ? lingers || steps >= spec->plain_steps : spec->bits == 64;
}

bool reference_takes_fp64(const Reference *reference)
{
    return reference_spec_takes_fp64(&reference->spec,
                                     i64_max(reference->centre_steps, reference->critical_steps));
}

/* The pixels beside a critical point leave it closer together than the view's edges do, by the
 * degree-th power of their ratio. Its orbit must go on until a float's mantissa can tell those
 * apart too. */
int critical_orbit_spread(double min_spread, double arriving_spread, double degree)
{
    double beside = degree * (fmin(arriving_spread, 0) - PIXEL_OCTAVES) + FLT_MANT_DIG;
    return (int)floor(fmax(fmin(min_spread, beside), FLOATEXP_ZERO / 4.0));
}

i64 reference_spec_max_steps(const ReferenceSpec *spec)
{
    return spec->limit != AUTOMATIC           ? spec->limit
           : spec->family == FAMILY_QUADRATIC ? MAX_AUTOMATIC_ORBIT
                                              : MAX_AUTOMATIC_FORMULA_ORBIT;
}

void reference_init(Reference *reference, const ReferenceSpec *spec)
{
    *reference = (Reference){.spec = *spec, .traits = quadratic_traits()};
    view_init(&reference->spec.view);
    view_copy(&reference->spec.view, &spec->view);
}

void reference_destroy(Reference *reference)
{
    view_destroy(&reference->spec.view);
    free(reference->points.items);
    free(reference->info.items);
    free(reference->bla_index.items);
    free(reference->bla_table.items);
    free(reference->at_table.items);
    free(reference->mantissas.items);
    free(reference->exponents.items);
    free(reference->links.items);
}

void reference_copy_layout(Reference *to, const Reference *from)
{
    View own = to->spec.view;
    *to = *from;
    to->points = to->info = to->bla_index = to->bla_table = to->at_table = (Array){0};
    to->mantissas = to->exponents = to->links = (Array){0};
    to->spec.view = own;
    view_copy(&to->spec.view, &from->spec.view);
}

bool reference_too_long(const Reference *reference, Error *error)
{
    return FAIL(error, "the reference orbit is too long for memory (%d stored points); %s",
                reference->bla_index.count,
                reference->spec.bits == 32 && reference->spec.family == FAMILY_QUADRATIC
                    ? "use f64, in which it is compressed"
                    : "lower the limit, or centre the view on a minibrot");
}

unsigned reference_threshold(int bits, int exponent)
{
    int bias = bits == 32 ? FLT_MAX_EXP - 1 : DBL_MAX_EXP - 1;
    int shift = bits == 32 ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1 - 32;
    return (unsigned)int_min(int_max(exponent + bias, 0), 2 * bias + 2) << shift;
}

const void *reference_array(const Reference *reference, int index, size_t *size)
{
    bool f32 = reference->bits == 32;
    const struct {
        const Array *array;
        size_t item_size;
    } arrays[REFERENCE_ARRAYS] = {
        {&reference->points, f32 ? sizeof(OrbitPoint32) : sizeof(OrbitPoint64)},
        {&reference->info, sizeof(OrbitInfo)},
        {&reference->bla_index, sizeof(BlaIndex)},
        {&reference->bla_table, f32 ? sizeof(Bla32) : sizeof(Bla64)},
        {&reference->at_table, sizeof(At)},
        {&reference->mantissas, f32 ? sizeof(OrbitPoint32) : sizeof(OrbitPoint64)},
        {&reference->exponents, sizeof(ExponentPair)},
        {&reference->links, sizeof(PointLinks)},
    };
    *size = (size_t)arrays[index].array->count * arrays[index].item_size;
    return arrays[index].array->items;
}
