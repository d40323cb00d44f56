#include "device/cuda/user_profile.h"

#include "base/memory.h"

#include <stdio.h>

static bool time_launches(UserLauncher *launcher, Error *error)
{
    ProfileSummary *summary = &launcher->job->reply.summary;
    const UserModule *module = user_build_module(launcher->build, USE_CHECKED, error);
    double times[MAX_LAUNCHES + 1][MAX_TIMED_RUNS] = {{0}};
    double start = clock_now();
    int runs = -1; /* the first warms up */
    for (; timing_goes_on(runs, start); runs++) {
        if (!module || !user_launcher_reset(launcher, error) ||
            !user_launcher_run(launcher, module, error))
            return false;
        for (int index = 0; index < launcher->plan.launch_count; index++)
            times[index][int_max(runs, 0)] = launcher->seconds[index];
        times[MAX_LAUNCHES][int_max(runs, 0)] = user_launcher_seconds(launcher);
    }
    summary->launch_count = launcher->plan.launch_count;
    for (int index = 0; index < summary->launch_count; index++)
        summary->launches[index].seconds = timing_median(times[index], runs);
    summary->seconds = timing_median(times[MAX_LAUNCHES], runs);
    return true;
}

/* ptxas says: "Function properties for NAME", and then "... frame, 8 bytes spill stores". */
static int spill_bytes_of(const char *report, const char *entry)
{
    Text heading = {0};
    text_add(&heading, "properties for %s\n", entry);
    const char *at = strstr(report, heading.chars);
    text_free(&heading);
    at = at ? strstr(at, "frame, ") : NULL;
    return at ? (int)strtol(at + strlen("frame, "), NULL, 10) : -1;
}

static bool describe_launch(UserLauncher *launcher, const PlannedLaunch *launch,
                            LaunchProfile *profile, Error *error)
{
    const Driver *driver = launcher->context.driver;
    const UserModule *module = user_build_module(launcher->build, USE_PLAIN, error);
    Text entry = {0};
    CuHandle function =
        module ? user_launcher_function(launcher, module, launch, &entry, error) : NULL;
    profile->spill_bytes = spill_bytes_of(launcher->build->output.report, text_string(&entry));
    text_free(&entry);
    if (!function)
        return false;
    memcpy(profile->kernel, launch->kernel, sizeof profile->kernel);
    memcpy(profile->grid, launch->grid, sizeof profile->grid);
    memcpy(profile->block, launch->block, sizeof profile->block);
    int threads = (int)(launch->block[0] * launch->block[1] * launch->block[2]);
    int blocks = 0;
    CuResult result =
        driver->cuFuncGetAttribute(&profile->registers, CU_FUNCTION_REGISTERS, function);
    result = result ? result
                    : driver->cuFuncGetAttribute(&profile->local_bytes, CU_FUNCTION_LOCAL_BYTES,
                                                 function);
    result = result ? result
                    : driver->cuFuncGetAttribute(&profile->shared_bytes, CU_FUNCTION_SHARED_BYTES,
                                                 function);
    result = result ? result
                    : driver->cuOccupancyMaxActiveBlocksPerMultiprocessor(
                          &blocks, function, threads, launch->shared_bytes);
    profile->shared_bytes += (int)launch->shared_bytes;
    profile->occupancy = (double)blocks * divide_up(threads, WARP_LANES) * WARP_LANES /
                         launcher->context.resident_threads;
    return driver_check(result, "describe the kernel", error);
}

/* Runs the first frame with probes, and copies out what they found. */
static bool run_probed(UserLauncher *launcher, const UserModule *module, void *results, size_t size,
                       Error *error)
{
    Device *device = launcher->device;
    const StillInputs *still = &launcher->job->order.inputs.still;
    Buffer buffer = {0};
    bool ok =
        user_launcher_reset(launcher, error) && user_launcher_zero(launcher, &buffer, size, error);
    ProbePlaces places = {buffer.memory, launcher->buffers->memory,
                          (uint64_t)still->width * (uint64_t)still->height};
    ok = ok && device->ops->upload(device, module->probe_places, &places, sizeof places, error) &&
         user_launcher_run(launcher, module, error) &&
         device->ops->download(device, results, buffer.memory, size, error);
    buffer_release(&buffer, device);
    return ok;
}

static bool add_listing(UserLauncher *launcher, int line_count, Error *error)
{
    WorkerReply *reply = &launcher->job->reply;
    LineProfile *lines =
        reply_add_part(reply, PART_LINES, (size_t)line_count * sizeof *lines, error);
    if (!lines)
        return false;
    char *ptx = xstrdup(launcher->build->output.ptx);
    Text listing = {0};
    ptx_list_by_line(&listing, ptx, lines, line_count);
    free(ptx);
    reply->parts[PART_PTX] = listing.chars;
    reply->sizes[PART_PTX] = listing.length;
    /* Where `real` is double, floats are meant to widen. */
    for (int line = 0;
         !launcher->build->is_whole && launcher->job->order.bits == 64 && line < line_count; line++)
        lines[line].makes_doubles = false;
    return true;
}

static bool count_executions(UserLauncher *launcher, int line_count, Error *error)
{
    const UserModule *module = user_build_module(launcher->build, USE_COUNTED, error);
    if (!module)
        return false;
    const BlockLines *blocks = &launcher->build->blocks;
    size_t size = (size_t)blocks->counter_count * COUNTER_COPIES * sizeof(Counter);
    Counter *copies = xmalloc(size);
    bool ok =
        run_probed(launcher, module, copies, size, error) &&
        (block_lines_total(blocks, copies, launcher->job->reply.parts[PART_LINES], line_count) ||
         FAIL(error, "counting stopped after a second, so they are too low; use a smaller picture "
                     "or limit"));
    free(copies);
    return ok;
}

static bool map_pixels(UserLauncher *launcher, Error *error)
{
    const StillInputs *still = &launcher->job->order.inputs.still;
    size_t size = (size_t)still->width * (size_t)still->height * sizeof(PixelProfile);
    const UserModule *module = user_build_module(launcher->build, USE_MAPPED, error);
    void *map = module ? reply_add_part(&launcher->job->reply, PART_MAP, size, error) : NULL;
    return map && run_probed(launcher, module, map, size, error);
}

/* The rest of the profile stands without this part, unless the card has failed. */
static bool do_without(WorkerReply *reply, const char *part, const Error *error)
{
    snprintf(reply->summary.note, sizeof reply->summary.note, "%s: %.200s", part, error->message);
    return !reply->last;
}

bool user_profile_measure(UserLauncher *launcher, Error *error)
{
    WorkerJob *job = launcher->job;
    bool ok = time_launches(launcher, error);
    for (int index = 0; ok && index < launcher->plan.launch_count; index++)
        ok = describe_launch(launcher, &launcher->plan.launches[index],
                             &job->reply.summary.launches[index], error);
    if (ok && job->order.wants & WANT_MAP)
        ok = map_pixels(launcher, error) || do_without(&job->reply, "The maps", error);
    int line_count = string_line_of(job->source, strchr(job->source, 0)) + 1;
    if (ok && job->order.wants & WANT_LINES)
        ok = add_listing(launcher, line_count, error) &&
             (count_executions(launcher, line_count, error) ||
              do_without(&job->reply, "The lines' counts", error));
    return ok;
}
