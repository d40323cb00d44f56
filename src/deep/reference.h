/* A reference is what perturbed pixels follow: the orbit of the view's centre, for a Julia set
 * that of the critical point after it, and the tables along both. docs/deep-zoom.md explains it. */
#ifndef DEEP_REFERENCE_H
#define DEEP_REFERENCE_H

#include "deep/array.h"
#include "deep/engine.h"
#include "deep/kept_orbits.h"
#include "scene/scene.h"

enum {
    MAX_STORED_POINTS = 1 << 27,
    PLAIN_ORBIT_STEPS = 1 << 23, /* the rest of an orbit is compressed */
};

/* All that a reference depends on. */
typedef struct {
    View view;           /* only its formula, c and centre are used */
    int radius_exponent; /* every pixel is within 2^this of the centre */
    i64 limit;           /* may be AUTOMATIC */
    double escape_radius;
    int family;
    int bits; /* AUTOMATIC for 32, unless the orbit turns out to need 64 */
    int plain_steps;
} ReferenceSpec;

typedef struct {
    ReferenceSpec spec;
    int threads; /* these three as in TraceSpec */
    KeptOrbits *kept;
    const OrbitEngine *engine;
    int bits;
    /* As in ReferenceBuffers, in that number type. The first BLA is unused. */
    Array points, info, bla_index, bla_table, at_table, mantissas, exponents, links;
    ReferenceLayout layout;
    FormulaTraits traits;
    Offset shift;          /* of the orbit from the centre, in units of 2^radius_exponent */
    i64 centre_steps;      /* after which the centre's orbit ends, or would without AT */
    i64 critical_steps;    /* of a Julia set */
    bool critical_escapes; /* at that count */
    bool unfinished;       /* the limit ended an orbit, so it serves no higher one */
    double orbit_seconds, table_seconds;
} Reference;

/* The spec borrows the scene's numbers. */
ReferenceSpec reference_spec(const Scene *scene, int bits);
bool reference_spec_equal(const ReferenceSpec *a, const ReferenceSpec *b);

/* Whether a reference made for another view gives right pixels for this one. */
bool reference_serves(const Reference *reference, const ReferenceSpec *wanted);

/* Whether pixels are to follow an orbit of this length in fp64. */
bool reference_spec_takes_fp64(const ReferenceSpec *spec, i64 steps);

/* The same, once its orbits have been traced. */
bool reference_takes_fp64(const Reference *reference);

/* The longest that an orbit may be, also under an automatic limit. */
i64 reference_spec_max_steps(const ReferenceSpec *spec);

/* In a Julia set: log2 of the spread with which to trace the orbit of a critical point of this
 * degree, given the least that pixels have had, and that with which they come there. */
int critical_orbit_spread(double min_spread, double arriving_spread, double degree);

void reference_init(Reference *reference, const ReferenceSpec *spec);
void reference_destroy(Reference *reference);

/* For when an array cannot grow. Returns false. */
bool reference_too_long(const Reference *reference, Error *error);

/* 2^exponent, as BlaIndex holds it. */
unsigned reference_threshold(int bits, int exponent);

/* Copies all but the arrays. The view in `to` must be initialised. */
void reference_copy_layout(Reference *to, const Reference *from);

enum {
    REFERENCE_ARRAYS = sizeof(ReferenceBuffers) / sizeof(void *),
};

/* The index-th array, in the order of ReferenceBuffers, and its size in bytes. */
const void *reference_array(const Reference *reference, int index, size_t *size);

#endif
