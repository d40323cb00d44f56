/* What a whole kernel can be told of the frame that it draws. These structs have no padding, so
 * that they can be hashed. */
#ifndef DEVICE_LAB_FRAME_INPUTS_H
#define DEVICE_LAB_FRAME_INPUTS_H

#include "base/hash.h"

#include <string.h>

enum {
    MAX_SLIDERS = 12,
    MAX_SLIDER_NAME = 15, /* bytes */
    MAX_SETTINGS = 16,
};

typedef struct {
    int width, height, limit;
    int setting_count;
    double origin[2], across[2], down[2]; /* pixel (x, y) lies at origin + x across + y down */
    double c[2];
    struct {
        char name[MAX_SLIDER_NAME + 1]; /* in lower case */
        double value;
    } settings[MAX_SETTINGS]; /* of sliders */
} StillInputs;

typedef struct {
    StillInputs still;
    double time, frame, pointer[2];
} FrameInputs;

/* The buffers last from frame to frame while this stays the same. */
static inline uint64_t still_inputs_key(const StillInputs *still, const char *source)
{
    return hash_bytes(hash_bytes(HASH_START, still, sizeof *still), source, strlen(source));
}

#endif
