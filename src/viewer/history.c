#include "viewer/history.h"

#include "render/kernel_inputs.h"
#include "scene/scene_diff.h"

static Scene *current_scene(History *history)
{
    return &history->scenes[(history->oldest + history->current) % HISTORY_LENGTH];
}

/* Borrows the scene's numbers. */
static Scene undoable_part(const Scene *scene)
{
    Scene part = *scene;
    part.width = part.height = 1;
    part.view = scene->kernel ? kernel_still_view(&scene->view) : scene->view;
    part.kernel = NULL;
    return part;
}

static void store(History *history, const Scene *scene)
{
    if (history->current == history->initialised)
        scene_init(&history->scenes[history->initialised++]);
    scene_copy(current_scene(history), scene);
    history->count = history->current + 1;
}

void history_init(History *history, const Scene *first)
{
    history->initialised = history->oldest = history->current = 0;
    Scene part = undoable_part(first);
    store(history, &part);
}

void history_destroy(History *history)
{
    for (int index = 0; index < history->initialised; index++)
        scene_destroy(&history->scenes[index]);
}

void history_record(History *history, const Scene *scene)
{
    Scene part = undoable_part(scene);
    if (!scene_diff(current_scene(history), &part))
        return;
    if (history->current == HISTORY_LENGTH - 1)
        history->oldest = (history->oldest + 1) % HISTORY_LENGTH;
    else
        history->current++;
    store(history, &part);
}

void history_hold_lock(History *history, const Scene *wanting, ColourLock lock)
{
    Scene part = undoable_part(wanting);
    if (!scene_diff(current_scene(history), &part))
        current_scene(history)->look.lock = lock;
}

const Scene *history_step(History *history, int direction)
{
    int index = history->current + direction;
    if (index < 0 || index >= history->count)
        return NULL;
    history->current = index;
    return current_scene(history);
}
