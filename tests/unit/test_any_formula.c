/* Formulas made at random, and the named ones, far past fp64 and round minibrots, against MPFR. */
#include "support/truth.h"

#include "deep/dynamics.h"
#include "deep/minibrot.h"
#include "scene/scene_args.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 20,
    OCTAVES_PER_DIVE = 3,
};

/* A pole of Halley's method for z^3 = 1, and the preimage of that of Newton's. */
#define MINUS_CUBE_ROOT_OF_HALF "-0.793700525984099737375852819636154130195746663949926504904143"

/* As a user types it, and for the truth. */
typedef struct {
    Text text, postfix;
    uint64_t seed;
} Maker;

static int pick(Maker *maker, int count)
{
    return (int)(random_fraction(&maker->seed) * count);
}

static void say(Maker *maker, const char *text, const char *postfix)
{
    text_add(&maker->text, "%s", text);
    text_add(&maker->postfix, " %s", postfix);
}

/* In hundredths, which no double holds. */
static void say_number(Maker *maker, int most)
{
    int re = pick(maker, 2 * most) - most, im = pick(maker, 2 * most) - most;
    text_add(&maker->text, "(%de-2%+de-2i)", re, im);
    text_add(&maker->postfix, " %de-2 %de-2 i * +", re, im);
}

static const char *const POWERS[][2] = {
    {"z^2", "z 2 ^"},
    {"z^3", "z 3 ^"},
    {"z^5", "z 5 ^"},
    {"conj(z)^2", "z conj 2 ^"},
    {"(abs(re(z))+i*abs(im(z)))^2", "z re abs z im abs i * + 2 ^"},
    {"(abs(re(z))-i*im(z))^3", "z re abs z im i * - 3 ^"},
    {"abs(re(z^2))+i*im(z^2)", "z 2 ^ re abs z 2 ^ im i * +"},
};

/* Each with its derivative at 1/2. */
static const char *const TERMS[][4] = {
    {"z^3", "z 3 ^", "0.75", "0.75"},
    {"1/(z-3)", "1 z 3 - /", "-0.16", "-0.16"},
    {"sin(z)", "z sin", "cos(0.5)", "0.5 cos"},
    {"exp(z)", "z exp", "exp(0.5)", "0.5 exp"},
    {"cosh(z)", "z cosh", "sinh(0.5)", "0.5 sinh"},
    {"tanh(z/3)", "z 3 / tanh", "1/3/cosh(1/6)^2", "1 3 / 1 6 / cosh 2 ^ /"},
    {"log(z+4)", "z 4 + log", "1/4.5", "1 4.5 /"},
    {"sqrt(z+3.5)", "z 3.5 + sqrt", "0.25", "0.25"},
    {"atan(z/4)", "z 4 / atan", "16/65", "16 65 /"},
    {"(z+3.5)^1.5", "z 3.5 + 1.5 pow", "3", "3"},
};

static void say_power(Maker *maker)
{
    const char *const *power = POWERS[pick(maker, LENGTH(POWERS))];
    say(maker, power[0], power[1]);
    say(maker, "+c", "c +");
}

/* Its derivative vanishes at 1/2, by cancellation. */
static void say_with_critical_point(Maker *maker, int term)
{
    say(maker, "z^2-z+c+", "z 2 ^ z - c +");
    say_number(maker, 40);
    text_add(&maker->text, "*(%s-(%s)*z)", TERMS[term][0], TERMS[term][2]);
    text_add(&maker->postfix, " %s %s z * - * +", TERMS[term][1], TERMS[term][3]);
}

