/* Kalles Fraktaler's locations: lines of "Key: value". */
#ifndef IO_IMPORT_KFR_H
#define IO_IMPORT_KFR_H

#include "io/import/import.h"

bool kfr_read(Import *import, char *text, Error *error);

#endif
