/* A stretched view: its geometry, its pixels, its flights, and the search for its stretch. */
#include "support/device_fixture.h"
#include "support/truth.h"

#include "kernels/colour/sources.h"
#include "render/auto_stretch.h"
#include "scene/scene_args.h"
#include "video/camera_path.h"
#include "video/timeline.h"

#include <math.h>

#define STREAKS "--mandelbrot --formula=upright-ship --center=-1.724362094,0.019076581"

static void test_the_stretch_comes_before_the_rotation(void **state)
{
    (void)state;
    Scene scene = scene_of("--zoom=4 --stretch=4 --stretch-angle=90 --rotate=90");
    Point point;
    point_init(&point);
    view_point_at(&scene.view, (Offset){1, 0.5}, &point);
    assert_near(decimal_to_double(&point.re), -2, 0);
    assert_near(decimal_to_double(&point.im), 0.25, 0);
    point_destroy(&point);
    scene_destroy(&scene);
}

static void test_a_point_keeps_the_digits_of_the_short_axis(void **state)
{
    (void)state;
    Scene scene = scene_of("--center=i --zoom=1e500 --stretch=1e5");
    Point point;
    point_init(&point);
    view_point_at(&scene.view, (Offset){0.3, 0.123456789}, &point);
    Offset back = view_offset_of(&scene.view, &point);
    assert_near(back.x, 0.3, 1e-9);
    assert_near(back.y, 0.123456789, 1e-9);
    point_destroy(&point);
    scene_destroy(&scene);
}

static void test_counts_are_true_at_any_depth_and_stretch(void **state)
{
    (void)state;
    static const double depths[] = {4, 9, 16, 24, 36, 44, 70, 140, 1050};
    static const double stretches[] = {0.3, 7, 90, 3000, 1e5};
    static const char *const starts[] = {
        "--mandelbrot --center=-0.1,0.96 --zoom=10",
        "--julia=0.02,1.01 --center=0.2,-0.4",
        "--mandelbrot --formula=burning-ship --center=-1.9,0.001 --zoom=10",
    };
    uint64_t seed = 7;
    for (int start = 0; start < LENGTH(starts); start++) {
        Scene scene = scene_of("%s --iterations=3000 --cycle-length=9 --size=41x30", starts[start]);
        Agreement total = {0};
        for (int depth = 0; depth < LENGTH(depths); depth++) {
            scene.view.stretch = 1;
            descend(&scene, depths[depth], &seed);
            for (int index = 0; index < 2 * LENGTH(stretches); index++) {
                scene.view.stretch = stretches[index / 2];
                scene.view.stretch_angle = 180 * random_fraction(&seed);
                scene.view.rotate = 360 * random_fraction(&seed);
                scene.precision = index % 2 && scene.view.stretch < 100 ? 32 : AUTOMATIC;
                Image image = image_draw(device, &scene, (RenderOptions){0});
                Agreement agreement = truth_compare(&scene, &image, 8, &seed);
                total.probes += agreement.probes;
                total.wrong += agreement.wrong;
                total.escaped += agreement.escaped;
                image_free(&image);
            }
        }
        assert_true(total.escaped > 300);
        assert_in_range(total.wrong, 0, total.probes / 200);
        scene_destroy(&scene);
    }
}

static void test_a_strong_stretch_takes_f64_or_is_refused(void **state)
{
    (void)state;
    const DeviceInfo slow_fp64 = {.has_fp64 = true};
    Scene scene = scene_of("--mandelbrot --center=i --zoom=1e30 --size=1920x1080 --stretch=2");
    assert_int_equal(precision_choose(&scene, &slow_fp64).bits, 32);
    scene.view.stretch = 1e-3;
    assert_int_equal(precision_choose(&scene, &slow_fp64).bits, 64);
    scene.precision = 32;
    Error error;
    assert_refused(precision_check(&scene, &slow_fp64, &error), "stretch");
    scene_destroy(&scene);
}

/* Beside the unit circle, which is straight at this depth, at 0.6 + 0.8i. */
static void test_distances_are_measured_on_the_screen(void **state)
{
    (void)state;
    static const char *const formulas[] = {"z^2+c", "tricorn", "z^3+c"};
    enum {
        WIDTH = 24,
        HEIGHT = 16,
        PIXELS = WIDTH * HEIGHT
    };
    for (int index = 0; index < 2 * LENGTH(formulas); index++) {
        Scene scene = scene_of("--formula=%s --julia=0 --center=0.6,0.8 --zoom=%s --size=%dx%d "
                               "--stretch=3 --stretch-angle=20 --colouring=distance",
                               formulas[index / 2], index % 2 ? "1e40" : "1e5", WIDTH, HEIGHT);
        Offset normal =
            matrix_apply(matrix_transpose(view_to_plane(&scene.view)), (Offset){0.6, 0.8});
        Renderer *renderer = renderer_for(device);
        draw_whole(renderer, &scene, (RenderOptions){0});
        Sample samples[PIXELS];
        float x[PIXELS] = {0}, y[PIXELS] = {0};
        Error error;
        assert_works(renderer_read_samples(renderer, samples, &error) == WORK_DONE &&
                     renderer_read_channel(renderer, CHANNEL_GRADIENT_X, x, &error) == WORK_DONE &&
                     renderer_read_channel(renderer, CHANNEL_GRADIENT_Y, y, &error) == WORK_DONE);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            int row = pixel / WIDTH;
            Offset at = offset_of_pixel(pixel % WIDTH + 0.5, row + 0.5, WIDTH, HEIGHT);
            double expected =
                HEIGHT * (at.x * normal.x + at.y * normal.y) / hypot(normal.x, normal.y);
            if (expected < 0.5)
                continue;
            assert_near(distance_estimate(samples[pixel], (Gradient){x[pixel], y[pixel]}), expected,
                        0.01 * expected);
            assert_near(-y[pixel] / x[pixel], normal.y / normal.x, 0.01);
        }
        renderer_close(renderer);
        scene_destroy(&scene);
    }
}

