/* The scheduler, on a CPU that poses as a slow GPU and notes what it is given. */
#include "support/support.h"

#include <math.h>

static const DeviceOps *real_ops;
static DeviceOps watching_ops;
static struct {
    int slices, resumed, legs;
    double most_work;
    int most_steps;
    int launches_left; /* before one fails */
} seen;

/* A GPU's threads read and clear a relay's lengths themselves, and the CPU's routines do not. */
static bool launch_as_gpu(Device *device, Launch launch, Error *error)
{
    SliceParams *slice = &launch.params.slice;
    if (launch.kernel == KERNEL_TUNED && slice->length_cleared) {
        int *lengths = launch.buffers.slice.lengths;
        real_ops->wait(device, INFINITY, error);
        slice->end = slice->length_read ? lengths[slice->length_read] : slice->end;
        lengths[slice->length_cleared] = 0;
        seen.legs++;
    }
    return real_ops->launch(device, &launch, error);
}

static bool watch_launch(Device *device, const Launch *launch, Error *error)
{
    if (seen.launches_left-- == 0)
        return FAIL(error, "the launch failed");
    const SliceParams *slice = &launch->params.slice;
    if (launch->kernel <= KERNEL_PERTURBED) {
        double pixels =
            (double)(slice->end - slice->first) * (slice->steps_done ? 1 : slice->columns);
        seen.slices++;
        seen.resumed += slice->steps_done > 0;
        seen.most_work = fmax(seen.most_work, pixels * slice->steps);
        seen.most_steps = int_max(seen.most_steps, slice->steps);
    }
    return launch_as_gpu(device, *launch, error);
}

static Device *open_slow_gpu(double rate)
{
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU, .threads = 2});
    real_ops = device->ops;
    watching_ops = *real_ops;
    watching_ops.launch = watch_launch;
    device->ops = &watching_ops;
    device->info.is_host = false;
    device->info.rate[0] = device->info.rate[1] = rate;
    device->info.stride[0] = device->info.stride[1] = rate / 400;
    seen.slices = seen.resumed = seen.legs = seen.most_steps = 0;
    seen.most_work = 0;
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
    for (int place = 0; place < LENGTH(scenes); place++) {
        Device *sliced = open_slow_gpu(3e7);
        Scene scene = scene_of("%s", scenes[place]);
        Image expected = image_draw(whole, &scene, (Method){0});
        Image image = image_draw(sliced, &scene, (Method){0});
        assert_same_image(&expected, &image);
        assert_true(seen.resumed >= 2 && seen.slices - seen.resumed >= 4);
        image_free(&expected);
        image_free(&image);
        scene_clear(&scene);
        device_close(sliced);
    }
    device_close(whole);
}

static void test_a_relay_changes_no_pixel(void **state)
{
    (void)state;
    Device *whole = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    Device *relayed = open_slow_gpu(1e12);
    Scene scene = scene_of("--mandelbrot --center=-0.75,0.05 --zoom=40 --iterations=5000 "
                           "--precision=f32 --cycle-length=9 --samples=2");
    Image expected = image_draw(whole, &scene, (Method){0});
    Image image = image_draw(relayed, &scene, (Method){0});
    assert_same_image(&expected, &image);
    assert_int_equal(seen.legs, 2 * 4);
    image_free(&expected);
    image_free(&image);
    scene_clear(&scene);
    device_close(relayed);
    device_close(whole);
}

static void test_slices_stay_short_at_the_highest_limit(void **state)
{
    (void)state;
    const double rate = 1e8;
    const double most_seconds = 0.016;
    Device *device = open_slow_gpu(rate);
    Scene scene = scene_of("--julia=-0.390540870218,-0.586787907347 --iterations=2000000000 "
                           "--cycle-length=9 --precision=f64");
    Picture picture;
    picture_init(&picture, device);
    renderer_prepare(&picture.renderer, &scene, (Method){0});
    renderer_draw(&picture.renderer, region_whole(&scene, 1), 1);
    Error error;
    while (seen.slices < 100)
        assert_int_equal(renderer_advance(&picture.renderer, 0, &error), WORK_BUSY);
    assert_true(seen.most_work <= rate * most_seconds);
    assert_true(seen.most_steps <= device->info.stride[1] * most_seconds);

    /* What was under way leaves no trace in the next picture. */
    scene.iterations = 900;
    renderer_prepare(&picture.renderer, &scene, (Method){0});
    assert_works(picture_draw(&picture, region_whole(&scene, 1), 8, &error));
    Picture fresh;
    picture_init(&fresh, device);
    renderer_prepare(&fresh.renderer, &scene, (Method){0});
    assert_works(picture_draw(&fresh, region_whole(&scene, 1), 8, &error));
    int differing = -1;
    assert_works(picture_compare(&picture, &fresh, &differing, &error));
    assert_int_equal(differing, 0);
    picture_clear(&fresh);
    picture_clear(&picture);
    scene_clear(&scene);
    device_close(device);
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
        Picture picture;
        picture_init(&picture, device);
        renderer_prepare(&picture.renderer, &scene, (Method){0});
        Error error = {0};
        worked = picture_draw(&picture, region_whole(&scene, 1), 8, &error);
        assert_int_equal(worked, seen.launches_left >= 0);
        assert_string_equal(error.message, worked ? "" : "the launch failed");
        picture_clear(&picture);
        device_close(device);
    }
    assert_true(failing > 8);
    scene_clear(&scene);
}

static void test_a_new_palette_iterates_nothing(void **state)
{
    (void)state;
    Device *device = open_slow_gpu(1e10);
    Scene scene = scene_of("--zoom=2");
    Scene recoloured =
        scene_of("--zoom=2 --palette=ember --density=3 --offset=0.25 --colouring=histogram");
    Image expected = image_draw(device, &recoloured, (Method){0});
    Picture picture;
    picture_init(&picture, device);
    Renderer *renderer = &picture.renderer;
    renderer_prepare(renderer, &scene, (Method){0});
    Error error;
    assert_works(picture_draw(&picture, region_whole(&scene, 1), 8, &error));
    assert_false(renderer->detailed);

    seen.slices = 0;
    assert_true(renderer_restyle(renderer, &recoloured.look));
    assert_int_equal(renderer_advance(renderer, INFINITY, &error), WORK_DONE);
    assert_works(renderer_paint(renderer, picture.pixels.memory, 8, &error));
    assert_int_equal(renderer_settle(renderer, INFINITY, &error), WORK_DONE);
    assert_int_equal(seen.slices, 0);
    assert_memory_equal(picture.pixels.memory, expected.pixels,
                        (size_t)renderer_pixels(renderer) * 4);

    recoloured.look.colouring = COLOURING_DISTANCE;
    assert_false(renderer_restyle(renderer, &recoloured.look));
    image_free(&expected);
    picture_clear(&picture);
    scene_clear(&recoloured);
    scene_clear(&scene);
    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_slicing_changes_no_pixel),
        cmocka_unit_test(test_a_relay_changes_no_pixel),
        cmocka_unit_test(test_slices_stay_short_at_the_highest_limit),
        cmocka_unit_test(test_any_failed_launch_is_reported),
        cmocka_unit_test(test_a_new_palette_iterates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
