/* The overlay that draws the orbit of the point under the pointer. */
#ifndef VIEWER_TRACER_H
#define VIEWER_TRACER_H

#include "viewer/app.h"
#include "viewer/card.h"

void tracer_init(Tracer *tracer);
void tracer_clear(Tracer *tracer);

/* Returns whether there is more to do. */
bool tracer_update(App *app);
void tracer_draw(const App *app, Box area);

/* Such as "count 31" or "period 3". */
void tracer_describe(const Tracer *tracer, char *text, size_t size);

#endif
