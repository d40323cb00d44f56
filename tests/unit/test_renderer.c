/* What render/renderer.h promises, on the CPU and on a mock GPU that can be made to fail. */
#include "support/support.h"

#include "base/log.h"
#include "base/system.h"
#include "driver/gpu_threads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEEP "--mandelbrot --center=0,1 --zoom=1e30 --iterations=300 --cycle-length=40"
#define SMALL "--size=32x24"

enum {
    SMALL_PIXELS = 32 * 24,
};

static struct {
    const DeviceOps *cpu;
    DeviceOps ops;
    int calls_left; /* launches and downloads, before they all fail; negative is never */
    bool blames_gpu;
    int downloads;
    bool attached, mapped, refuses_map;
    uint32_t gl_buffer[SMALL_PIXELS];
} gpu;

static char logged[1200];

static void keep_message(LogLevel level, const char *message)
{
    (void)level;
    if (!logged[0])
        snprintf(logged, sizeof logged, "%s", message);
}

static bool survives_call(Error *error)
{
    if (gpu.calls_left != 0) {
        gpu.calls_left--;
        return true;
    }
    error_set(error, ERROR_WORK, "the card is gone");
    error->from_gpu = gpu.blames_gpu;
    return false;
}

static bool mock_launch(Device *device, const Launch *launch, Error *error)
{
    (void)device;
    if (!survives_call(error))
        return false;
    gpu_threads_run(launch, launch_grid(launch));
    return true;
}

static bool mock_download(Device *device, void *to, const void *from, size_t size, Error *error)
{
    gpu.downloads++;
    return survives_call(error) && gpu.cpu->download(device, to, from, size, error);
}

static void *mock_attach(Device *device, unsigned gl_buffer, Error *error)
{
    (void)device, (void)gl_buffer, (void)error;
    gpu.attached = true;
    return gpu.gl_buffer;
}

static void mock_detach(Device *device, void *link)
{
    (void)device, (void)link;
    assert_false(gpu.mapped);
    gpu.attached = false;
}

static void *mock_map(Device *device, void *link, Error *error)
{
    (void)device;
    assert_false(gpu.mapped);
    gpu.mapped = !gpu.refuses_map || FAIL(error, "OpenGL keeps it");
    return gpu.mapped ? link : NULL;
}

static bool mock_unmap(Device *device, void *link, Error *error)
{
    (void)device, (void)link, (void)error;
    assert_true(gpu.mapped);
    gpu.mapped = false;
    return true;
}

/* Its fp64 is slow, so in a deep view it chooses f32 where the CPU chooses f64. */
static Device *open_mock_gpu(void)
{
    static const Interop interop = {mock_attach, mock_detach, mock_map, mock_unmap};
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU, .threads = 1});
    memset(&gpu, 0, sizeof gpu);
    gpu.cpu = device->ops;
    gpu.ops = *device->ops;
    gpu.ops.launch = mock_launch;
    gpu.ops.download = mock_download;
    gpu.ops.interop = &interop;
    gpu.calls_left = -1;
    gpu.blames_gpu = true;
    device->ops = &gpu.ops;
    device->info.kind = DEVICE_CUDA;
    device->info.is_host = device->info.fast_fp64 = false;
    device->info.rate[0] = device->info.rate[1] = 1e10;
    device->info.serial_rate[0] = device->info.serial_rate[1] = 1e8;
    logged[0] = '\0';
    return device;
}

static Renderer *outlasting(Device *device)
{
    Error error;
    Renderer *renderer = renderer_on_device(
        device, (RendererConfig){.device.threads = 1, .always_fall_back = true}, &error);
    assert_works(renderer != NULL);
    return renderer;
}

static Renderer *open_cpu(bool interactive)
{
    Error error;
    Renderer *renderer = renderer_open(
        (RendererConfig){{DEVICE_CPU, .threads = 1}, .interactive = interactive}, &error);
    assert_works(renderer != NULL);
    return renderer;
}

static Image draw_on_cpu(const Scene *scene)
{
    Renderer *renderer = open_cpu(false);
    draw_whole(renderer, scene, (RenderOptions){0});
    Image image = image_read(renderer);
    renderer_close(renderer);
    return image;
}

static void assert_shows(Renderer *renderer, const Image *expected)
{
    Image image = image_read(renderer);
    assert_same_image(&image, expected);
    image_free(&image);
}

static void phases_only_go_forward_and_deadlines_change_no_pixel(void **state)
{
    (void)state;
    Scene scene = scene_of("--mandelbrot --center=0,1 --zoom=1e30 --samples=2 " SMALL);
    Image expected = draw_on_cpu(&scene);
    Renderer *renderer = open_cpu(false);
    Error error;
    assert_int_equal(renderer_status(renderer).phase, RENDER_IDLE);
    assert_int_equal(renderer_advance(renderer, 0, &error), WORK_FAILED);

    renderer_start(renderer, &scene, (RenderOptions){0});
    renderer_draw(renderer, region_whole(&scene, 1), 2, 8);
    scene_destroy(&scene); /* the renderer has its own copy */
    RenderPhase phase = RENDER_STARTING;
    for (Work work = WORK_BUSY; work != WORK_DONE; phase = renderer_status(renderer).phase) {
        work = renderer_advance(renderer, 0, &error);
        assert_works(work != WORK_FAILED);
        assert_true(renderer_status(renderer).phase >= phase);
    }
    RenderStatus status = renderer_status(renderer);
    assert_true(status.phase == RENDER_DONE && status.progress == 1 && status.samples == 2);
    assert_true(status.precision.perturbed && status.orbit.exact && status.orbit.count == 1);
    assert_true(status.device->is_host && !status.fallback && status.kernel_seconds > 0);
    assert_shows(renderer, &expected);
    renderer_close(renderer);
    image_free(&expected);
}

