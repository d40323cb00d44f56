#include "cli/cli.h"

#include "backend/lab/worker.h"
#include "base/memory.h"
#include "base/system.h"
#include "cli/arguments.h"
#include "cli/bench.h"
#include "cli/doctor.h"
#include "cli/help.h"
#include "cli/ladder.h"
#include "cli/render.h"
#include "cli/starter.h"
#include "cli/video.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool run(const Request *request, const Frontend *frontend, Error *error)
{
    if (request->help) {
        help_print(request->command);
        return true;
    }
    if (request->version) {
        printf("Juliascope %s\n", JULIASCOPE_VERSION);
        return true;
    }
    switch (request->command) {
    case COMMAND_RENDER:
        return command_render(request, error);
    case COMMAND_VIDEO:
        return command_video(request, error);
    case COMMAND_BENCH:
        return (request->ladder ? command_ladder : command_bench)(request, error);
    case COMMAND_KERNEL:
        return command_kernel(request, error);
    case COMMAND_DOCTOR:
        return command_doctor(request, frontend ? frontend->examine_graphics : NULL, error);
    case COMMAND_LIST:
        help_list();
        return true;
    default:
        return frontend ? frontend->view(request, error)
                        : REFUSE(error, "this program has no window; run `juliascope` for the "
                                        "viewer, or give a command such as render (see --help)");
    }
}

static void *resize_number(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return memory_resize(memory, size);
}

int cli_main(int argc, char **argv, const Frontend *frontend)
{
    mp_set_memory_functions(memory_take, resize_number, NULL);
    json_set_alloc_funcs(memory_take, free);
    interrupt_catch();
    if (argc == 3 && strcmp(argv[1], LAB_WORKER_COMMAND) == 0)
        lab_worker_main(abs((int)strtol(argv[2], NULL, 10)));
    Request request;
    Error error;
    bool good = request_parse(&request, argc, argv, &error) && run(&request, frontend, &error) &&
                ((fflush(stdout) == 0 && !ferror(stdout)) ||
                 FAIL(&error, "cannot write to standard output: %s", strerror(errno)));
    request_clear(&request);
    if (!good)
        fprintf(stderr, "juliascope: %s\n", error.message);
    return good ? 0 : (int)error.kind;
}
