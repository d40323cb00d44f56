#include "viewer/overlays/warp_overlay.h"

#include "base/util.h"
#include "scene/scene_diff.h"
#include "viewer/ui/text_box.h"

#include <stdlib.h>

static const int WARP_WIDTHS[] = {WARP_COLUMNS, 16, 32, 1, 2, 4};

void warp_overlay_next_shape(WarpOverlay *overlay)
{
    overlay->shape = overlay->wanted ? (overlay->shape + 1) % LENGTH(WARP_WIDTHS) : overlay->shape;
    overlay->wanted = true;
    warp_overlay_destroy(overlay);
}

void warp_overlay_destroy(WarpOverlay *overlay)
{
    free(overlay->warps.idle);
    overlay->warps = (Warps){0};
}

static bool measure(Warps *warps, int shape, Renderer *renderer, const Scene *scene, Error *error)
{
    Sample *samples = malloc((size_t)scene->width * (size_t)scene->height * sizeof *samples);
    if (!samples)
        return OUT_OF_MEMORY(error);
    Work work = renderer_read_samples(renderer, samples, error);
    /* If the CPU has taken over, there are samples to measure once it has drawn them. */
    bool ok = work == WORK_DONE ? warps_measure(warps, WARP_WIDTHS[shape], samples, scene->width,
                                                scene->height, error)
                                : work == WORK_BUSY;
    free(samples);
    return ok;
}

/* A renderer may have been given the scene without the user's kernel. */
static bool has_counts_of(const Scene *drawn, const Scene *shown)
{
    Scene given = *shown; /* borrows its numbers */
    given.kernel = drawn->kernel;
    return !(scene_diff(drawn, &given) & CHANGE_COUNTS);
}

void warp_overlay_update(WarpOverlay *overlay, const Viewport *viewport, const Scene *scene,
                         Tick *tick)
{
    RenderStatus status = viewport_status(viewport);
    bool whole = overlay->wanted && status.samples > 0 && status.region.column_stride == 1 &&
                 has_counts_of(status.scene, scene);
    if (!whole || tick->moving) {
        tick->dirty |= overlay->warps.idle != NULL;
        warp_overlay_destroy(overlay);
        return;
    }
    if (overlay->warps.idle || viewport->state != VIEWPORT_RESTING)
        return;
    Error error;
    overlay->wanted = measure(&overlay->warps, overlay->shape, viewport->renderer, scene, &error);
    if (!overlay->wanted)
        notice_warn(overlay->notice, &error);
    tick->dirty = true;
}

void warp_overlay_draw(const WarpOverlay *overlay, const Draw2d *draw, Box area)
{
    const Rgba dimming = 0x000000c8;
    const Rgba red = 0xff3c1400;
    const Warps *warps = &overlay->warps;
    if (!warps->idle)
        return;
    draw2d_box(draw, (Box){0, 0, draw->width, draw->height}, dimming);
    for (int index = 0; index < warps->across * warps->down; index++) {
        int row = index / warps->across;
        Box box = {(float)(index % warps->across * warps->columns), (float)(row * warps->rows),
                   (float)warps->columns, (float)warps->rows};
        Rgba opacity = (Rgba)(255 * warps->idle[index]);
        if (opacity > 0)
            draw2d_box(draw, box, red | opacity);
    }
    TextBox text = {0};
    text_box_add(&text, RGBA_ACCENT, "%.0f%% of all lane-steps are idle",
                 100 * warps->idle_fraction);
    text_box_add(&text, RGBA_DIM, "A warp is %dx%d pixels (L), and ends with its slowest.",
                 warps->columns, warps->rows);
    text_box_add(&text, RGBA_DIM, "The redder, the more of its lanes wait.");
    text_box_draw(&text, draw, area, 0, 1);
}
