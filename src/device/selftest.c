#include "device/selftest.h"

#include "device/cpu/features.h"

#include <math.h>

enum {
    SIDE = 32,
    PIXELS = SIDE * SIDE,
    LIMIT = 80, /* low, so that other rounding changes few counts */
};

static Launch tile_launch(void *samples)
{
    const float spacing = 2.5F / SIDE;
    return (Launch){
        .kernel = KERNEL_TUNED,
        .bits = 32,
        .params.slice = {.origin = {{-1.25F}, {1.25F}},
                         .across = {{spacing}, {0}},
                         .down = {{0}, {-spacing}},
                         .c = {{-0.8F}, {0.156F}},
                         .half_c_im = {0.156F / 2},
                         .escape_norm = {16},
                         .safe_norm = {15},
                         .stride_u = 1,
                         .stride_v = 1,
                         .julia = true,
                         .columns = SIDE,
                         .end = SIDE,
                         .limit = LIMIT,
                         .steps = LIMIT},
        .buffers.slice.samples.packed = samples,
    };
}

static bool draw_tile(Device *device, PackedSample *samples, Error *error)
{
    const size_t bytes = PIXELS * sizeof *samples;
    Buffer buffer = {0};
    bool ok = buffer_fill(&buffer, device, samples, bytes, error);
    Launch launch = tile_launch(buffer.memory);
    ok = ok && device->ops->launch(device, &launch, error) &&
         device->ops->wait(device, INFINITY, error) == WORK_DONE &&
         device->ops->download(device, samples, buffer.memory, bytes, error);
    device->ops->take_time(device);
    buffer_release(&buffer, device);
    return ok;
}

bool selftest_run(Device *device, Error *error)
{
    static atomic_bool never_cancelled;
    PackedSample drawn[PIXELS] = {{0}};
    PackedSample expected[PIXELS] = {{0}};
    if (!draw_tile(device, drawn, error))
        return false;
    Launch launch = tile_launch(expected);
    cpu_routine(&launch, SIMD_NONE)(&launch, 0, PIXELS, &never_cancelled);
    const SampleFormat format = {0};
    int wrong = 0;
    bool exact = true;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        Sample got = sample_load(&format, &(SampleBuffers){.packed = drawn}, pixel);
        Sample wanted = sample_load(&format, &(SampleBuffers){.packed = expected}, pixel);
        wrong += sample_escape_count(got) != sample_escape_count(wanted);
        exact = exact && (wanted.status != SAMPLE_ESCAPED || got.norm == wanted.norm);
    }
    device->info.fused = exact || !cpu_has_fma();
    return wrong <= PIXELS / 50 ||
           FAIL(error,
                "%s failed its self-test: %d of %d counts are wrong; update its driver, and undo "
                "any overclocking",
                device->info.name, wrong, PIXELS);
}
