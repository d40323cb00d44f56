/* Functions that glibc has and MinGW lacks. The build puts this before every file. */
#ifndef BASE_WINDOWS_MISSING_H
#define BASE_WINDOWS_MISSING_H

char *strsep(char **rest, const char *separators);

#endif
