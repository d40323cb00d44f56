/* NumPy arrays of an image's shape, in format 1.0: little-endian, and in rows. */
#ifndef IO_NPY_H
#define IO_NPY_H

#include "base/file.h"
#include "io/strip.h"

/* The escape counts, as 64-bit integers. */
bool npy_begin_counts(Output *output, int width, int height, Error *error);
bool npy_add_counts(Output *output, const Strip *strip, Error *error);

/* A record for each pixel: its StripValues, and a field for each other channel that the strip has.
 */
bool npy_begin_channels(Output *output, const Strip *strip, int height, Error *error);
bool npy_add_channels(Output *output, const Strip *strip, Error *error);

#endif
