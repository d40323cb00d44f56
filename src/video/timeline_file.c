#include "video/timeline_file.h"

#include "base/ascii.h"
#include "base/disk.h"
#include "base/file.h"
#include "io/scene_file.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path; /* of the timeline */
    Scene scene;
    Move move;
} KeyLine;

/* A file is found from the timeline's folder. */
static bool open_scene(KeyLine *line, const char *name, Error *error)
{
    Text path = {0};
    text_add(&path, "%.*s%s",
             path_is_whole(name) ? 0 : (int)(disk_last_part(line->path) - line->path), line->path,
             name);
    bool ok = scene_file_load(&line->scene, path.chars, NULL, error);
    text_free(&path);
    return ok;
}

static bool take_option(void *context, const char *name, const char *value, Error *error)
{
    KeyLine *line = context;
    const Option *option = option_find(MOVE_OPTIONS, name);
    if (option)
        return option_apply(option, &line->move, value, error);
    if (ascii_case_equal(name, "open"))
        return open_scene(line, value, error);
    if (ascii_case_equal(name, "gallery"))
        return preset_load(GALLERY, value, &line->scene, error);
    if (!ascii_case_equal(name, "reset"))
        return scene_args_apply_one(&line->scene, name, value, error);
    scene_destroy(&line->scene);
    scene_init(&line->scene);
    return true;
}

bool timeline_load(Timeline *timeline, const char *path, const Scene *base, Error *error)
{
    char *text = file_read_text(path, error);
    if (!text)
        return false;
    KeyLine line = {.path = path};
    scene_init(&line.scene);
    scene_copy(&line.scene, base);
    bool ok = true;
    char *rest = text;
    char *words = NULL;
    for (int number = 1; ok && (words = string_next_line(&rest)); number++) {
        line.move = move_usual();
        ok = !*words || *words == '#' ||
             (scene_args_each(words, take_option, &line, error) &&
              timeline_add(timeline, &line.scene, line.move, error)) ||
             LOCATE(error, "%s: line %d", path, number);
    }
    scene_destroy(&line.scene);
    free(text);
    return ok && (timeline->count > 0 ||
                  REFUSE(error, "%s has no key scene; write the options of each on a line", path));
}

void timeline_print(Text *text, const Timeline *timeline)
{
    text_add(text, "# Key scenes, for `juliascope video --timeline` and for the viewer.\n");
    for (const KeyScene *key = timeline->keys; key && key < timeline->keys + timeline->count;
         key++) {
        Text line = {0};
        for (const Option *option = MOVE_OPTIONS; option->name; option++) {
            Text value = {0};
            option_print(option, &key->move, &value);
            scene_args_add(&line, option->name, text_string(&value));
            text_free(&value);
        }
        scene_args_add(&line, "reset", "");
        Scene scene = key->scene; /* borrows its numbers */
        if (palette_is_file(scene.look.palette.name))
            scene.look.palette.name[0] = '\0'; /* so that its colours are written */
        scene_args_print(&line, &scene);
        text_add(text, "%s\n", line.chars);
        text_free(&line);
    }
}

bool timeline_save(const Timeline *timeline, const char *path, Error *error)
{
    Text text = {0};
    timeline_print(&text, timeline);
    bool ok = file_write(path, text.chars, text.length, error);
    text_free(&text);
    return ok;
}
