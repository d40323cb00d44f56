/* What freeglut lacks: the clipboard, and the desktop's text size. */
#ifndef VIEWER_DESKTOP_H
#define VIEWER_DESKTOP_H

#include "base/text.h"

bool clipboard_write(const char *text, Error *error);
bool clipboard_read(Text *text, Error *error);

/* 1 at 96 dots to the inch. Needs an open window. */
double desktop_text_scale(void);

#endif
