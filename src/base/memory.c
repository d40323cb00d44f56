#include "base/memory.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

void *memory_resize(void *memory, size_t size)
{
    memory = realloc(memory, size ? size : 1);
    if (memory)
        return memory;
    fputs("juliascope: out of memory; close other programs\n", stderr);
    outputs_abandon();
    _Exit(ERROR_WORK);
}

void *memory_take(size_t size)
{
    return memory_resize(NULL, size);
}

char *memory_copy(const char *string)
{
    size_t size = strlen(string) + 1;
    return memcpy(memory_take(size), string, size);
}
