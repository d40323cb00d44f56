/* Deep views, drawn at random, against direct iteration in MPFR. */
#include "support/device_fixture.h"
#include "support/truth.h"

#include "deep/fixed_point.h"
#include "deep/floatexp.h"
#include "deep/minibrot.h"
#include "deep/point_orbit.h"
#include "deep/reference_compute.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <math.h>

/* Returns a bit for each plan that was used. */
static unsigned check_view(Scene *scene, int tries, uint64_t *seed, Agreement *total)
{
    unsigned plans = 0;
    scene->width = 21 + 2 * (int)(random_fraction(seed) * 20);
    scene->height = 20 + (int)(random_fraction(seed) * 30);
    scene->view.rotate = floor(random_fraction(seed) * 360);
    for (scene->precision = 32; scene->precision <= 64; scene->precision += 32) {
        Image image = image_draw(device, scene, (RenderOptions){0});
        Agreement agreement = truth_compare(scene, &image, tries, seed);
        if (agreement.wrong > 1)
            fail_msg("%d of %d are wrong at depth %.1f in %s", agreement.wrong, agreement.probes,
                     view_depth(&scene->view), precision_name(image.precision));
        total->probes += agreement.probes;
        total->wrong += agreement.wrong;
        total->escaped += agreement.escaped;
        plans |= 1U << (2 * image.precision.perturbed + (image.precision.bits == 64));
        image_free(&image);
    }
    scene->precision = AUTOMATIC;
    return plans;
}

static void assert_agrees(Agreement total, int min_probes)
{
    assert_true(total.probes >= min_probes);
    assert_true(total.escaped >= total.probes / 2);
    assert_true(total.wrong * 200 <= total.probes);
}

/* The depths lie on both sides of: the ends of direct fp32 and fp64, of native steps, and of the
 * ranges of a float (2^-126) and a double (2^-1022). */
static void test_random_descents(void **state)
{
    (void)state;
    static const double depths[] = {6,  10,  13,  17,  34,   38,   42,  46,
                                    60, 122, 130, 154, 1016, 1028, 1080};
    static const char *const starts[] = {
        "--mandelbrot --center=-1.9,0.001 --zoom=30",
        "--mandelbrot --center=-0.1,0.96 --zoom=20",
        "--julia=0.02,1.01 --center=0.2,-0.4",
        "--julia=-1.6,0.03 --center=0.9,0",
    };
    uint64_t seed = 4;
    for (int start = 0; start < LENGTH(starts); start++) {
        Scene scene = scene_of("%s --iterations=3000 --cycle-length=9", starts[start]);
        Agreement total = {0};
        unsigned plans = 0;
        for (int index = 0; index < LENGTH(depths) - (start % 2 ? 3 : 0); index++) {
            descend(&scene, depths[index] + random_fraction(&seed), &seed);
            plans |= check_view(&scene, 16, &seed, &total);
        }
        assert_int_equal(plans, 0xf);
        assert_agrees(total, 300);
        scene_destroy(&scene);
    }
}

static void test_random_descents_of_the_other_formulas(void **state)
{
    (void)state;
    static const double depths[] = {8, 14, 24, 38, 44, 62, 131, 160};
    static const char *const starts[] = {
        "--formula=burning-ship --mandelbrot --center=-1.86,-0.004 --zoom=200",
        "--formula=upright-ship --mandelbrot --center=1,1.5 --zoom=10",
        "--formula=burning-ship --julia=-1.1,-0.9",
        "--formula=tricorn --mandelbrot --center=0.9,1.5 --zoom=10",
        "--formula=tricorn --julia=0.3,0.8",
        "--formula=z^3+c --mandelbrot --center=0.3,1.25 --zoom=20",
        "--formula=z^4+c --julia=0.7,0.8",
        "--formula=z^5+c --julia=0.9,0.3",
        "--formula=z^6+c --mandelbrot --center=-1.14,0.01 --zoom=60",
        "--formula=z^7+c --julia=0.1,1.1 --escape-radius=1e9",
        "--formula=z^8+c --mandelbrot --center=-1.1,0.01 --zoom=60",
    };
    uint64_t seed = 9;
    for (int start = 0; start < LENGTH(starts); start++) {
        Scene scene = scene_of("%s --iterations=1000 --cycle-length=9", starts[start]);
        Agreement total = {0};
        for (int index = 0; index < LENGTH(depths); index++) {
            descend(&scene, depths[index] + random_fraction(&seed), &seed);
            check_view(&scene, 14, &seed, &total);
        }
        assert_agrees(total, 150);
        scene_destroy(&scene);
    }
}

