/* With the precision and the limit left automatic, wide and middling views must equal direct
 * iteration in MPFR. JULIASCOPE_SEEDS=N tries N times as many random ones. */
#include "support/device_fixture.h"
#include "support/truth.h"

#include "deep/map.h"
#include "deep/start.h"
#include "scene/scene_args.h"

#include <math.h>
#include <stdlib.h>

enum {
    BUILT_IN_LIMIT = 1000, /* of the truth, which is slow */
    TYPED_LIMIT = 150,
};

static int count_at(const Image *image, int row, int column)
{
    return (int)sample_escape_count(image->samples[row * image->width + column]);
}

static void test_views_that_need_more_than_they_seem_to(void **state)
{
    (void)state;
    static const struct {
        const char *options;
        int row, column, count;
    } cases[] = {
        {"--julia=0.92490254217078573,0.26645983211302914 --formula=z^8+c --zoom=100", 27, 48, 26},
        {"--julia=1.2,0.1 --formula=c*z+1/sin(z) --zoom=1.3", 0, 0, 24},
        {"--julia=0 --formula=z^2+i+c --zoom=3000", -1, -1, 0},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Scene scene = scene_of("%s --size=96x54 --iterations=100", cases[index].options);
        Image image = image_draw(device, &scene, (RenderOptions){0});
        if (cases[index].row >= 0)
            assert_int_equal(count_at(&image, cases[index].row, cases[index].column),
                             cases[index].count);
        uint64_t seed = 1;
        assert_int_equal(truth_compare(&scene, &image, 100, &seed).wrong, 0);
        image_free(&image);
        scene_destroy(&scene);
    }
}

static void test_what_cannot_be_drawn_rightly_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--julia=0 --formula=z^2+i --zoom=1e9", NULL},
        {"--julia=0 --formula=z^2+i --zoom=3000 --precision=f32", NULL},
        {"--julia=-1.1040895136738123 --formula=z^8+c+0.0/z+1e-29 --zoom=100", NULL},
        {"--formula=z^22/(z^21+4)+c --precision=f32", "overflows f32"},
        {"--formula=z^200/(z^199+4)+c", "overflows f64"},
        {"--formula=log(exp(z^2))/1000+c", "overflows f64"},
        {"--julia=0 --formula=z^2+i --zoom=3000", NULL},
        {"--formula=z^22/(z^21+4)+c", NULL},
        {"--formula=z^200+c --precision=f32", NULL},
        {"--formula=c*z+1/sin(z^2)", NULL},
        {"--formula=exp(z)+c --zoom=0.05", NULL},
        {"--formula=c*sin(z) --julia=1 --precision=f32", NULL},
        {"--formula=z^3-0.5z+c --julia=0.5+0.4i --center=0.9 --zoom=1e11", NULL},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Scene scene = scene_of("%s", cases[index][0]);
        Error error;
        if (cases[index][1])
            assert_refused(precision_check(&scene, &device->info, &error), cases[index][1]);
        else
            assert_works(precision_check(&scene, &device->info, &error));
        scene_destroy(&scene);
    }
}

static void test_the_users_kernel_counts_in_an_int(void **state)
{
    (void)state;
    Scene scene = scene_of("--iterations=2e9");
    scene_set_kernel(&scene, "");
    Error error;
    assert_works(precision_check(&scene, &device->info, &error));
    scene.iterations++;
    assert_refused(precision_check(&scene, &device->info, &error), "pixel.limit is an int");
    scene_destroy(&scene);
}

static void test_easy_views_stay_in_f32(void **state)
{
    (void)state;
    static const char *const views[] = {"",
                                        "--mandelbrot --center=-0.6",
                                        "--julia=-0.123,0.745",
                                        "--julia=i",
                                        "--mandelbrot --formula=burning-ship",
                                        "--mandelbrot --formula=z^8+c",
                                        "--julia=0.5+0.4i --formula=z^3-0.5z+c",
                                        "--julia=1+0.3i --formula=c*sin(z)"};
    static const char *const sizes[] = {"96x54", "1280x720", "1920x1080", "3840x2160"};
    for (int view = 0; view < LENGTH(views); view++) {
        for (int size = 0; size < LENGTH(sizes); size++) {
            Scene scene = scene_of("--size=%s %s", sizes[size], views[view]);
            Precision precision = precision_choose(&scene, &device->info);
            if (precision.bits != 32 || precision.perturbed)
                fail_msg("'%s' at %s is %s", views[view], sizes[size], precision_name(precision));
            scene_destroy(&scene);
        }
    }
}

