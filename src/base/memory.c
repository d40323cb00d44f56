#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(OutOfMemoryHandler *) installed;

void memory_set_failure_handler(OutOfMemoryHandler *handler)
{
    installed = handler;
}

void *xrealloc(void *memory, size_t size)
{
    memory = realloc(memory, size ? size : 1);
    if (memory)
        return memory;
    OutOfMemoryHandler *handler = installed;
    if (handler)
        handler();
    abort();
}

void *xmalloc(size_t size)
{
    return xrealloc(NULL, size);
}

void *xcalloc(size_t count, size_t size)
{
    return memset(xmalloc(count * size), 0, count * size);
}

char *xstrdup(const char *string)
{
    size_t size = strlen(string) + 1;
    return memcpy(xmalloc(size), string, size);
}
