/* Reads any text as a whole kernel. A plan that is accepted must be within CUDA's limits. */
#include "device/lab/launch_plan.h"
#include "device/lab/user_source.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static LaunchPlan plan;
    char *source = strndup((const char *)data, size);
    Error error = {0};
    bool read = user_source_check(source, &error) &&
                launch_plan_read(&plan, source,
                                 &(FrameInputs){.still = {.width = 64, .height = 48}}, &error);
    for (int index = 0; read && index < plan.launch_count; index++) {
        const PlannedLaunch *launch = &plan.launches[index];
        double threads = (double)launch->block[0] * launch->block[1] * launch->block[2];
        if (threads < 1 || threads > 1024 || launch->grid[0] == 0)
            abort();
    }
    if (!read && error.kind != ERROR_INPUT)
        abort();
    free(source);
    return 0;
}
