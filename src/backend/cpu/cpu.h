#ifndef BACKEND_CPU_CPU_H
#define BACKEND_CPU_CPU_H

#include "backend/backend.h"

/* 0 threads means one for each processor. */
Device *cpu_open(int threads, SimdLevel simd, Error *error);

#endif