static void say_anything(Maker *maker, int kind)
{
    static const char *const extras[][2] = {
        {"*zprev", "zprev * +"},
        {"*conj(z)", "z conj * +"},
        {"*abs(z)", "z abs * +"},
        {"*abs(im(z)-0.1)*c", "z im 0.1 - abs c * * +"},
        {"/(z^2+c+2)", "z 2 ^ c + 2 + / +"},
        {"*if(re(z*c)<0.1,z,1)", "z c * 0.1 - z 1 negative? * +"},
        {"*sqrt(z)*sqrt(c)", "z sqrt c sqrt * * +"},
        {"*log(z+0.1)", "z 0.1 + log * +"},
        {"*tan(z/2)", "z 2 / tan * +"},
    };
    say_power(maker);
    say(maker, "+", "");
    say_number(maker, 30);
    say(maker, extras[kind % LENGTH(extras)][0], extras[kind % LENGTH(extras)][1]);
    if (pick(maker, 3) == 0) {
        say(maker, ";", ";");
        say_power(maker);
    }
}

static i64 count_at(const Image *image, int column, int row)
{
    return sample_escape_count(image->samples[row * SIDE + column]);
}

/* The edge of the set runs where counts differ most from their neighbours'. An edge between two of
 * the lowest counts is mostly smooth, and pixels beside the interior take long. */
static Offset liveliest_place(const Image *image, uint64_t *seed)
{
    Offset best = {0};
    double most = -1;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        int column = pixel % SIDE, row = pixel / SIDE;
        if (column == 0 || row == 0 || column == SIDE - 1 || row == SIDE - 1 ||
            count_at(image, column, row) < 0)
            continue;
        const i64 around[] = {count_at(image, column - 1, row), count_at(image, column + 1, row),
                              count_at(image, column, row - 1), count_at(image, column, row + 1)};
        double score = random_fraction(seed);
        for (int side = 0; side < LENGTH(around); side++)
            score += around[side] < 0
                         ? -2
                         : clamp((double)(count_at(image, column, row) - around[side]), 0, 3);
        if (score > most) {
            most = score;
            best = offset_of_pixel(column + 0.5, row + 0.5, SIDE, SIDE);
        }
    }
    return best;
}

static i64 lowest_count(const Image *image)
{
    i64 lowest = image->limit;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++)
        lowest = image->samples[pixel].status == SAMPLE_ESCAPED
                     ? i64_min(lowest, image->samples[pixel].count)
                     : lowest;
    return lowest;
}

static void dive(Device *device, Scene *scene, double depth, uint64_t *seed)
{
    while (view_depth(&scene->view) < depth) {
        Image image = image_draw(device, scene, (RenderOptions){0});
        view_point_at(&scene->view, liveliest_place(&image, seed), &scene->view.center);
        view_set_depth(&scene->view, view_depth(&scene->view) + OCTAVES_PER_DIVE);
        scene->iterations = i64_min(lowest_count(&image) + 100, 1500);
        image_free(&image);
    }
}

/* Returns whether the view has any detail, without which it proves little. */
static bool check_view(Device *device, const Scene *scene, int tries, uint64_t *seed)
{
    Image image = image_draw(device, scene, (RenderOptions){0});
    Agreement agreement = truth_compare(scene, &image, tries, seed);
    int kinds = 0;
    for (int pixel = 1; pixel < SIDE * SIDE; pixel++)
        kinds += sample_escape_count(image.samples[pixel]) !=
                 sample_escape_count(image.samples[pixel - 1]);
    Text words = {0};
    scene_args_print(&words, scene);
    if (agreement.wrong > 0)
        fail_msg("%d of %d counts are wrong: %s", agreement.wrong, agreement.probes, words.chars);
    text_free(&words);
    image_free(&image);
    return kinds > SIDE && image.precision.perturbed;
}

static Scene scene_for(Maker *maker, const char *start, const char *options)
{
    static Formula formula;
    Scene scene = scene_of("--formula='%s' --size=%dx%d --iterations=100 --cycle-length=8 %s",
                           maker->text.chars, SIDE, SIDE, options);
    formula = scene.view.formula;
    truth_teach(formula.text, maker->postfix.chars, start);
    return scene;
}

static void maker_free(Maker *maker)
{
    text_free(&maker->text);
    text_free(&maker->postfix);
}

