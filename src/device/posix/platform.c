#include "device/platform.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* /dev/dxg is how WSL reaches Windows' driver, also from a container that lacks the variable. */
static bool is_wsl(void)
{
    return getenv("WSL_DISTRO_NAME") || access("/dev/dxg", F_OK) == 0;
}

void platform_add_nvrtc_builtins(Text *path, const char *nvrtc_path, int major, int minor)
{
    char resolved[PATH_MAX];
    if (realpath(nvrtc_path, resolved))
        text_add(path, "%s/", dirname(resolved));
    text_add(path, "libnvrtc-builtins.so.%d.%d", major, minor);
}

const char *platform_start_cure(void)
{
    return is_wsl() ? "run `wsl --shutdown` in Windows, and start again"
                    : "run `sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm`, or restart "
                      "the computer";
}

const char *platform_why_no_interop(void)
{
    return is_wsl() ? "WSL cannot share buffers between CUDA and OpenGL; the build for Windows "
                      "avoids the copy"
                    : NULL;
}

const char *platform_interop_cure(void)
{
    return "on a laptop, set __NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia";
}

const char *platform_null_file(void)
{
    return "/dev/null";
}
