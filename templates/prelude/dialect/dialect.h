/* The language that HIP and CUDA share, for compilers that have no vendor's headers. */
#pragma once

#include "host.h"

#include <assert.h>
#include <math.h>

constexpr int warpSize = HONE_WAVE;

#define __syncthreads() ((void)hone_barrier(false, HONE_HERE))
