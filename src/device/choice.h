/* Types for choosing and describing a device. Code above the renderer needs no more of one. */
#ifndef DEVICE_CHOICE_H
#define DEVICE_CHOICE_H

#include "base/error.h"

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
    SIMD_NEON,
} SimdLevel;

enum {
    MAX_THREADS = 1024,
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
    int index;
    char name[128];
    int threads;
    SimdLevel simd;
    bool fused; /* it rounds as IEEE 754 says; if not, counts may differ from others' */
    bool has_fp64;
    bool fast_fp64;        /* at least an eighth of the fp32 rate */
    bool is_host;          /* its memory is the host's, and a launch can be cancelled */
    double rate[2];        /* steps a second of the whole device, in fp32 and fp64; 0 on the host */
    double serial_rate[2]; /* steps a second of one pixel */
} DeviceInfo;

/* These end with NULL, and follow their enums. */
extern const char *const DEVICE_NAMES[];
extern const char *const SIMD_NAMES[];

/* "CPU", "CUDA" or "OpenCL" */
const char *device_label(DeviceKind kind);

typedef struct {
    DeviceKind kind;
    int index;
    char name[128];
} DeviceListing;

/* All but the CPU, without opening them. Returns how many. */
int device_list(DeviceListing *listings, int max);

/* CUDA if a card and NVRTC are there, or else OpenCL if it has any device, even the CPU. */
DeviceKind device_for_user_kernels(void);

/* Fails unless the device can run the user's kernels. */
bool device_check_user_kernels(DeviceChoice choice, Error *error);

#endif
