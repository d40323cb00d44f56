/* What must hold for every row of the option tables. A new row is tested without a change here,
 * unless its type has neither a range nor choices: that needs a line in EXAMPLES.
 * test_commands.py checks that docs/commands.md names every row. */
#include "support/support.h"

#include "cli/arguments.h"
#include "cli/settings.h"
#include "io/scene_json.h"
#include "scene/formula_types.h"
#include "scene/look_types.h"
#include "scene/option_help.h"
#include "scene/scene_args.h"
#include "scene/scene_diff.h"
#include "scene/scene_types.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const OptionType *type;
    const char *value;
} EXAMPLES[] = {
    {&OPTION_JULIA, "0.25,0.5"},     {&OPTION_FORMULA, "sin(z)+c"},
    {&OPTION_POINT, "0.125,-1e-70"}, {&OPTION_PARAMETERS, "b=0.125,-1e-70;A_1=i"},
    {&OPTION_START, "sqrt(C) / 2"},  {&OPTION_LOOK, "silk"},
    {&OPTION_LAYER, "trap light=5"}, {&OPTION_COLOUR_LOCK, "on"},
};

typedef void RowCheck(const Option *option, void *owner);

/* Gives each row an owner that has its defaults. */
static void check_every_row(RowCheck *check)
{
    for (int table = 0; table < TABLE_COUNT; table++) {
        for (const Option *option = OPTION_TABLES[table]; option->name; option++) {
            CliArgs args;
            Error error;
            assert_works(
                cli_args_parse(&args, 2, (char *[]){"juliascope", "render", NULL}, &error));
            check(option, table == TABLE_SCENE ? (void *)&args.scene : &args);
            cli_args_destroy(&args);
        }
    }
}

static void assert_prints(const Option *option, const void *owner, const char *expected)
{
    Text text = {0};
    assert_true(option_print(option, owner, &text));
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
}

static void check_names(const Option *option, void *owner)
{
    (void)owner;
    const char *const names[] = {option->name, option->spelling};
    for (int index = 0; index < LENGTH(names) && names[index]; index++) {
        const Option *in_scene = option_find(SCENE_OPTIONS, names[index]);
        const Option *in_settings = option_find(SETTINGS, names[index]);
        assert_ptr_equal(option->commands ? in_settings : in_scene, option);
        assert_null(option->commands ? in_scene : in_settings);
    }
    assert_true(!option->excludes || option_find(SCENE_OPTIONS, option->excludes));
}

static void test_each_name_means_one_row(void **state)
{
    (void)state;
    check_every_row(check_names);
}

static void check_default(const Option *option, void *owner)
{
    Error error;
    Text before = {0};
    bool applies = option_print(option, owner, &before);
    assert_true(!option->omit_default || option_omits(option, &before));
    if (applies && (option->initial || !option->commands)) {
        assert_works(option_parse(option, owner, text_string(&before), &error));
        assert_prints(option, owner, text_string(&before));
    }
    if (option->initial) {
        assert_works(option_parse(option, owner, option->initial, &error));
        assert_prints(option, owner, text_string(&before));
    }
    if (option->viewer_initial)
        assert_works(option_parse(option, owner, option->viewer_initial, &error));
    text_free(&before);
}

static void test_defaults_are_set_and_read_back(void **state)
{
    (void)state;
    check_every_row(check_default);
}

/* A value that is at `limit`, in the units of the row's range. */
static Text value_at(const Option *option, double limit)
{
    Text text = {0};
    option->type->print_limit(&text, limit);
    if (option->type->separator) {
        text_add(&text, "%s", option->type->separator);
        option->type->print_limit(&text, limit);
    }
    return text;
}

static void check_range(const Option *option, void *owner)
{
    if (!option->type->print_limit)
        return;
    assert_true(option->min < option->max);
    assert_true(option->scale != SCALE_LOG || option->min > 0 || option->type == &OPTION_ZOOM);
    for (int side = -1; side <= 1; side += 2) {
        double limit = side < 0 ? option->min : option->max;
        double step = option->type->print_limit == option_print_real_limit
                          ? fabs(limit) * 1e-12 + 1e-300
                          : fmax(1, limit * 1e-15);
        Text inside = value_at(option, limit);
        Text outside = value_at(option, limit + side * step);
        Error error;
        assert_works(option_apply(option, owner, inside.chars, &error));
        Text held = {0};
        assert_true(option_print(option, owner, &held));
        assert_refused(option_apply(option, owner, outside.chars, &error), option->name);
        assert_prints(option, owner, held.chars);
        text_free(&held);
        text_free(&inside);
        text_free(&outside);
    }
}

static void test_a_range_takes_its_ends_and_nothing_beyond(void **state)
{
    (void)state;
    check_every_row(check_range);
}

static void check_choices(const Option *option, void *owner)
{
    Error error;
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        assert_works(option_apply(option, owner, *choice, &error));
        if (option->type->print)
            assert_prints(option, owner, *choice);
        assert_refused(option_apply(option, owner, "no such choice", &error), *choice);
    }
}

static void test_choices_read_back_and_a_refusal_lists_them(void **state)
{
    (void)state;
    check_every_row(check_choices);
}

