/* The GLUT loop. Input changes the App; a timer advances it and draws, and only a slow heartbeat
 * is left once there is nothing to do. */
#include "viewer/viewer.h"

#include "base/log.h"
#include "base/system.h"
#include "scene/scene_args.h"
#include "viewer/actions.h"
#include "viewer/app.h"
#include "viewer/input.h"
#include "viewer/keyboard.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_WINDOW_SIDE = 16384,
    HEARTBEAT_MILLISECONDS = 250, /* notices an interrupt, and a message that has expired */
    BEATS_BEFORE_TRIM = 4,        /* at rest, before freed memory goes back to the system */
};

static const double TICK_SECONDS = 1.0 / 125;
static const double PROGRESS_SECONDS = 0.2; /* between drawings while nothing else changes */

/* GLUT's callbacks take no context. */
static App app;
static struct {
    int timer; /* the serial of the one that counts: GLUT cannot cancel the others */
    bool resting, woken;
    unsigned beats; /* since it came to rest */
    double last_tick, last_draw;
    Text title;
} loop;

static void draw(void)
{
    app_draw(&app);
    loop.last_draw = clock_now();
}

static void on_display(void)
{
    draw();
    glutSwapBuffers();
}

static void update_title(void)
{
    Text title = {0};
    hud_title(&app.hud, app.busy || app_is_moving(&app), &title);
    if (strcmp(text_string(&title), text_string(&loop.title)) != 0)
        glutSetWindowTitle(text_string(&title));
    text_free(&loop.title);
    loop.title = title;
}

static void on_timer(int serial)
{
    if (serial != loop.timer || !glutGetWindow())
        return;
    if (interrupt_requested())
        glutLeaveMainLoop();
    double start = clock_now();
    app_advance(&app, loop.resting ? TICK_SECONDS : start - loop.last_tick, start + TICK_SECONDS);
    loop.last_tick = start;
    loop.woken = false;
    if (app.dirty || (app.busy && start - loop.last_draw > PROGRESS_SECONDS)) {
        draw();
        glFinish();
        app.hud.frame_seconds += (clock_now() - start - app.hud.frame_seconds) / 16;
        glutSwapBuffers();
    }
    update_title();
    loop.resting = !app.busy && !app_is_moving(&app);
    loop.beats = loop.resting ? loop.beats + 1 : 0;
    if (loop.beats == BEATS_BEFORE_TRIM)
        system_return_memory();
    double wait = fmax(start + TICK_SECONDS - clock_now(), 0);
    glutTimerFunc(loop.resting ? HEARTBEAT_MILLISECONDS : (unsigned)(wait * 1e3), on_timer,
                  ++loop.timer);
}

static void wake(void)
{
    if (loop.resting && !loop.woken)
        glutTimerFunc(0, on_timer, ++loop.timer);
    loop.woken = true;
}

static void after_input(void)
{
    app.hud.hinting = false;
    app.dirty = true;
    wake();
}

static void on_key(unsigned char key, int x, int y)
{
    input_move(&app, x, y);
    input_key(&app, key, glutGetModifiers());
    after_input();
}

static void on_special_key(int key, int x, int y)
{
    input_move(&app, x, y);
    input_key(&app, SPECIAL(key), glutGetModifiers());
    after_input();
}

static void on_wheel(int wheel, int direction, int x, int y)
{
    input_move(&app, x, y);
    if (wheel == 0)
        input_wheel(&app, direction);
    after_input();
}

static void on_button(int button, int state, int x, int y)
{
    input_move(&app, x, y);
    input_button(&app, button, state == GLUT_DOWN, glutGetModifiers());
    after_input();
}

static void on_drag(int x, int y)
{
    input_move(&app, x, y);
    wake();
}

/* No button is down, even if its release never reached us. */
static void on_hover(int x, int y)
{
    app.dirty |= app.pointer.drag != DRAG_NONE;
    app.pointer.drag = DRAG_NONE;
    if (app.ui.holds_button)
        input_button(&app, GLUT_LEFT_BUTTON, false, 0);
    on_drag(x, y);
}

static void on_entry(int state)
{
    if (state == GLUT_LEFT)
        app.pointer.inside = false;
}

/* A frame is one texture, and a texture that is too large stays black. */
static void fit_scene(int width, int height)
{
    int max_side = int_min(gl_max_side(), MAX_WINDOW_SIDE);
    app.width = int_min(int_max(width, 1), max_side);
    app.height = int_min(int_max(height, 1), max_side);
    app_lay_out(&app);
    if (int_max(width, height) <= max_side)
        return;
    glutReshapeWindow(app.width, app.height);
    Error error;
    error_set(&error, ERROR_WORK,
              "this OpenGL draws at most %d pixels a side, so the window is kept to that; use "
              "render for a larger image",
              max_side);
    notice_warn(&app.notice, &error);
}

static void on_reshape(int width, int height)
{
    fit_scene(width, height);
    app.dirty = true;
    wake();
}

static void on_close(void)
{
    app_close_graphics(&app);
}

static void print_view(void)
{
    Scene scene = app_scene_to_reopen(&app);
    Text words = {0};
    scene_args_print(&words, &scene);
    if (app.reload.path)
        scene_args_add(&words, "kernel", app.reload.path);
    puts(text_string(&words));
    fflush(stdout);
    text_free(&words);
}

bool viewer_run(const CliArgs *args, Error *error)
{
    const Scene *scene = &args->scene;
    if (int_max(scene->width, scene->height) > MAX_WINDOW_SIDE)
        return REFUSE(error, "--size: a window is at most %d a side; use render for a larger image",
                      MAX_WINDOW_SIDE);
    if (!gl_open_window(scene->width, scene->height, error))
        return false;
    bool ok = app_open(&app, args, ACTIONS, error);
    if (ok) {
        fit_scene(scene->width, scene->height);
        keyboard_attach();
        glutDisplayFunc(on_display);
        glutReshapeFunc(on_reshape);
        glutKeyboardFunc(on_key);
        glutSpecialFunc(on_special_key);
        glutMouseFunc(on_button);
        glutMouseWheelFunc(on_wheel);
        glutMotionFunc(on_drag);
        glutPassiveMotionFunc(on_hover);
        glutEntryFunc(on_entry);
        glutCloseFunc(on_close);
        app.busy = loop.resting = true;
        update_title();
        wake();
        glutMainLoop();
        if (interrupt_requested())
            log_message(LOG_INFO, "a signal has closed the window");
        print_view();
    } else {
        app_close_graphics(&app);
        glutExit();
    }
    app_close(&app);
    text_free(&loop.title);
    return ok;
}
