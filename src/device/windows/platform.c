#include "device/platform.h"

#include <string.h>

void platform_add_nvrtc_builtins(Text *path, const char *nvrtc_path, int major, int minor)
{
    int folder_length = (int)strlen(nvrtc_path);
    while (folder_length > 0 && !strchr("/\\", nvrtc_path[folder_length - 1]))
        folder_length--;
    text_add(path, "%.*snvrtc-builtins64_%d%d.dll", folder_length, nvrtc_path, major, minor);
}

const char *platform_start_cure(void)
{
    return "restart the computer, and check the driver with nvidia-smi";
}

const char *platform_why_no_interop(void)
{
    return NULL;
}

const char *platform_interop_cure(void)
{
    return "on a laptop, give Juliascope the high-performance GPU in Windows' graphics settings";
}

const char *platform_null_file(void)
{
    return "NUL";
}
