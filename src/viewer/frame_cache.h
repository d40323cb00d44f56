/* The last few frames, each with the view that it shows. They are moved and scaled to fit the
 * present view, the sharpest on top, so that motion never waits for a render. This is known as
 * reprojection. */
#ifndef VIEWER_FRAME_CACHE_H
#define VIEWER_FRAME_CACHE_H

#include "scene/scene.h"
#include "viewer/gl.h"

enum {
    FRAME_SHARP,   /* the last complete frame at full resolution */
    FRAME_DRAFT,   /* the last complete one below that */
    FRAME_GROWING, /* the one under way, clear where it is not yet known */
    FRAME_COUNT,
};

typedef struct {
    GLuint texture;
    int columns, rows;
    unsigned serial; /* later ones are higher; 0 holds nothing */
    View view;
    int width, height, stride;
} CachedFrame;

typedef struct {
    CachedFrame frames[FRAME_COUNT];
    unsigned serial;
    unsigned first_current; /* earlier frames show another set, limit or look */
} FrameCache;

void frame_cache_init(FrameCache *frames);
void frame_cache_destroy(FrameCache *frames);

/* Makes FRAME_GROWING a frame of this scene, and binds its texture for filling. */
void frame_cache_begin(FrameCache *frames, const Scene *scene, int stride);
void frame_cache_complete(FrameCache *frames);

/* Of the complete frames. */
const CachedFrame *frame_cache_newest(const FrameCache *frames);

/* Its RGBA pixels, to be freed by the caller. */
unsigned char *cached_frame_read(const CachedFrame *frame, Error *error);

/* What is held now shows only until something newer covers it. */
void frame_cache_outdate(FrameCache *frames);

/* `program` is shaders/frame.*. */
void frame_cache_draw(const FrameCache *frames, GLuint program, const View *view, Box box,
                      int window_height);

#endif
