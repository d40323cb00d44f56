/* The options that go with a formula: --param, --start and --tolerance. */
#include "support/support.h"

#include "cli/arguments.h"
#include "io/scene_json.h"
#include "scene/scene_args.h"
#include "video/camera_path.h"
#include "video/film.h"

#include <string.h>

static void assert_parameter(const View *view, const char *name, double re, double im)
{
    const Point *value = view_parameter(view, name);
    assert_non_null(value);
    assert_near(decimal_to_double(&value->re), re, 1e-9);
    assert_near(decimal_to_double(&value->im), im, 1e-9);
}

static void test_parameters_are_sorted_replaced_and_printed_one_by_one(void **state)
{
    (void)state;
    Scene scene = scene_of("--param=Zeta=1 --param b_2 = (1, 2) --param=a=i --param=ZETA=1e-400");
    assert_int_equal(scene.view.parameter_count, 3);
    assert_parameter(&scene.view, "B_2", 1, 2);
    assert_null(view_parameter(&scene.view, "b"));
    Text line = {0};
    scene_args_print(&line, &scene);
    assert_non_null(strstr(line.chars, " --param=a=0,1 --param=b_2=1,2 --param=zeta=1e-400,0 "));
    Error error;
    assert_works(scene_args_apply(&scene, "param none --param=k=2", &error));
    assert_int_equal(scene.view.parameter_count, 1);
    text_free(&line);
    scene_destroy(&scene);
}

static void test_the_command_line_keeps_every_parameter(void **state)
{
    (void)state;
    CliArgs args;
    Error error;
    char *words[] = {"juliascope",  "render",       "--param",           "b=1",
                     "--param=a=2", "--param=b=3i", "--formula=a*z^2+b", NULL};
    assert_works(cli_args_parse(&args, LENGTH(words) - 1, words, &error));
    assert_parameter(&args.scene.view, "a", 2, 0);
    assert_parameter(&args.scene.view, "b", 0, 3);

    Scene file;
    scene_init(&file);
    char json[] = "{\"param\": [\"a=7\", \"k=8;m=9\", \"n=1,1\"]}";
    assert_works(scene_json_read(&(Import){.scene = &file}, json, &error));
    assert_works(cli_args_override(&args, &file, &error));
    assert_int_equal(file.view.parameter_count, 5);
    assert_parameter(&file.view, "a", 2, 0);
    assert_parameter(&file.view, "m", 9, 0);
    scene_destroy(&file);
    cli_args_destroy(&args);
    words[LENGTH(words) - 2] = "--formula=a*z^2";
    assert_refused(cli_args_parse(&args, LENGTH(words) - 1, words, &error), "does not name 'b'");
    cli_args_destroy(&args);
}

static void test_bad_values_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"param a", "NAME=VALUE"},        {"--param==1", "not a name"},
        {"param 2a=1", "not a name"},     {"param _a=1", "not a name"},
        {"param a-b=1", "not a name"},    {"param abcdefghijklmnop=1", "15"},
        {"param a=1;b=x", "RE,IM"},       {"start ", "expression"},
        {"tolerance 1e-13", "1e-12"},     {"tolerance 1e-999", "out of range"},
        {"tolerance -1", "out of range"},
    };
    Scene scene = scene_of("--param=abcdefghijklmno=1");
    Error error;
    for (int index = 0; index < LENGTH(cases); index++)
        assert_refused(scene_args_apply(&scene, cases[index][0], &error), cases[index][1]);
    const Option *param = option_find(SCENE_OPTIONS, "param");
    for (int count = 1; count < MAX_PARAMETERS; count++)
        assert_works(
            option_parse(param, &scene, (char[]){(char)('z' - count), '=', '1', 0}, &error));
    assert_refused(option_parse(param, &scene, "y=2;z=1", &error), "too many");
    assert_parameter(&scene.view, "y", 1, 0);
    assert_works(option_parse(param, &scene, "y=2", &error));

    char start[MAX_START_BYTES + 2] = {0};
    memset(start, 'c', MAX_START_BYTES);
    assert_works(option_parse(option_find(SCENE_OPTIONS, "start"), &scene, start, &error));
    start[MAX_START_BYTES] = 'c';
    assert_refused(option_parse(option_find(SCENE_OPTIONS, "start"), &scene, start, &error),
                   "1024");
    scene_destroy(&scene);
}

static void test_a_start_is_kept_as_an_expression(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0.5,-2", "0.5-2i"},       {"(-1, 0)", "-1+0i"}, {"' c / 2 '", "c / 2"},
        {"pow(c, 2)", "pow(c, 2)"}, {"AUTO", ""},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Scene scene = scene_of("--start=1 --start=%s", cases[index][0]);
        assert_string_equal(scene.view.start, cases[index][1]);
        scene_destroy(&scene);
    }
}

static void test_each_is_part_of_the_formula(void **state)
{
    (void)state;
    static const char *const changes[] = {"--param=a=2", "--param=b=1", "--start=0",
                                          "--tolerance=0"};
    Scene plain = scene_of("--mandelbrot --param=a=1");
    for (int index = 0; index < LENGTH(changes); index++) {
        Scene scene = scene_of("--mandelbrot --param=a=1 %s", changes[index]);
        assert_false(view_same_set(&scene.view, &plain.view));
        assert_int_not_equal(scene_checksum(&scene), scene_checksum(&plain));
        Timeline timeline;
        timeline_of_flight(&timeline, &plain.view, &scene, (Move){.seconds = 1});
        Film film = {.timeline = &timeline, .frames_name = "frames", .fps = 2};
        Error error;
        if (index == 0)
            assert_works(film_check(&film, &scene, &error));
        else
            assert_refused(film_check(&film, &scene, &error), "two formulas");
        timeline_destroy(&timeline);
        View julia, back;
        view_init(&julia);
        view_init(&back);
        view_of_julia(&julia, &scene.view, &scene.view.center);
        view_of_parameter(&back, &julia);
        assert_true(view_same_formula(&back, &scene.view));
        view_destroy(&julia);
        view_destroy(&back);
        scene_destroy(&scene);
    }
    scene_destroy(&plain);
}

static void test_a_film_moves_the_parameters(void **state)
{
    (void)state;
    static const char *const planes[] = {"--mandelbrot", "--julia=i"};
    for (int index = 0; index < LENGTH(planes); index++) {
        Scene from = scene_of("%s --param=a=1 --param=b=0.1", planes[index]);
        Scene to = scene_of("%s --param=a=2,4 --param=b=0.1", planes[index]);
        CameraPath path;
        camera_path_init(&path, &from.view, &to.view, PATH_AUTO);
        camera_path_view(&path, 0.25, &from.view);
        assert_parameter(&from.view, "a", 1.25, 1);
        assert_parameter(&from.view, "b", 0.1, 0);
        camera_path_destroy(&path);
        scene_destroy(&from);
        scene_destroy(&to);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_parameters_are_sorted_replaced_and_printed_one_by_one),
        cmocka_unit_test(test_the_command_line_keeps_every_parameter),
        cmocka_unit_test(test_bad_values_are_refused_with_the_cause),
        cmocka_unit_test(test_a_start_is_kept_as_an_expression),
        cmocka_unit_test(test_each_is_part_of_the_formula),
        cmocka_unit_test(test_a_film_moves_the_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
