#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

void failure_describe(struct failure *failure, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(failure->text, sizeof failure->text, format, values);
    va_end(values);
}

struct failure *failure_without_handle(void) {
    static _Thread_local struct failure failure;
    return &failure;
}

const char *hone_status_name(hone_status status) {
    switch (status) {
    case HONE_SUCCESS:
        return "success";
    case HONE_INVALID_HANDLE:
        return "invalid handle";
    case HONE_INVALID_POINTER:
        return "invalid pointer";
    case HONE_INVALID_SIZE:
        return "invalid size";
    case HONE_MEMORY_ERROR:
        return "out of memory";
    case HONE_INVALID_VALUE:
        return "invalid value";
    case HONE_CHECK_NUMERICS_FAIL:
        return "numerics check failed";
    case HONE_NO_CODE:
        return "no code";
    case HONE_DEVICE_UNAVAILABLE:
        return "device unavailable";
    case HONE_DEVICE_ERROR:
        return "device error";
    case HONE_INVALID_PACK:
        return "invalid pack";
    }
    return "unknown status";
}
