#include "viewer/ui/prompt.h"

#include "deep/point_orbit.h"
#include "deep/start.h"
#include "scene/scene_args.h"
#include "viewer/desktop.h"
#include "viewer/keyboard.h"
#include "viewer/ui/text_box.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A view of one formula means nothing in another, so it is reset unless the line names one. */
static void frame_new_formula(Scene *scene, const View *before, const char *line)
{
    View *view = &scene->view;
    if (!strcasestr(line, "radius"))
        scene_suit_formula(scene, &before->formula);
    if (formula_equal(&view->formula, &before->formula) || strcasestr(line, "cent") ||
        strcasestr(line, "zoom"))
        return;
    if (!strcasestr(line, "start"))
        view->start[0] = '\0';
    bool plane_is_free = view->julia == before->julia && point_equal(&view->c, &before->c) &&
                         !strcasestr(line, "--mandelbrot");
    if (plane_is_free)
        view_open_formula(view);
    view_go_home(view);
    if (plane_is_free)
        point_orbit_avoid_blank(view, scene->escape_radius);
}

/* A copied view leaves out what is at its default, so that must not be kept from the view before.
 */
static void reset_omitted(View *view, const char *line)
{
    if (!strcasestr(line, "cent") || !strcasestr(line, "zoom"))
        return;
    view->stretch = 1;
    view->stretch_angle = 0;
    if (!strcasestr(line, "formula"))
        return;
    view_clear_parameters(view);
    view->start[0] = '\0';
    view->tolerance = AUTOMATIC_TOLERANCE;
}

bool prompt_apply(LiveScene *live, const char *line, Error *error)
{
    /* A whole command may be pasted, and a bare number is a centre. */
    const char *options = strstr(line, "juliascope") ? strstr(line, " --") : NULL;
    line = options ? options : line + strspn(line, " \t\r\n");
    bool bare = !isalpha((unsigned char)line[0]) && strncmp(line + (options != NULL), "--", 2) != 0;
    Text words = {0};
    text_add(&words, "%s%s", bare ? "center=" : "", line);
    Scene scene;
    scene_init(&scene);
    Scene target = live_scene_target(live);
    scene_copy(&scene, &target);
    reset_omitted(&scene.view, line);
    bool ok = scene_args_apply(&scene, text_string(&words), error);
    if (ok)
        frame_new_formula(&scene, &target.view, line);
    ok = ok && dynamics_check(&scene.view, error);
    if (ok)
        live_scene_go_to(live, &scene);
    scene_destroy(&scene);
    text_free(&words);
    return ok;
}

void prompt_close(Prompt *prompt)
{
    prompt->open = false;
    text_free(&prompt->line);
}

bool prompt_key(Prompt *prompt, unsigned char key, LiveScene *live, Error *error)
{
    Text *line = &prompt->line;
    if (key == CONTROL('v'))
        return clipboard_read(line, error);
    if (key == KEY_ENTER && line->length > 0 && !prompt_apply(live, line->chars, error))
        return false;
    if (key == KEY_ENTER || key == KEY_ESCAPE)
        prompt_close(prompt);
    else if (key == KEY_BACKSPACE && line->length > 0)
        line->chars[--line->length] = '\0';
    else if (key == CONTROL('u'))
        text_free(line);
    else if (isprint(key))
        text_add(line, "%c", key);
    return true;
}

void prompt_draw(const Prompt *prompt, const Draw2d *draw, Box area)
{
    const Text *line = &prompt->line;
    if (!prompt->open)
        return;
    int columns = (int)fmaxf(fminf(area.width / draw->cell - 8, 90), 1);
    size_t hidden = line->length > (size_t)columns ? line->length - (size_t)columns : 0;
    char visible[TEXT_BOX_COLUMNS];
    snprintf(visible, sizeof visible, "%s_", text_string(line) + hidden);
    for (char *at = visible; *at; at++)
        *at = (char)(iscntrl((unsigned char)*at) ? ' ' : *at);
    TextBox text = {0};
    text_box_add(&text, RGBA_DIM,
                 "centre -0.75+0.1i   zoom 1e9   c 0.285, 0.01   limit 5000   formula z^3+c");
    text_box_add(&text, RGBA_TEXT, "%c %-*s", hidden ? '<' : '>', columns + 1, visible);
    text_box_draw(&text, draw, area, 0.5F, 1);
}
