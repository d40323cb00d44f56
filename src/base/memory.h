/* Memory for texts, long numbers and JSON. These are small, and GMP cannot go on after a failure,
 * so running out ends the program with a message. Images and orbits use malloc, and fail gently. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

void *memory_take(size_t size);
void *memory_resize(void *memory, size_t size);
char *memory_copy(const char *string);

#endif
