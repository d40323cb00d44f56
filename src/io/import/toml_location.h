/* The locations of Fraktaler 3 and of rust-fractal, which are both TOML. */
#ifndef IO_IMPORT_TOML_LOCATION_H
#define IO_IMPORT_TOML_LOCATION_H

#include "io/import/import.h"

bool toml_location_read(Import *import, char *text, Error *error);

#endif