/* The critical orbits of these escape, after thousands of steps, and so does every pixel. */
static void test_a_dust_has_no_black_pixel(void **state)
{
    (void)state;
    static const char *const views[] = {
        "--julia=0.2500005",
        "--julia=0.250001 --zoom=0.1",
        "--julia=-0.75+0.0005i",
        "--julia=-1.25+0.0001i",
        "--julia=0.384901 --formula=z^3+c",
        "--julia=0.2500005 --formula=tricorn",
        "--julia=0.2500005 --formula=burning-ship",
        "--julia=0.000001 --formula=z^2+z+c --center=-0.5",
        "--julia=-1.7499999",
        /* Beside the cusp of a minibrot of period 3, which is a small Julia set round 0. */
        "--julia=-1.74999999 --zoom=12 --precision=f64",
    };
    for (int index = 0; index < LENGTH(views); index++) {
        Scene scene = scene_of("%s --size=48x28", views[index]);
        Image image = image_draw(device, &scene, (RenderOptions){0});
        int black = 0, highest = 0;
        for (int pixel = 0; pixel < 48 * 28; pixel++) {
            black += (int)sample_escape_count(image.samples[pixel]) < 0;
            highest = int_max(highest, (int)sample_escape_count(image.samples[pixel]));
        }
        if (black > 0 || highest < 1000)
            fail_msg("%s has %d black pixels, and counts up to %d", views[index], black, highest);
        image_free(&image);
        scene_destroy(&scene);
    }
}

/* No pixel escapes within the prepass's first limit, and most never do. */
static void test_late_escapes_are_found_beside_a_cusp(void **state)
{
    (void)state;
    static const char *const views[] = {
        "--mandelbrot --center=0.25,0 --zoom=1e5 --rotate=90 --size=21x21",
        "--mandelbrot --center=-0.75,0.001 --zoom=2e5 --size=21x21",
    };
    for (int index = 0; index < LENGTH(views); index++) {
        Scene scene = scene_of("%s", views[index]);
        Image image = image_draw(device, &scene, (RenderOptions){0});
        scene.iterations = 64 * image.limit;
        Image generous = image_draw(device, &scene, (RenderOptions){0});
        int escaped = 0;
        for (int pixel = 0; pixel < 21 * 21; pixel++) {
            assert_int_equal((int)sample_escape_count(image.samples[pixel]),
                             (int)sample_escape_count(generous.samples[pixel]));
            escaped += (int)sample_escape_count(image.samples[pixel]) > 1024;
        }
        assert_in_range(escaped, 1, 200);
        image_free(&generous);
        image_free(&image);
        scene_destroy(&scene);
    }
}

static int escape_count(const Map *map, Complex z, Complex c, int limit)
{
    MapState orbit = {.value = z};
    for (int n = 0; n < limit; n++) {
        if (!(complex_norm(orbit.value) <= 256 * 256))
            return n;
        orbit = map_step(map, orbit, (Dual){.value = c});
    }
    return -1;
}

/* Climbs towards the edge of the set, as an explorer would. If `c` is NULL the point is c, and
 * orbits begin at `start`; else the point is where they begin. */
static Complex find_edge(const Map *map, Complex start, const Complex *c, int octaves, int limit,
                         uint64_t *seed)
{
    Complex best = {0, 0};
    int best_count = 0;
    for (int octave = 0; octave < octaves; octave++) {
        Complex from = best;
        for (int tried = 0; tried < 12; tried++) {
            double re = random_fraction(seed) - 0.5;
            Complex point = complex_scale_add(complex_make(re, random_fraction(seed) - 0.5),
                                              ldexp(4, -octave), from);
            int count = escape_count(map, c ? point : start, c ? *c : point, limit);
            if (count > best_count && count < limit * (octave + 8) / (octaves + 8)) {
                best = point;
                best_count = count;
            }
        }
    }
    return best;
}

