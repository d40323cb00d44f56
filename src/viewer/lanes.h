/* An overlay that shows where a GPU's time goes: the share of each warp's lanes that idle while
 * they wait for its slowest pixel. */
#ifndef VIEWER_LANES_H
#define VIEWER_LANES_H

#include "viewer/app.h"

void lanes_update(App *app);
void lanes_draw(const App *app, Box area);
void lanes_clear(Lanes *lanes);

#endif
