#include "render/gpu_orbit.h"

#include "base/util.h"
#include "deep/leading.h"
#include "render/fft_digits.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* The history holds a launch's points, so its size bounds the launch's time too. */
    HISTORY_DIGITS = 1 << 22,
    FIRST_COUNT = 16,
    MAX_COUNT = 1024,
};

static const double BATCH_SECONDS = 0.005;
static const double CANCEL_SECONDS = 0.0005;

/* For each length of the transform, the fastest on an H100. */
static const FftShape SHAPES[] = {
    {3, 7, 2, 64},   {5, 6, 2, 64},   {5, 7, 2, 64},    {5, 8, 2, 128},  {6, 8, 2, 128},
    {7, 8, 2, 128},  {7, 9, 3, 512},  {8, 9, 2, 256},   {8, 10, 2, 512}, {9, 10, 2, 512},
    {8, 12, 3, 512}, {9, 12, 2, 512}, {10, 12, 2, 512},
};

/* What one download brings after a batch. */
typedef struct {
    FftOrbitStatus status;
    LeadingDigits points[MAX_COUNT];
} Results;

typedef struct {
    Results results;
    FftDigit digits[];
} Staging;

enum {
    BUFFER_HISTORY,
    BUFFER_C,
    BUFFER_ROOTS,
    BUFFER_MATRICES,
    BUFFER_RESULTS,
    BUFFER_STAGING,
};

/* The carries into the last digits are missing. */
static long bits_of(FftShape shape)
{
    return (long)(fft_digit_count(shape) - 1 - CARRY_PLACES) * FFT_DIGIT_BITS;
}

static const FftShape *shape_for(long bits)
{
    for (int index = 0; index < LENGTH(SHAPES); index++) {
        if (bits_of(SHAPES[index]) >= bits)
            return &SHAPES[index];
    }
    return NULL;
}

/* An estimate. Its two constants are in a pixel's fp64 steps, as measured on an H100. */
static double step_seconds(const DeviceInfo *card, FftShape shape)
{
    const double latency = 210, work_per_digit = 420;
    return latency / card->serial_rate[1] + fft_digit_count(shape) * work_per_digit / card->rate[1];
}

static Staging *staging_of(const GpuOrbit *orbit)
{
    return orbit->buffers[BUFFER_STAGING].memory;
}

static size_t digit_bytes(const GpuOrbit *orbit)
{
    return (size_t)fft_digit_count(orbit->launch.params.shape) * sizeof(FftDigit);
}

static FftDigit *newest_point(const GpuOrbit *orbit)
{
    const OrbitLaunch *launch = &orbit->launch;
    return fft_history_slot(&launch->params, &launch->buffers, launch->params.start);
}

static bool prepare(GpuOrbit *orbit, FftShape shape, Error *error)
{
    if (!orbit->device)
        orbit->device = device_open(
            (DeviceChoice){.kind = orbit->card.kind, .index = orbit->card.index}, error);
    if (!orbit->device)
        return false;
    size_t digits = (size_t)fft_digit_count(shape), values = 2 * digits;
    int slots = int_min(HISTORY_DIGITS / fft_digit_count(shape), MAX_COUNT);
    const size_t sizes[GPU_ORBIT_BUFFERS] = {
        [BUFFER_HISTORY] = (size_t)slots * digits * sizeof(FftDigit),
        [BUFFER_C] = digits * sizeof(FftDigit),
        [BUFFER_ROOTS] = sizeof(FftValue) << int_max(shape.rows, shape.columns),
        [BUFFER_MATRICES] = 3 * values * sizeof(FftValue),
        [BUFFER_RESULTS] = sizeof(Results),
        [BUFFER_STAGING] = sizeof(Staging) + digits * sizeof(FftDigit),
    };
    Buffer *buffers = orbit->buffers;
    for (int index = 0; index < GPU_ORBIT_BUFFERS; index++) {
        if (!buffer_reserve(&buffers[index], orbit->device, sizes[index], error))
            return false;
    }
    FftValue *matrices = buffers[BUFFER_MATRICES].memory;
    Results *results = buffers[BUFFER_RESULTS].memory;
    orbit->launch = (OrbitLaunch){
        .params = {.shape = shape, .history_mask = (unsigned)slots - 1},
        .buffers = {.history = buffers[BUFFER_HISTORY].memory,
                    .c = buffers[BUFFER_C].memory,
                    .roots = buffers[BUFFER_ROOTS].memory,
                    .twiddles = matrices,
                    .to_rows = matrices + values,
                    .to_columns = matrices + 2 * values,
                    .results = results->points,
                    .status = &results->status},
    };
    return orbit->device->ops->launch_orbit(orbit->device, &orbit->launch, error);
}

/* Not through the staging buffer, which an upload goes on reading after it has returned. */
static bool upload_numbers(GpuOrbit *orbit, const OrbitBatch *batch, Error *error)
{
    Device *device = orbit->device;
    int count = fft_digit_count(orbit->launch.params.shape);
    FftDigit *digits = malloc(digit_bytes(orbit));
    if (!digits)
        return OUT_OF_MEMORY(error);
    fft_digits_of_fixed(digits, count, batch->z);
    bool ok = device->ops->upload(device, newest_point(orbit), digits, digit_bytes(orbit), error);
    fft_digits_of_fixed(digits, count, batch->c);
    ok = ok && buffer_fill(&orbit->buffers[BUFFER_C], device, digits, digit_bytes(orbit), error);
    free(digits);
    return ok;
}

