/* The scheduler, on a CPU that poses as a slow GPU and notes what it is given. */
#include "support/support.h"

#include "driver/gpu_threads.h"
#include "render/sample_grid.h"
#include "render/sample_store.h"
#include "render/scheduler.h"

#include <math.h>

static DeviceOps watching_ops;
static struct {
    int slices, resumed, passes;
    double max_work;
    int max_steps;
    int launches_left; /* before one fails */
} seen;

static bool watch_launch(Device *device, const Launch *launch, Error *error)
{
    (void)device;
    if (seen.launches_left-- == 0)
        return FAIL(error, "the launch failed");
    const SliceParams *slice = &launch->params.slice;
    if (launch->kernel <= KERNEL_PERTURBED) {
        double pixels =
            (double)(slice->end - slice->first) * (slice->steps_done ? 1 : slice->columns);
        seen.slices++;
        seen.resumed += slice->steps_done > 0;
        seen.max_work = fmax(seen.max_work, pixels * slice->steps);
        seen.max_steps = int_max(seen.max_steps, slice->steps);
    }
    seen.passes += launch->kernel == KERNEL_TUNED && slice->length_cleared;
    gpu_threads_run(launch, launch_grid(launch));
    return true;
}

static Device *open_slow_gpu(double rate)
{
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU, .threads = 2});
    watching_ops = *device->ops;
    watching_ops.launch = watch_launch;
    device->ops = &watching_ops;
    device->info.is_host = false;
    device->info.rate[0] = device->info.rate[1] = rate;
    device->info.serial_rate[0] = device->info.serial_rate[1] = rate / 400;
    seen.slices = seen.resumed = seen.passes = seen.max_steps = 0;
    seen.max_work = 0;
    seen.launches_left = -1;
    return device;
}

static void test_slicing_changes_no_pixel(void **state)
{
    (void)state;
    static const char *const scenes[] = {
        "--julia=-0.390540870218,-0.586787907347 --iterations=3001 --samples=2",
        "--mandelbrot --center=-0.75,0.05 --zoom=40 --colouring=relief --interior=shaded",
        "--mandelbrot --center=-0.743643887037151,0.131825904205330 --zoom=1e14 --iterations=20000",
        ("--center=-0.52750311864353461079,0.075912178352287867072 --zoom=1e17 --precision=f32 "
         "--colouring=distance"),
    };
    Device *whole = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    for (int index = 0; index < LENGTH(scenes); index++) {
        Device *sliced = open_slow_gpu(3e7);
        Scene scene = scene_of("%s", scenes[index]);
        Image expected = image_draw(whole, &scene, (RenderOptions){0});
        Image image = image_draw(sliced, &scene, (RenderOptions){0});
        assert_same_image(&expected, &image);
        assert_true(seen.resumed >= 2 && seen.slices - seen.resumed >= 4);
        image_free(&expected);
        image_free(&image);
        scene_destroy(&scene);
        device_close(sliced);
    }
    device_close(whole);
}

static void test_compaction_changes_no_pixel(void **state)
{
    (void)state;
    Device *whole = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    Device *compacted = open_slow_gpu(1e12);
    Scene scene = scene_of("--mandelbrot --center=-0.75,0.05 --zoom=40 --iterations=5000 "
                           "--precision=f32 --cycle-length=9 --samples=2");
    Image expected = image_draw(whole, &scene, (RenderOptions){0});
    Image image = image_draw(compacted, &scene, (RenderOptions){0});
    assert_same_image(&expected, &image);
    assert_int_equal(seen.passes, 2 * 4);
    image_free(&expected);
    image_free(&image);
    scene_destroy(&scene);
    device_close(compacted);
    device_close(whole);
}

static void test_slices_stay_short_at_the_highest_limit(void **state)
{
    (void)state;
    const double rate = 1e8;
    const double max_seconds = 0.016;
    Device *device = open_slow_gpu(rate);
    Scene scene = scene_of("--julia=-0.390540870218,-0.586787907347 --iterations=2000000000 "
                           "--cycle-length=9 --precision=f64");
    Renderer *renderer = renderer_for(device);
    renderer_start(renderer, &scene, (RenderOptions){0});
    renderer_draw(renderer, region_whole(&scene, 1), 1, 8);
    Error error;
    while (seen.slices < 100)
        assert_int_equal(renderer_advance(renderer, 0, &error), WORK_BUSY);
    assert_true(seen.max_work <= rate * max_seconds);
    assert_true(seen.max_steps <= device->info.serial_rate[1] * max_seconds);

    /* What was under way leaves no trace in the next picture. */
    scene.iterations = 900;
    draw_whole(renderer, &scene, (RenderOptions){0});
    Image image = image_read(renderer);
    Image fresh = image_draw(device, &scene, (RenderOptions){0});
    assert_same_image(&image, &fresh);
    image_free(&image);
    image_free(&fresh);
    renderer_close(renderer);
    scene_destroy(&scene);
    device_close(device);
}

