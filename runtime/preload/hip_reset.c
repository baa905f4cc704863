/* A reset takes hone's device memory with it, so handles from before it must not be used again. */
#include "binding.h"

enum { HIP_ERROR_NOT_INITIALIZED = 3 };

int hipDeviceReset(void) {
    any_function *reset = binding_look_up(__func__, "libamdhip64", __builtin_return_address(0));
    hip_resets++;
    return reset ? ((int (*)(void))reset)() : HIP_ERROR_NOT_INITIALIZED;
}
