/* Escape counts as a NumPy array: format 1.0, little-endian 64-bit integers, in rows. */
#ifndef IO_NPY_H
#define IO_NPY_H

#include "base/file.h"
#include "kernels/layout.h"

bool npy_begin(Output *output, int width, int height, Error *error);
bool npy_add(Output *output, const Sample *samples, int count, Error *error);

#endif
