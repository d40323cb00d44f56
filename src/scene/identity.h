#ifndef SCENE_IDENTITY_H
#define SCENE_IDENTITY_H

#include "kernels/program.h"

/* Whether two programs compute the same function, rounding aside. It can tell only for those that
 * are one polynomial in each quadrant, and says no for any other. */
bool programs_agree(const Program *a, const Program *b);

#endif
