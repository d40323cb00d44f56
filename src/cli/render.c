#include "cli/render.h"

#include "cli/job.h"
#include "io/export.h"

#include <string.h>

static bool draw(const Request *request, Picture *picture, Error *error)
{
    Export job = {.image_path = request->output, .counts_path = request->counts, .channel_bits = 8};
    if (!export_scene(&job, &request->scene, picture, error))
        return false;
    const Renderer *renderer = &picture->renderer;
    fprintf(stderr, "%dx%d on %s, %s, limit %d: %.3f s to render, %.3f s more to encode\n",
            request->scene.width, request->scene.height, device_label(renderer->device),
            plan_name(renderer->plan), renderer->limit, job.render_seconds, job.encode_seconds);
    return true;
}

static bool has_other_extension(const char *path)
{
    static const char *const others[] = {".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp",
                                         ".ppm", ".exr",  ".pdf", ".mp4", ".npy", ".json", NULL};
    for (const char *const *other = others; *other; other++) {
        if (string_ends_with(path, *other))
            return true;
    }
    return false;
}

bool command_render(const Request *request, Error *error)
{
    if (!request->output && !request->counts)
        return REFUSE(error, "render needs -o OUT.png or --counts OUT.npy");
    if (request->output && has_other_extension(request->output))
        return REFUSE(error, "-o '%s': render writes PNG; end the name in .png", request->output);
    if (request->output && request->counts && strcmp(request->output, request->counts) == 0)
        return REFUSE(error, "-o and --counts name the same file; give each its own");
    return job_run(request, draw, error);
}
