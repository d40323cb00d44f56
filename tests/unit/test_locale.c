/* The libraries read and write the same text in any locale. German has a decimal comma, Turkish a
 * dotless i too, and in the 8-bit character sets of both, bytes above 127 are letters. */
#include "support/support.h"

#include "base/process.h"
#include "deep/start.h"
#include "formula/emit.h"
#include "io/import/kfr.h"
#include "io/import/par.h"
#include "io/import/xpf.h"
#include "io/kfr_writer.h"
#include "io/scene_json.h"
#include "scene/scene_args.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static char folder[] = "/tmp/juliascope-locales-XXXXXX";

static bool run(const char *const *arguments)
{
    Process process;
    Error error;
    return process_start(&process, arguments, PROCESS_WRITE, &error) &&
           process_finish(&process, &error);
}

/* Few systems have these locales installed, so they are compiled into a folder of our own. */
static int make_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? setenv("LOCPATH", folder, 1) : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    return run((const char *[]){"rm", "-r", folder, NULL}) ? 0 : -1;
}

static void add_scene(Text *results, Scene *scene)
{
    Error error;
    char *json = scene_json_print(scene, NULL, &error);
    text_add(results, "%s %" PRIx64, json, scene_checksum(scene));
    scene_args_print(results, scene);
    kfr_print(results, scene, 100);
    Dynamics dynamics;
    assert_works(dynamics_open(&dynamics, &scene->view, &error));
    emit_tape(results, &dynamics.program->direct[0][1], false);
    for (int index = 0; index < dynamics.program->uniform_count; index++)
        text_add_double(results, dynamics.program->uniforms[index]);
    MPFR_DECL_INIT(symbol, 64);
    for (int index = 0; index < 2 * dynamics.program->parsed.symbol_count; index++) {
        dynamics_symbol(&dynamics, index, symbol);
        text_add_double(results, mpfr_get_d(symbol, MPFR_RNDN));
    }
    dynamics_close(&dynamics);
    free(json);
    scene_destroy(scene);
}

static void add_file(Text *results, Reader *read, const char *contents)
{
    Text text = {0};
    text_add(&text, "%s", contents);
    Scene scene = scene_of("--zoom=1");
    Import import = {.scene = &scene};
    Error error;
    assert_works(read(&import, text.chars, &error));
    text_add(results, "%s", text_string(&import.ignored));
    add_scene(results, &scene);
    text_free(&import.ignored);
    text_free(&text);
}

static Text read_and_write(void)
{
    Text results = {0};
    Scene scene = scene_of("--JULIA=0.25+0.5I --LIMIT=1.5e3 --rotate=12.345678901234567 "
                           "--COLOURING=RELIEF --formula=1.5*SIN(z)+.25e1I*PI+c --density=0.1");
    Text grade = {0};
    text_add(&grade, "grade %016" PRIx64 "/100/5/0.5/2.5/.//", scene_checksum(&scene));
    Error error;
    assert_works(scene_args_apply(&scene, grade.chars, &error));
    text_free(&grade);
    static const char *const faults[] = {"density 0", "formula z+1,5", "formula z\xe4",
                                         "palette #\xe4"};
    for (int index = 0; index < LENGTH(faults); index++) {
        assert_false(scene_args_apply(&scene, faults[index], &error));
        text_add(&results, "%s\n", error.message);
    }
    add_scene(&results, &scene);
    scene_args_add(&results, "palette", "\xe4");
    assert_true(string_ends_with("A.GIF", ".gif"));
    add_file(&results, scene_json_read,
             "{\"MANDELBROT\": true, \"LINE_WIDTH\": 2.5, \"formula\": \"BURNING SHIP\"}");
    add_file(&results, kfr_read, "Re: -0.5\nIM: 0.25\nZoom: 1.5E3\nRotateAngle: 12.5\n");
    add_file(&results, par_read, "a { TYPE=mandel center-mag=-0.5/0.25/1.5/1/12.5 MAXITER=90 }");
    add_file(&results, xpf_read, "(formula 'mandel)(VIEW -0.5 0.25 1.5 1.5)(angle 12.5)");
    return results;
}

static void check_locale(const char *name, const char *character_set)
{
    char path[sizeof folder + 16];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (!run((const char *[]){"localedef", "-i", name, "-f", character_set, path, NULL}))
        skip();
    assert_non_null(setlocale(LC_ALL, "C"));
    Text expected = read_and_write();
    assert_non_null(setlocale(LC_ALL, name));
    assert_string_equal(localeconv()->decimal_point, ",");
    Text results = read_and_write();
    assert_string_equal(results.chars, expected.chars);
    text_free(&results);
    text_free(&expected);
}

static void test_german(void **state)
{
    (void)state;
    check_locale("de_DE", "ISO-8859-1");
}

static void test_turkish(void **state)
{
    (void)state;
    check_locale("tr_TR", "ISO-8859-9");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_german),
        cmocka_unit_test(test_turkish),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
