#include "io/last_view.h"

#include "base/folder.h"
#include "io/scene_file.h"

#include <stdlib.h>
#include <unistd.h>

static bool find_path(Text *path, Error *error)
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && state[0] == '/')
        text_add(path, "%s/juliascope/last-view.json", state);
    else if (home && *home)
        text_add(path, "%s/.local/state/juliascope/last-view.json", home);
    else
        return FAIL(error, "there is no place for the last view; set HOME or XDG_STATE_HOME");
    return !path->incomplete || OUT_OF_MEMORY(error);
}

bool last_view_save(const Scene *scene, Error *error)
{
    Text path = {0};
    bool good = find_path(&path, error) && folder_make_all(path.chars, error) &&
                scene_file_save(scene, 0, path.chars, error);
    text_free(&path);
    return good;
}

bool last_view_load(Scene *scene, Error *error)
{
    Text path = {0};
    bool good = find_path(&path, error) &&
                (access(path.chars, F_OK) == 0 ||
                 REFUSE(error, "--resume: the viewer has kept no view in %s yet; start without it",
                        path.chars)) &&
                scene_file_load(scene, path.chars, NULL, error);
    text_free(&path);
    return good;
}
