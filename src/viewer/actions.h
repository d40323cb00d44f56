/* The one table of actions. It serves the keys, the buttons, the menu, the search and the help. */
#ifndef VIEWER_ACTIONS_H
#define VIEWER_ACTIONS_H

#include "viewer/action.h"

extern const Action ACTIONS[];

#endif
