/* The help and the right-click menu: the table of actions, laid out in columns. */
#ifndef VIEWER_SHEET_H
#define VIEWER_SHEET_H

#include "viewer/app.h"

void sheet_draw(const App *app);

/* The menu's row at the pointer becomes the chosen one. */
void sheet_hover(App *app);

/* Up (-1) or down (1) to the next row that does something. */
void sheet_step(App *app, int direction);

/* Closes the sheet, and does what is chosen. */
void sheet_confirm(App *app);

#endif
