/* A renderer for those who can wait: it draws a region and brings the result to the host. */
#ifndef RENDER_PICTURE_H
#define RENDER_PICTURE_H

#include "render/renderer.h"

typedef struct {
    Renderer renderer;
    ReferenceStore references;
    Buffer pixels;
    Progress *progress; /* may be NULL; it can cancel, and gets a share between these two */
    double first_share, last_share;
} Picture;

void picture_init(Picture *picture, Device *device);
void picture_clear(Picture *picture);

/* Fails after Ctrl+C, or once its task is cancelled. */
bool picture_may_go_on(const Picture *picture, Error *error);

/* Draws and paints a region of the scene that was given to renderer_prepare. */
bool picture_draw(Picture *picture, Region region, int channel_bits, Error *error);

/* RGBA, as painted. */
bool picture_read_pixels(Picture *picture, void *pixels, int channel_bits, Error *error);

/* How many of two pictures' pixels differ in count or colour. They drew the same region in 8 bits.
 */
bool picture_compare(Picture *a, Picture *b, int *differing, Error *error);

/* The same, for two images that lie one after the other in each array. */
int pixels_differing(const Sample *samples, const uint32_t *pixels, size_t count);

#endif
