/* XaoS's positions: commands in brackets. */
#ifndef IO_XPF_H
#define IO_XPF_H

#include "io/reading.h"

/* The view is fitted inside the scene's size. */
bool xpf_read(Reading *reading, char *text, Error *error);

#endif
