/* Fractint's parameter files: entries of the form name { key=value ... }. */
#ifndef IO_PAR_H
#define IO_PAR_H

#include "io/reading.h"

/* Reads reading->entry, or the only one. */
bool par_read(Reading *reading, char *text, Error *error);

#endif
