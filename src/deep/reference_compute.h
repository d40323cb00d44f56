#ifndef DEEP_REFERENCE_COMPUTE_H
#define DEEP_REFERENCE_COMPUTE_H

#include "base/progress.h"
#include "deep/reference.h"

/* Fills a reference from its spec, and gives its arrays the number type that the pixels take. */
bool reference_compute(Reference *reference, Progress *progress, Error *error);

#endif
