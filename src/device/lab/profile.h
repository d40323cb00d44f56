/* What is measured of the user's kernel. None of it needs the card's performance counters. */
#ifndef DEVICE_LAB_PROFILE_H
#define DEVICE_LAB_PROFILE_H

#include "device/lab/launch_plan.h"

enum {
    WARP_LANES = 32,
};

/* Bits: what is wanted of a kernel. */
enum {
    WANT_SAMPLES = 1,
    WANT_TIMES = 2,
    WANT_LINES = 4, /* and the PTX */
    WANT_MAP = 8,
};

/* All but the time are of the kernel as the toolkit compiles it, with no checks. */
typedef struct {
    char kernel[MAX_PLAN_NAME + 1];
    unsigned grid[3], block[3];
    double seconds;
    int registers, local_bytes, shared_bytes;
    int spill_bytes;  /* stored; negative if the compiler did not say */
    double occupancy; /* the part of a multiprocessor's warps that it can fill */
} LaunchProfile;

typedef struct {
    uint64_t threads, warps; /* that executed it */
    bool makes_doubles;      /* of floats */
} LineProfile;

/* Of the thread that wrote the pixel. */
typedef struct {
    uint32_t cycles; /* since it started, or wrote the one before; 0 if none wrote it */
    uint32_t multiprocessor;
    uint32_t start; /* in nanoseconds, which wrap round */
} PixelProfile;

typedef struct {
    double seconds; /* the median of a frame */
    LaunchProfile launches[MAX_LAUNCHES];
    int launch_count; /* 0 on OpenCL, which gives only the time */
    char note[256];   /* why a part is missing or cut short */
} ProfileSummary;

/* Its pointers are NULL for the parts that it lacks. */
typedef struct {
    ProfileSummary summary;
    LineProfile *lines; /* by line number */
    int line_count;     /* with the unused first */
    char *ptx;          /* each line starts with the number of the source's, and a space */
    PixelProfile *map;
    int width, height;
} KernelProfile;

static inline double line_live_lanes(const LineProfile *line)
{
    return (double)line->threads / ((double)line->warps * WARP_LANES);
}

#endif