static void a_start_alone_finds_the_limit(void **state)
{
    (void)state;
    Scene scene = scene_of(SMALL);
    Image expected = draw_on_cpu(&scene);
    Renderer *renderer = open_cpu(false);
    Error error;
    renderer_start(renderer, &scene, (RenderOptions){0});
    assert_int_equal(renderer_advance(renderer, INFINITY, &error), WORK_DONE);
    assert_int_equal(renderer_status(renderer).limit, expected.limit);
    assert_int_equal(renderer_status(renderer).samples, 0);
    renderer_close(renderer);
    image_free(&expected);
    scene_destroy(&scene);
}

static void endless_work_gives_a_preview_and_can_be_cancelled(void **state)
{
    (void)state;
    Scene endless = scene_of("--julia=-0.390540870218,-0.586787907347 --iterations=2000000000 "
                             "--cycle-length=9 --precision=f64 " SMALL);
    Renderer *renderer = open_cpu(true);
    Error error;
    renderer_start(renderer, &endless, (RenderOptions){0});
    renderer_draw(renderer, region_whole(&endless, 1), 1, 8);
    Work work = WORK_BUSY;
    while (work == WORK_BUSY)
        work = renderer_advance(renderer, clock_now() + 0.02, &error);
    assert_int_equal(work, WORK_DONE);
    assert_int_equal(renderer_status(renderer).phase, RENDER_SAMPLING);
    renderer_cancel(renderer);
    assert_int_equal(renderer_status(renderer).phase, RENDER_IDLE);

    Scene scene = scene_of(SMALL " --iterations=20 --cycle-length=9");
    Image expected = draw_on_cpu(&scene);
    draw_whole(renderer, &scene, (RenderOptions){0});
    while (renderer_status(renderer).phase != RENDER_DONE) /* past any preview */
        assert_works(renderer_advance(renderer, INFINITY, &error) != WORK_FAILED);
    assert_shows(renderer, &expected);
    renderer_close(renderer);
    image_free(&expected);
    scene_destroy(&scene);
    scene_destroy(&endless);
}

static void shared_orbits_are_computed_once_and_outlive_either(void **state)
{
    (void)state;
    Scene scene = scene_of(DEEP " " SMALL);
    Renderer *first = open_cpu(false);
    Renderer *second = open_cpu(false);
    renderer_share_orbits(second, first);
    draw_whole(first, &scene, (RenderOptions){0});
    Image expected = image_read(first);
    renderer_close(first);
    assert_int_equal(renderer_status(second).orbit.count, 1);
    draw_whole(second, &scene, (RenderOptions){0});
    assert_int_equal(renderer_status(second).orbit.count, 1);
    assert_shows(second, &expected);
    renderer_close(second);
    image_free(&expected);
    scene_destroy(&scene);
}

static void a_shared_gl_buffer_gets_the_pixels_with_no_copy(void **state)
{
    (void)state;
    Scene scene = scene_of(SMALL " --iterations=50 --cycle-length=9 --precision=f32");
    Image expected = draw_on_cpu(&scene);
    Device *device = open_mock_gpu();
    Renderer *renderer = outlasting(device);
    Error error;
    assert_true(renderer_share_gl_buffer(renderer, 1, sizeof gpu.gl_buffer));
    draw_whole(renderer, &scene, (RenderOptions){0});
    assert_true(gpu.mapped && renderer_status(renderer).interop);
    assert_int_equal(renderer_read_gl_buffer(renderer, &error), WORK_DONE);
    assert_false(gpu.mapped);
    assert_int_equal(gpu.downloads, 0);
    assert_memory_equal(gpu.gl_buffer, expected.pixels, sizeof gpu.gl_buffer);

    /* Without interop the GPU goes on, through the host. */
    gpu.refuses_map = true;
    draw_whole(renderer, &scene, (RenderOptions){0});
    RenderStatus status = renderer_status(renderer);
    assert_true(!gpu.attached && !status.interop && !status.fallback);
    assert_string_equal(status.why_no_interop->message, "OpenGL keeps it");
    assert_shows(renderer, &expected);

    /* A GPU that fails gives the buffer back. */
    gpu.refuses_map = false;
    gpu.calls_left = 0;
    assert_true(renderer_share_gl_buffer(renderer, 1, sizeof gpu.gl_buffer));
    draw_whole(renderer, &scene, (RenderOptions){0});
    assert_true(!gpu.attached && !renderer_status(renderer).interop);
    assert_shows(renderer, &expected);
    renderer_close(renderer);
    device_close(device);
    image_free(&expected);
    scene_destroy(&scene);
}

