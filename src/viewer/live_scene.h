/* The scene that the user is changing. All changes pass through here, so that undo sees them.
 *
 * A step of undo begins when a change does: the scene is recorded as it was before. Whatever
 * follows without a new beginning, such as the rest of a drag or the frames of an animation,
 * belongs to that step. */
#ifndef VIEWER_LIVE_SCENE_H
#define VIEWER_LIVE_SCENE_H

#include "scene/presets.h"
#include "viewer/camera.h"
#include "viewer/history.h"

typedef struct {
    Scene shown; /* its view is the camera's shown one */
    Camera camera;
    History history;
    double last_notch;   /* of the zoom that is one step so far, by the clock */
    View parameter_view; /* that a switch of plane returns to, unless it is a Julia view */
    View constant_view;  /* of the parameter plane, centred on c as its drag or animation began */
    bool animating;      /* c goes round a small circle */
    double angle;        /* on that circle */
    bool cycling;        /* the colours */
    bool
        wants_auto_stretch; /* taken out of any view that comes in, so that undo never asks again */
    Layers named_layers;    /* those that look_name was found for */
    Preset look_name;
} LiveScene;

void live_scene_init(LiveScene *live, const Scene *scene);
void live_scene_destroy(LiveScene *live);

/* The scene that the camera is heading for. It borrows its numbers, until the next change. */
Scene live_scene_target(const LiveScene *live);

/* Empty unless the look is a named one. */
const char *live_scene_look_name(LiveScene *live);

/* Lets this much time pass. Returns whether the shown view has changed. */
bool live_scene_advance(LiveScene *live, double seconds);

/* Whether the scene changes with time. */
bool live_scene_is_moving(const LiveScene *live);

/* Begins a step, and returns the scene, in which all but the view may be changed. */
Scene *live_scene_edit(LiveScene *live);

/* Begins a step, and returns the camera, through which the view is changed. */
Camera *live_scene_move(LiveScene *live);

/* The same for a gesture, which first stops a flight where it is: the user points at what shows. */
Camera *live_scene_grab(LiveScene *live);

/* Notches about one point, with no rest between them, are one step. */
void live_scene_zoom(LiveScene *live, Offset about, int notches);

/* One step to another scene, of which it takes all but the size and the user's kernel. */
void live_scene_go_to(LiveScene *live, const Scene *scene);

/* The same within the step that has begun, and with no flight: for a control that is dragged. */
void live_scene_adjust(LiveScene *live, const Scene *scene);

/* From the parameter plane to the Julia set of the point at `at`, or from a Julia set back. */
void live_scene_switch_plane(LiveScene *live, Offset at);

/* Begins a step in which c moves, and stops its animation. The shift is then from where c was, in
 * heights of the parameter view that matches the Julia view. */
void live_scene_grab_constant(LiveScene *live);
void live_scene_shift_constant(LiveScene *live, Offset by);

/* From start to stop, each is one step. */
void live_scene_toggle_animation(LiveScene *live);
void live_scene_toggle_cycling(LiveScene *live);

/* Undoes (-1) or redoes (1) a step. Returns false if there is none. */
bool live_scene_undo_redo(LiveScene *live, int direction);

#endif
