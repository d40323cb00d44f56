/* Numbers and options: as typed, as printed, and back. */
#include "support/support.h"

#include "scene/options.h"
#include "scene/parse.h"
#include "scene/presets.h"
#include "scene/scene_args.h"
#include "scene/scene_diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void test_complex_numbers_as_people_write_them(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-0.8,0.156", "-0.8,0.156"},
        {"-0.8+0.156i", "-0.8,0.156"},
        {" -0.8 + 0.156j ", "-0.8,0.156"},
        {"(-0.8, 0.156)", "-0.8,0.156"},
        {"(-0.8+0.156j)", "-0.8,0.156"},
        {"\u22120.8\u00a0+ .156*I", "-0.8,0.156"},
        {"0.156i-8e-1", "-0.8,0.156"},
        {"i", "0,1"},
        {"-i", "0,-1"},
        {"1-i", "1,-1"},
        {"0.25", "0.25,0"},
        {"1e-5+2E+2i", "0.00001,200"},
        {"-0.0,+1.3e-60", "0,1.3e-60"},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Point point;
        point_init(&point);
        Error error;
        assert_works(parse_point(&point, cases[index][0], &error));
        Text text = {0};
        point_print(&text, &point);
        assert_string_equal(text.chars, cases[index][1]);
        text_free(&text);
        point_destroy(&point);
    }
}

static void test_bad_values_are_refused_and_change_nothing(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"center", "", "RE,IM"},
        {"center", "-0,8,0,156", "not a complex number"},
        {"center", "1+2", "not a complex number"},
        {"center", "i+i", "not a complex number"},
        {"center", "(1,2", "not a complex number"},
        {"center", "1 2", "not a complex number"},
        {"julia", "nan", "not a number"},
        {"julia", "1e7", "out of range"},
        {"iterations", "0", "1 to 1e18"},
        {"iterations", "-1", "1 to 1e18"},
        {"iterations", "", "1 to 1e18"},
        {"iterations", "1e99", "1 to 1e18"},
        {"iterations", "1000000000000000001", "1 to 1e18"},
        {"iterations", "1.5", "not whole"},
        {"iterations", "10,000", "separator"},
        {"size", "0x0", "1 to 131072"},
        {"size", "131073x1", "1 to 131072"},
        {"size", "99999999999999999999x1", "1 to 131072"},
        {"size", "640", "WIDTHxHEIGHT"},
        {"zoom", "0", "1e-3 to 1e1000000"},
        {"zoom", "-2", "1e-3 to 1e1000000"},
        {"zoom", "nan", "1e-3 to 1e1000000"},
        {"zoom", "inf", "1e-3 to 1e1000000"},
        {"zoom", "1e999999999", "1e-3 to 1e1000000"},
        {"zoom", "1e1000001", "1e-3 to 1e1000000"},
        {"zoom", "1,5", "point for decimals"},
        {"escape-radius", "0", "from 1e-09"},
        {"precision", "f16", "auto, f32, f64"},
        {"formula", "z^3+$", "column 5"},
        {"palette", "no-such", "aurora"},
    };
    Scene scene = scene_of("--zoom=3");
    Scene before = scene_of("--zoom=3");
    for (int index = 0; index < LENGTH(cases); index++) {
        Error error;
        assert_refused(option_apply(option_find(SCENE_OPTIONS, cases[index][0]), &scene,
                                    cases[index][1], &error),
                       cases[index][2]);
        assert_non_null(strstr(error.message, cases[index][0]));
        assert_int_equal(scene_diff(&scene, &before), 0);
    }
    scene_destroy(&scene);
    scene_destroy(&before);
}

static void test_the_limit_on_digits(void **state)
{
    (void)state;
    char *digits = calloc(MAX_DIGITS + 3, 1);
    memset(digits, '7', MAX_DIGITS + 1);
    digits[0] = '.';
    Point point;
    point_init(&point);
    Error error;
    assert_works(parse_point(&point, digits, &error));
    assert_near(decimal_to_double(&point.re), 7.0 / 9, 1e-15);
    digits[MAX_DIGITS + 1] = '7';
    assert_refused(parse_point(&point, digits, &error), "2500000 digits");
    point_destroy(&point);
    free(digits);
}

