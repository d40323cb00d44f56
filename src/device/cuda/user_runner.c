#include "device/cuda/user_runner.h"

#include "base/memory.h"
#include "device/cuda/user_profile.h"
#include "device/lab/user_source.h"
#include "device/source.h"

struct CudaRunner {
    UserLauncher launcher;
    UserBuild builds[2]; /* `shade` has one for each precision */
    /* A whole kernel draws all of a picture at once, from which the slices then take their samples.
     */
    uint64_t still_key; /* of the buffers' contents; 0 if they are spoilt */
    uint64_t frame_key; /* of the picture */
    int next_frame;
    unsigned char (*picture)[4];
};

CudaRunner *cuda_runner_open(int card, Error *error)
{
    CudaRunner *runner = xcalloc(1, sizeof *runner);
    if (!user_launcher_open(&runner->launcher, card, error)) {
        device_close(runner->launcher.device);
        free(runner);
        return NULL;
    }
    for (int index = 0; index < LENGTH(runner->builds); index++)
        runner->builds[index] =
            (UserBuild){runner->launcher.context.driver, .target = runner->launcher.context.target};
    return runner;
}

/* ---- The function `shade` ---- */

static void plan_shade(LaunchPlan *plan, const Launch *launch)
{
    const SliceParams *slice = &launch->params.slice;
    LaunchGrid grid = launch_grid(launch);
    plan->launch_count = plan->buffer_count = 1;
    plan->buffer_bytes[0] = (size_t)slice->end * (size_t)slice->columns * sizeof(UserSample);
    plan->launches[0] =
        (PlannedLaunch){"shade", {grid.across, grid.down, 1}, .block = {grid.threads, 1, 1}};
}

static bool draw_slice(UserLauncher *launcher, const UserModule *module, Error *error)
{
    WorkerJob *job = launcher->job;
    size_t end = launcher->plan.buffer_bytes[0];
    size_t bytes = slice_sample_count(&job->order.slice) * sizeof(UserSample);
    void *samples = reply_add_part(&job->reply, PART_SAMPLES, bytes, error);
    bool ok = samples && user_launcher_zero(launcher, launcher->buffers, end, error) &&
              user_launcher_run(launcher, module, error) &&
              launcher->device->ops->download(launcher->device, samples,
                                              (char *)launcher->buffers->memory + end - bytes,
                                              bytes, error);
    job->reply.kernel_seconds = user_launcher_seconds(launcher);
    return ok;
}

/* ---- Whole kernels ---- */

/* The buffers hold what all earlier frames left, so those are drawn too, some at a time. */
static bool draw_frames(CudaRunner *runner, const UserModule *module, Error *error)
{
    const double turn_seconds = 0.1;
    UserLauncher *launcher = &runner->launcher;
    WorkerJob *job = launcher->job;
    FrameInputs inputs = job->order.inputs;
    int wanted = (int)inputs.frame;
    uint64_t key = still_inputs_key(&inputs.still, job->source);
    bool goes_on = runner->still_key == key && runner->next_frame <= wanted;
    runner->still_key = runner->frame_key = 0;
    runner->next_frame = goes_on                           ? runner->next_frame
                         : launcher->plan.buffer_count > 1 ? 0
                                                           : wanted;
    if (!goes_on && !user_launcher_reset(launcher, error))
        return false;
    for (double start = clock_now(); runner->next_frame <= wanted && !job->reply.unfinished;) {
        inputs.frame = runner->next_frame++;
        if (!launch_plan_read(&launcher->plan, job->source, &inputs, error) ||
            !user_launcher_run(launcher, module, error))
            return false;
        job->reply.unfinished = runner->next_frame <= wanted && clock_now() - start > turn_seconds;
    }
    runner->still_key = key;
    return true;
}

