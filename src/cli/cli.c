#include "cli/cli.h"

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/system.h"
#include "cli/arguments.h"
#include "cli/batch.h"
#include "cli/bench/bench.h"
#include "cli/bench/ladder.h"
#include "cli/bench/records.h"
#include "cli/doctor.h"
#include "cli/find.h"
#include "cli/help.h"
#include "cli/lab/lesson.h"
#include "cli/lab/starter.h"
#include "cli/list.h"
#include "cli/render.h"
#include "cli/video.h"
#include "device/lab/worker.h"
#include "device/lab/worker_protocol.h"
#include "render/auto_stretch.h"
#include "render/offline.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool find_stretch(const CliArgs *args, Scene *scene, Error *error)
{
    const View *view = &scene->view;
    if (!view->wants_auto_stretch)
        return true;
    if (!auto_stretch_find(scene, args->device, NULL, error))
        return LOCATE(error, "--stretch auto");
    log_message(LOG_INFO, "--stretch auto gives --stretch=%g --stretch-angle=%.15g", view->stretch,
                view->stretch_angle);
    return true;
}

static bool lock_colours(const CliArgs *args, Scene *scene, Error *error)
{
    ColourLock *lock = &scene->look.lock;
    if (lock->state != LOCK_WANTED)
        return true;
    Renderer *renderer =
        renderer_open((RendererConfig){.device = args->device, .quiet = true}, error);
    OfflineRenderer offline = offline_renderer(renderer, NULL);
    bool ok = renderer && offline_prepass(&offline, scene, error);
    if (ok)
        *lock = (ColourLock){LOCK_HELD, *renderer_status(renderer).stats};
    renderer_close(renderer);
    return ok || LOCATE(error, "--colour-lock");
}

/* The viewer finds these in the background. */
static bool measure_scenes(CliArgs *args, Error *error)
{
    if (!find_stretch(args, &args->scene, error) || !lock_colours(args, &args->scene, error))
        return false;
    Scene first = args->scene; /* borrows its numbers, and gives the view's back */
    first.view = args->start;
    bool ok = find_stretch(args, &first, error);
    args->start = first.view;
    for (int key = 0; ok && key < args->timeline.count; key++) {
        Scene *scene = &args->timeline.keys[key].scene;
        ok = find_stretch(args, scene, error) && lock_colours(args, scene, error);
    }
    return ok;
}

static bool run_render(CliArgs *args, Error *error)
{
    return measure_scenes(args, error) && command_render(args, error);
}

static bool run(CliArgs *args, int argc, char **argv, const Frontend *frontend, Error *error)
{
    if (args->help) {
        help_print(args->command);
        return true;
    }
    if (args->version) {
        printf("Juliascope %s\n", JULIASCOPE_VERSION);
        return true;
    }
    bool only_saves = args->command == COMMAND_KERNEL ||
                      (args->command == COMMAND_RENDER && !cli_args_draw(args) && !args->batch);
    if (args->kernel && !only_saves && !args->ladder &&
        !device_check_user_kernels(args->device, error))
        return false;
    switch (args->command) {
    case COMMAND_RENDER:
        return args->batch ? batch_run(args, argc, argv, run_render, error)
                           : run_render(args, error);
    case COMMAND_VIDEO:
        return measure_scenes(args, error) && command_video(args, error);
    case COMMAND_BENCH:
        return (args->records  ? command_records
                : args->ladder ? command_ladder
                               : command_bench)(args, error);
    case COMMAND_KERNEL:
        return command_kernel(args, error);
    case COMMAND_LESSON:
        return command_lesson(args, error);
    case COMMAND_DOCTOR:
        return command_doctor(args, frontend ? frontend->examine_graphics : NULL, error);
    case COMMAND_LIST:
        return command_list(args, error);
    case COMMAND_FIND:
        return command_find(args, error);
    default:
        return frontend ? frontend->view(args, error)
                        : REFUSE(error, "this program has no window; run `juliascope` for the "
                                        "viewer, or give a command such as render (see --help)");
    }
}

static void *resize_number(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return xrealloc(memory, size);
}

static void print_message(LogLevel level, const char *message)
{
    static const char *const prefixes[] = {
        [LOG_INFO] = "juliascope: ", [LOG_WARNING] = "juliascope: warning: ", [LOG_VERBATIM] = ""};
    fprintf(stderr, "%s%s\n", prefixes[level], message);
}

static void quit_for_lack_of_memory(void)
{
    fputs("juliascope: out of memory; close other programs\n", stderr);
    outputs_abandon();
    _Exit(ERROR_WORK);
}

int cli_main(int argc, char **argv, const Frontend *frontend)
{
    log_set_handler(print_message);
    memory_set_failure_handler(quit_for_lack_of_memory);
    mp_set_memory_functions(xmalloc, resize_number, NULL);
    json_set_alloc_funcs(xmalloc, free);
    interrupt_catch();
    if (argc == 4 && strcmp(argv[1], USER_KERNEL_WORKER_COMMAND) == 0)
        user_kernel_worker_main(strcmp(argv[2], DEVICE_NAMES[DEVICE_CUDA]) == 0 ? DEVICE_CUDA
                                                                                : DEVICE_OPENCL,
                                abs((int)strtol(argv[3], NULL, 10)));
    CliArgs args;
    Error error;
    bool ok = cli_args_parse(&args, argc, argv, &error) &&
              run(&args, argc, argv, frontend, &error) &&
              ((fflush(stdout) == 0 && !ferror(stdout)) ||
               FAIL(&error, "cannot write to standard output: %s", strerror(errno)));
    cli_args_destroy(&args);
    if (!ok)
        fprintf(stderr, "juliascope: %s\n", error.message);
    return ok ? 0 : (int)error.kind;
}
