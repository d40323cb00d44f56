#include "backend/opencl/loader.h"

#include "base/system.h"

#include <pthread.h>

#define OPENCL_SYMBOL(name, ...) {#name, offsetof(Loader, name)},

static const Symbol SYMBOLS[] = {OPENCL_FUNCTIONS(OPENCL_SYMBOL) OPENCL_MAKERS(OPENCL_SYMBOL){0}};

static OpenCl opencl;

bool loader_check(int status, const char *doing, Error *error)
{
    if (status == 0)
        return true;
    bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                  status == CL_INVALID_BUFFER_SIZE;
    error_set(error, ERROR_WORK, "OpenCL cannot %s: %s (error %d); %s", doing,
              memory ? "out of memory" : "the driver refused", status,
              memory ? "close other programs that use the GPU, or use a smaller size"
                     : "update the graphics driver, or use --device cpu");
    error->from_gpu = true;
    return false;
}

/* Some properties have four bytes and some eight; the low ones come first. */
uint64_t loader_number(const Loader *cl, ClHandle device, unsigned what)
{
    uint64_t number = 0;
    cl->clGetDeviceInfo(device, what, sizeof number, &number, NULL);
    return number;
}

static void add_devices(ClHandle platform, bool gpus)
{
    const uint64_t every_type = 0xffffffff;
    ClHandle devices[MOST_OPENCL_DEVICES] = {0};
    opencl.cl.clGetDeviceIDs(platform, every_type, MOST_OPENCL_DEVICES, devices, NULL);
    for (int place = 0; place < MOST_OPENCL_DEVICES && devices[place]; place++) {
        bool gpu = loader_number(&opencl.cl, devices[place], CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
        if (gpu == gpus && opencl.count < MOST_OPENCL_DEVICES)
            opencl.devices[opencl.count++] = devices[place];
    }
}

static void load(void)
{
    Error ignored;
    void *library = library_open(system_library_name("libOpenCL.so.1", "OpenCL.dll"), &ignored);
    if (!library || symbols_bind(&opencl.cl, library, SYMBOLS))
        return;
    ClHandle platforms[MOST_OPENCL_DEVICES] = {0};
    opencl.cl.clGetPlatformIDs(MOST_OPENCL_DEVICES, platforms, NULL);
    for (int pass = 0; pass < 2; pass++) {
        opencl.gpus = opencl.count;
        for (int place = 0; place < MOST_OPENCL_DEVICES && platforms[place]; place++)
            add_devices(platforms[place], pass == 0);
    }
}

const OpenCl *loader_get(Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (opencl.count > 0)
        return &opencl;
    error_set(error, ERROR_WORK,
              "no OpenCL device; for an AMD or Intel GPU, install its OpenCL driver (on Debian, "
              "mesa-opencl-icd or intel-opencl-icd)");
    return NULL;
}
