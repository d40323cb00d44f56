#include "cli/video.h"

#include "base/disk.h"
#include "base/util.h"
#include "cli/arguments.h"
#include "cli/job.h"
#include "video/encoder.h"
#include "video/film.h"

#include <string.h>
#include <sys/stat.h>

enum {
    BLUR_SAMPLES = 16, /* fewer leave motion blur grainy */
};

static Film film_of(const CliArgs *args)
{
    bool encoded = args->output && encoder_knows(args->output);
    return (Film){
        .film_path = encoded ? args->output : NULL,
        .frames_name = encoded || !args->output ? args->frames : args->output,
        .timeline = &args->timeline,
        .fps = args->fps,
        .method = args->method,
        .shutter = args->shutter,
        .codec = args->codec,
        .quality = args->quality,
        .shard = args->shard,
        .shards = args->shards,
    };
}

static bool draw(const CliArgs *args, OfflineRenderer *offline, Error *error)
{
    Film film = film_of(args);
    if (!film_check(&film, &args->scene, error) || !film_make(&film, &args->scene, offline, error))
        return false;
    if (film.kept > 0)
        fprintf(stderr, "%d frames were there already\n", film.kept);
    RenderStatus status = renderer_status(offline->renderer);
    fprintf(stderr,
            "%d frames of %dx%d on %s%s, %u reference orbit%s: %.3f s to render, %.3f s more to "
            "encode\n",
            film.drawn, args->scene.width, args->scene.height, device_label(status.device->kind),
            film.method == METHOD_MAP ? " by exponential map" : "", status.orbit.count,
            status.orbit.count == 1 ? "" : "s", film.render_seconds, film.encode_seconds);
    return true;
}

static bool names_frames(const char *name)
{
    struct stat folder;
    return string_ends_with(name, ".png") || !strchr(disk_last_part(name), '.') ||
           (stat(name, &folder) == 0 && S_ISDIR(folder.st_mode));
}

bool command_video(CliArgs *args, Error *error)
{
    const char *output = args->output;
    if (!output && !args->frames)
        return REFUSE(error, "video needs -o OUT.mp4, or a folder for numbered PNGs: -o frames/");
    if (path_is_standard_output(args->frames))
        return REFUSE(error, "--frames: numbered PNGs cannot go to standard output; give a folder");
    if (output && !encoder_knows(output) && (args->frames || !names_frames(output)))
        return REFUSE(error, "-o '%s': end the name in .mp4, .webm or .gif%s", output,
                      args->frames ? "" : ", or in / for a folder of numbered PNGs");
    if (args->shutter > 0 && !cli_args_has(args, "samples"))
        args->scene.samples = int_max(args->scene.samples, BLUR_SAMPLES);
    if (!args->timeline_path)
        timeline_of_flight(&args->timeline, args->from ? &args->start : NULL, &args->scene,
                           (Move){args->seconds, args->hold, args->ease, args->path});
    Film film = film_of(args);
    /* A film file has 8 bits, whatever those of the image that it starts from. */
    if (!film.frames_name && cli_args_has(args, "bits") && args->scene.channel_bits != 8)
        return REFUSE(error, "--bits 16 is for numbered PNGs; give a folder, as in -o frames/");
    return film_check(&film, &args->scene, error) && job_run(args, draw, error);
}
