#include "cli/lab/starter.h"

#include "base/assets.h"
#include "base/file.h"
#include "cli/lab/standalone.h"
#include "device/lab/user_source.h"

#include <string.h>
#include <sys/stat.h>

const char *const EXAMPLE_NAMES[] = {"julia", "trap", "newton", "whole", NULL};

static bool choose_source(const CliArgs *args, Scene *scene, Error *error)
{
    if (args->has_example && (args->file || args->kernel))
        return REFUSE(error, "%s and --example each say which kernel to write; give one",
                      args->kernel ? "--kernel" : "FILE");
    if (scene->kernel)
        return true;
    char name[32];
    snprintf(name, sizeof name, "examples/%s.cu", EXAMPLE_NAMES[args->example]);
    scene_set_kernel(scene, asset_find(name)->data);
    return !args->file ||
           REFUSE(error, "%s carries no kernel; leave it out to get a starter", args->file);
}

/* Says only what will work on this machine. */
static void say_what_is_next(const CliArgs *args, const char *source)
{
    const char *path = args->output;
    DeviceKind kind = args->standalone ? DEVICE_AUTO : device_for_user_kernels();
    Error why;
    if (args->standalone)
        fprintf(stderr, "Now run `nvcc -arch=native %s -o draw && ./draw`.\n", path);
    else if (!device_check_user_kernels((DeviceChoice){.kind = kind}, &why))
        fprintf(stderr, "Wrote %s, but nothing here can run it yet: %s\n", path, why.message);
    else if (kind == DEVICE_OPENCL && user_source_is_whole(source))
        fprintf(stderr,
                "Wrote %s, which needs an NVIDIA card and NVRTC. The other examples run here, on "
                "OpenCL.\n",
                path);
    else
        fprintf(stderr, "Now run `juliascope --kernel %s`, and edit the file.\n", path);
}

bool command_kernel(const CliArgs *args, Error *error)
{
    const char *path = args->output;
    if (!path)
        return REFUSE(error, "kernel needs -o FILE.cu");
    struct stat existing;
    bool piped = path_is_standard_output(path);
    if (!piped && stat(path, &existing) == 0 && S_ISREG(existing.st_mode))
        return REFUSE(error, "%s exists, and may be your work; give a new name", path);
    Scene scene;
    scene_init(&scene);
    scene_copy(&scene, &args->scene);
    Text program = {0};
    bool ok = choose_source(args, &scene, error) &&
              (!args->standalone || standalone_write(&program, &scene, error));
    const char *text = program.chars ? program.chars : scene.kernel;
    ok = ok && file_write(path, text, strlen(text), error);
    if (ok && !piped && (args->standalone || !args->file))
        say_what_is_next(args, text);
    text_free(&program);
    scene_destroy(&scene);
    return ok;
}
