/* Numbers, short enough for the screen. */
#ifndef VIEWER_UI_FORMAT_H
#define VIEWER_UI_FORMAT_H

#include "render/renderer.h"

typedef struct {
    char text[96];
} Label;

/* With the digits that tell pixels apart at this depth; the middle of a long one is left out. */
Label format_point(const Point *point, double depth);

Label format_zoom(const View *view);
Label format_seconds(double seconds);

/* Of an estimate. */
Label format_duration(double seconds);

/* How the device computes, or how its pixels reach the window. */
Label format_route(const RenderStatus *status);

#endif