/* JULIASCOPE_SEEDS=N tries N times as many. */
static int rounds(int usual)
{
    const char *given = getenv("JULIASCOPE_SEEDS");
    return given ? usual * (int)strtol(given, NULL, 10) : usual;
}

static void test_random_formulas_at_their_edges(void **state)
{
    (void)state;
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU, .threads = 1});
    int lively = 0;
    for (int round = 0; round < rounds(18); round++) {
        Maker maker = {.seed = (uint64_t)round + 1};
        say_anything(&maker, round);
        Scene scene = scene_for(&maker, "0.1",
                                round % 2 ? "--julia=-0.3,0.55 --center=0,0"
                                          : "--mandelbrot --start=0.1 --center=0,0");
        dive(device, &scene, 80, &maker.seed);
        lively += check_view(device, &scene, 6, &maker.seed);
        scene_destroy(&scene);
        maker_free(&maker);
    }
    assert_true(2 * lively >= rounds(18));
    device_close(device);
}

/* Here the square of a difference must survive the cancellation of its linear terms. */
static void test_random_formulas_at_minibrots_below_1e_32(void **state)
{
    (void)state;
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU, .threads = 1});
    int lively = 0;
    for (int round = 0; round < rounds(14); round++) {
        Maker maker = {.seed = (uint64_t)round + 100};
        bool centred = round % 14 >= LENGTH(TERMS);
        if (!centred)
            say_with_critical_point(&maker, round % 14);
        for (int phase = 0; centred && phase <= round % 2; phase++) {
            say(&maker, phase ? ";" : "", phase ? ";" : "");
            say_power(&maker);
        }
        Scene scene = scene_for(&maker, centred ? "0" : "0.5",
                                centred ? "--mandelbrot --center=0,0"
                                        : "--mandelbrot --start=critical --center=0,0 --zoom=0.7");
        dive(device, &scene, 58, &maker.seed);
        int period = 0;
        Error error;
        bool found = true;
        while (found && view_depth(&scene.view) < 107)
            found =
                minibrot_find(&scene.view, (Offset){0.2, 0.1}, 1, &period, &(Progress){0}, &error);
        scene.iterations = 12LL * period;
        lively += found && period < 1000 && check_view(device, &scene, 5, &maker.seed);
        scene_destroy(&scene);
        maker_free(&maker);
    }
    assert_true(3 * lively >= 2 * rounds(14));
    device_close(device);
}

static void test_named_formulas_deep(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"newton-5", "z z 5 ^ 1 - 5 z 4 ^ * / -", "0", "--julia=0 --escape-radius=none"},
        {"halley", "z z 3 ^ 2 + * 2 z 3 ^ * 1 + /", "0", "--julia=0 --escape-radius=none"},
        {"nova", "z z 3 ^ 1 - 3 z 2 ^ * / - c +", "1", "--mandelbrot --escape-radius=none"},
        {"spider", "z 2 ^ c + =z c 2 / z + =c", "0", "--mandelbrot"},
        {"phoenix", "z 2 ^ c + zprev 2 / -", "0", "--mandelbrot"},
        {"barnsley-1", "z z 1 + z 1 - negative? c *", "c", "--mandelbrot"},
        {"barnsley-2", "z c * im z 1 + z 1 - negative? c *", "0", "--julia=0.6,1.1"},
        {"mcmullen", "z 3 ^ c z 3 ^ / +", "c 1 6 / pow", "--mandelbrot --zoom=9"},
        {"cosine", "c z cos *", "0", "--mandelbrot --zoom=0.6"},
        {"c*sin(z)", "c z sin *", "pi 2 /", "--mandelbrot --zoom=0.6"},
        {"c*z*(1-z)", "c z * 1 z - *", "0.5", "--mandelbrot"},
        {"z^2+c/z^2", "z 2 ^ c z 2 ^ / +", "c 0.25 pow", "--mandelbrot --zoom=6"},
        {"z^2.5+c", "z 2.5 pow c +", "0", "--mandelbrot"},
        {"z*abs(z)^2*z+c", "z z abs 2 ^ * z * c +", "0", "--mandelbrot"},
        {"z^-2+c", "1 z 2 ^ / c +", "c", "--mandelbrot --escape-radius=1e9"},
    };
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU, .threads = 1});
    int lively = 0;
    for (int index = 0; index < LENGTH(cases); index++) {
        Maker maker = {.seed = (uint64_t)index + 200};
        say(&maker, cases[index][0], cases[index][1]);
        Scene scene = scene_for(&maker, cases[index][2], cases[index][3]);
        dive(device, &scene, 70, &maker.seed);
        lively += check_view(device, &scene, 6, &maker.seed);
        scene_destroy(&scene);
        maker_free(&maker);
    }
    assert_true(3 * lively >= 2 * LENGTH(cases));
    device_close(device);
}