/* Here high powers of z would underflow, and the ship's orbits run along its folds. */
static void test_other_formulas_near_zero_and_near_the_axes(void **state)
{
    (void)state;
    static const char *const views[] = {
        "--formula=z^8+c --julia=-1.10408951367381233764950538762334472132532660078012 --zoom=1e6",
        "--formula=z^4+c --julia=-1.25992104989487316476721060727822835057025146470151 --zoom=1e12",
        ("--formula=z^4+c --mandelbrot --center=-1.25992104989487316476721060727822835057 "
         "--zoom=1e35"),
        "--formula=burning-ship --mandelbrot --center=-1.9,1e-61 --zoom=1e60",
        "--formula=upright-ship --mandelbrot --center=-1.9,1e-400 --zoom=1e400",
        "--formula=burning-ship --julia=-2,0 --center=0.5,1e-90 --zoom=1e90",
        "--formula=tricorn --mandelbrot --center=-1.9,-1e-70 --zoom=1e70",
    };
    uint64_t seed = 10;
    for (int index = 0; index < LENGTH(views); index++) {
        Scene scene = scene_of("%s --iterations=3000", views[index]);
        Agreement total = {0};
        check_view(&scene, 30, &seed, &total);
        assert_agrees(total, 40);
        scene_destroy(&scene);
    }
}

/* Round minibrots, orbits are periodic, pass close to 0 and are rebased many times. The Julia
 * sets of those points pass through 0 itself. */
static void test_views_of_minibrots_and_their_julia_sets(void **state)
{
    (void)state;
    uint64_t seed = 5;
    Scene scene =
        scene_of("--mandelbrot --center=-1.7687788,0.0017389 --zoom=1e5 --iterations=6000");
    Scene julia = scene_of("--iterations=6000");
    Agreement total = {0};
    for (int round = 0; round < 3; round++) {
        double from = view_depth(&scene.view);
        int period = 0;
        Error error;
        assert_works(minibrot_find(&scene.view, (Offset){0}, 1, &period, &(Progress){0}, &error));
        double to = view_depth(&scene.view);
        for (int stop = 4; stop >= 2; stop--) {
            view_set_depth(&scene.view, from + (to - from) * stop / 4);
            check_view(&scene, 12, &seed, &total);
            view_of_julia(&julia.view, &scene.view, &scene.view.center);
            view_point_at(&julia.view, (Offset){0.2 * (stop % 2), 0}, &julia.view.center);
            check_view(&julia, 12, &seed, &total);
        }
        view_point_at(&scene.view, (Offset){0.3, 0.2}, &scene.view.center);
        view_set_depth(&scene.view, view_depth(&scene.view) + 4);
    }
    assert_agrees(total, 300);
    scene_destroy(&julia);
    scene_destroy(&scene);
}

static void test_a_centre_that_escapes_first(void **state)
{
    (void)state;
    uint64_t seed = 6;
    Scene scene = scene_of("--mandelbrot --center=0,1 --zoom=1e90 --iterations=2000");
    view_point_at(&scene.view, (Offset){0.1, 0.35}, &scene.view.center);
    Agreement total = {0};
    check_view(&scene, 100, &seed, &total);
    assert_agrees(total, 150);
    Image image = image_draw(device, &scene, (RenderOptions){0});
    int later = 0;
    int at_centre = true_count(&scene, scene.width / 2.0, scene.height / 2.0);
    for (int pixel = 0; pixel < scene.width * scene.height; pixel++)
        later += (int)sample_escape_count(image.samples[pixel]) > at_centre + 2;
    assert_true(later > 10);
    image_free(&image);
    scene_destroy(&scene);
}

