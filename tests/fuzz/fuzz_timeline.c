/* Opens any bytes as a timeline. Every moment of one that is accepted must lie on one of its moves.
 */
#include "video/timeline_file.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_moments(const Timeline *timeline)
{
    const int steps = 16;
    for (int step = 0; step <= steps; step++) {
        Moment moment = timeline_moment(timeline, (double)step / steps);
        if (moment.key < 0 || moment.key >= timeline->count ||
            !(moment.fraction >= 0 && moment.fraction <= 1))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A timeline may name any other file. */
    if (memchr(data, '/', size))
        return 0;
    char path[] = "input-XXXXXX" EXTENSION;
    int file = mkstemps(path, sizeof EXTENSION - 1);
    if (file < 0 || write(file, data, size) != (ssize_t)size || close(file) != 0)
        abort();
    Scene scene;
    scene_init(&scene);
    Timeline timeline = {0};
    Error error = {0};
    bool read = timeline_load(&timeline, path, &scene, &error) && timeline_check(&timeline, &error);
    remove(path);
    if (read)
        check_moments(&timeline);
    else if (error.kind != ERROR_INPUT || strlen(error.message) == 0)
        abort();
    timeline_destroy(&timeline);
    scene_destroy(&scene);
    return 0;
}
