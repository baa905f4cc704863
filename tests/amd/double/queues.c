/* Captures, waits and events. A stream is any address, and its work is done at once. */
#include "internal.h"

#include <stdlib.h>

static struct event {
    struct event *next;
    int device;
    bool is_recorded;
} * events;

int hipThreadExchangeStreamCaptureMode(int *mode) {
    BEGIN_CALL();
    const int previous = hip_double_thread.capture_mode;
    hip_double_thread.capture_mode = *mode;
    *mode = previous;
    return hipSuccess;
}

int hipStreamGetCaptureInfo(void *stream, int *status, uint64_t *id) {
    BEGIN_CALL();
    REQUIRE(stream || hip_double_version > 5, hipErrorUnknown,
            "HIP 5 cannot be asked about the default stream");
    const bool is_captured = stream && stream == hip_double.captured_stream;
    *status = is_captured ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
    if (is_captured)
        *id = hip_double.capture_id;
    return hipSuccess;
}

int hipDeviceSynchronize(void) {
    BEGIN_CALL();
    hip_double.waits++;
    REQUIRE(!hip_double.captured_stream, hipErrorStreamCaptureUnsupported, "a stream is being captured");
    return hipSuccess;
}

int hipStreamSynchronize(void *stream) {
    BEGIN_CALL();
    hip_double.waits++;
    REQUIRE(!stream || stream != hip_double.captured_stream, hipErrorStreamCaptureUnsupported,
            "the stream is being captured");
    return hipSuccess;
}

/* The link to the event, which holds NULL if there is no such event. */
static struct event **link_to(const void *event) {
    struct event **link = &events;
    while (*link && *link != event)
        link = &(*link)->next;
    return link;
}

int hipEventCreateWithFlags(void **event, unsigned flags) {
    BEGIN_CALL();
    REQUIRE(flags == hipEventDefault, hipErrorInvalidValue, "the double has only the default events");
    struct event *added = malloc(sizeof *added);
    REQUIRE(added, hipErrorOutOfMemory, "out of memory");
    *added = (struct event){events, hip_double_thread.device, false};
    *event = events = added;
    hip_double.events++;
    return hipSuccess;
}

int hipEventDestroy(void *event) {
    BEGIN_CALL();
    struct event **link = link_to(event);
    REQUIRE(*link, hipErrorInvalidHandle, "%p is no event", event);
    *link = (*link)->next;
    free(event);
    hip_double.events--;
    return hipSuccess;
}

int hipEventRecord(void *event, void *stream) {
    BEGIN_CALL();
    (void)stream;
    struct event *found = *link_to(event);
    REQUIRE(found && found->device == hip_double_thread.device, hipErrorInvalidHandle,
            "%p is no event of the current device", event);
    found->is_recorded = true;
    return hipSuccess;
}

int hipEventSynchronize(void *event) {
    BEGIN_CALL();
    REQUIRE(*link_to(event), hipErrorInvalidHandle, "%p is no event", event);
    return hipSuccess;
}

int hipEventElapsedTime(float *milliseconds, void *start, void *stop) {
    BEGIN_CALL();
    const struct event *first = *link_to(start), *second = *link_to(stop);
    REQUIRE(first && first->is_recorded && second && second->is_recorded, hipErrorInvalidHandle,
            "both events must have been recorded");
    *milliseconds = 1;
    return hipSuccess;
}
