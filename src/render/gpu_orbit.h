/* An engine that takes the steps of a reference orbit on a GPU, by FFT, when that is faster than
 * the CPU. It has a Device of its own, since it runs on the orbit's thread and may outlive a
 * renderer. */
#ifndef RENDER_GPU_ORBIT_H
#define RENDER_GPU_ORBIT_H

#include "deep/engine.h"
#include "device/device.h"

enum {
    GPU_ORBIT_BUFFERS = 6,
};

/* It must not be moved. Zero may be destroyed. */
typedef struct {
    OrbitEngine engine;
    DeviceInfo card;
    Device *device; /* opened for the first batch that is taken */
    Buffer buffers[GPU_ORBIT_BUFFERS];
    OrbitLaunch launch;
    bool ready;    /* the last batch was delivered, and the buffers are as it left them */
    int max_count; /* of a batch; it starts again from 1 after one was lost */
} GpuOrbit;

/* Whether the device has the kernels, and the fp64 to run them well. */
bool gpu_orbit_suits(const Device *device);

void gpu_orbit_init(GpuOrbit *orbit, const DeviceInfo *card);
void gpu_orbit_destroy(GpuOrbit *orbit);

#endif
