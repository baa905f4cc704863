/* The one file that is compiled for each version; the others ask which they are part of. */
#include "internal.h"

const int hip_double_version = HIP_DOUBLE_VERSION;

#if HIP_DOUBLE_VERSION >= 6
int hipGetDevicePropertiesR0600(void *properties, int device) {
    BEGIN_CALL();
    return device_properties(properties, NEW_PROPERTIES_BYTES, NEW_ARCHITECTURE_AT, device);
}
#endif
