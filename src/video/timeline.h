/* A film as key scenes. It takes so many seconds to reach each from the one before, and may then
 * hold it. docs/posters-and-films.md gives the text. */
#ifndef VIDEO_TIMELINE_H
#define VIDEO_TIMELINE_H

#include "scene/option_row.h"
#include "scene/scene.h"
#include "video/c_path.h"

enum {
    MAX_KEY_SCENES = 256,
};

/* Bits: whether a move gathers speed, and whether it loses it. */
enum {
    EASE_NONE,
    EASE_IN,
    EASE_OUT,
    EASE_BOTH,
};

extern const char *const EASE_NAMES[];

typedef struct {
    double seconds; /* 0 cuts to it; the first key has none */
    double hold;
    int ease, path;
} Move;

/* Its owner is a Move. */
extern const Option MOVE_OPTIONS[];

typedef struct {
    Scene scene;
    Move move;
} KeyScene;

/* Zero is empty. */
typedef struct {
    KeyScene *keys;
    int count;
    bool starts_anywhere; /* nobody chose its first scene, so that need not keep its colours */
} Timeline;

/* With the defaults of MOVE_OPTIONS. */
Move move_usual(void);

/* Copies the scene. Refuses one past MAX_KEY_SCENES. */
bool timeline_add(Timeline *timeline, const Scene *scene, Move move, Error *error);
void timeline_remove(Timeline *timeline, int index);

/* In place of the keys that `to` has. */
void timeline_copy(Timeline *to, const Timeline *from);
void timeline_destroy(Timeline *timeline);

/* The two keys of a flight to the scene. With no `from`, it starts at the whole set, unless c is to
 * take a path. */
void timeline_of_flight(Timeline *timeline, const View *from, const Scene *scene, Move move);

/* Refuses a move that no flight can make. */
bool timeline_check(const Timeline *timeline, Error *error);

double timeline_seconds(const Timeline *timeline);

/* The key that the film is moving to or holding, and how far it has come there, with easing. */
typedef struct {
    int key;
    double fraction;
} Moment;

/* From 0 at its start to 1 at its end. */
Moment timeline_moment(const Timeline *timeline, double fraction);

/* The key that a move starts at, which for a cut is the same one. */
const Scene *timeline_origin(const Timeline *timeline, int key);

#endif
