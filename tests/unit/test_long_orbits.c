/* AT and compressed orbits, round minibrots that the tests find for themselves, against MPFR. */
#include "support/device_fixture.h"
#include "support/truth.h"

#include "deep/minibrot.h"
#include "deep/reference_compute.h"

#include <math.h>

enum {
    SHORT_PLAIN_PART = 20, /* steps of an orbit that are not compressed */
};

/* Frames a minibrot that lies at random in the view, and returns its period. */
static int find_minibrot(Scene *scene, uint64_t *seed)
{
    Offset offset = {random_fraction(seed) - 0.5, random_fraction(seed) - 0.5};
    view_point_at(&scene->view, offset, &scene->view.center);
    int period = 0;
    Error error;
    assert_works(minibrot_find(&scene->view, (Offset){0}, 1, &period, &(Progress){0}, &error));
    return period;
}

/* The view must be near enough for a double to hold the way there, to a fraction of a pixel. */
static void centre_on(Scene *scene, int period, long double complex place)
{
    double x = scene->width / 2.0, y = scene->height / 2.0;
    long double complex here = true_place_in_minibrot(scene, x, y, period);
    long double complex height = true_place_in_minibrot(scene, x + scene->height, y, period) - here;
    long double complex way = (place - here) / height;
    view_point_at(&scene->view, (Offset){(double)creall(way), (double)cimagl(way)},
                  &scene->view.center);
}

static void zoom_to(Scene *scene, int period, long double complex place, int octaves)
{
    view_set_depth(&scene->view, view_depth(&scene->view) + octaves);
    centre_on(scene, period, place);
}

/* Only the counts of its arrays, its layout and its bits are left. */
static Reference reference_of(const Scene *scene, int bits, int plain_steps)
{
    ReferenceSpec spec = reference_spec(scene, bits);
    spec.plain_steps = plain_steps;
    Reference reference;
    Error error;
    reference_init(&reference, &spec);
    assert_works(reference_compute(&reference, &(Progress){0}, &error));
    reference_destroy(&reference);
    return reference;
}

/* The device must also give the pixels of one scalar thread. */
static void check(const Scene *scene, int plain_steps, int tries, uint64_t *seed, Agreement *total)
{
    Device *scalar = open_or_skip((DeviceChoice){DEVICE_CPU, .threads = 1, .simd = SIMD_NONE});
    RenderOptions options = {.plain_orbit_steps = plain_steps};
    Image image = image_draw(device, scene, options);
    Image expected = image_draw(scalar, scene, options);
    assert_same_image(&expected, &image);
    Agreement agreement = truth_compare(scene, &image, tries, seed);
    total->probes += agreement.probes;
    total->wrong += agreement.wrong;
    total->escaped += agreement.escaped;
    image_free(&expected);
    image_free(&image);
    device_close(scalar);
}

static void assert_right_inside_and_outside(Agreement total, int min_probes)
{
    assert_true(total.probes >= min_probes);
    assert_in_range(total.escaped, total.probes / 4, total.probes - min_probes / 20);
    assert_true(total.wrong * 200 <= total.probes);
}

static void test_at_draws_minibrots_their_edges_and_their_julia_sets(void **state)
{
    (void)state;
    /* Tips and branch points, beside which minibrots stand far apart. */
    static const char *const starts[] = {"-2,0", "0,1", "-1.5436890126920763615708559718,0"};
    /* A spiral, a neck and an inner rim, each a little off the set. */
    const long double complex places[] = {-0.77568377 + 0.13646737 * I, -0.75 + 0.06 * I,
                                          -1.7497 + 0.0002 * I};
    uint64_t seed = 11;
    Agreement total = {0};
    for (int round = 0; round < LENGTH(starts); round++) {
        Scene scene = scene_of("--mandelbrot --center=%s --zoom=1e%d --size=24x16 "
                               "--cycle-length=9 --precision=f64",
                               starts[round], 14 + (int)(8 * random_fraction(&seed)));
        int period = find_minibrot(&scene, &seed);
        scene.iterations = 120LL * period + 7;
        for (scene.precision = 32; scene.precision <= 64; scene.precision += 32) {
            assert_true(reference_of(&scene, scene.precision, 1 << 20).at_table.count > 0);
            check(&scene, 0, 24, &seed, &total);
        }
        scene.precision = 64;

        Scene julia = scene_of("--size=24x16 --cycle-length=9 --precision=f64");
        julia.iterations = scene.iterations;
        centre_on(&scene, period, -0.12 + 0.75 * I);
        view_of_julia(&julia.view, &scene.view, &scene.view.center);
        assert_true(reference_of(&julia, 64, 1 << 20).at_table.count > 0);
        check(&julia, 0, 24, &seed, &total);
        scene_destroy(&julia);

        zoom_to(&scene, period, places[round], 8 + (int)(12 * random_fraction(&seed)) * !round);
        assert_int_equal(reference_of(&scene, 64, 1 << 20).points.count, 2 * period + 1);
        check(&scene, 0, 24, &seed, &total);
        scene_destroy(&scene);
    }
    assert_right_inside_and_outside(total, 220);
}

