/* What the mouse does. Places are the window's pixels. */
#ifndef VIEWER_POINTER_H
#define VIEWER_POINTER_H

#include "viewer/app.h"

void pointer_move(App *app, int x, int y);

/* `modifiers` are GLUT's. */
void pointer_press_left(App *app, int modifiers);
void pointer_release_left(App *app);
void pointer_press_right(App *app);
void pointer_wheel(App *app, int notches);

/* Sets app->constant_view to the Mandelbrot view, centred on c, that suits the present Julia view.
 */
void pointer_frame_constant(App *app);

void pointer_draw_box(const App *app);

#endif
