/* A viewport keeps the picture of a changing scene up to date with one renderer: a quick draft,
 * then every pixel, then antialiasing, and then it rests. Zero is a closed one. */
#ifndef VIEWER_VIEWPORT_H
#define VIEWER_VIEWPORT_H

#include "render/renderer.h"
#include "viewer/canvas.h"
#include "viewer/frame_cache.h"
#include "viewer/tick.h"

enum {
    RECENT_FRAMES = 96,
};

typedef enum {
    VIEWPORT_SUSPENDED,
    VIEWPORT_WORKING,
    VIEWPORT_RESTING,
    VIEWPORT_STOPPED, /* it failed or was abandoned, and waits for another scene */
} ViewportState;

typedef struct {
    Renderer *renderer;
    Canvas canvas;
    FrameCache frames;
    RenderOptions options; /* for each scene that it starts; it sets reuse_orbit itself */
    ViewportState state;
    bool first_pass; /* of its frame: nothing of this scene is on the screen yet */
    bool timed;      /* the pass is the first at its resolution */
    double frame_start;
    double last_shown; /* when a texture was last filled; 0 if never */
    double patience;   /* seconds that a first pass may take while the scene keeps changing */
    double seconds_per_pixel;
    double kernel_seconds, copy_seconds; /* of the last frame; a draft's kernel is scaled up */
    bool time_is_estimate;
    float recent_seconds[RECENT_FRAMES]; /* a ring of kernel_seconds */
    unsigned timed_frames;
} Viewport;

/* The viewport owns the renderer from then on, which must be an interactive one. */
void viewport_init(Viewport *viewport, Renderer *renderer);

/* With a renderer of its own that logs nothing. */
bool viewport_open(Viewport *viewport, DeviceChoice choice, Error *error);
void viewport_close(Viewport *viewport);

static inline RenderStatus viewport_status(const Viewport *viewport)
{
    return renderer_status(viewport->renderer);
}

/* Works towards the scene until the tick's deadline. WORK_DONE means that nothing is left to do. */
Work viewport_update(Viewport *viewport, const Scene *scene, Tick *tick, Error *error);

/* Stops all work. The next update starts afresh. */
void viewport_suspend(Viewport *viewport);

/* Gives up the present scene, and keeps what is on the screen. */
void viewport_abandon(Viewport *viewport);

/* For when its renderer has moved to another device. */
void viewport_forget_times(Viewport *viewport);

/* The RGBA of the last complete frame at full resolution, as OpenGL has it. */
void viewport_read_frame(const Viewport *viewport, GLuint *pixels);

#endif