static bool launch_steps(GpuOrbit *orbit, int count, Error *error)
{
    Device *device = orbit->device;
    Buffer *results = &orbit->buffers[BUFFER_RESULTS];
    FftOrbitStatus status = {.exact = count};
    if (!buffer_fill(results, device, &status, sizeof status, error))
        return false;
    FftOrbitParams *params = &orbit->launch.params;
    for (params->first_result = 0; params->first_result < count;
         params->first_result += params->count) {
        params->count = int_min(count - params->first_result, (int)params->history_mask + 1);
        if (!device->ops->launch_orbit(device, &orbit->launch, error))
            return false;
        params->start += (unsigned)params->count;
    }
    return true;
}

/* Brings the results and the last point to the staging buffer. */
static bool download_steps(GpuOrbit *orbit, int count, Error *error)
{
    Device *device = orbit->device;
    const Buffer *results = &orbit->buffers[BUFFER_RESULTS];
    Staging *staging = staging_of(orbit);
    size_t size = offsetof(Results, points) + (size_t)count * sizeof(LeadingDigits);
    return device->ops->download(device, &staging->results, results->memory, size, error) &&
           device->ops->download(device, staging->digits, newest_point(orbit), digit_bytes(orbit),
                                 error) &&
           (!staging->results.status.stalled ||
            FAIL(error, "the GPU's blocks did not all run at once"));
}

/* Gives WORK_BUSY if it is cancelled. The launches may be held up behind a renderer's. */
static Work take_steps(GpuOrbit *orbit, int count, const Progress *progress, Error *error)
{
    Work work = launch_steps(orbit, count, error) ? WORK_BUSY : WORK_FAILED;
    while (work == WORK_BUSY && !progress_cancelled(progress))
        work = orbit->device->ops->wait(orbit->device, CANCEL_SECONDS, error);
    return work == WORK_DONE && !download_steps(orbit, count, error) ? WORK_FAILED : work;
}

/* Returns false if the FFT's rounding was in doubt, so that the CPU must take these steps. */
static bool deliver(const GpuOrbit *orbit, OrbitBatch *batch, int count)
{
    const Staging *staging = staging_of(orbit);
    FftShape shape = orbit->launch.params.shape;
    bool escapes = false;
    int taken = 0;
    for (; taken < count && !escapes; taken++) {
        if (taken == staging->results.status.exact)
            return false;
        batch->points[taken] = fft_digits_to_leading(&staging->results.points[taken]);
        if (batch->middling_points)
            batch->middling_points[taken] = fft_digits_to_middling(&staging->results.points[taken]);
        escapes = !leading_in_range(&batch->points[taken]);
    }
    if (!escapes)
        fft_digits_to_fixed(batch->z, staging->digits, fft_digit_count(shape));
    batch->count = taken;
    batch->gave_middling_points = true;
    batch->bits = bits_of(shape) < batch->c->bits ? bits_of(shape) : batch->c->bits;
    return true;
}

static EngineReply run(void *context, OrbitBatch *batch, const Progress *progress, Error *error)
{
    GpuOrbit *orbit = context;
    const FftShape *shape = shape_for(batch->bits);
    if (!shape || progress_cancelled(progress))
        return ENGINE_DECLINED;
    double seconds = step_seconds(&orbit->card, *shape);
    if (seconds > fmin(batch->cpu_seconds, BATCH_SECONDS))
        return ENGINE_DECLINED;
    int count = (int)fmin(BATCH_SECONDS / seconds, int_min(batch->count, orbit->max_count));
    bool same_shape = orbit->ready && bits_of(orbit->launch.params.shape) == bits_of(*shape);
    bool loaded = (same_shape || prepare(orbit, *shape, error)) &&
                  ((same_shape && batch->continues) || upload_numbers(orbit, batch, error));
    Work work = loaded ? take_steps(orbit, count, progress, error) : WORK_FAILED;
    orbit->ready = work == WORK_DONE && deliver(orbit, batch, count);
    orbit->max_count = orbit->ready ? int_min(2 * orbit->max_count, MAX_COUNT) : 1;
    return orbit->ready ? ENGINE_DONE : work == WORK_FAILED ? ENGINE_FAILED : ENGINE_DECLINED;
}

bool gpu_orbit_suits(const Device *device)
{
    return device->ops->launch_orbit && device->info.fast_fp64;
}

void gpu_orbit_init(GpuOrbit *orbit, const DeviceInfo *card)
{
    *orbit = (GpuOrbit){.engine = {run, orbit}, .card = *card, .max_count = FIRST_COUNT};
    orbit->buffers[BUFFER_STAGING].kind = MEMORY_STAGING;
}

void gpu_orbit_destroy(GpuOrbit *orbit)
{
    for (int index = 0; index < GPU_ORBIT_BUFFERS; index++)
        buffer_release(&orbit->buffers[index], orbit->device);
    device_close(orbit->device);
}
