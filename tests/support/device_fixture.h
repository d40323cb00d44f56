/* A cmocka group fixture, for suites whose tests all draw on the best device. */
#ifndef SUPPORT_DEVICE_FIXTURE_H
#define SUPPORT_DEVICE_FIXTURE_H

#include "support/support.h"

extern Device *device;

int open_device(void **state);
int close_device(void **state);

/* Goes to a pixel whose count is high but not the highest, as an explorer would. */
void descend(Scene *scene, double depth, uint64_t *seed);

#endif
