/* A scene as a location of Kalles Fraktaler's. */
#ifndef IO_KFR_WRITER_H
#define IO_KFR_WRITER_H

#include "scene/scene.h"

/* Refuses a scene that the format cannot hold. */
bool kfr_check(const Scene *scene, Error *error);

/* The format has no automatic limit, so `limit` is the one to write. Returns whether the file
 * holds the look's layers. */
bool kfr_print(Text *text, const Scene *scene, i64 limit);

#endif
