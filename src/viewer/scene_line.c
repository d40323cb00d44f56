#include "viewer/scene_line.h"

#include "base/ascii.h"
#include "base/log.h"
#include "base/memory.h"
#include "deep/blank_julia.h"
#include "deep/start.h"
#include "io/import/kfr.h"
#include "io/scene_file.h"
#include "scene/options.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <stdlib.h>
#include <string.h>

/* A view of one formula means nothing in another, so it is reset unless the line names one. */
static void frame_new_formula(Scene *scene, const View *before, const char *line)
{
    View *view = &scene->view;
    if (!scene_args_have(line, "escape-radius"))
        scene_suit_formula(scene, &before->formula);
    if (formula_equal(&view->formula, &before->formula) || scene_args_have(line, "center") ||
        scene_args_have(line, "zoom"))
        return;
    if (!scene_args_have(line, "start"))
        view->start[0] = '\0';
    bool plane_is_free = view->julia == before->julia && point_equal(&view->c, &before->c) &&
                         !scene_args_have(line, "mandelbrot");
    if (plane_is_free)
        view_open_formula(view);
    view_go_home(view);
    if (plane_is_free)
        view_avoid_blank_julia(view, scene->escape_radius);
}

/* A copied view leaves out what is at its default, so that must not be kept from the view before.
 */
static void reset_omitted(Scene *scene, const char *line)
{
    View *view = &scene->view;
    if (!scene_args_have(line, "center") || !scene_args_have(line, "zoom"))
        return;
    view->stretch = 1;
    view->stretch_angle = 0;
    if (!scene_args_have(line, "formula"))
        return;
    view_clear_parameters(view);
    bool has_look = scene_args_have(line, "palette");
    Error none; /* a default is valid */
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        if (option->omit_default && (has_look || option->group == GROUP_FRACTAL))
            option_parse(option, scene, option->initial, &none);
    }
}

/* Kalles Fraktaler's users pass a place on as the lines of a .kfr file, or only its first three. */
static bool paste_location(LiveScene *live, const char *lines, Error *error)
{
    Scene pasted;
    scene_init(&pasted);
    char *text = xstrdup(lines);
    Import import = {.scene = &pasted};
    bool ok = kfr_read(&import, text, error);
    Scene scene = live_scene_target(live); /* borrows the numbers of both */
    scene.view = pasted.view;
    scene.escape_radius = pasted.escape_radius;
    scene.iterations = ascii_case_contains(lines, "Iterations:") ? pasted.iterations : AUTOMATIC;
    scene.look = ascii_case_contains(lines, "Colors:") ? pasted.look : scene.look;
    if (ok)
        live_scene_go_to(live, &scene);
    if (ok && import.ignored.length > 0)
        log_message(LOG_WARNING, "ignored %s", import.ignored.chars);
    text_free(&import.ignored);
    free(text);
    scene_destroy(&pasted);
    return ok;
}

/* An option has a space or = after its name, and a number has no z. */
static bool is_formula(const char *line)
{
    size_t word = strspn(line, "abcdefghijklmnopqrstuvwxyz");
    return strchr(line, 'z') && !strstr(line, "--") && line[word] && strchr("^*/+(", line[word]);
}

bool scene_line_apply(LiveScene *live, const char *line, Error *error)
{
    static const char gallery[] = "gallery ";
    if (ascii_case_starts_with(line, gallery))
        return scene_visit_gallery(live, line + strlen(gallery), error);
    if (ascii_case_contains(line, "Re:") && ascii_case_contains(line, "Im:"))
        return paste_location(live, line, error);
    /* A whole command may be pasted, and a bare number is a centre. */
    const char *options = strstr(line, "juliascope") ? strstr(line, " --") : NULL;
    line = options ? options : line + strspn(line, " \t\r\n");
    bool bare = !ascii_is_alpha(line[0]) && strncmp(line + (options != NULL), "--", 2) != 0;
    Text words = {0};
    text_add(&words, "%s%s", is_formula(line) ? "formula=" : bare ? "center=" : "", line);
    Scene scene;
    scene_init(&scene);
    Scene target = live_scene_target(live);
    scene_copy(&scene, &target);
    reset_omitted(&scene, words.chars);
    bool ok = scene_args_apply(&scene, words.chars, error);
    if (ok)
        frame_new_formula(&scene, &target.view, words.chars);
    ok = ok && dynamics_check(&scene.view, error);
    if (ok)
        live_scene_go_to(live, &scene);
    scene_destroy(&scene);
    text_free(&words);
    return ok;
}