/* Pixels on either side of a jump go different ways, and each side keeps its detail. */
static void test_a_jump_through_a_deep_view(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"z^2+c+if(im(c)<0,i,-i)", "z 2 ^ c + c im i 0 i - negative? +", "0",
         "--mandelbrot --center=0,0"},
        {"if(re(z)<0,conj(z)^2,z^2)+c", "z z conj 2 ^ z 2 ^ negative? c +", "0",
         "--julia=-2 --center=0,0 --rotate=20"},
        {"z^2+sqrt(c)", "z 2 ^ c sqrt +", "0", "--mandelbrot --center=-1,0"},
    };
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    for (int index = 0; index < 2 * LENGTH(cases); index++) {
        Maker maker = {.seed = 5};
        say(&maker, cases[index / 2][0], cases[index / 2][1]);
        Scene scene = scene_for(&maker, cases[index / 2][2], cases[index / 2][3]);
        view_set_depth(&scene.view, index % 2 ? 600 : 100);
        scene.iterations = 1000;
        assert_true(check_view(device, &scene, 12, &maker.seed));
        scene_destroy(&scene);
        maker_free(&maker);
    }
    device_close(device);
}

/* Here z_1 is on the escape radius, and those inside it go on for a step. */
static void test_the_escape_radius_is_a_sharp_edge(void **state)
{
    (void)state;
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    Maker maker = {.seed = 6};
    say(&maker, "z^2+z+c", "z 2 ^ z + c +");
    Scene scene = scene_for(&maker, "0", "--julia=16 --center=15,0 --zoom=1e50 --rotate=-30");
    Image image = image_draw(device, &scene, (RenderOptions){0});
    assert_int_equal(count_at(&image, 0, 0) + count_at(&image, SIDE - 1, SIDE - 1), 1 + 2);
    assert_int_equal(truth_compare(&scene, &image, 200, &maker.seed).wrong, 0);
    image_free(&image);
    scene_destroy(&scene);
    maker_free(&maker);
    device_close(device);
}

/* Beside a pole an orbit goes far past the range of any float, and comes back to a root. Beside a
 * repelling fixed point its steps are shorter than any tolerance, and it leaves again. */