static bool fetch_picture(CudaRunner *runner, Error *error)
{
    const UserLauncher *launcher = &runner->launcher;
    size_t bytes = launcher->plan.buffer_bytes[0];
    free(runner->picture);
    runner->picture = malloc(bytes);
    return (runner->picture || OUT_OF_MEMORY(error)) &&
           launcher->device->ops->download(launcher->device, runner->picture,
                                           launcher->buffers->memory, bytes, error);
}

static int pixel_at(float first, float stride, int index, int size)
{
    return (int)clamp(first + (double)stride * index + size / 2.0, 0, size - 1);
}

static bool sample_picture(const CudaRunner *runner, WorkerJob *job, Error *error)
{
    const SliceParams *slice = &job->order.slice;
    const StillInputs *still = &job->order.inputs.still;
    size_t count = slice_sample_count(slice);
    UserSample *sample = reply_add_part(&job->reply, PART_SAMPLES, count * sizeof *sample, error);
    for (int row = slice->first; sample && row < slice->end; row++) {
        int first = pixel_at(slice->first_v, slice->stride_v, row, still->height) * still->width;
        for (int column = 0; column < slice->columns; column++) {
            const unsigned char *rgb =
                runner->picture[first +
                                pixel_at(slice->first_u, slice->stride_u, column, still->width)];
            *sample++ =
                (UserSample){USER_COUNT_COLOURED, (float)(rgb[0] << 16 | rgb[1] << 8 | rgb[2])};
        }
    }
    /* Its share, so that the slices of a picture add up to the frame's time. */
    job->reply.kernel_seconds =
        user_launcher_seconds(&runner->launcher) * (double)count / still->width / still->height;
    return sample != NULL;
}

static bool draw_whole(CudaRunner *runner, const UserModule *module, Error *error)
{
    WorkerJob *job = runner->launcher.job;
    const FrameInputs *inputs = &job->order.inputs;
    uint64_t key =
        hash_bytes(still_inputs_key(&inputs->still, job->source), inputs, sizeof *inputs);
    if (runner->frame_key != key && !draw_frames(runner, module, error))
        return false;
    if (job->reply.unfinished)
        return true;
    if (runner->frame_key != key && !fetch_picture(runner, error))
        return false;
    runner->frame_key = key;
    return sample_picture(runner, job, error);
}

/* ---- Either ---- */

static bool compile(CudaRunner *runner, bool is_whole, Error *error)
{
    UserLauncher *launcher = &runner->launcher;
    const WorkerJob *job = launcher->job;
    Launch launch = {
        .bits = job->order.bits, .family = FAMILY_USER, .params.slice = job->order.slice};
    if (is_whole && !launch_plan_read(&launcher->plan, job->source, &job->order.inputs, error))
        return LOCATE(error, "%s", job->order.name);
    Text source = {0};
    if (!is_whole) {
        plan_shade(&launcher->plan, &launch);
        source_write(&source, "kernels/entry/user_kernel.cu", &launch);
    }
    job_add_source(&source, job);
    launcher->build = &runner->builds[!is_whole && launch.bits == 64];
    bool ok = user_build_compile(launcher->build, source.chars,
                                 is_whole ? launcher->plan.buffer_count : 0, error);
    text_free(&source);
    return ok;
}

bool cuda_runner_serve(CudaRunner *runner, WorkerJob *job, Error *error)
{
    UserLauncher *launcher = &runner->launcher;
    launcher->job = job;
    cuda_context(launcher->device);
    bool is_whole = user_source_is_whole(job->source);
    bool draws = job->order.wants & WANT_SAMPLES;
    if (!is_whole || !draws)
        runner->still_key = runner->frame_key = 0;
    const UserModule *module = compile(runner, is_whole, error)
                                   ? user_build_module(launcher->build, USE_CHECKED, error)
                                   : NULL;
    if (!module)
        return false;
    job->reply.compile_seconds = launcher->build->compile_seconds;
    return !draws     ? user_profile_measure(launcher, error)
           : is_whole ? draw_whole(runner, module, error)
                      : draw_slice(launcher, module, error);
}