/* In the neck beside the cardioid, a point takes pi / Im c' periods to escape. */
static void test_counts_past_32_bits(void **state)
{
    (void)state;
    uint64_t seed = 13;
    Scene scene = scene_of("--mandelbrot --center=0,1 --zoom=1e400 "
                           "--cycle-length=9 --precision=f64");
    int period = find_minibrot(&scene, &seed);
    scene.width = scene.height = 1;
    zoom_to(&scene, period, -0.75, 28);
    scene.iterations = (i64)0x1p35;
    for (int round = 0; round < 2; round++) {
        centre_on(&scene, period,
                  -0.75 + PI * period / (0x1p32 * (1.1 + random_fraction(&seed) / 4)) * I);
        i64 least = INT64_MAX, most = -1;
        for (int side = 0; side < 4; side++) {
            const double shift = 1e-3 / 1080; /* of the view's height */
            i64 count = true_count_by_periods(&scene, 0.5 + shift * cos(side * PI / 2),
                                              0.5 + shift * sin(side * PI / 2), period);
            least = i64_min(least, count);
            most = i64_max(most, count);
        }
        assert_true(least > UINT32_MAX && most - least < most / 100);
        Image image = image_draw(device, &scene, (RenderOptions){0});
        assert_in_range(sample_escape_count(image.samples[0]), least, most);
        image_free(&image);
    }

    /* Inside the bulb beyond it, only the cycle test can end a pixel at this limit. */
    centre_on(&scene, period, -1.3);
    scene.iterations = MAX_ITERATIONS;
    Image image = image_draw(device, &scene, (RenderOptions){0});
    assert_int_equal(image.samples[0].status, SAMPLE_CYCLE);
    image_free(&image);
    scene_destroy(&scene);
}

/* The first is at the cusp of a minibrot whose AT is off by more than the view's distance from it,
 * and where the errors of BLA add up over thousands of periods.
 * In the others the critical orbit ends after one step, which is no period. */
static void test_at_is_not_used_where_it_would_be_wrong(void **state)
{
    (void)state;
    static const char *const views[] = {
        ("--mandelbrot --zoom=7.6e27 --iterations=500000 --center="
         "-0.000000000418492716714257655107170136784892871,1.00000000125209705882639046838013393"),
        "--julia=0 --center=0.6,0.8 --zoom=1e20 --escape-radius=1.1 --iterations=500",
        ("--julia=-1.5 --center=-0.82287565553229529525080787681963 --zoom=1e20 "
         "--escape-radius=1.4 --iterations=500"),
    };
    for (int index = 0; index < LENGTH(views); index++) {
        Scene scene = scene_of("%s --size=8x6 --cycle-length=9 --precision=f64", views[index]);
        Image image = image_draw(device, &scene, (RenderOptions){0});
        static const int pixels[] = {16, 27, 41, 45, 47};
        for (int probe = 0; probe < LENGTH(pixels); probe++) {
            int pixel = pixels[probe], row = pixel / 8;
            assert_int_equal(sample_escape_count(image.samples[pixel]),
                             true_count(&scene, pixel % 8 + 0.5, row + 0.5));
        }
        image_free(&image);
        scene_destroy(&scene);
    }
}

