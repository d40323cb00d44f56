/* The key scenes that the user has gathered for a film. They are saved rather than lost. */
#ifndef VIEWER_STORYBOARD_H
#define VIEWER_STORYBOARD_H

#include "video/timeline.h"
#include "viewer/notice.h"

/* To begin, set the first member and zero the rest. */
typedef struct {
    Notice *notice;
    Timeline timeline;
    uint64_t saved_hash; /* of the last timeline that a file has */
} Storyboard;

/* Copies a file's key scenes, in place of any others, which are saved if they have changed. */
void storyboard_set(Storyboard *board, const Timeline *timeline);

/* Under a new name in this folder, which is empty or ends with a slash. */
void storyboard_save(Storyboard *board, const char *folder);

/* Saves changed key scenes in the user's folder. */
void storyboard_finish(Storyboard *board);

#endif
