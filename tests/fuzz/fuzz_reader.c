/* Opens any bytes as a file that ends in EXTENSION. Whatever a reader accepts must be a scene that
 * can be saved, and that reads back the same. */
#include "base/file.h"
#include "io/scene_file.h"
#include "io/scene_json.h"
#include "scene/scene_diff.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const Scene *scene)
{
    Error error;
    char *json = scene_json_print(scene, NULL, &error);
    Scene again;
    scene_init(&again);
    Import import = {.scene = &again};
    if (!json || !scene_json_read(&import, json, &error) || import.ignored.length > 0 ||
        scene_diff(scene, &again) != 0)
        abort();
    scene_destroy(&again);
    free(json);
}

/* As a scene's text, since a look's file may name any other. */
static bool load_look(Look *look, const char *path, Error *error)
{
    char *text = file_read_text(path, error);
    bool ok = text && look_load(look, text, false, error);
    free(text);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[] = "input-XXXXXX" EXTENSION;
    int file = mkstemps(path, sizeof EXTENSION - 1);
    if (file < 0 || write(file, data, size) != (ssize_t)size || close(file) != 0)
        abort();
    Scene scene;
    scene_init(&scene);
    Error error = {0};
    const char *entry = strstr(".par.frm", EXTENSION) && size % 2 ? "turned" : NULL;
    bool read = strstr(".map.kfp.ugr.ggr", EXTENSION)
                    ? palette_load(&scene.look.palette, path, &error)
                : string_ends_with(path, ".look") ? load_look(&scene.look, path, &error)
                                                  : scene_file_load(&scene, path, entry, &error);
    remove(path);
    if (read)
        check_round_trip(&scene);
    else if (error.kind != ERROR_INPUT || strlen(error.message) == 0)
        abort();
    scene_destroy(&scene);
    return 0;
}
