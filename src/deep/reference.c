#include "deep/reference.h"

#include "base/system.h"
#include "deep/orbit.h"
#include "deep/skips.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REUSE_OCTAVES = 5, /* each costs a pixel one bit of its mantissa */
};

ReferenceSpec reference_spec(const Scene *scene, int bits)
{
    double aspect = (double)scene->width / scene->height;
    Length height = view_height(&scene->view);
    int exponent = 0;
    frexp(height.mantissa * sqrt(1 + aspect * aspect) / 2, &exponent);
    return (ReferenceSpec){
        .view = scene->view,
        .radius_exponent = height.exponent + exponent,
        .limit = scene->iterations,
        .escape_radius = scene->escape_radius,
        .bits = bits,
    };
}

static bool same_kind(const ReferenceSpec *a, const ReferenceSpec *b)
{
    return view_same_set(&a->view, &b->view) && a->escape_radius == b->escape_radius &&
           a->bits == b->bits;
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
    return hypot(apart.x, apart.y) <= 1 << REUSE_OCTAVES;
}

void reference_init(Reference *reference, const ReferenceSpec *spec)
{
    *reference = (Reference){.spec = *spec};
    view_init(&reference->spec.view);
    view_copy(&reference->spec.view, &spec->view);
}

void reference_clear(Reference *reference)
{
    view_clear(&reference->spec.view);
    free(reference->points);
    free(reference->skips);
}

void reference_copy_layout(Reference *to, const Reference *from)
{
    View own = to->spec.view;
    *to = *from;
    to->points = to->skips = NULL;
    to->spec.view = own;
    view_copy(&to->spec.view, &from->spec.view);
}

/* In place: each entry moves down, never onto one that is still to be read. */
static void narrow_to_fp32(Reference *reference)
{
    for (size_t place = 0; place < (size_t)reference->point_count; place++) {
        OrbitPoint64 wide = ((const OrbitPoint64 *)reference->points)[place];
        OrbitPoint32 narrow = {(float)wide.re, (float)wide.im, wide.gate, wide.link};
        memcpy((OrbitPoint32 *)reference->points + place, &narrow, sizeof narrow);
    }
    for (size_t place = 0; place < (size_t)reference->skip_count; place++) {
        Skip64 wide = ((const Skip64 *)reference->skips)[place];
        Skip32 narrow = {wide.range,       (float)wide.a_re, (float)wide.a_im, (float)wide.b_re,
                         (float)wide.b_im, wide.a_exponent,  wide.b_exponent};
        memcpy((Skip32 *)reference->skips + place, &narrow, sizeof narrow);
    }
}

bool reference_compute(Reference *reference, Progress *progress, Error *error)
{
    double start = clock_now();
    if (!orbits_compute(reference, progress, error))
        return false;
    reference->orbit_seconds = clock_now() - start;
    if (!skips_compute(reference, progress, error))
        return false;
    if (reference->spec.bits == 32)
        narrow_to_fp32(reference);
    reference->table_seconds = clock_now() - start - reference->orbit_seconds;
    return true;
}

size_t reference_point_bytes(const Reference *reference)
{
    return (size_t)reference->point_count *
           (reference->spec.bits == 32 ? sizeof(OrbitPoint32) : sizeof(OrbitPoint64));
}

size_t reference_skip_bytes(const Reference *reference)
{
    return (size_t)reference->skip_count *
           (reference->spec.bits == 32 ? sizeof(Skip32) : sizeof(Skip64));
}
