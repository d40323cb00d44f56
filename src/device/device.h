/* A Device runs the kernels: it holds memory, and takes launches in order. Opening one twice gives
 * two that work independently. Each is used by one thread at a time. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "device/choice.h"
#include "device/lab/frame_inputs.h"
#include "device/rung.h"
#include "formula/program.h"
#include "kernels/interface/fft_orbit.h"
#include "kernels/layout.h"

#include <stddef.h>

typedef enum {
    KERNEL_PLAIN,
    KERNEL_TUNED,
    KERNEL_PERTURBED,
    KERNEL_PEAK, /* slice.end pixels each do slice.steps rounds of PEAK_CHAINS */
    KERNEL_PAINT,
    KERNEL_COUNT,
} Kernel;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its order is for the reader */
typedef struct {
    Kernel kernel;
    int bits;
    int family;
    int pixels_per_thread; /* of KERNEL_TUNED on a GPU; 0 is 1 */
    bool with_derivatives;
    bool skip_end_event; /* another launch follows at once, so this one need not be timed */
    Rung rung;           /* runs in the kernel's place */
    bool interpreted;    /* on the CPU, even if the formula is among those that are precompiled */
    const Program *program;              /* of FAMILY_FORMULA */
    const char *user_source, *user_name; /* of FAMILY_USER: the CUDA C, and its file's name */
    const FrameInputs *user_inputs;
    union {
        SliceParams slice;
        PaintParams paint;
    } params;
    union {
        SliceBuffers slice;
        PaintBuffers paint;
    } buffers;
    Painting painting; /* of KERNEL_TUNED on CUDA */
} Launch;

/* Steps of a long orbit. A launch of no steps prepares the buffers for its shape. */
typedef struct {
    FftOrbitParams params;
    FftOrbitBuffers buffers;
} OrbitLaunch;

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
    /* Compiles what the launch needs, in the background. May be NULL. */
    Work (*prepare)(Device *device, const Launch *launch, double seconds, Error *error);
    /* Returns at once, except that the CPU and the user's kernel wait for their last launch. */
    bool (*launch)(Device *device, const Launch *launch, Error *error);
    /* Waits for all launches, for at most `seconds`, which may be 0 or INFINITY. */
    Work (*wait)(Device *device, double seconds, Error *error);
    /* Stops what can be stopped. The results of launches under way are then undefined. */
    void (*cancel)(Device *device);
    /* The time taken by the launches that have ended since the last call. */
    DeviceTime (*take_time)(Device *device);
    /* Like `launch`. May be NULL. */
    bool (*launch_orbit)(Device *device, const OrbitLaunch *launch, Error *error);
    const Interop *interop; /* may be NULL */
} DeviceOps;

struct Device {
    const DeviceOps *ops;
    DeviceInfo info;
    double compile_seconds; /* of the last code that it compiled at run time */
    double longest_seconds; /* of any run of launches with no wait between them; may be reset */
};

enum {
    /* Of the kernels that iterate: by family, number type and derivatives. */
    BUILD_COUNT = 4 * (FAMILY_USER + 1),
};

static inline int launch_build(const Launch *launch)
{
    return 4 * launch->family + 2 * (launch->bits == 64) + launch->with_derivatives;
}

/* The kinds of them, for which a kernel that is compiled at run time has code. */
static inline unsigned launch_statistics(const Launch *launch)
{
    return launch->with_derivatives ? launch->params.slice.statistics.kinds : 0;
}

/* A GPU's blocks, as the entries in kernels/ expect them. */
typedef struct {
    unsigned across, down, threads;
} LaunchGrid;

LaunchGrid launch_grid(const Launch *launch);

/* DEVICE_AUTO takes CUDA, or else an OpenCL GPU, and then `error` says why not CUDA. It never gives
 * the CPU: that fallback is the renderer's. */
Device *device_open(DeviceChoice choice, Error *error);
void device_close(Device *device);

/* For the back ends. Returns whether the device has stopped running within the time. */
bool device_poll(Device *device, bool (*is_running)(Device *), double seconds, bool spin);

/* Until it gives WORK_DONE, a launch would wait for a compiler. */
Work device_prepare(Device *device, const Launch *launch, double seconds, Error *error);

/* Makes room for at least this size. The contents are lost if it grows. */
bool buffer_reserve(Buffer *buffer, Device *device, size_t size, Error *error);
bool buffer_fill(Buffer *buffer, Device *device, const void *bytes, size_t size, Error *error);
void buffer_release(Buffer *buffer, Device *device);

#endif
