#include "video/timeline.h"

#include "base/memory.h"
#include "base/util.h"
#include "scene/option_types.h"

#include <stdlib.h>
#include <string.h>

const char *const EASE_NAMES[] = {"none", "in", "out", "both", NULL};

#define OPTION_OWNER Move

/* clang-format off */
const Option MOVE_OPTIONS[] = {
    {"seconds", REAL(seconds, 0, 100000), .initial = "5", .slider = {0, 60},
     .help = "To get here from the key scene before; 0 cuts to it"},
    {"hold", REAL(hold, 0, 100000), .initial = "0", .slider = {0, 10},
     .help = "Seconds to stay here"},
    {"ease", CHOICE(ease, EASE_NAMES), .initial = "both",
     .help = "Whether the move gathers speed, and loses it"},
    {"path", CHOICE(path, PATH_NAMES), .initial = "auto",
     .help = "The way that a Julia set's c takes"},
    {0},
};
/* clang-format on */

Move move_usual(void)
{
    Move move = {0};
    options_set_defaults(MOVE_OPTIONS, &move);
    return move;
}

static void append(Timeline *timeline, const Scene *scene, Move move)
{
    timeline->keys =
        xrealloc(timeline->keys, (size_t)(timeline->count + 1) * sizeof *timeline->keys);
    KeyScene *key = &timeline->keys[timeline->count++];
    scene_init(&key->scene);
    scene_copy(&key->scene, scene);
    key->move = move;
}

bool timeline_add(Timeline *timeline, const Scene *scene, Move move, Error *error)
{
    if (timeline->count == MAX_KEY_SCENES)
        return REFUSE(error, "a film has at most %d key scenes", MAX_KEY_SCENES);
    append(timeline, scene, move);
    return true;
}

void timeline_remove(Timeline *timeline, int index)
{
    KeyScene *key = &timeline->keys[index];
    scene_destroy(&key->scene);
    memmove(key, key + 1, (size_t)(--timeline->count - index) * sizeof *key);
}

void timeline_destroy(Timeline *timeline)
{
    while (timeline->count > 0)
        timeline_remove(timeline, timeline->count - 1);
    free(timeline->keys);
    timeline->keys = NULL;
}

void timeline_copy(Timeline *to, const Timeline *from)
{
    timeline_destroy(to);
    to->starts_anywhere = from->starts_anywhere;
    for (int key = 0; key < from->count; key++)
        append(to, &from->keys[key].scene, from->keys[key].move);
}

/* The scene's centre stays in the middle. The film makes the whole turns of its rotation. */
static void frame_whole_set(View *start, const Scene *scene)
{
    const double set_width = 1.3; /* in heights of its home view */
    view_go_home(start);
    start->rotate = fmod(scene->view.rotate, 360);
    Offset target = view_offset_of(start, &scene->view.center);
    double heights = fmax(1 + 2 * fabs(target.y),
                          (set_width + 2 * fabs(target.x)) * scene->height / scene->width);
    point_copy(&start->center, &scene->view.center);
    view_set_depth(start, fmin(view_depth(start) - log2(heights), view_depth(&scene->view) - 1));
}

void timeline_of_flight(Timeline *timeline, const View *from, const Scene *scene, Move move)
{
    *timeline = (Timeline){.starts_anywhere = !from};
    append(timeline, scene, (Move){0});
    append(timeline, scene, move);
    if (from)
        view_copy(&timeline->keys->scene.view, from);
    else if (move.path <= PATH_STRAIGHT)
        frame_whole_set(&timeline->keys->scene.view, scene);
}

const Scene *timeline_origin(const Timeline *timeline, int key)
{
    return &timeline->keys[key > 0 && timeline->keys[key].move.seconds > 0 ? key - 1 : key].scene;
}

static bool check_move(const View *from, const View *to, int path, Error *error)
{
    if (from->julia != to->julia)
        return REFUSE(
            error,
            "no flight joins the Mandelbrot set and a Julia set; give two scenes of one kind");
    if (!formula_equal(&from->formula, &to->formula))
        return REFUSE(error, "no flight joins two formulas; give two scenes of one");
    if (!view_same_formula_but_values(from, to))
        return REFUSE(error, "no flight joins two formulas; give two scenes with the same start, "
                             "tolerance and names of parameters");
    if (path > PATH_STRAIGHT && !to->julia)
        return REFUSE(error, "a path is for the c of a Julia set");
    return path != PATH_EDGE || view_is_quadratic(to) ||
           REFUSE(error, "only z^2+c has the path edge; try loop or space");
}

bool timeline_check(const Timeline *timeline, Error *error)
{
    for (int key = 1; key < timeline->count; key++) {
        const KeyScene *to = &timeline->keys[key];
        if (!check_move(&timeline_origin(timeline, key)->view, &to->scene.view, to->move.path,
                        error))
            return timeline->count > 2 &&
                   LOCATE(error, "key scene %d, which --seconds 0 would cut to", key + 1);
    }
    return true;
}

static double seconds_to(const Timeline *timeline, int key)
{
    return key > 0 ? timeline->keys[key].move.seconds : 0;
}

double timeline_seconds(const Timeline *timeline)
{
    double seconds = 0;
    for (int key = 0; key < timeline->count; key++)
        seconds += seconds_to(timeline, key) + timeline->keys[key].move.hold;
    return seconds;
}

/* The speed changes evenly for a short while, so that a long zoom keeps one pace for the rest. */
static double eased(double time, Move move)
{
    const double max_ramp_seconds = 2;
    double ramp = fmin(max_ramp_seconds / move.seconds, 0.5);
    double first = move.ease & EASE_IN ? ramp : 0;
    double last = move.ease & EASE_OUT ? ramp : 0;
    double speed = 1 / (1 - (first + last) / 2);
    if (time < first)
        return speed * time * time / (2 * first);
    return time > 1 - last ? 1 - speed * (1 - time) * (1 - time) / (2 * last)
                           : speed * (time - first / 2);
}

Moment timeline_moment(const Timeline *timeline, double fraction)
{
    double whole = timeline_seconds(timeline);
    double start = 0;
    for (int key = 0; key < timeline->count && fraction < 1; key++) {
        Move move = timeline->keys[key].move;
        double length = seconds_to(timeline, key) / whole;
        if (fraction < start + length)
            return (Moment){key, clamp(eased((fraction - start) / length, move), 0, 1)};
        start += length + move.hold / whole;
        if (fraction < start)
            return (Moment){key, 1};
    }
    return (Moment){timeline->count - 1, 1};
}
