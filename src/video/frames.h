/* The frames of a film, each a whole scene. Each depends on the frame's number alone, and not on
 * which were drawn before it, so a film has the same bytes however it is split into shards. */
#ifndef VIDEO_FRAMES_H
#define VIDEO_FRAMES_H

#include "render/offline.h"
#include "video/camera_path.h"
#include "video/colour_keyframes.h"
#include "video/timeline.h"

/* The move to one key scene. */
typedef struct {
    CameraPath path;
    ColourKeyframes keyframes; /* has no keys if the scenes need no prepass */
} Shot;

typedef struct {
    const Timeline *timeline;
    Shot *shots; /* by key scene */
    int frame_count;
    Scene frame;   /* the one last turned to, */
    Moment moment; /* and when that is */
} Frames;

/* The timeline must have passed timeline_check, and outlive them. The size, the samples and the
 * bits are those of `format`. */
void frames_init(Frames *frames, const Timeline *timeline, const Scene *format, int frame_count);
void frames_destroy(Frames *frames);

/* Refuses a film of which any frame would be refused. */
bool frames_check(Frames *frames, const OfflineRenderer *offline, Error *error);

/* Runs the prepass of each key frame. */
bool frames_prepass(Frames *frames, OfflineRenderer *offline, Error *error);

/* These set frames->frame, with no grade. Frames count from 0, and may lie between two. */
void frames_turn_to(Frames *frames, double frame);
void frames_go_to(Frames *frames, Moment moment);

/* Gives that frame the limit and the colours that the film has chosen for it. It comes after
 * frames_prepass. */
void frames_colour(Frames *frames);

/* Likewise, and the reference orbit too. */
bool frames_grade(Frames *frames, OfflineRenderer *offline, Error *error);

/* Lets a scene on the way to that view borrow its reference orbit. */
void frames_share_orbit(Scene *scene, const View *deepest, const OfflineRenderer *offline);

#endif
