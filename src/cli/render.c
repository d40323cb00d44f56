#include "cli/render.h"

#include "cli/arguments.h"
#include "cli/job.h"
#include "io/export.h"
#include "io/scene_file.h"
#include "io/scene_json.h"

#include <jansson.h>
#include <stdlib.h>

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

static Export export_of(const CliArgs *args)
{
    return (Export){args->output, args->counts, args->channels, .quality = args->quality};
}

/* On one line, so that a program can follow a batch. */
static bool print_json(const CliArgs *args, const Export *job, RenderStatus status, Error *error)
{
    char *scene = scene_json_print(&args->scene, NULL, error);
    if (!scene)
        return false;
    json_t *report = json_pack(
        "{s:i, s:i, s:s, s:s, s:b, s:I, s:f, s:f, s:o}", "width", args->scene.width, "height",
        args->scene.height, "device", DEVICE_NAMES[status.device->kind], "precision",
        status.precision.bits == 32 ? "f32" : "f64", "perturbed", status.precision.perturbed,
        "limit", (json_int_t)status.limit, "render_seconds", job->render_seconds, "encode_seconds",
        job->encode_seconds, "scene", json_loads(scene, 0, NULL));
    json_dumpf(report, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(report);
    free(scene);
    return true;
}

static bool draw(const CliArgs *args, OfflineRenderer *offline, Error *error)
{
    if (needs_prepass(args) && !save_after_prepass(args, offline, error))
        return false;
    if (!cli_args_draw(args))
        return true;
    Export job = export_of(args);
    if (!export_scene(&job, &args->scene, offline, error))
        return false;
    RenderStatus status = renderer_status(offline->renderer);
    if (args->json)
        return print_json(args, &job, status, error);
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
    static const char *const others[] = {".gif", ".bmp", ".tif", ".tiff", ".webp", ".ppm",
                                         ".pdf", ".mp4", ".npy", ".json", ".kfr",  ".toml",
                                         ".par", ".frm", ".xpf", NULL};
    for (const char *const *other = others; *other; other++) {
        if (string_ends_with(path, *other))
            return true;
    }
    return false;
}

bool command_render(const CliArgs *args, Error *error)
{
    const char *saved = args->saved_scene;
    bool draws = cli_args_draw(args);
    if (!draws && !saved)
        return REFUSE(error, "render needs -o OUT.png, --counts OUT.npy or --save-scene OUT.json");
    if (args->output && has_other_extension(args->output))
        return REFUSE(
            error, "-o '%s': render writes PNG, JPEG and EXR; end the name in .png, .jpg or .exr",
            args->output);
    if (args->json && !draws)
        return REFUSE(error, "--json reports on a drawing; give -o, --counts or --channels too");
    Export job = export_of(args);
    if (!export_check(&job, &args->scene, error))
        return false;
    if (saved && !scene_file_check(&args->scene, saved, error))
        return false;
    if (needs_prepass(args))
        return job_run(args, draw, error);
    /* The scene comes first, so that it is safe whatever becomes of a long render. */
    return (!saved || scene_file_save(&args->scene, 0, saved, error)) &&
           (!draws || job_run(args, draw, error));
}
