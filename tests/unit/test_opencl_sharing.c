/* The window and an export each open the device, and launch the same kernels at once. */
#include "support/support.h"

#include "base/system.h"

#include <math.h>

/* PoCL 5 and 6 abort if a kernel ends after a wider launch of it has begun on another queue. */
static void a_wider_launch_may_overtake_one_of_the_same_kernel(void **state)
{
    (void)state;
    Device *first = open_or_skip((DeviceChoice){.kind = DEVICE_OPENCL});
    Device *second = open_or_skip((DeviceChoice){.kind = DEVICE_OPENCL});
    Launch slow = {.kernel = KERNEL_PEAK, .bits = 32, .params.slice = {.end = 1, .steps = 1 << 19}};
    Launch wide = {.kernel = KERNEL_PEAK, .bits = 32, .params.slice = {.steps = 1}};
    Error error;
    for (int round = 1; round <= 3; round++) {
        wide.params.slice.end = 2 * round * first->info.threads * BLOCK_THREADS;
        assert_works(first->ops->launch(first, &slow, &error));
        clock_sleep(0.01);
        assert_works(second->ops->launch(second, &wide, &error));
        assert_works(second->ops->wait(second, INFINITY, &error) == WORK_DONE);
        assert_works(first->ops->wait(first, INFINITY, &error) == WORK_DONE);
    }
    device_close(second);
    assert_works(first->ops->launch(first, &wide, &error));
    assert_works(first->ops->wait(first, INFINITY, &error) == WORK_DONE);
    device_close(first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wider_launch_may_overtake_one_of_the_same_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
