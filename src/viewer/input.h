/* Gives each event to the panels and dialogs, to the gestures or to the actions. */
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include "viewer/app.h"

/* Comes before each of the others, with the pointer's position. */
void input_move(App *app, int x, int y);

/* A character, or SPECIAL(GLUT_KEY_...). */
void input_key(App *app, int key, int modifiers);
void input_button(App *app, int button, bool pressed, int modifiers);
void input_wheel(App *app, int notches);

#endif
