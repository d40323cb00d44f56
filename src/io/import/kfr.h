/* Kalles Fraktaler's locations: lines of "Key: value". */
#ifndef IO_IMPORT_KFR_H
#define IO_IMPORT_KFR_H

#include "io/import/import.h"

enum {
    KFR_RING_ENTRIES = 1024, /* in its palette; each entry covers IterDiv counts */
    KFR_RADIUS_HIGH = 0,
    KFR_RADIUS_TWO = 1,
    KFR_RADIUS_LOW = 2,
    KFR_RADIUS_CUSTOM = 3,
};

bool kfr_read(Import *import, char *text, Error *error);

#endif
