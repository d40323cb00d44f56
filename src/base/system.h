/* What the operating system provides: time, folders, libraries, and the user's interrupt. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include "base/text.h"

#include <stddef.h>

/* Seconds from some fixed moment. */
double clock_now(void);
void clock_sleep(double seconds);

/* The processors that this process could use when it started. Some graphics drivers later confine
 * the thread that calls them to a few, and new threads inherit that. */
int system_processors(void);
void system_use_all_processors(void);

/* Gives freed memory back to the system. It can take some milliseconds. */
void system_return_memory(void);

/* In bytes, of this process; 0 if the system does not tell. */
typedef struct {
    size_t resident, peak;
} MemoryUse;

MemoryUse system_memory(void);

bool system_own_path(char *path, size_t size, Error *error);

typedef enum {
    USER_CACHE,
    USER_STATE,
} UserFolder;

/* Adds the path of Juliascope's own folder, with a slash at its end. It may not exist yet. */
bool system_add_user_folder(Text *path, UserFolder folder, Error *error);

/* Returns whichever of the two names is for this system. */
const char *system_library_name(const char *posix, const char *windows);

/* A library stays loaded until the process ends. */
void *library_open(const char *name, Error *error);
void *library_symbol(void *library, const char *name);

/* From now on, Ctrl+C, a hangup and the like set a flag, so that work can end tidily.
 * Call it again after opening a device: the LLVM in an OpenCL driver takes the signals over. */
void interrupt_catch(void);
bool interrupt_requested(void);

#endif
