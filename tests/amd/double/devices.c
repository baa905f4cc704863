/* The devices, their descriptions, and each thread's current one. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

static int count_devices(void) {
    const char *names = getenv("HIP_DOUBLE_ARCHITECTURE");
    int count = names != NULL;
    for (; names && *names; names++)
        count += *names == ',';
    return count < HIP_DOUBLE_MOST_DEVICES ? count : HIP_DOUBLE_MOST_DEVICES;
}

static int check_device(int device) {
    REQUIRE(device >= 0 && device < count_devices(), hipErrorInvalidDevice, "there is no device %d", device);
    return hipSuccess;
}

void device_architecture(int device, char name[ARCHITECTURE_BYTES]) {
    const char *names = getenv("HIP_DOUBLE_ARCHITECTURE");
    if (!names)
        names = "";
    for (; *names && device > 0; names++)
        device -= *names == ',';
    snprintf(name, ARCHITECTURE_BYTES, "%.*s", (int)strcspn(names, ","), names);
}

int device_shared_bytes(void) {
    const int bytes = setting("HIP_DOUBLE_SHARED", 0);
    return bytes ? bytes : 64 << 10;
}

/* The other fields are text, so that a read at a wrong offset finds a wrong name. */
int device_properties(char *properties, size_t bytes, size_t architecture_at, int device) {
    CHECK(check_device(device));
    memset(properties, '?', bytes);
    device_architecture(device, properties + architecture_at);
    return hipSuccess;
}

int hipGetDeviceProperties(void *properties, int device) {
    BEGIN_CALL();
    return device_properties(properties, OLD_PROPERTIES_BYTES, OLD_ARCHITECTURE_AT, device);
}

int hipInit(unsigned flags) {
    BEGIN_CALL();
    REQUIRE(flags == 0, hipErrorInvalidValue, "hipInit takes no flags");
    REQUIRE(count_devices() > 0, hip_double_version == 5 ? hipErrorInvalidDevice : hipErrorNoDevice,
            "there is no device");
    return hipSuccess;
}

int hipRuntimeGetVersion(int *version) {
    BEGIN_CALL();
    *version = hip_double_version * 10000000;
    return hipSuccess;
}

int hipGetDeviceCount(int *count) {
    BEGIN_CALL();
    *count = count_devices();
    REQUIRE(*count > 0, hipErrorNoDevice, "there is no device");
    return hipSuccess;
}

int hipGetDevice(int *device) {
    BEGIN_CALL();
    *device = hip_double_thread.device;
    return check_device(*device);
}

int hipSetDevice(int device) {
    BEGIN_CALL();
    CHECK(check_device(device));
    hip_double_thread.device = device;
    return hipSuccess;
}

int hipDeviceGetAttribute(int *value, int attribute, int device) {
    BEGIN_CALL();
    const struct {
        int attribute, value;
    } known[] = {{hipDeviceAttributeIntegrated, setting("HIP_DOUBLE_INTEGRATED", device)},
                 {hipDeviceAttributeL2CacheSize, 4 << 20},
                 {hipDeviceAttributeMaxGridDimX, INT32_MAX},
                 {hipDeviceAttributeMultiprocessorCount, 2},
                 {hipDeviceAttributeMaxSharedMemoryPerBlock, device_shared_bytes()},
                 {hipDeviceAttributeWarpSize, setting("HIP_DOUBLE_WAVE", device)}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].attribute == attribute) {
            *value = known[i].value;
            return check_device(device);
        }
    return refuse(hipErrorInvalidValue, "the double has no device attribute %d", attribute);
}

int hipDeviceGetName(char *text, int size, int device) {
    BEGIN_CALL();
    snprintf(text, (size_t)size, "HIP double");
    return check_device(device);
}

int hipDeviceGetPCIBusId(char *text, int size, int device) {
    BEGIN_CALL();
    snprintf(text, (size_t)size, "ffff:ff:%02x.0", (unsigned)device);
    return check_device(device);
}