static void test_the_deepest_zooms(void **state)
{
    (void)state;
    uint64_t seed = 7;
    /* From -2 an orbit leaves by a factor of 4 a step, so the counts are known. */
    Scene scene = scene_of("--mandelbrot --center=-2,0 --zoom=1e3000 --size=8x8 --iterations=9000");
    Image image = image_draw(device, &scene, (RenderOptions){0});
    Agreement agreement = truth_compare(&scene, &image, 6, &seed);
    assert_true(agreement.escaped == 6 && agreement.wrong == 0);
    int octaves_further = 2 * 160000;
    view_set_depth(&scene.view, view_depth(&scene.view) + octaves_further);
    scene.iterations = MAX_ITERATIONS;
    Image deeper = image_draw(device, &scene, (RenderOptions){0});
    for (int pixel = 0; pixel < 64; pixel++)
        assert_int_equal((int)sample_escape_count(deeper.samples[pixel]),
                         (int)sample_escape_count(image.samples[pixel]) + octaves_further / 2);
    image_free(&deeper);
    image_free(&image);
    scene_destroy(&scene);
}

/* Numbers of these lengths are multiplied in full, by their upper parts, and in full again. */
static void test_long_steps_keep_their_last_bits(void **state)
{
    (void)state;
    Scene scene = scene_of("--julia=-0.8,0.156 --center=0.3,-0.1");
    for (long bits = 1024; bits <= 8192; bits += 448) {
        FixedOrbit orbit;
        fixed_begin(&orbit, &scene.view.center, &scene.view.c, bits);
        mpz_t re, im;
        mpz_inits(re, im, NULL);
        for (int step = 0; step < 20; step++) {
            mpz_mul(re, orbit.z.re, orbit.z.re);
            mpz_submul(re, orbit.z.im, orbit.z.im);
            mpz_mul(im, orbit.z.re, orbit.z.im);
            mpz_mul_2exp(im, im, 1);
            fixed_step(&orbit, bits);
            mpz_ptr parts[][3] = {{re, orbit.c.re, orbit.z.re}, {im, orbit.c.im, orbit.z.im}};
            for (int part = 0; part < 2; part++) {
                mpz_ptr miss = parts[part][0];
                mpz_mul_2exp(miss, miss, (mp_bitcnt_t)(orbit.c.bits - bits));
                mpz_tdiv_q_2exp(miss, miss, (mp_bitcnt_t)bits);
                mpz_add(miss, miss, parts[part][1]);
                mpz_tdiv_q_2exp(miss, miss, (mp_bitcnt_t)(orbit.c.bits - bits));
                mpz_sub(miss, miss, parts[part][2]);
                assert_true(mpz_cmpabs_ui(miss, 3) <= 0);
            }
        }
        mpz_clears(re, im, NULL);
        fixed_end(&orbit);
    }
    scene_destroy(&scene);
}

static void test_a_minibrot_has_no_dot_in_its_middle_and_one_period_stored(void **state)
{
    (void)state;
    Scene scene =
        scene_of("--mandelbrot --center=0,1 --zoom=1e20 --size=33x33 --iterations=2000000000");
    Error error;
    PointOrbit orbit = {.limit = 100000, .escape_radius = 2};
    int period = 0;
    assert_works(minibrot_find(&scene.view, (Offset){0}, 1, &period, &(Progress){0}, &error));
    orbit.view = scene.view;
    orbit.point = scene.view.center;
    assert_true(point_orbit_compute(&orbit, &(Progress){0}));
    assert_int_equal(orbit.period, period);

    Reference reference;
    ReferenceSpec spec = reference_spec(&scene, 64);
    reference_init(&reference, &spec);
    assert_works(reference_compute(&reference, &(Progress){0}, &error));
    assert_int_equal(reference.points.count, period + 1);
    reference_destroy(&reference);

    /* Wholly inside it, at the highest limit: this ends only if interior pixels stop early. */
    view_set_depth(&scene.view, view_depth(&scene.view) + 6);
    Image image = image_draw(device, &scene, (RenderOptions){0});
    for (int pixel = 0; pixel < 33 * 33; pixel++) {
        assert_int_equal((int)sample_escape_count(image.samples[pixel]), -1);
        assert_true(image.samples[pixel].count < 10000000);
    }
    image_free(&image);
    scene_destroy(&scene);
}

