/* Finds and opens devices. This is the one file that knows every back end. */
#include "device/device.h"

#include "device/cpu/cpu.h"
#include "device/cuda/cuda.h"
#include "device/opencl/opencl.h"
#include "device/selftest.h"

const char *const DEVICE_NAMES[] = {"auto", "cpu", "cuda", "opencl", NULL};
const char *const SIMD_NAMES[] = {"auto", "none", "avx2", "avx512", "neon", NULL};

const char *device_label(DeviceKind kind)
{
    static const char *const labels[] = {NULL, "CPU", "CUDA", "OpenCL"};
    return labels[kind];
}

static Device *open_tested(DeviceKind kind, int index, Error *error)
{
    Device *device = kind == DEVICE_CUDA ? cuda_open(index, error) : opencl_open(index, error);
    if (device && selftest_run(device, error)) {
        device->info.index = index;
        return device;
    }
    device_close(device);
    return NULL;
}

/* An OpenCL device that is no GPU would be slower than our own CPU kernels. */
static Device *open_best_gpu(Error *error)
{
    Device *device = open_tested(DEVICE_CUDA, 0, error);
    Error other;
    CudaDriverInfo driver = {0};
    int cards = !device && cuda_driver_info(&driver, &other) ? driver.cards : 0;
    for (int index = 1; !device && index < cards; index++)
        device = open_tested(DEVICE_CUDA, index, &other);
    for (int index = 0; !device && index < opencl_count(true, &other); index++) {
        device = open_tested(DEVICE_OPENCL, index, &other);
        if (!device && cards == 0)
            *error = other;
    }
    /* Either cure may be the one that helps. */
    if (!device && opencl_count(true, &other) == 0 && opencl_passed_over(&other)) {
        error_locate(&other, "%s. As for OpenCL", error->message);
        *error = other;
    }
    return device;
}

Device *device_open(DeviceChoice choice, Error *error)
{
    if (choice.kind >= DEVICE_CUDA)
        return open_tested(choice.kind, choice.index, error);
    return choice.kind == DEVICE_AUTO ? open_best_gpu(error)
                                      : cpu_open(choice.threads, choice.simd, error);
}

DeviceKind device_for_user_kernels(void)
{
    Error why; /* device_check_user_kernels gives it */
    return cuda_find_nvrtc(0, NULL, &why) || opencl_count(false, &why) == 0 ? DEVICE_CUDA
                                                                            : DEVICE_OPENCL;
}

bool device_check_user_kernels(DeviceChoice choice, Error *error)
{
    return choice.kind == DEVICE_OPENCL || cuda_find_nvrtc(choice.index, NULL, error) ||
           LOCATE(error, "--kernel needs CUDA and NVRTC, or for `shade` an OpenCL driver, such as "
                         "pocl-opencl-icd for the CPU");
}

int device_list(DeviceListing *listings, int max)
{
    Error ignored; /* `doctor` tells why a kind has none */
    CudaDriverInfo driver = {0};
    int cards = cuda_driver_info(&driver, &ignored) ? driver.cards : 0;
    int count = int_min(cards + opencl_count(false, &ignored), max);
    for (int index = 0; index < count; index++) {
        DeviceListing *listing = &listings[index];
        bool cuda = index < cards;
        *listing =
            (DeviceListing){cuda ? DEVICE_CUDA : DEVICE_OPENCL, cuda ? index : index - cards, ""};
        (cuda ? cuda_name : opencl_name)(listing->index, listing->name, sizeof listing->name);
    }
    return count;
}
