/* Creating the folder of a file, where it is missing. */
#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/error.h"

/* With those above it. */
bool folder_make_all(const char *path, Error *error);

/* A missing folder above it is more likely a slip than a wish, and is an error. */
bool folder_make_last(const char *path, Error *error);

#endif
