#ifndef DEEP_SKIPS_H
#define DEEP_SKIPS_H

#include "deep/reference.h"

/* Fills the reference's skips, as Skip64, and links its points to them. */
bool skips_compute(Reference *reference, Progress *progress, Error *error);

#endif