/* A count past 32 bits is out of a test's reach, so the pixels start with a credit of steps. */
static void test_counts_have_64_bits(void **state)
{
    (void)state;
    enum {
        PIXELS = 96 * 64
    };
    static Sample samples[PIXELS];
    const i64 credit = ((i64)1 << 40) - 7;
    Scene scene = scene_of("--mandelbrot --iterations=3000 --precision=f32");
    for (int gpu = 0; gpu < 2; gpu++) {
        Device *device = gpu ? open_slow_gpu(3e7) : open_best_device();
        Image expected = image_draw(device, &scene, (RenderOptions){0});
        SampleGrid grid = sample_grid_of_region(&scene, region_whole(&scene, 1), 0);
        Launch launch = {.kernel = KERNEL_TUNED,
                         .bits = 32,
                         .params.slice = sample_grid_params(&grid, &scene, expected.precision,
                                                            &(Dynamics){0}, NULL)};
        launch.params.slice.count_base = credit;
        launch.params.slice.limit = credit + scene.iterations;
        SampleStore store = {0};
        Scheduler scheduler = {.device = device};
        Error error;
        assert_works(sample_store_attach(&store, device, &launch, 0, PIXELS, &error));
        scheduler_begin(&scheduler, &launch, grid.rows);
        assert_works(scheduler_advance(&scheduler, INFINITY, &error) == WORK_DONE);
        assert_works(sample_store_read(&store, device, samples, PIXELS, &error));
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            i64 count = sample_escape_count(expected.samples[pixel]);
            assert_int_equal(sample_escape_count(samples[pixel]), count < 0 ? -1 : credit + count);
        }
        scheduler_close(&scheduler);
        sample_store_release(&store, device);
        image_free(&expected);
        device_close(device);
    }
    scene_destroy(&scene);
}

static void test_any_failed_launch_is_reported(void **state)
{
    (void)state;
    Scene scene = scene_of("--samples=2");
    bool worked = false;
    int failing = 0;
    for (; !worked; failing++) {
        Device *device = open_slow_gpu(1e9);
        seen.launches_left = failing;
        Renderer *renderer = renderer_for(device);
        OfflineRenderer offline = offline_renderer(renderer, NULL);
        renderer_start(renderer, &scene, (RenderOptions){0});
        Error error = {0};
        worked = offline_draw(&offline, region_whole(&scene, 1), 8, &error);
        assert_int_equal(worked, seen.launches_left >= 0);
        assert_string_equal(error.message, worked ? "" : "the launch failed");
        renderer_close(renderer);
        device_close(device);
    }
    assert_true(failing > 5);
    scene_destroy(&scene);
}

static void test_a_new_palette_iterates_nothing(void **state)
{
    (void)state;
    Device *device = open_slow_gpu(1e10);
    Scene scene = scene_of("--zoom=2");
    Scene recoloured =
        scene_of("--zoom=2 --palette=ember --density=3 --offset=0.25 --colouring=histogram");
    Image expected = image_draw(device, &recoloured, (RenderOptions){0});
    Renderer *renderer = renderer_for(device);
    draw_whole(renderer, &scene, (RenderOptions){0});

    seen.slices = 0;
    Error error;
    assert_true(renderer_restyle(renderer, &recoloured.look));
    assert_int_equal(renderer_advance(renderer, INFINITY, &error), WORK_DONE);
    assert_int_equal(seen.slices, 0);
    Image image = image_read(renderer);
    assert_same_image(&image, &expected);

    assert_true(look_load(&recoloured.look, "distance", false, &(Error){0}));
    assert_false(renderer_restyle(renderer, &recoloured.look));
    image_free(&image);
    image_free(&expected);
    renderer_close(renderer);
    scene_destroy(&recoloured);
    scene_destroy(&scene);
    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_slicing_changes_no_pixel),
        cmocka_unit_test(test_compaction_changes_no_pixel),
        cmocka_unit_test(test_slices_stay_short_at_the_highest_limit),
        cmocka_unit_test(test_counts_have_64_bits),
        cmocka_unit_test(test_any_failed_launch_is_reported),
        cmocka_unit_test(test_a_new_palette_iterates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
