/* From decimal to fixed point. */
#ifndef DEEP_CONVERSION_H
#define DEEP_CONVERSION_H

#include "deep/engine.h"
#include "scene/decimal.h"

/* `progress` may be NULL. If it is cancelled, the result may be 0 instead. */
void fixed_from_point(FixedPoint *to, const Point *from, long bits, const Progress *progress);

#endif