static void the_cpu_takes_over_from_any_failed_call(void **state)
{
    (void)state;
    Scene scene = scene_of(DEEP " --precision=f32 --samples=2 " SMALL);
    Image expected = draw_on_cpu(&scene);
    int calls = 0;
    for (bool fell_back = true; fell_back; calls++) {
        Device *device = open_mock_gpu();
        Renderer *renderer = outlasting(device);
        gpu.calls_left = calls;
        draw_whole(renderer, &scene, (RenderOptions){0});
        assert_shows(renderer, &expected);
        RenderStatus status = renderer_status(renderer);
        fell_back = status.fallback != NULL;
        assert_int_equal(status.device->kind, fell_back ? DEVICE_CPU : DEVICE_CUDA);
        assert_string_equal(logged, fell_back ? "continuing on the CPU: the card is gone" : "");
        renderer_close(renderer);
        device_close(device);
    }
    assert_true(calls > 5);
    image_free(&expected);
    scene_destroy(&scene);
}

static void strips_fit_together_across_a_fallback(void **state)
{
    (void)state;
    Scene scene = scene_of(DEEP " " SMALL);
    Device *device = open_mock_gpu();
    Image expected = image_draw(device, &scene, (RenderOptions){0});
    assert_int_equal(expected.precision.bits, 32);
    Renderer *renderer = outlasting(device);
    OfflineRenderer offline = offline_renderer(renderer, NULL);
    renderer_start(renderer, &scene, (RenderOptions){0});
    const void *strips[3];
    const size_t strip_bytes = sizeof(uint32_t) * SMALL_PIXELS / 3;
    Error error;
    for (int strip = 0; strip < 3; strip++) {
        assert_works(offline_draw(&offline, (Region){8 * strip, 8, 1, .row_stride = 1}, 8, &error));
        assert_works(offline_read_pixels(&offline, &strips[strip], &error));
        /* The strip before is still whole, as an encoder needs it to be. */
        for (int kept = int_max(strip - 1, 0); kept <= strip; kept++)
            assert_memory_equal(strips[kept], expected.pixels + kept * SMALL_PIXELS / 3,
                                strip_bytes);
        gpu.calls_left = 0;
    }
    assert_true(renderer_status(renderer).fallback);
    assert_int_equal(renderer_status(renderer).precision.bits, 32);
    renderer_start(renderer, &scene, (RenderOptions){0});
    assert_int_equal(renderer_status(renderer).precision.bits, 64);
    renderer_close(renderer);
    device_close(device);
    image_free(&expected);
    scene_destroy(&scene);
}

static void a_named_gpu_and_other_causes_do_not_fall_back(void **state)
{
    (void)state;
    Scene scene = scene_of(SMALL);
    for (int named = 0; named < 2; named++) {
        Device *device = open_mock_gpu();
        Renderer *renderer = named ? renderer_for(device) : outlasting(device);
        gpu.calls_left = 0;
        gpu.blames_gpu = named;
        Error error;
        renderer_start(renderer, &scene, (RenderOptions){0});
        assert_int_equal(renderer_advance(renderer, INFINITY, &error), WORK_FAILED);
        assert_string_equal(error.message, "the card is gone");
        RenderStatus status = renderer_status(renderer);
        assert_true(status.phase == RENDER_IDLE && !status.fallback && !logged[0]);
        renderer_close(renderer);
        device_close(device);
    }
    scene_destroy(&scene);
}

static void with_no_gpu_only_auto_opens_the_cpu(void **state)
{
    (void)state;
    Error error;
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    assert_null(renderer_open((RendererConfig){.device.kind = DEVICE_CUDA}, &error));
    Renderer *renderer = renderer_open((RendererConfig){.gpu_only = true}, &error);
    if (renderer) { /* OpenCL has one */
        renderer_close(renderer);
        skip();
    }
    logged[0] = '\0';
    renderer = renderer_open((RendererConfig){0}, &error);
    assert_works(renderer != NULL);
    RenderStatus status = renderer_status(renderer);
    assert_true(status.device->is_host && status.fallback);
    assert_true(strstr(logged, "using the CPU") && strstr(logged, status.fallback->message));
    renderer_close(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phases_only_go_forward_and_deadlines_change_no_pixel),
        cmocka_unit_test(a_start_alone_finds_the_limit),
        cmocka_unit_test(endless_work_gives_a_preview_and_can_be_cancelled),
        cmocka_unit_test(shared_orbits_are_computed_once_and_outlive_either),
        cmocka_unit_test(a_shared_gl_buffer_gets_the_pixels_with_no_copy),
        cmocka_unit_test(the_cpu_takes_over_from_any_failed_call),
        cmocka_unit_test(strips_fit_together_across_a_fallback),
        cmocka_unit_test(a_named_gpu_and_other_causes_do_not_fall_back),
        cmocka_unit_test(with_no_gpu_only_auto_opens_the_cpu),
    };
    log_set_handler(keep_message);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
