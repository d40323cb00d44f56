/* Computes references in the background, and keeps the newest. Renderers that draw the same view
 * may share one store. Zero is an empty one. */
#ifndef DEEP_STORE_H
#define DEEP_STORE_H

#include "base/task.h"
#include "deep/reference.h"

typedef struct {
    Reference newest, coming;
    unsigned serial; /* of the newest; 0 while there is none */
    Task task;
} ReferenceStore;

/* When it is done, store->newest suits the spec. If `exact`, it is the spec's own, so that the
 * pixels do not depend on what was drawn before. */
Work store_obtain(ReferenceStore *store, const ReferenceSpec *spec, bool exact, double seconds,
                  Error *error);

/* Stops the computation under way, if there is one. */
void store_cancel(ReferenceStore *store);
void store_close(ReferenceStore *store);

#endif