static void test_no_false_disc_at_a_pole_or_a_repelling_point(void **state)
{
    (void)state;
    static const char newton[] = "z z 3 ^ 1 - 3 z 2 ^ * / -";
    static const char halley[] = "z z 3 ^ 2 + * 2 z 3 ^ * 1 + /";
    static const struct {
        const char *text, *postfix, *options;
    } cases[] = {
        {"newton", newton, "--julia=0 --zoom=1e6"},
        {"newton", newton, "--julia=0 --zoom=1e200"},
        {"newton", newton, "--julia=0 --zoom=1e40 --precision=f32"},
        {"newton", newton, "--julia=0 --center=" MINUS_CUBE_ROOT_OF_HALF " --zoom=1e50"},
        {"halley", halley, "--julia=0 --center=" MINUS_CUBE_ROOT_OF_HALF " --zoom=1e50"},
        {"halley", halley, "--julia=0 --zoom=1e12"},
        {"halley", halley, "--julia=0 --zoom=1e100"},
        {"halley", halley, "--julia=0 --zoom=1e12 --precision=f32"},
        {"halley", halley, "--julia=0 --center=-1.25992104989487316476721060727822835 --zoom=1e30"},
        {"nova", "z z 3 ^ 1 - 3 z 2 ^ * / - c +",
         "--mandelbrot --center=-0.6453564831538562,0.437657896979421 --zoom=1e9"},
        {"z-c*(z^3-1)/(3*z^2)", "z c z 3 ^ 1 - * 3 z 2 ^ * / -", "--julia=0.7,0.4 --zoom=1e30"},
        {"z-(z^3-3z^2+3z-2)/(3z^2-6z+3)", "z z 1 - 3 ^ 1 - 3 z 1 - 2 ^ * / -",
         "--julia=0 --center=1,0 --zoom=1e8"},
        {"newton-12", "z z 12 ^ 1 - 12 z 11 ^ * / -", "--julia=0 --zoom=2e4"},
        {"z-((z-1)^9-1)/(9*(z-1)^8)", "z z 1 - 9 ^ 1 - 9 z 1 - 8 ^ * / -",
         "--julia=0 --center=1,0 --zoom=1e6"},
        {"z-((z-1)^5-1)/(5*(z-1)^4)", "z z 1 - 5 ^ 1 - 5 z 1 - 4 ^ * / -",
         "--julia=0 --center=1,0 --zoom=1e20"},
        {"nova", "z z 3 ^ 1 - 3 z 2 ^ * / - c +",
         "--mandelbrot --center=-1,0 --zoom=1e30 --rotate=10"},
    };
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    for (int index = 0; index < LENGTH(cases); index++) {
        Maker maker = {.seed = 7};
        say(&maker, cases[index].text, cases[index].postfix);
        Scene scene = scene_for(&maker, "1", cases[index].options);
        Formula quadratic = formula_of_power(2);
        scene_suit_formula(&scene, &quadratic);
        assert_true(scene.view.unbounded);
        scene.iterations = 4000;
        Image image = image_draw(device, &scene, (RenderOptions){0});
        for (int pixel = 0; pixel < SIDE * SIDE; pixel++)
            assert_true(image.samples[pixel].status != SAMPLE_ESCAPED ||
                        image.samples[pixel].count > 30);
        Agreement agreement = truth_compare(&scene, &image, 16, &maker.seed);
        assert_true(agreement.escaped > 4 && agreement.probes > 12);
        assert_int_equal(agreement.wrong, 0);
        image_free(&image);
        scene_destroy(&scene);
        maker_free(&maker);
    }
    device_close(device);
}

static void test_what_cannot_go_deeper_is_refused(void **state)
{
    (void)state;
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    Renderer *renderer = renderer_for(device);
    static const char *const cases[][2] = {
        {"--formula=z^3-3z^2+3z+c --julia=0.1,0.7 --center=1,0 --zoom=1e30",
         "multiple critical point near 1"},
        {"--formula=z^2+c+if(im(c)<1,0,-2i) --mandelbrot --center=0,1 --zoom=1e30", "jumps with c"},
        {"--formula=z-((z-1)^9-1)/(9*(z-1)^8) --escape-radius=none --center=1,0 --zoom=1e30",
         "multiple pole near 1"},
        {"--formula=z-(z^3-3z^2+3z-2)/(3z^2-6z+3) --escape-radius=none --center=1,0 --zoom=1e20",
         "multiple pole near 1"},
        {"--formula=z-(z^4-4z^3+6z^2-4z)/(4z^3-12z^2+12z-4) --escape-radius=none --center=1,0 "
         "--zoom=1e30",
         "multiple pole near 1"},
        {"--formula=z-(z^4-4z^3+6z^2-4z)/(4z^3-12z^2+12z-4) --escape-radius=none --center=1,0 "
         "--zoom=1e6",
         "multiple pole near 1"},
        {"--formula=z^2+c+q --julia=0", "give it a value with --param q="},
        {"--formula=exp(z)+c --mandelbrot --start=critical", "no critical point"},
        {"--formula=z^3+c --mandelbrot --start=z", "z has no value yet"},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Scene scene = scene_of("%s", cases[index][0]);
        Error error;
        renderer_start(renderer, &scene, (RenderOptions){0});
        renderer_draw(renderer, region_whole(&scene, 1), 1, 8);
        assert_refused(renderer_advance(renderer, INFINITY, &error) != WORK_FAILED,
                       cases[index][1]);
        scene_destroy(&scene);
    }
    renderer_close(renderer);
    device_close(device);
}