static void check_help(const Option *option, void *owner)
{
    (void)owner;
    Text usage = {0};
    Text help = {0};
    option_add_usage(&usage, option);
    option_add_help(&help, option);
    const char *name = strstr(usage.chars, "--");
    assert_memory_equal(name + 2, option->name, strlen(option->name));
    assert_int_equal(strchr(name, ' ') == NULL, option->type->is_flag);
    assert_in_range(help.length, 1, 70); /* so that a line fits in 100 columns */
    assert_null(strpbrk(help.chars, "{}"));
    assert_null(strstr(help.chars, "(null)"));
    bool taken = false;
    for (int command = 0; command < COMMAND_COUNT; command++)
        taken |= command_takes((Command)command, option);
    assert_true(taken);
    text_free(&usage);
    text_free(&help);
}

static void test_every_row_has_a_line_of_help(void **state)
{
    (void)state;
    check_every_row(check_help);
}

static void test_help_follows_the_row(void **state)
{
    (void)state;
    Option option = *option_find(SCENE_OPTIONS, "escape-radius");
    option.min = 0.5;
    option.max = 1e30;
    option.initial = "4";
    Text help = {0};
    option_add_help(&help, &option);
    assert_string_equal(help.chars, "From 0.5 to 1e30 (default 4, or the formula's own)");
    text_free(&help);
}

/* A scene in which this one option is not at its default. */
static Scene changed_scene(const Option *option)
{
    Scene scene;
    scene_init(&scene);
    Text value = option->type->print_limit ? value_at(option, option->max) : (Text){0};
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        if (value.length == 0 && strcmp(*choice, option->initial) != 0)
            text_add(&value, "%s", *choice);
    }
    for (int index = 0; index < LENGTH(EXAMPLES); index++) {
        if (EXAMPLES[index].type == option->type)
            text_add(&value, "%s", EXAMPLES[index].value);
    }
    if (option->type == &OPTION_GRADE)
        text_add(&value, "%016" PRIx64 "/100/5/0.5/2.5/./-3/0.5,1", scene_checksum(&scene));
    Error error;
    assert_works(option_apply(option, &scene, text_string(&value), &error));
    text_free(&value);
    return scene;
}

static void test_a_change_invalidates_what_its_row_says(void **state)
{
    (void)state;
    Scene plain;
    scene_init(&plain);
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        Scene changed = changed_scene(option);
        unsigned own = option->invalidates;
        unsigned implied = own == CHANGE_SET         ? CHANGE_REFERENCE | CHANGE_COUNTS
                           : own == CHANGE_REFERENCE ? CHANGE_COUNTS
                                                     : 0;
        assert_int_not_equal(own, 0);
        assert_int_equal(own == CHANGE_COLOURS, option->group == GROUP_LOOK);
        assert_int_equal(scene_diff(&plain, &changed), own | implied);
        assert_int_equal(scene_diff(&changed, &plain), own | implied);
        Scene copy;
        scene_init(&copy);
        scene_copy(&copy, &changed);
        assert_int_equal(scene_diff(&copy, &changed), 0);
        scene_destroy(&copy);
        scene_destroy(&changed);
    }
    scene_destroy(&plain);
}

static void test_a_kernel_is_another_set_and_an_unused_constant_is_not(void **state)
{
    (void)state;
    Scene a = scene_of("--julia=i --mandelbrot");
    Scene b = scene_of("--mandelbrot");
    assert_int_equal(scene_diff(&a, &b), 0);
    scene_set_kernel(&a, "one");
    assert_int_equal(scene_diff(&a, &b), CHANGE_SET | CHANGE_REFERENCE | CHANGE_COUNTS);
    scene_set_kernel(&b, "two");
    assert_int_equal(scene_diff(&a, &b), CHANGE_SET | CHANGE_REFERENCE | CHANGE_COUNTS);
    scene_set_kernel(&b, "one");
    assert_int_equal(scene_diff(&a, &b), 0);
    scene_destroy(&a);
    scene_destroy(&b);
}

static void test_a_change_survives_json_and_the_printed_line(void **state)
{
    (void)state;
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        Scene changed = changed_scene(option);
        Error error;
        char *json = scene_json_print(&changed, NULL, &error);
        Scene read;
        scene_init(&read);
        Import import = {.scene = &read};
        assert_works(json && scene_json_read(&import, json, &error));
        assert_int_equal(import.ignored.length, 0);
        assert_int_equal(scene_diff(&changed, &read), 0);
        Text line = {0};
        scene_args_print(&line, &changed);
        Scene typed = scene_of("%s", line.chars);
        assert_int_equal(scene_diff(&changed, &typed), 0);
        text_free(&line);
        free(json);
        scene_destroy(&typed);
        scene_destroy(&read);
        scene_destroy(&changed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_name_means_one_row),
        cmocka_unit_test(test_defaults_are_set_and_read_back),
        cmocka_unit_test(test_a_range_takes_its_ends_and_nothing_beyond),
        cmocka_unit_test(test_choices_read_back_and_a_refusal_lists_them),
        cmocka_unit_test(test_every_row_has_a_line_of_help),
        cmocka_unit_test(test_help_follows_the_row),
        cmocka_unit_test(test_a_change_invalidates_what_its_row_says),
        cmocka_unit_test(test_a_kernel_is_another_set_and_an_unused_constant_is_not),
        cmocka_unit_test(test_a_change_survives_json_and_the_printed_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
