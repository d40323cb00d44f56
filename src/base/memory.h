/* Memory for texts, long numbers and JSON. These are small, and GMP cannot go on after a failure,
 * so these functions never return NULL. Images and orbits use malloc, and report an Error. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

/* Called when memory runs out, on any thread. It must end the program without allocating. With no
 * handler, or if it returns, the program aborts. */
typedef void OutOfMemoryHandler(void);
void memory_set_failure_handler(OutOfMemoryHandler *handler);

void *xmalloc(size_t size);
void *xcalloc(size_t count, size_t size);
void *xrealloc(void *memory, size_t size);
char *xstrdup(const char *string);

#endif
