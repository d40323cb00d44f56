/* A Renderer turns scenes into pixels. It is the one way to do so, for the viewer and every
 * command. It owns its device, and never works past the deadline that it is given.
 *
 *     Renderer *renderer = renderer_open((RendererConfig){0}, &error);
 *     renderer_start(renderer, &scene, (RenderOptions){0});
 *     renderer_draw(renderer, region_whole(&scene, 1), scene.samples, 8);
 *     while (renderer_advance(renderer, clock_now() + 0.01, &error) == WORK_BUSY)
 *         show(renderer_status(renderer).progress);
 *     renderer_read_pixels(renderer, false, &pixels, &error);
 *     renderer_close(renderer);
 *
 * One start may be followed by many draws: the strips of a poster, or a draft and then every pixel.
 * They share the scene's reference orbit, iteration limit and range of colours. render/offline.h
 * has the loop above for callers that can wait.
 *
 * FALLBACK. With DEVICE_AUTO, the CPU takes over if no GPU opens, or if the GPU fails later. The
 * renderer logs that, and status.fallback says why. The call that met the failure gives WORK_BUSY,
 * even if it was a read, and advancing then draws the region again. Once part of a scene has been
 * read, the CPU keeps to the GPU's precision, so that the parts fit together.
 *
 * THREADS. One thread at a time may use a renderer, or all those that share their orbits. While an
 * OpenGL buffer is shared, that must be the thread that owns OpenGL. */
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "device/choice.h"
#include "render/request.h"

typedef struct Renderer Renderer;

/* ---- Opening ---- */

/* Zero takes the best device there is. */
typedef struct {
    DeviceChoice device;
    bool gpu_only;         /* DEVICE_AUTO fails to open rather than give the CPU */
    bool always_fall_back; /* the CPU takes over even from a GPU that was asked for by name */
    bool interactive;      /* for a window: works in short slices, and gives previews */
    bool quiet;            /* logs nothing about the device that it opens */
} RendererConfig;

/* A GPU may take seconds to open. A device that was named and cannot be used is an error. */
Renderer *renderer_open(RendererConfig config, Error *error);

/* Takes NULL too. */
void renderer_close(Renderer *renderer);

/* Lets two renderers of one view compute each reference orbit once. It comes before `renderer`
 * first starts. They may be closed in any order. */
void renderer_share_orbits(Renderer *renderer, Renderer *other);

/* ---- Asking for work. These return at once. ---- */

/* Drops the work under way, and copies the scene. With no draw after it, advancing finds only the
 * scene's limit and stats. A scene that cannot be drawn rightly shows in status.precision at once,
 * and fails to advance. */
void renderer_start(Renderer *renderer, const Scene *scene, RenderOptions options);

/* Asks for a region of that scene, in place of the last one, with this many antialiasing samples
 * a pixel and 8 or 16 bits a channel. */
void renderer_draw(Renderer *renderer, Region region, int samples, int channel_bits);

/* Asks for more samples a pixel of the same region. Those already taken are kept. */
void renderer_refine(Renderer *renderer, int samples);

/* Colours the region anew without iterating it again; antialiasing goes back to one sample.
 * Returns false, and changes nothing, if the look needs what was not computed. */
bool renderer_restyle(Renderer *renderer, const Look *look);

/* Stops the work, until the next start. The reference orbit goes on, since the next scene, or a
 * renderer that shares it, may want it. */
void renderer_cancel(Renderer *renderer);

/* Stops the reference orbit that is being computed. Returns whether there was one. */
bool renderer_cancel_orbit(Renderer *renderer);

/* Frees the memory of a cancelled renderer, if it is far more than this scene would need. */
void renderer_trim(Renderer *renderer, const Scene *scene);

/* ---- Working ---- */

/* Works until the deadline, which is by clock_now and may be 0 or INFINITY. The device goes on
 * with its slice between calls. WORK_DONE means that there are pixels to read.
 *
 * An interactive renderer also gives WORK_DONE a few times a second during a slow region, with a
 * preview in which unknown pixels have alpha 0. The phase is then not yet RENDER_DONE.
 *
 * After WORK_FAILED, start again. */
Work renderer_advance(Renderer *renderer, double deadline, Error *error);

typedef enum {
    RENDER_IDLE,     /* new, cancelled or failed */
    RENDER_STARTING, /* the device is ending a slice of the scene before */
    RENDER_ORBIT,    /* the reference orbit of a deep zoom */
    RENDER_PREPASS,  /* a coarse grid, for the automatic limit and the range of colours */
    RENDER_SAMPLING,
    RENDER_PAINTING,
    RENDER_DONE,
} RenderPhase;

/* The pointers hold until the next call that changes the renderer. */
typedef struct {
    RenderPhase phase;
    double progress; /* of the region, roughly, from 0 to 1 */

    const Scene *scene;
    Precision precision;
    i64 limit;                   /* once the prepass is over; until then, the last scene's */
    const IterationStats *stats; /* likewise; only if the scene has something automatic */

    Region region;
    int columns, rows; /* of the pixels that the region gives */
    int samples;       /* a pixel, taken so far */

    const DeviceInfo *device;
    const Error *fallback;       /* why the CPU draws in a GPU's place; NULL if it does not */
    bool interop;                /* it paints into a shared OpenGL buffer */
    const Error *why_no_interop; /* NULL unless that was tried, and failed */

    double kernel_seconds;  /* that the device spent on the region, as of the last painting */
    double span_seconds;    /* from the region's first launch to the end of its last */
    double compile_seconds; /* of the last kernel that was compiled at run time */

    struct {
        unsigned count;                /* computed so far */
        bool exact;                    /* the one in use is the scene's own, not a nearby view's */
        double seconds, bla_seconds;   /* that it and its BLA table took */
        bool running;                  /* another is being computed, */
        double progress, busy_seconds; /* and how far it has come, in what time */
    } orbit;
} RenderStatus;

/* It is cheap, and asks nothing of the device. */
RenderStatus renderer_status(const Renderer *renderer);

/* ---- Reading, after WORK_DONE. WORK_BUSY means that the CPU has taken over: advance again. ----
 */

/* Points to the RGBA of columns x rows pixels, in the renderer's own memory. On the CPU nothing is
 * copied. They last until more work is asked for. With `keep` they last until the draw that
 * follows the next read, so that another thread can encode one picture while the next is drawn. */
Work renderer_read_pixels(Renderer *renderer, bool keep, const void **pixels, Error *error);

/* Copies out the escape counts at the centres of those pixels. */
Work renderer_read_samples(Renderer *renderer, Sample *samples, Error *error);

/* Likewise a channel, which the look or the options must ask for. kernels/interface/sample.h says
 * for which samples it has a meaning. */
Work renderer_read_channel(Renderer *renderer, Channel channel, float *values, Error *error);

/* From now on the GPU paints straight into this OpenGL buffer object, of this size in bytes, and
 * the pixels never reach the host. Returns false if the device cannot. Sharing may also end later,
 * so ask status.interop before each read. The buffer must be unshared before it is deleted. */
bool renderer_share_gl_buffer(Renderer *renderer, unsigned gl_buffer, size_t size);
void renderer_unshare_gl_buffer(Renderer *renderer);

/* Takes the place of renderer_read_pixels while status.interop holds. It hands the buffer, with the
 * pixels in it, back to OpenGL until the next advance. */
Work renderer_read_gl_buffer(Renderer *renderer, Error *error);

#endif
