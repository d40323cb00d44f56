/* Left to itself, libpng takes a lack of memory for a fault of the file. */
#ifndef IO_PNG_MEMORY_H
#define IO_PNG_MEMORY_H

#include "base/memory.h"

#include <png.h>

static inline void *png_take_memory(png_structp png, png_alloc_size_t size)
{
    (void)png;
    return memory_take(size);
}

#endif
