/* What the unit tests share. */
#ifndef SUPPORT_SUPPORT_H
#define SUPPORT_SUPPORT_H

#include "base/util.h"
#include "render/offline.h"
#include "render/renderer_on_device.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* For a call that reports through a variable named `error`. */
#define assert_works(call) require(call, &error, __FILE__, __LINE__)
#define assert_refused(call, words) require_refusal(call, &error, words, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
    require_near(value, expected, tolerance, __FILE__, __LINE__)

void require(bool worked, const Error *error, const char *file, int line);
void require_refusal(bool worked, const Error *error, const char *words, const char *file,
                     int line);
void require_near(double value, double expected, double tolerance, const char *file, int line);

/* The default scene at 96x64, with these options. It is to be cleared. */
PRINTF_LIKE(1) Scene scene_of(const char *format, ...);

typedef struct {
    int width, height;
    Precision precision;
    i64 limit;
    Sample *samples;
    uint32_t *pixels;
} Image;

/* Skips the test if there is no such device. */
Device *open_or_skip(DeviceChoice choice);

/* DEVICE_AUTO's choice, or the CPU. NULL if not even that opens. */
Device *open_best_device(void);

/* The device stays the test's. */
Renderer *renderer_for(Device *device);

/* Starts the scene, and draws the whole of it in 8 bits. */
void draw_whole(Renderer *renderer, const Scene *scene, RenderOptions options);

/* Copies out what the renderer has drawn. */
Image image_read(Renderer *renderer);

Image image_draw(Device *device, const Scene *scene, RenderOptions options);
void image_free(Image *image);
void assert_same_image(const Image *a, const Image *b);

/* From 0 up to 1. The same seed gives the same numbers everywhere. */
double random_fraction(uint64_t *seed);

#endif
