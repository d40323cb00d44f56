#include "cli/render.h"

#include "cli/job.h"
#include "io/export.h"
#include "io/scene_file.h"

static bool needs_prepass(const CliArgs *args)
{
    return args->saved_scene && scene_file_needs_limit(&args->scene, args->saved_scene);
}

static bool save_after_prepass(const CliArgs *args, OfflineRenderer *offline, Error *error)
{
    offline->last_fraction = 0;
    bool ok = offline_prepass(offline, &args->scene, error) &&
              scene_file_save(&args->scene, renderer_status(offline->renderer).limit,
                              args->saved_scene, error);
    offline->last_fraction = 1;
    return ok;
}

static bool draw(const CliArgs *args, OfflineRenderer *offline, Error *error)
{
    if (needs_prepass(args) && !save_after_prepass(args, offline, error))
        return false;
    if (!args->output && !args->counts)
        return true;
    Export job = {.image_path = args->output, .counts_path = args->counts};
    if (!export_scene(&job, &args->scene, offline, error))
        return false;
    RenderStatus status = renderer_status(offline->renderer);
    fprintf(stderr, "%dx%d on %s, %s, limit %lld: %.3f s to render, %.3f s more to encode\n",
            args->scene.width, args->scene.height, device_label(status.device->kind),
            precision_name(status.precision), (long long)status.limit, job.render_seconds,
            job.encode_seconds);
    if (status.compile_seconds > 0 && scene_family(&args->scene) != FAMILY_QUADRATIC)
        fprintf(stderr, "%.3f s of that was to compile the kernel\n", status.compile_seconds);
    return true;
}

static bool has_other_extension(const char *path)
{
    static const char *const others[] = {".jpg",  ".jpeg", ".gif", ".bmp", ".tif", ".tiff",
                                         ".webp", ".ppm",  ".exr", ".pdf", ".mp4", ".npy",
                                         ".json", ".kfr",  ".par", ".xpf", NULL};
    for (const char *const *other = others; *other; other++) {
        if (string_ends_with(path, *other))
            return true;
    }
    return false;
}

bool command_render(const CliArgs *args, Error *error)
{
    const char *saved = args->saved_scene;
    bool draws = args->output || args->counts;
    if (!draws && !saved)
        return REFUSE(error, "render needs -o OUT.png, --counts OUT.npy or --save-scene OUT.json");
    if (args->output && has_other_extension(args->output))
        return REFUSE(error, "-o '%s': render writes PNG; end the name in .png", args->output);
    if (saved && !scene_file_check(&args->scene, saved, error))
        return false;
    if (needs_prepass(args))
        return job_run(args, draw, error);
    /* The scene comes first, so that it is safe whatever becomes of a long render. */
    return (!saved || scene_file_save(&args->scene, 0, saved, error)) &&
           (!draws || job_run(args, draw, error));
}
