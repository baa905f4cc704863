#include "../../dialect.h"

#ifndef __HIP__
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
