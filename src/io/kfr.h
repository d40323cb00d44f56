/* Kalles Fraktaler's locations: lines of "Key: value". */
#ifndef IO_KFR_H
#define IO_KFR_H

#include "io/reading.h"

bool kfr_read(Reading *reading, char *text, Error *error);

/* Refuses a scene that the format cannot hold. */
bool kfr_check(const Scene *scene, Error *error);

/* The format has no automatic limit, so `limit` is the one to write. */
void kfr_print(Text *text, const Scene *scene, int limit);

#endif