/* By `kind`: the parameter plane; a Julia set at its critical point; the same, but anywhere. */
static Scene random_scene(const KnownFormula *formula, int kind, int limit, uint64_t *seed)
{
    Scene scene = scene_of("--formula=%s", formula->text);
    Dynamics dynamics = {0};
    Error error;
    assert_works(view_is_quadratic(&scene.view) || dynamics_open(&dynamics, &scene.view, &error));
    Map map;
    map_open(&map, dynamics.program);
    Complex critical = {formula->critical_re, formula->critical_im};
    double depth = random_fraction(seed) * (random_fraction(seed) < 0.5 ? 7 : 24);
    int octaves = kind == 0 ? (int)depth + 4 : 3 + (int)(random_fraction(seed) * 52);
    Complex c =
        find_edge(&map, kind == 0 ? complex_zero() : critical, NULL, octaves, limit / 2, seed);
    Complex center = kind == 0   ? c
                     : kind == 1 ? critical
                                 : find_edge(&map, critical, &c, (int)depth + 4, limit / 2, seed);
    map_close(&map);
    dynamics_close(&dynamics);
    scene_destroy(&scene);
    int height = 40 << (int)(random_fraction(seed) * 3);
    return scene_of(
        "--formula=%s --julia=%.17g,%.17g %s --center=%.17g,%.17g --zoom=%.6g --size=%dx%d",
        formula->text, c.re, c.im, kind == 0 ? "--mandelbrot --start=0" : "", center.re, center.im,
        exp2(kind == 1 ? depth / 2 : depth), height * 3 / 2, height);
}

/* Half of the pixels tried are close to the middle. */
static void check_scene(Scene *scene, const DeviceInfo *info, int limit, uint64_t *seed,
                        Agreement *total)
{
    const int tries = 24;
    Precision precision = precision_choose(scene, info);
    Image image = image_draw(device, scene, (RenderOptions){.precision = &precision});
    Scene limited = *scene;
    limited.iterations = i64_min(image.limit, limit);
    Agreement agreement = {0};
    for (int tried = 0; tried < tries; tried++) {
        double spread = tried % 2 ? 1 : 0.15;
        int column = (int)((0.5 + spread * (random_fraction(seed) - 0.5)) * scene->width);
        int row = (int)((0.5 + spread * (random_fraction(seed) - 0.5)) * scene->height);
        truth_compare_pixel(&limited, &image, column, row, &agreement);
    }
    if (agreement.wrong > 1) {
        Text words = {0};
        scene_args_print(&words, scene);
        fail_msg("%d of %d are wrong in %s: %s", agreement.wrong, agreement.probes,
                 precision_name(precision), words.chars);
    }
    total->probes += agreement.probes;
    total->wrong += agreement.wrong;
    total->escaped += agreement.escaped;
    image_free(&image);
}

/* Every other view is planned for a card with slow fp64. */
static void check_formulas(const KnownFormula *formulas, int rounds, int limit)
{
    const char *more = getenv("JULIASCOPE_SEEDS");
    rounds *= more ? (int)strtol(more, NULL, 10) : 1;
    uint64_t seed = 13;
    Agreement total = {0};
    int views = 0, refused = 0;
    for (const KnownFormula *formula = formulas; formula->text; formula++) {
        for (int round = 0; round < rounds; round++, views++) {
            Scene scene = random_scene(formula, round % 3, limit, &seed);
            DeviceInfo info = device->info;
            info.fast_fp64 = round % 2;
            Error error;
            if (precision_check(&scene, &info, &error))
                check_scene(&scene, &info, limit, &seed, &total);
            else
                refused++;
            scene_destroy(&scene);
        }
    }
    print_message("%d of %d views refused; %d of %d pixels wrong, and %d escaped\n", refused, views,
                  total.wrong, total.probes, total.escaped);
    assert_true(refused * 8 <= views);
    assert_true(total.escaped * 2 >= total.probes && total.wrong * 500 <= total.probes);
}

static void test_random_views_of_built_in_formulas(void **state)
{
    (void)state;
    static const KnownFormula formulas[] = {{.text = "z^2+c"},
                                            {.text = "z^3+c"},
                                            {.text = "z^4+c"},
                                            {.text = "z^5+c"},
                                            {.text = "z^6+c"},
                                            {.text = "z^7+c"},
                                            {.text = "z^8+c"},
                                            {.text = "tricorn"},
                                            {.text = "burning-ship"},
                                            {.text = "upright-ship"},
                                            {0}};
    check_formulas(formulas, 12, BUILT_IN_LIMIT);
}

static void test_random_views_of_typed_formulas(void **state)
{
    (void)state;
    check_formulas(KNOWN_FORMULAS, 6, TYPED_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_views_that_need_more_than_they_seem_to),
        cmocka_unit_test(test_what_cannot_be_drawn_rightly_is_refused),
        cmocka_unit_test(test_the_users_kernel_counts_in_an_int),
        cmocka_unit_test(test_easy_views_stay_in_f32),
        cmocka_unit_test(test_a_dust_has_no_black_pixel),
        cmocka_unit_test(test_late_escapes_are_found_beside_a_cusp),
        cmocka_unit_test(test_random_views_of_built_in_formulas),
        cmocka_unit_test(test_random_views_of_typed_formulas),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