static void test_a_film_grows_its_stretch_at_a_constant_ratio(void **state)
{
    (void)state;
    Scene scene = scene_of(STREAKS " --zoom=1e9 --stretch=16 --stretch-angle=70 --rotate=30");
    CameraPath path;
    Timeline flight;
    timeline_of_flight(&flight, NULL, &scene, move_usual());
    camera_path_init(&path, &flight.keys->scene.view, &scene.view, PATH_AUTO);
    timeline_destroy(&flight);
    for (int step = 0; step <= 4; step++) {
        camera_path_view(&path, step / 4.0, &scene.view);
        assert_near(scene.view.stretch, 1 << step, 1e-9);
        assert_near(scene.view.stretch_angle, step ? 70 : 0, 1e-9);
    }
    camera_path_destroy(&path);
    scene_destroy(&scene);
}

static void test_a_turning_picture_keeps_its_shape(void **state)
{
    (void)state;
    Scene from = scene_of("--stretch=50 --stretch-angle=-80");
    Scene to = scene_of("--stretch=50 --stretch-angle=70 --rotate=30");
    view_between(&to.view, &from.view, &to.view, 0.5);
    assert_near(matrix_norm(matrix_multiply(view_to_screen(&from.view), view_to_plane(&to.view))),
                1, 1e-9);
    scene_destroy(&from);
    scene_destroy(&to);
}

static void test_only_a_stretch_changes_the_checksum(void **state)
{
    (void)state;
    Scene plain = scene_of("--mandelbrot");
    Scene scene = scene_of("--mandelbrot --stretch-angle=30");
    assert_int_equal(scene_checksum(&scene), scene_checksum(&plain));
    scene.view.stretch = plain.view.stretch = 2;
    assert_int_not_equal(scene_checksum(&scene), scene_checksum(&plain));
    scene_destroy(&plain);
    scene_destroy(&scene);
}

static void assert_finds(const char *words, double stretch, double angle, double tolerance)
{
    Scene scene = scene_of("%s --stretch=auto", words);
    Error error;
    assert_works(auto_stretch_find(&scene, (DeviceChoice){0}, NULL, &error));
    assert_false(scene.view.wants_auto_stretch);
    assert_near(scene.view.stretch, stretch, tolerance * stretch);
    assert_near(scene.view.stretch_angle, angle, tolerance * 30);
    scene_destroy(&scene);
}

/* These formulas squeeze c along the real axis, and the same stretch along it undoes that. */
static void test_auto_finds_a_skew_that_is_known(void **state)
{
    (void)state;
    assert_finds("--mandelbrot --formula=z^2+re(c)/5+5*i*im(c) --center=-3,0.1 --zoom=4", 5, 0,
                 0.01);
    assert_finds("--mandelbrot --formula=z^2+re(c)/4000+4000*i*im(c) --center=0 --rotate=-30", 4000,
                 30, 0.01);
}

static void test_auto_finds_one_skew_from_any_start_and_depth(void **state)
{
    (void)state;
    assert_finds(STREAKS " --zoom=328000", 2.81, 71.9, 0.01);
    assert_finds(STREAKS " --zoom=328000 --stretch=30 --stretch-angle=-5", 2.81, 71.9, 0.01);
    Scene deep = scene_of(STREAKS " --zoom=328000 --iterations=20000");
    uint64_t seed = 1;
    descend(&deep, 1100, &seed);
    Error error;
    assert_works(auto_stretch_find(&deep, (DeviceChoice){0}, NULL, &error));
    assert_true(deep.view.stretch > 2);
    Text words = {0};
    scene_args_print(&words, &deep);
    text_add(&words, " --stretch=0.1 --rotate=20");
    assert_finds(words.chars, deep.view.stretch, remainder(deep.view.stretch_angle - 20, 180),
                 0.01);
    text_free(&words);
    scene_destroy(&deep);
}

static void test_auto_gives_exactly_one_without_skew(void **state)
{
    (void)state;
    /* A straight filament has gradients that all point one way, and is not skewed. */
    assert_finds("--mandelbrot --center=-1.99,0 --zoom=1e5", 1, 0, 0);
    assert_finds("--mandelbrot --center=i --zoom=1e60 --stretch=40 --stretch-angle=10", 1, 0, 0);
    assert_finds("--mandelbrot --formula=tricorn --center=-0.4,0 --zoom=1.1", 1, 0, 0);
    assert_finds("--mandelbrot --formula=upright-ship --center=-1.755,0.03 --zoom=40", 1, 0, 0);
    assert_finds("--mandelbrot --center=0 --zoom=100", 1, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_stretch_comes_before_the_rotation),
        cmocka_unit_test(test_a_point_keeps_the_digits_of_the_short_axis),
        cmocka_unit_test(test_counts_are_true_at_any_depth_and_stretch),
        cmocka_unit_test(test_a_strong_stretch_takes_f64_or_is_refused),
        cmocka_unit_test(test_distances_are_measured_on_the_screen),
        cmocka_unit_test(test_a_film_grows_its_stretch_at_a_constant_ratio),
        cmocka_unit_test(test_a_turning_picture_keeps_its_shape),
        cmocka_unit_test(test_only_a_stretch_changes_the_checksum),
        cmocka_unit_test(test_auto_finds_a_skew_that_is_known),
        cmocka_unit_test(test_auto_finds_one_skew_from_any_start_and_depth),
        cmocka_unit_test(test_auto_gives_exactly_one_without_skew),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