static bool load_file(Scene *scene, const char *path, const char *entry, Error *error)
{
    static const char *const gradients[] = {".ugr", ".ggr", ".map", ".kfp", NULL};
    for (const char *const *ending = gradients; *ending; ending++) {
        if (!string_ends_with(path, *ending))
            continue;
        Text source = {0};
        text_add(&source, "%s%s%s", path, entry ? ":" : "", entry ? entry : "");
        bool ok = palette_load(&scene->look.palette, source.chars, error);
        text_free(&source);
        return ok;
    }
    if (string_ends_with(path, ".look"))
        return look_load(&scene->look, path, true, error);
    int samples = scene->samples;
    bool ok =
        scene_file_load(scene, path, entry, error) &&
        (!scene->kernel ||
         REFUSE(error, "it carries a CUDA kernel; start the viewer with --kernel and this file")) &&
        dynamics_check(&scene->view, error);
    scene->samples = samples;
    return ok;
}

static bool go_to_loaded(LiveScene *live, const char *gallery, const char *path, const char *entry,
                         Error *error)
{
    Scene scene;
    scene_init(&scene);
    Scene target = live_scene_target(live);
    target.kernel = NULL;
    scene_copy(&scene, &target);
    bool ok =
        path ? load_file(&scene, path, entry, error) : preset_load(GALLERY, gallery, &scene, error);
    if (ok) {
        scene_resize(&scene, target.width, target.height);
        live_scene_go_to(live, &scene);
    }
    scene_destroy(&scene);
    return ok;
}

bool scene_visit_gallery(LiveScene *live, const char *name, Error *error)
{
    return go_to_loaded(live, name, NULL, NULL, error);
}

bool scene_open_file(LiveScene *live, const char *path, const char *entry, Error *error)
{
    return go_to_loaded(live, NULL, path, entry, error);
}

bool scene_open_formula(Scene *scene, const char *name, Error *error)
{
    View *view = &scene->view;
    Formula before = view->formula;
    if (!formula_parse(&view->formula, name, error))
        return false;
    view_clear_parameters(view);
    view->start[0] = '\0';
    view->tolerance = AUTOMATIC_TOLERANCE;
    view->julia = false;
    view_open_formula(view);
    view_go_home(view);
    scene_suit_formula(scene, &before);
    return true;
}

static void keep_named_parameters(View *view, const View *before)
{
    ParameterList list = dynamics_parameters(view);
    view_clear_parameters(view);
    Point one;
    point_init(&one);
    decimal_set(&one.re, 1, 0);
    for (int index = 0; index < list.count; index++) {
        const Point *old = view_parameter(before, list.names[index]);
        if (old || !list.defaults[index][0])
            view_set_parameter(view, list.names[index], old ? old : &one);
    }
    point_destroy(&one);
}

/* Any unknown name becomes a parameter, so a slip such as x^2+c would draw a blank. */
static bool check_typed(const View *view, Error *error)
{
    Dynamics dynamics = {0};
    bool ok = view_is_quadratic(view) ||
              (dynamics_open(&dynamics, view, error) &&
               (dynamics.program->uses & USES_Z || dynamics.program->traits.has_w ||
                REFUSE(error, "it has no z; write it as in z^2+c or sin(z)+c")));
    dynamics_close(&dynamics);
    return ok;
}

bool scene_retype_formula(Scene *scene, const char *text, Error *error)
{
    View before;
    view_init(&before);
    view_copy(&before, &scene->view);
    bool ok = formula_parse(&scene->view.formula, text, error);
    if (ok) {
        keep_named_parameters(&scene->view, &before);
        frame_new_formula(scene, &before, "");
    }
    view_destroy(&before);
    return ok && check_typed(&scene->view, error);
}
