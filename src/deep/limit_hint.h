/* How far the automatic iteration limit must look in a Julia set, judged by its critical orbits. */
#ifndef DEEP_LIMIT_HINT_H
#define DEEP_LIMIT_HINT_H

#include "deep/dynamics.h"
#include "scene/scene.h"

/* A zeroed struct gives no hint. */
typedef struct {
    i64 count; /* up to which the prepass must look, even if it sees no late escape on the way */
    bool all_escape; /* the set is a Cantor dust, with no interior */
} LimitHint;

/* For a set whose critical orbit is neutral, this takes tens of milliseconds. For z^2 + c the
 * dynamics may be closed. */
LimitHint limit_hint_of_set(const Scene *scene, const Dynamics *dynamics);

/* The same, for a critical orbit that is known to escape at this count. */
LimitHint limit_hint_of_escape(const Formula *formula, i64 count);

static inline LimitHint limit_hint_join(LimitHint a, LimitHint b)
{
    return (LimitHint){i64_max(a.count, b.count), a.all_escape || b.all_escape};
}

#endif
