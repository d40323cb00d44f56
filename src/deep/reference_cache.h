/* Computes references in the background, and keeps the newest. Renderers that draw the same view
 * may share one cache. Zero is an empty one. */
#ifndef DEEP_REFERENCE_CACHE_H
#define DEEP_REFERENCE_CACHE_H

#include "base/task.h"
#include "deep/reference.h"

typedef struct {
    int threads;   /* as in TraceSpec */
    bool explores; /* so orbits are kept for reuse from the first view on, not only once it moves */
    KeptOrbits *kept;
    Reference newest, coming;
    unsigned serial; /* of the newest; 0 while there is none */
    Task task;
    const OrbitEngine *engine; /* is offered to new references; may be NULL */
} ReferenceCache;

/* When it is done, cache->newest suits the spec. If `exact`, it is the spec's own, so that the
 * pixels do not depend on what was drawn before. */
Work reference_cache_obtain(ReferenceCache *cache, const ReferenceSpec *spec, bool exact,
                            double seconds, Error *error);

/* Stops the computation under way, if there is one. */
void reference_cache_cancel(ReferenceCache *cache);
void reference_cache_close(ReferenceCache *cache);

#endif
