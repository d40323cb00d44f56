/* The CUDA driver, loaded at run time, so that the program starts without one. These are the few
 * parts of its interface that we use; the numbers are those of NVIDIA's documentation. */
#ifndef DEVICE_CUDA_DRIVER_H
#define DEVICE_CUDA_DRIVER_H

#include "base/error.h"
#include "device/symbols.h"

typedef int CuResult;
typedef void *CuHandle;

enum {
    CU_SUCCESS = 0,
    CU_OUT_OF_MEMORY = 2,
    CU_STUB_LIBRARY = 34,
    CU_OLD_DRIVER = 35,
    CU_NO_DEVICE = 100,
    CU_INVALID_IMAGE = 200,
    CU_NO_BINARY_FOR_GPU = 209,
    CU_INVALID_GRAPHICS_CONTEXT = 219,
    CU_NEWER_PTX = 222,
    CU_OPERATING_SYSTEM = 304,
    CU_NOT_READY = 600,
    CU_ILLEGAL_ADDRESS = 700,
    CU_LAUNCH_TIMEOUT = 702,
    CU_ASSERT = 710,
    CU_HARDWARE_STACK_ERROR = 714,
    CU_ILLEGAL_INSTRUCTION = 715,
    CU_MISALIGNED_ADDRESS = 716,
    CU_INVALID_ADDRESS_SPACE = 717,
    CU_INVALID_PC = 718,
    CU_LAUNCH_FAILED = 719,
    CU_DRIVER_MISMATCH = 803,
    CU_COMPAT_NOT_SUPPORTED = 804,
    CU_UNKNOWN = 999,
};

enum {
    CU_ATTRIBUTE_CLOCK_KHZ = 13,
    CU_ATTRIBUTE_MULTIPROCESSORS = 16,
    CU_ATTRIBUTE_RESIDENT_THREADS = 39, /* of a multiprocessor */
    CU_ATTRIBUTE_MAJOR = 75,
    CU_ATTRIBUTE_MINOR = 76,
    CU_ATTRIBUTE_FP32_TO_FP64_RATIO = 87,
    CU_FUNCTION_MAX_THREADS = 0,
    CU_FUNCTION_SHARED_BYTES = 1,
    CU_FUNCTION_LOCAL_BYTES = 3,
    CU_FUNCTION_REGISTERS = 4,
    CU_FUNCTION_MAX_DYNAMIC_SHARED_BYTES = 8,
    CU_STREAM_NON_BLOCKING = 1,
    CU_GRAPHICS_WRITE_DISCARD = 2,
};

/* The names carry the versions of the interface that every driver since CUDA 11 has. */
#define CUDA_FUNCTIONS(F)                                                                       \
    F(cuInit, unsigned flags)                                                                   \
    F(cuDriverGetVersion, int *version)                                                         \
    F(cuGetErrorString, CuResult result, const char **text)                                     \
    F(cuDeviceGetCount, int *count)                                                             \
    F(cuDeviceGet, int *card, int index)                                                        \
    F(cuDeviceGetName, char *name, int size, int card)                                          \
    F(cuDeviceGetAttribute, int *value, int attribute, int card)                                \
    F(cuDevicePrimaryCtxRetain, CuHandle *context, int card)                                    \
    F(cuDevicePrimaryCtxRelease_v2, int card)                                                   \
    F(cuCtxSetCurrent, CuHandle context)                                                        \
    F(cuModuleLoadData, CuHandle *module, const void *image)                                    \
    F(cuModuleUnload, CuHandle module)                                                          \
    F(cuModuleGetFunction, CuHandle *function, CuHandle module, const char *name)               \
    F(cuModuleGetGlobal_v2, void **memory, size_t *size, CuHandle module, const char *name)     \
    F(cuMemAlloc_v2, void **memory, size_t size)                                                \
    F(cuMemFree_v2, void *memory)                                                               \
    F(cuMemAllocHost_v2, void **memory, size_t size)                                            \
    F(cuMemFreeHost, void *memory)                                                              \
    F(cuMemcpyHtoDAsync_v2, void *to, const void *from, size_t size, CuHandle stream)           \
    F(cuMemcpyDtoHAsync_v2, void *to, const void *from, size_t size, CuHandle stream)           \
    F(cuMemsetD8Async, void *to, unsigned char byte, size_t size, CuHandle stream)              \
    F(cuStreamCreate, CuHandle *stream, unsigned flags)                                         \
    F(cuStreamDestroy_v2, CuHandle stream)                                                      \
    F(cuStreamSynchronize, CuHandle stream)                                                     \
    F(cuEventCreate, CuHandle *event, unsigned flags)                                           \
    F(cuEventDestroy_v2, CuHandle event)                                                        \
    F(cuEventRecord, CuHandle event, CuHandle stream)                                           \
    F(cuEventQuery, CuHandle event)                                                             \
    F(cuEventElapsedTime, float *milliseconds, CuHandle start, CuHandle end)                    \
    F(cuLaunchKernel, CuHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,     \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,              \
      CuHandle stream, void **arguments, void **extra)                                          \
    F(cuLaunchCooperativeKernel, CuHandle function, unsigned grid_x, unsigned grid_y,           \
      unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,                    \
      unsigned shared_bytes, CuHandle stream, void **arguments)                                 \
    F(cuFuncGetAttribute, int *value, int attribute, CuHandle function)                         \
    F(cuFuncSetAttribute, CuHandle function, int attribute, int value)                          \
    F(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, CuHandle function, int threads, \
      size_t shared_bytes)                                                                      \
    F(cuGraphicsGLRegisterBuffer, CuHandle *resource, unsigned buffer, unsigned flags)          \
    F(cuGraphicsUnregisterResource, CuHandle resource)                                          \
    F(cuGraphicsMapResources, unsigned count, CuHandle *resources, CuHandle stream)             \
    F(cuGraphicsUnmapResources, unsigned count, CuHandle *resources, CuHandle stream)           \
    F(cuGraphicsResourceGetMappedPointer_v2, void **memory, size_t *size, CuHandle resource)

typedef struct {
    CUDA_FUNCTIONS(STATUS_MEMBER)
} Driver;

/* Loads and starts the driver on the first call. */
const Driver *driver_get(Error *error);

/* Turns a failure into a message with its cure. `doing` completes "CUDA cannot ...". */
bool driver_check(CuResult result, const char *doing, Error *error);

#endif
