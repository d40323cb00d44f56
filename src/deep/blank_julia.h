/* A formula that is typed with no c may have a Julia set with nothing to see. */
#ifndef DEEP_BLANK_JULIA_H
#define DEEP_BLANK_JULIA_H

#include "scene/view.h"

/* For a view that is at home: goes to the parameter plane if no orbit of the Julia set ends. */
void view_avoid_blank_julia(View *view, double escape_radius);

#endif
