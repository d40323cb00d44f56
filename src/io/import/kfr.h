/* Kalles Fraktaler's locations: lines of "Key: value". */
#ifndef IO_IMPORT_KFR_H
#define IO_IMPORT_KFR_H

#include "io/import/import.h"

bool kfr_read(Import *import, char *text, Error *error);

/* Refuses a scene that the format cannot hold. */
bool kfr_check(const Scene *scene, Error *error);

/* The format has no automatic limit, so `limit` is the one to write. */
void kfr_print(Text *text, const Scene *scene, i64 limit);

#endif
