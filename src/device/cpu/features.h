/* What this processor can do, and which builds of the kernels suit it. */
#ifndef DEVICE_CPU_FEATURES_H
#define DEVICE_CPU_FEATURES_H

#include "device/cpu/routines.h"

bool cpu_has_fma(void);
SimdLevel cpu_best_simd(void);
bool cpu_has_simd(SimdLevel simd);
void cpu_name(char *name, size_t size);

Routine *cpu_routine(const Launch *launch, SimdLevel simd);

#endif
