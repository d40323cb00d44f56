/* Measures the user's kernel, for an order that wants a profile. */
#ifndef DEVICE_CUDA_USER_PROFILE_H
#define DEVICE_CUDA_USER_PROFILE_H

#include "device/cuda/user_launch.h"

bool user_profile_measure(UserLauncher *launcher, Error *error);

#endif
