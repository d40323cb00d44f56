#include "backend/backend.h"

#include "backend/cpu/cpu.h"
#include "backend/cuda/cuda.h"

const char *const DEVICE_NAMES[] = {"auto", "cpu", "cuda", "opencl", NULL};
const char *const SIMD_NAMES[] = {"auto", "none", "avx2", "avx512", NULL};

const char *device_label(const Device *device)
{
    return device->info.kind == DEVICE_CUDA ? "CUDA" : "CPU";
}

Device *device_open(DeviceChoice choice, Error *error)
{
    if (choice.kind == DEVICE_OPENCL) {
        error_set(error, ERROR_WORK,
                  "this version has no OpenCL back end; use --device cpu or cuda");
        return NULL;
    }
    Device *gpu = choice.kind == DEVICE_CPU ? NULL : cuda_open(choice.index, error);
    return gpu || choice.kind == DEVICE_CUDA ? gpu : cpu_open(choice.threads, choice.simd, error);
}

void device_close(Device *device)
{
    if (device)
        device->ops->close(device);
}

bool buffer_reserve(Buffer *buffer, Device *device, size_t size, Error *error)
{
    if (size <= buffer->size)
        return true;
    buffer_release(buffer, device);
    buffer->memory = device->ops->allocate(device, buffer->kind, size, error);
    buffer->size = buffer->memory ? size : 0;
    return buffer->memory != NULL;
}

bool buffer_fill(Buffer *buffer, Device *device, const void *bytes, size_t size, Error *error)
{
    return buffer_reserve(buffer, device, size, error) &&
           device->ops->upload(device, buffer->memory, bytes, size, error);
}

void buffer_release(Buffer *buffer, Device *device)
{
    if (buffer->memory)
        device->ops->release(device, buffer->kind, buffer->memory);
    *buffer = (Buffer){.kind = buffer->kind};
}
