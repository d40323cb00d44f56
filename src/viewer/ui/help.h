/* Every key and gesture, in columns. */
#ifndef VIEWER_UI_HELP_H
#define VIEWER_UI_HELP_H

#include "viewer/action.h"
#include "viewer/ui/box.h"

void help_show(const Action *actions, Box window);

#endif
