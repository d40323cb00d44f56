/* A Device runs the kernels: it holds memory, and takes launches in order. Opening one twice gives
 * two that work independently. Each is used by one thread at a time. */
#ifndef BACKEND_BACKEND_H
#define BACKEND_BACKEND_H

#include "base/error.h"
#include "kernels/layout.h"

#include <stddef.h>

typedef enum {
    DEVICE_AUTO,
    DEVICE_CPU,
    DEVICE_CUDA,
    DEVICE_OPENCL,
} DeviceKind;

typedef enum {
    SIMD_AUTO,
    SIMD_NONE,
    SIMD_AVX2,
    SIMD_AVX512,
} SimdLevel;

enum {
    MOST_THREADS = 1024,
};

/* Zero chooses the best that there is. */
typedef struct {
    DeviceKind kind;
    int index;
    int threads;
    SimdLevel simd;
} DeviceChoice;

typedef struct {
    DeviceKind kind;
    char name[128];
    int threads;
    SimdLevel simd;
    bool fused;       /* without fused multiply-add, counts may differ from other devices' */
    bool fast_fp64;   /* at least an eighth of the fp32 rate */
    bool is_host;     /* its memory is the host's, and a launch can be cancelled */
    double rate[2];   /* steps a second of the whole device, in fp32 and fp64; 0 on the host */
    double stride[2]; /* steps a second of one pixel */
} DeviceInfo;

typedef enum {
    KERNEL_PLAIN,
    KERNEL_TUNED,
    KERNEL_PERTURBED,
    KERNEL_PEAK, /* slice.end pixels each do slice.steps rounds of PEAK_CHAINS */
    KERNEL_PAINT,
    KERNEL_TALLY,
} Kernel;

typedef struct {
    Kernel kernel;
    int bits;
    bool detailed;
    union {
        SliceParams slice;
        PaintParams paint;
        TallyParams tally;
    } params;
    union {
        SliceBuffers slice;
        PaintBuffers paint;
        TallyBuffers tally;
    } buffers;
} Launch;

typedef struct {
    double busy; /* seconds spent in launches */
    double span; /* from the start of the first to the end of the last */
} DeviceTime;

typedef enum {
    MEMORY_DEVICE,
    MEMORY_STAGING, /* on the host, where downloads arrive fastest */
} MemoryKind;

/* Zero is an empty buffer in the device's memory. */
typedef struct {
    MemoryKind kind;
    void *memory;
    size_t size;
} Buffer;

typedef struct Device Device;

/* Lets the kernels write into an OpenGL buffer. Call these on the thread that owns OpenGL. */
typedef struct {
    void *(*attach)(Device *device, unsigned gl_buffer, Error *error);
    void (*detach)(Device *device, void *link);
    void *(*map)(Device *device, void *link, Error *error);
    bool (*unmap)(Device *device, void *link, Error *error);
} Interop;

typedef struct {
    void (*close)(Device *device);
    void *(*allocate)(Device *device, MemoryKind kind, size_t size, Error *error);
    void (*release)(Device *device, MemoryKind kind, void *memory);
    /* Copies happen after the launches before them. */
    bool (*upload)(Device *device, void *to, const void *from, size_t size, Error *error);
    bool (*download)(Device *device, void *to, const void *from, size_t size, Error *error);
    /* Returns at once, except that the host first finishes the launch before. */
    bool (*launch)(Device *device, const Launch *launch, Error *error);
    /* For every launch so far, up to this long, which may be 0 or INFINITY. */
    Work (*wait)(Device *device, double seconds, Error *error);
    /* Stops what can be stopped. The results of launches under way are then undefined. */
    void (*cancel)(Device *device);
    /* Of the launches that were waited for since the last call. */
    DeviceTime (*take_time)(Device *device);
    const Interop *interop; /* may be NULL */
} DeviceOps;

struct Device {
    const DeviceOps *ops;
    DeviceInfo info;
};

/* These end with NULL, and follow their enums. */
extern const char *const DEVICE_NAMES[];
extern const char *const SIMD_NAMES[];

/* "CPU" or "CUDA" */
const char *device_label(const Device *device);

/* A device that was named and cannot be used is an error. If DEVICE_AUTO gives the CPU, `error`
 * says why it is not a GPU. */
Device *device_open(DeviceChoice choice, Error *error);
void device_close(Device *device);

/* Makes room for at least this size. The contents are lost if it grows. */
bool buffer_reserve(Buffer *buffer, Device *device, size_t size, Error *error);
bool buffer_fill(Buffer *buffer, Device *device, const void *bytes, size_t size, Error *error);
void buffer_release(Buffer *buffer, Device *device);

#endif
