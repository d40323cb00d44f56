#include "viewer/editing.h"

#include "backend/lab/lab.h"
#include "base/system.h"
#include "viewer/card.h"
#include "viewer/stage.h"

#include <math.h>

static const double LOOK_SECONDS = 0.2;

static bool is_in_front(App *app)
{
    return stage_front(&app->stage)->device->info.runs_own_kernel;
}

static bool was_saved(App *app, Device *device)
{
    const int patience = 5; /* in looks: an editor may take the file away while it saves */
    bool changed = false;
    Error error;
    if (lab_reload(device, &changed, &error)) {
        app->editing.failed_looks = 0;
    } else if (++app->editing.failed_looks == patience) {
        error_locate(&error, "the kernel stays as it was");
        app_warn(app, &error);
    }
    return changed;
}

void editing_update(App *app)
{
    Editing *editing = &app->editing;
    Device *device = app->stage.gpu.device;
    if (!device || !device->info.runs_own_kernel || clock_now() < editing->next_look)
        return;
    editing->next_look = clock_now() + LOOK_SECONDS;
    bool saved = was_saved(app, device);
    bool retry = editing->failed && (editing->limit != app->scene.iterations || !is_in_front(app));
    if (!saved && !retry)
        return;
    editing->failed = false;
    app->dirty = true;
    stage_restart(&app->stage);
}

void editing_report(App *app, const Error *error)
{
    fprintf(stderr, "juliascope: %s\n", error->message);
    app->editing = (Editing){.failed = true, .failure = *error, .limit = app->scene.iterations};
    app->dirty = true;
}

bool editing_is_halted(App *app)
{
    return app->editing.failed && is_in_front(app);
}

void editing_draw(App *app, Box area)
{
    if (!editing_is_halted(app))
        return;
    Card card = {.wrap = (int)fmaxf(area.width / app->ink.cell - 4, 1)};
    card_add(&card, TINT_ACCENT, "This is the last good picture. Mend the file, and save it.");
    card_add(&card, TINT_WARNING, "%s", app->editing.failure.message);
    card_draw(&card, &app->ink, area, 0.5F, 0.6F);
}
