/* The worker's back end for CUDA. It lives as long as its process. */
#ifndef DEVICE_CUDA_USER_RUNNER_H
#define DEVICE_CUDA_USER_RUNNER_H

#include "device/lab/worker_job.h"

typedef struct CudaRunner CudaRunner;

CudaRunner *cuda_runner_open(int card, Error *error);
bool cuda_runner_serve(CudaRunner *runner, WorkerJob *job, Error *error);

#endif
