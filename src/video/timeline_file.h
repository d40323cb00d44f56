/* A timeline as text: a line of options for each key scene. */
#ifndef VIDEO_TIMELINE_FILE_H
#define VIDEO_TIMELINE_FILE_H

#include "video/timeline.h"

/* Each line changes the scene of the line before, and the first changes `base`. The timeline is to
 * be destroyed even after a refusal. */
bool timeline_load(Timeline *timeline, const char *path, const Scene *base, Error *error);

void timeline_print(Text *text, const Timeline *timeline);
bool timeline_save(const Timeline *timeline, const char *path, Error *error);

#endif