/* fp32 has no AT for a narrow view, so it is an independent witness of the channels. */
static void test_at_keeps_distances_and_the_interior_shading(void **state)
{
    (void)state;
    uint64_t seed = 13;
    Scene scene = scene_of("--mandelbrot --center=0,1 --zoom=1e30 --size=32x24 "
                           "--colouring=distance --interior=shaded --cycle-length=900");
    int period = find_minibrot(&scene, &seed);
    zoom_to(&scene, period, -0.12 + 0.86 * I, 5);
    scene.iterations = 300LL * period;
    assert_int_equal(reference_of(&scene, 32, 1 << 20).at_table.count, 0);
    assert_int_equal(reference_of(&scene, 64, 1 << 20).at_table.count, 1);
    Image images[2];
    for (int index = 0; index < 2; index++) {
        scene.precision = 32 << index;
        images[index] = image_draw(device, &scene, (RenderOptions){0});
    }
    int unlike = 0, inside = 0;
    for (int pixel = 0; pixel < 32 * 24; pixel++) {
        const uint8_t *a = (const uint8_t *)&images[0].pixels[pixel];
        const uint8_t *b = (const uint8_t *)&images[1].pixels[pixel];
        unlike += abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) > 3;
        inside += images[1].samples[pixel].status != SAMPLE_ESCAPED;
    }
    assert_in_range(inside, 50, 700);
    assert_in_range(unlike, 0, 4);
    image_free(&images[0]);
    image_free(&images[1]);
    scene_destroy(&scene);
}

static void test_compressed_orbits_of_every_kind(void **state)
{
    (void)state;
    static const char *const starts[] = {
        "--mandelbrot --center=-0.7453,0.1127 --zoom=300",
        "--mandelbrot --center=-1.7687788,0.0017389 --zoom=1e5",
        "--julia=-0.8,0.156 --center=0.3,0.1",
        "--mandelbrot --center=-0.1011,0.9563 --zoom=50",
        "--julia=-0.12,0.77 --center=0.3,0.1",
        "--mandelbrot --center=0.2925,0.0149 --zoom=200",
    };
    uint64_t seed = 14;
    Agreement total = {0};
    for (int index = 0; index < LENGTH(starts); index++) {
        Scene scene =
            scene_of("%s --iterations=2500 --size=24x16 --cycle-length=9 --precision=f64 %s",
                     starts[index], index % 2 ? "--colouring=relief" : "");
        descend(&scene, 60 + 40 * random_fraction(&seed), &seed);
        Reference plain = reference_of(&scene, 64, 1 << 20);
        Reference compressed = reference_of(&scene, 64, SHORT_PLAIN_PART);
        assert_int_equal(compressed.centre_steps, plain.centre_steps);
        assert_true(compressed.points.count < plain.points.count * 0.8);
        check(&scene, SHORT_PLAIN_PART, 30, &seed, &total);
        /* A limit that falls between two waypoints. */
        scene.iterations = plain.centre_steps + 3LL * index;
        check(&scene, SHORT_PLAIN_PART, 10, &seed, &total);
        scene_destroy(&scene);
    }
    assert_right_inside_and_outside(total, 150);
}

static void test_auto_takes_fp64_on_a_slow_card_only_where_the_orbit_lingers(void **state)
{
    (void)state;
    DeviceInfo geforce = {.has_fp64 = true};
    const struct {
        const char *view;
        int bits;
    } cases[] = {
        {"--center=0,1 --zoom=1e60 --iterations=1000", 32},
        {"--center=-1.25,0.000002 --zoom=1e15 --iterations=1e6", 64},
        {"--center=-1.25,0.000002 --zoom=1e15 --iterations=1e6 --precision=f32", 32},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Scene scene = scene_of("--mandelbrot --size=2x2 --cycle-length=9 %s", cases[index].view);
        Image image = image_draw(device, &scene, (RenderOptions){.precision_of = &geforce});
        assert_int_equal(image.precision.bits, cases[index].bits);
        image_free(&image);
        scene_destroy(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_at_draws_minibrots_their_edges_and_their_julia_sets),
        cmocka_unit_test(test_counts_past_32_bits),
        cmocka_unit_test(test_at_is_not_used_where_it_would_be_wrong),
        cmocka_unit_test(test_at_keeps_distances_and_the_interior_shading),
        cmocka_unit_test(test_compressed_orbits_of_every_kind),
        cmocka_unit_test(test_auto_takes_fp64_on_a_slow_card_only_where_the_orbit_lingers),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
