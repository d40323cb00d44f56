/* The two ways in which Fractint says where its 4:3 screen lies. */
#ifndef IO_IMPORT_PAR_VIEW_H
#define IO_IMPORT_PAR_VIEW_H

#include "io/import/import.h"

/* x/y/mag[/xmag/rotation/skew] */
bool par_view_by_center(Import *import, const char *const *numbers, int count, Error *error);

/* xmin/xmax/ymin/ymax[/x3/y3] */
bool par_view_by_corners(Import *import, const char *const *numbers, int count, Error *error);

#endif
