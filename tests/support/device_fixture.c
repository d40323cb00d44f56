#include "support/device_fixture.h"

Device *device;

int open_device(void **state)
{
    (void)state;
    device = open_best_device();
    return device == NULL;
}

int close_device(void **state)
{
    (void)state;
    device_close(device);
    return 0;
}
