/* What every call goes through: the lock, injected failures, and the reasons for refusals. */
#include "internal.h"

#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct hip_double hip_double;
struct hip_double_streams hip_double_streams;
_Thread_local struct hip_double_thread hip_double_thread;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local char reason[256];
static _Thread_local int last_error;

int begin_call(const char *function) {
    pthread_mutex_lock(&lock);
    struct hip_double_fault *fault = &hip_double.fault;
    last_error = hip_double_version >= 7 ? last_error : hipSuccess;
    if (++hip_double.calls != fault->at_call && !(fault->lasts && fault->function == function))
        return hipSuccess;
    fault->function = function;
    fault->strikes++;
    snprintf(reason, sizeof reason, "%s was made to fail", function);
    return last_error = fault->code;
}

void end_call(const int *injected) {
    (void)injected;
    pthread_mutex_unlock(&lock);
}

int refuse(int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    hip_double.refusals++;
    return last_error = code;
}

int hipGetLastError(void) {
    const int code = last_error;
    last_error = hipSuccess;
    return code;
}

const char *hipGetErrorString(int code) {
    return code == hipSuccess ? "no error" : reason;
}

int setting(const char *variable, int position) {
    const char *text = getenv(variable);
    for (; text && position > 0; position--) {
        text = strchr(text, ',');
        text = text ? text + 1 : NULL;
    }
    return text ? (int)strtol(text, NULL, 10) : 0;
}

FILE *open_record(const char *name, const char *extension, const char *mode) {
    const char *directory = getenv("HIP_DOUBLE_RECORD");
    char path[PATH_MAX];
    if (!directory)
        return NULL;
    snprintf(path, sizeof path, "%s/%s%s", directory, name, extension);
    return fopen(path, mode);
}
