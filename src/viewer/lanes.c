#include "viewer/lanes.h"

#include "render/warps.h"
#include "viewer/card.h"
#include "viewer/stage.h"

#include <stdlib.h>

void lanes_clear(Lanes *lanes)
{
    free(lanes->warps.idle);
    lanes->warps = (Warps){0};
}

/* The overlay goes when the picture's counts change, and comes back when they are whole again. */
void lanes_update(App *app)
{
    Lanes *lanes = &app->lanes;
    Pane *pane = stage_front(&app->stage);
    Renderer *renderer = &pane->renderer;
    bool whole = lanes->wanted && renderer->samples_done > 0 &&
                 renderer->region.column_stride == 1 &&
                 scene_same_counts(&renderer->scene, &app->scene);
    if (!whole || app_is_moving(app)) {
        app->dirty |= lanes->warps.idle != NULL;
        lanes_clear(lanes);
        return;
    }
    if (lanes->warps.idle || pane->stage != PANE_RESTING)
        return;
    Error error;
    Sample *samples = malloc((size_t)renderer_pixels(renderer) * sizeof *samples);
    lanes->wanted =
        (samples ? renderer_read(renderer, samples, &error) : OUT_OF_MEMORY(&error)) &&
        warps_measure(&lanes->warps, samples, app->scene.width, app->scene.height, &error);
    free(samples);
    if (!lanes->wanted)
        app_warn(app, &error);
    app->dirty = true;
}

void lanes_draw(const App *app, Box area)
{
    const Tint dimming = 0x000000c8;
    const Tint red = 0xff3c1400;
    const Warps *warps = &app->lanes.warps;
    if (!warps->idle)
        return;
    ink_box(&app->ink, (Box){0, 0, (float)app->scene.width, (float)app->scene.height}, dimming);
    for (int place = 0; place < warps->across * warps->down; place++) {
        int row = place / warps->across;
        Box box = {(float)(place % warps->across * WARP_COLUMNS), (float)(row * WARP_ROWS),
                   WARP_COLUMNS, WARP_ROWS};
        Tint opacity = (Tint)(255 * warps->idle[place]);
        if (opacity > 0)
            ink_box(&app->ink, box, red | opacity);
    }
    Card card = {0};
    card_add(&card, TINT_ACCENT, "%.0f%% of all lane-steps are idle", 100 * warps->idle_share);
    card_add(&card, TINT_DIM, "A warp is 8x4 pixels, and ends with its slowest.");
    card_add(&card, TINT_DIM, "The redder, the more of its lanes wait.");
    card_draw(&card, &app->ink, area, 0, 1);
}