static void test_a_long_number_is_shown_by_its_ends(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        /* what comes before and after 1000 nines, and how that is shown to 1003 digits */
        {"0.12", "349", "0.129999", "99993"},
        {"-0.12", "351", "-0.129999", "99994"},
        {"1.2", "96", "1.3", "1.3"},
        {"7.2", "1e-500", "7.29999", "99991e-500"},
    };
    char nines[1001] = {0};
    memset(nines, '9', 1000);
    for (int index = 0; index < LENGTH(cases); index++) {
        Text typed = {0}, shown = {0};
        text_add(&typed, "%s%s%s", cases[index][0], nines, cases[index][1]);
        Decimal number;
        decimal_init(&number);
        Error error;
        assert_works(parse_decimal(&number, typed.chars, &error));
        decimal_print_short(&shown, &number, 1003);
        assert_true(shown.length < 80);
        assert_memory_equal(shown.chars, cases[index][2], strlen(cases[index][2]));
        assert_true(string_ends_with(shown.chars, cases[index][3]));
        decimal_destroy(&number);
        text_free(&typed);
        text_free(&shown);
    }
}

static void test_printed_scenes_read_back_the_same(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        Scene scene = scene_of("%s --rotate=%.17g --density=%.17g --palette=%s --colouring=%s",
                               round % 2 ? "--mandelbrot" : "--julia=0.3,-1e-70",
                               random_fraction(&seed) * 720 - 360, random_fraction(&seed) + 0.01,
                               round % 3 ? "moss" : "#102030,#ffeedd", COLOURING_NAMES[round % 4]);
        for (int hop = 0; hop < 3; hop++) {
            view_set_depth(&scene.view, pow(random_fraction(&seed), 4) * 5000 - 9);
            view_point_at(&scene.view,
                          (Offset){random_fraction(&seed) - 0.5, random_fraction(&seed) - 0.5},
                          &scene.view.center);
        }
        Text words = {0};
        scene_args_print(&words, &scene);
        Scene read = scene_of("%s", words.chars);
        assert_int_equal(scene_diff(&scene, &read), 0);
        text_free(&words);
        scene_destroy(&read);
        scene_destroy(&scene);
    }
}

static void test_zooms_print_as_they_were_given(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"1.37e12", "1.37e12", "1.37e12"},      {"3e-2", "0.03", "0.03"},
        {"1.00e014", "1e14", "1e14"},           {"1234.56", "1234.56", "1230"},
        {"9.999e5294", "9.999e5294", "1e5295"},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Scene scene = scene_of("--zoom=%s", cases[index][0]);
        Text whole = {0};
        Text brief = {0};
        decimal_print(&whole, &scene.view.zoom);
        decimal_print_short(&brief, &scene.view.zoom, 3);
        assert_string_equal(whole.chars, cases[index][1]);
        assert_string_equal(brief.chars, cases[index][2]);
        text_free(&whole);
        text_free(&brief);
        scene_destroy(&scene);
    }
}

static void test_a_line_applies_whole_or_not_at_all(void **state)
{
    (void)state;
    Scene scene = scene_of("C = 0.25 + 0.5i --zoom '12' --Limit: 77");
    Scene expected = scene_of("--julia=0.25,0.5 --zoom=12 --iterations=77");
    Error error;
    assert_refused(scene_args_apply(&scene, "--zoom=5 --colour=red", &error),
                   "'colour' is not an option");
    assert_int_equal(scene_diff(&scene, &expected), 0);
    scene_destroy(&scene);
    scene_destroy(&expected);
}

static void test_every_preset_loads(void **state)
{
    (void)state;
    const char *const lists[] = {GALLERY, BENCH_SCENES};
    for (int which = 0; which < LENGTH(lists); which++) {
        int count = 0;
        for (Preset entry; preset_at(lists[which], count, &entry); count++) {
            Scene scene = scene_of("--zoom=1");
            Error error;
            assert_works(preset_load(lists[which], entry.name, &scene, &error));
            scene_destroy(&scene);
        }
        assert_true(count >= 12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_complex_numbers_as_people_write_them),
        cmocka_unit_test(test_bad_values_are_refused_and_change_nothing),
        cmocka_unit_test(test_the_limit_on_digits),
        cmocka_unit_test(test_a_long_number_is_shown_by_its_ends),
        cmocka_unit_test(test_printed_scenes_read_back_the_same),
        cmocka_unit_test(test_zooms_print_as_they_were_given),
        cmocka_unit_test(test_a_line_applies_whole_or_not_at_all),
        cmocka_unit_test(test_every_preset_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