/* In both planes, at its opening view. */
static void test_every_named_formula_draws_a_picture(void **state)
{
    (void)state;
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    NamedFormula named;
    for (int index = 0; named_formula_at(formula_list(), index / 2, &named); index++) {
        Scene scene = scene_of("--formula=%s --iterations=200 --cycle-length=16", named.name);
        assert_string_equal(scene.view.formula.text, named.name);
        assert_int_equal(view_open_formula(&scene.view), named.opens[0] != '\0');
        Formula quadratic = formula_of_power(2);
        scene_suit_formula(&scene, &quadratic);
        scene.view.julia = index % 2;
        view_go_home(&scene.view);
        Image image = image_draw(device, &scene, (RenderOptions){0});
        int changes = 0;
        for (int pixel = 1; pixel < image.width * image.height; pixel++)
            changes += sample_escape_count(image.samples[pixel]) !=
                       sample_escape_count(image.samples[pixel - 1]);
        if (changes < 200)
            fail_msg("%s is nearly blank in plane %d", named.name, index % 2);
        image_free(&image);
        scene_destroy(&scene);
    }
    device_close(device);
}

static double ulps_apart(double value, long double exact)
{
    return (double)(fabsl(value - exact) / fmaxl(fabsl(exact), 1e-300L)) * 0x1p52;
}

static void test_elementary_functions_against_long_double(void **state)
{
    (void)state;
    static const struct {
        int kind;
        long double (*exact)(long double);
    } functions[] = {{OP_EXP, expl},   {OP_SIN, sinl},   {OP_COS, cosl},
                     {OP_SINH, sinhl}, {OP_COSH, coshl}, {OP_LOG, logl}};
    uint64_t seed = 3;
    for (int round = 0; round < 20000; round++) {
        double x = ldexp(random_fraction(&seed) - 0.5, 9 - round % 40),
               y = random_fraction(&seed) - 0.5;
        for (int index = 0; index < LENGTH(functions); index++) {
            double argument = functions[index].kind != OP_LOG ? x
                              : round % 2                     ? fabs(x)
                                                              : 1 + x / 512;
            assert_near(ulps_apart(operation_eval(functions[index].kind, argument, 0, 0),
                                   functions[index].exact(argument)),
                        0, 4);
        }
        assert_near(ulps_apart(operation_eval(OP_ATAN2, x, y, 0), atan2l(x, y)), 0, 4);
    }
    assert_true(isnan(operation_eval(OP_EXP, NAN, 0, 0)) &&
                isnan(operation_eval(OP_SIN, INFINITY, 0, 0)));
    assert_true(fabs(operation_eval(OP_COS, 1e300, 0, 0)) < 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_formulas_at_their_edges),
        cmocka_unit_test(test_random_formulas_at_minibrots_below_1e_32),
        cmocka_unit_test(test_named_formulas_deep),
        cmocka_unit_test(test_a_jump_through_a_deep_view),
        cmocka_unit_test(test_the_escape_radius_is_a_sharp_edge),
        cmocka_unit_test(test_no_false_disc_at_a_pole_or_a_repelling_point),
        cmocka_unit_test(test_what_cannot_go_deeper_is_refused),
        cmocka_unit_test(test_every_named_formula_draws_a_picture),
        cmocka_unit_test(test_elementary_functions_against_long_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
