/* A hybrid that a reader puts together from terms, phase by phase. */
#ifndef IO_IMPORT_HYBRID_H
#define IO_IMPORT_HYBRID_H

#include "io/import/import.h"

/* Of z: the folds and the changes of sign that come before a power. */
typedef struct {
    bool abs_x, abs_y, neg_x, neg_y;
} Folds;

int hybrid_fold(Terms *terms, int z, Folds folds);

/* Adds a phase whose next z is this term plus c. */
bool hybrid_add(Text *formula, const Import *import, Terms *terms, int z, Error *error);

/* Gives the scene the phases that were added, in the parameter plane from 0. */
bool hybrid_finish(Import *import, const Text *formula, Error *error);

#endif
