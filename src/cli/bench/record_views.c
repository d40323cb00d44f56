#include "cli/bench/record_views.h"

#include "base/disk.h"
#include "base/folder.h"
#include "base/memory.h"
#include "cli/arguments.h"
#include "io/scene_file.h"
#include "render/precision.h"
#include "scene/parse.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <stdlib.h>
#include <string.h>

/* Adds a copy of the scene, with the command line's options. */
static bool add_view(RecordViews *list, const CliArgs *args, const char *name, const Scene *scene,
                     Error *error)
{
    RecordView *grown = realloc(list->views, (size_t)(list->count + 1) * sizeof *grown);
    if (!grown)
        return OUT_OF_MEMORY(error);
    list->views = grown;
    RecordView *view = &grown[list->count++];
    view->name = xstrdup(name);
    scene_init(&view->scene);
    scene_copy(&view->scene, scene);
    scene_resize(&view->scene, args->scene.width, args->scene.height);
    return cli_args_override(args, &view->scene, error);
}

static bool add_presets(RecordViews *list, const CliArgs *args, Error *error)
{
    const DeviceInfo with_fp64 = {.has_fp64 = true, .fast_fp64 = true};
    const char *only = args->bench_scene;
    Scene scene;
    scene_init(&scene);
    bool ok = !only || preset_load(BENCH_SCENES, only, &scene, error);
    if (!ok)
        option_blame(error, "scene", only);
    Preset entry;
    for (int index = 0; ok && preset_at(BENCH_SCENES, index, &entry); index++) {
        ok = preset_load(BENCH_SCENES, entry.name, &scene, error);
        if (ok && (only ? parse_is_word(only, entry.name)
                        : precision_choose(&scene, &with_fp64).perturbed))
            ok = add_view(list, args, entry.name, &scene, error);
    }
    scene_destroy(&scene);
    return ok;
}

/* A view is named after its file, without the extension. */
static bool add_file(RecordViews *list, const CliArgs *args, const char *path, Error *error)
{
    char *name = xstrdup(disk_last_part(path));
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    Scene scene;
    scene_init(&scene);
    scene_resize(&scene, args->scene.width, args->scene.height); /* some formats fit to it */
    bool ok = (args->bench_scene && !parse_is_word(args->bench_scene, name)) ||
              (scene_file_load(&scene, path, NULL, error) &&
               (!scene.kernel ||
                REFUSE(error, "%s carries a CUDA kernel, which --records does not run", path)) &&
               add_view(list, args, name, &scene, error));
    scene_destroy(&scene);
    free(name);
    return ok;
}

static bool add_file_or_folder(RecordViews *list, const CliArgs *args, const char *path,
                               Error *error)
{
    static const char *const endings[] = {".json", ".kfr", NULL};
    if (!folder_exists(path))
        return add_file(list, args, path, error);
    FolderListing files = {0};
    bool ok = folder_list(&files, path, endings, false, error);
    for (int index = 0; ok && index < files.count; index++) {
        Text file = {0};
        text_add(&file, "%s/%s", path, files.entries[index].name);
        ok = add_file(list, args, file.chars, error);
        text_free(&file);
    }
    folder_listing_destroy(&files);
    return ok;
}

bool record_views_load(RecordViews *list, const CliArgs *args, Error *error)
{
    if (args->record_path_count == 0)
        return add_presets(list, args, error);
    for (int index = 0; index < args->record_path_count; index++) {
        if (!add_file_or_folder(list, args, args->record_paths[index], error))
            return false;
    }
    if (list->count == 0 && args->bench_scene)
        return REFUSE(error, "--scene '%.80s': no file has that name; leave out its extension",
                      args->bench_scene);
    return list->count > 0 ||
           REFUSE(error, "%s has no .json or .kfr file to time", args->record_paths[0]);
}

void record_views_destroy(RecordViews *list)
{
    for (int index = 0; index < list->count; index++) {
        free(list->views[index].name);
        scene_destroy(&list->views[index].scene);
    }
    free(list->views);
}