static void test_orbits_are_reused_nearby_and_can_be_cancelled(void **state)
{
    (void)state;
    Scene scene = scene_of("--mandelbrot --center=0,1 --zoom=1e60 --iterations=2000");
    Renderer *renderer = renderer_for(device);
    Error error;
    uint64_t seed = 8;
    for (int hop = 0; hop < 4; hop++) {
        draw_whole(renderer, &scene, (RenderOptions){.reuse_orbit = true});
        Sample samples[96 * 64];
        assert_works(renderer_read_samples(renderer, samples, &error) == WORK_DONE);
        assert_int_equal(truth_compare(&scene, &(Image){.samples = samples}, 30, &seed).wrong, 0);
        assert_int_equal(renderer_status(renderer).orbit.count, 1);
        view_point_at(&scene.view, (Offset){0.4, -0.3}, &scene.view.center);
        view_set_depth(&scene.view, view_depth(&scene.view) + 1);
    }
    Scene endless = scene_of("--center=0.3,0.1 --julia=0.25 --zoom=1e200000");
    renderer_start(renderer, &endless, (RenderOptions){0});
    while (renderer_status(renderer).phase != RENDER_ORBIT)
        assert_int_equal(renderer_advance(renderer, 0, &error), WORK_BUSY);
    assert_true(renderer_cancel_orbit(renderer));
    assert_false(renderer_status(renderer).orbit.running);
    assert_int_equal(renderer_status(renderer).orbit.count, 1);
    renderer_close(renderer);
    scene_destroy(&endless);
    scene_destroy(&scene);
}

static void test_the_automatic_limit_leaves_no_black_holes(void **state)
{
    (void)state;
    static const char *const names[] = {"dragon", "seahorse", "anemone", "relic", "frost", "abyss"};
    for (int index = 0; index < LENGTH(names); index++) {
        Scene scene = scene_of("--size=48x32");
        Error error;
        assert_works(preset_load(GALLERY, names[index], &scene, &error));
        Image automatic = image_draw(device, &scene, (RenderOptions){0});
        scene.iterations = 8 * automatic.limit;
        Image generous = image_draw(device, &scene, (RenderOptions){0});
        int holes = 0;
        for (int pixel = 0; pixel < 48 * 32; pixel++)
            holes += (int)sample_escape_count(automatic.samples[pixel]) !=
                     (int)sample_escape_count(generous.samples[pixel]);
        assert_in_range(holes, 0, 5);
        image_free(&automatic);
        image_free(&generous);
        scene_destroy(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_descents),
        cmocka_unit_test(test_random_descents_of_the_other_formulas),
        cmocka_unit_test(test_other_formulas_near_zero_and_near_the_axes),
        cmocka_unit_test(test_views_of_minibrots_and_their_julia_sets),
        cmocka_unit_test(test_a_centre_that_escapes_first),
        cmocka_unit_test(test_the_deepest_zooms),
        cmocka_unit_test(test_long_steps_keep_their_last_bits),
        cmocka_unit_test(test_a_minibrot_has_no_dot_in_its_middle_and_one_period_stored),
        cmocka_unit_test(test_orbits_are_reused_nearby_and_can_be_cancelled),
        cmocka_unit_test(test_the_automatic_limit_leaves_no_black_holes),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
