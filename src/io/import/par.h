/* Fractint's parameter files and formula files: entries of the form name { ... }. */
#ifndef IO_IMPORT_PAR_H
#define IO_IMPORT_PAR_H

#include "io/import/import.h"

/* These read the entry that import->entry names, or the file's only one. */
bool par_read(Import *import, char *text, Error *error);
bool frm_read(Import *import, char *text, Error *error);

#endif
