/* Writes measurements into the PTX of the user's kernel, after its bounds checks. */
#ifndef DEVICE_CUDA_PTX_PROBES_H
#define DEVICE_CUDA_PTX_PROBES_H

#include "base/text.h"
#include "device/lab/profile.h"

/* The module's constant that holds a ProbePlaces. */
#define PROBE_PLACES "probe_places"

enum {
    COUNTER_COPIES =
        64, /* among which the multiprocessors are shared out, so that few wait for one address */
};

typedef struct {
    void *results; /* the copies of the Counters, or a PixelProfile for each pixel */
    void *pixels;  /* what the kernel writes its picture to */
    uint64_t pixel_count;
} ProbePlaces;

/* The first of a copy is no counter. It has the time at which counting began, and then whether a
 * thread was ended for coming too late. */
typedef struct {
    uint64_t threads, warps;
} Counter;

/* Each basic block has a counter, and code of some lines. Zero is empty. */
typedef struct {
    struct BlockLine {
        int function, counter, line;
    } * items; /* by function */
    int count;
    int counter_count; /* with the first */
} BlockLines;

/* The PTX is that of a debug build, whose blocks are the source's own, and is cut up. The result is
 * no debug build. Its threads end if they come more than a second after the first. */
void ptx_add_counters(Text *counted, BlockLines *blocks, char *ptx);

/* A line has run as often as its busiest block. Returns false if counting was cut short. */
bool block_lines_total(const BlockLines *blocks, const Counter *copies, LineProfile *lines,
                       int line_count);

/* Each write to a pixel of this many bytes is then noted. */
void ptx_add_map(Text *mapped, char *ptx, int pixel_bytes);

/* As KernelProfile has it. Marks the lines that make doubles. */
void ptx_list_by_line(Text *listing, char *ptx, LineProfile *lines, int line_count);

#endif
