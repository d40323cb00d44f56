/* A scene as a location of Fraktaler 3's. */
#ifndef IO_F3_WRITER_H
#define IO_F3_WRITER_H

#include "scene/scene.h"

/* Refuses a scene that the format cannot hold. */
bool f3_check(const Scene *scene, Error *error);

/* The scene must have passed that. The format has no automatic limit, so `limit` is the one to
 * write. */
void f3_print(Text *text, const Scene *scene, i64 limit);

#endif
