/* Whether a formula's inner values fit a number type's range. */
#ifndef RENDER_OVERFLOW_H
#define RENDER_OVERFLOW_H

#include "scene/scene.h"

/* True if, somewhere within the escape radius, overflow or underflow in fp32 or fp64 would change
 * a step's result. An orbit that escapes either way does not count. The program is NULL
 * for z^2 + c. */
bool formula_overflows(const Scene *scene, const Program *program, int bits);

#endif
