/* Fails each HIP call of every operation of the backend. It runs beside the built sample kernels. */
#include "backends/backend.h"
#include "backends/hip_api.h"
#include "failure_sweep.h"
#include "hip_double.h"
#include "read_image.h"

#include <string.h>

static char stream;
static struct device device = {&hip_backend, .ordinal = 1, .stream = &stream};
static const struct pack_variant variant = {.name = "store", .threads = 128, .wave = 32};
static struct kernel kernel = {.symbol = "store"};
static void *memory, *mapped;
static int64_t on_host;

static hone_status count_devices(void) {
    int count, current;
    return hip_backend.count_devices(&count, &current, &device.failure);
}

static hone_status describe(void) {
    return hip_backend.describe(device.ordinal, &device.facts, &device.failure);
}

static hone_status open_device(void) {
    return hip_backend.open(&device);
}

static hone_status ask_for_free_memory(void) {
    size_t bytes;
    return hip_backend.free_memory(&device, &bytes);
}

static hone_status allocate(void) {
    return hip_backend.allocate(&device, &memory, 2 * sizeof on_host);
}

static hone_status allocate_mapped(void) {
    return hip_backend.allocate_mapped(&device, &mapped, sizeof on_host);
}

static hone_status load(void) {
    TRY(hip_backend.load(&device, &variant, read_image("gfx1152"), &kernel));
    kernel.variant = &variant;
    return HONE_SUCCESS;
}

static hone_status find_variable(void) {
    struct variable weights;
    return hip_backend.find_variable(&device, &kernel, "weights", &weights);
}

static hone_status ask_about_pointer(void) {
    bool reaches;
    return hip_backend.can_reach(&device, SIDE_DEVICE, &on_host, &reaches);
}

static hone_status upload(void) {
    return hip_backend.copy(&device, COPY_TO_DEVICE, memory, &on_host, sizeof on_host);
}

static hone_status copy_on_device(void) {
    return hip_backend.copy(&device, COPY_ON_DEVICE, (int64_t *)memory + 1, memory, sizeof on_host);
}

static hone_status download(void) {
    return hip_backend.copy(&device, COPY_TO_HOST, &on_host, memory, sizeof on_host);
}

static hone_status fill(void) {
    return hip_backend.fill(&device, memory, 0, sizeof on_host);
}

static hone_status start_timer(void) {
    return hip_backend.start_timer(&device);
}

static hone_status launch(void) {
    union argument arguments[] = {{.scalar = 7}, {.pointer = memory}};
    const struct geometry geometry = {{1, 1, 1}, {kernel.variant->threads, 1, 1}, .arguments = 2};
    return hip_backend.launch(&device, &kernel, &geometry, arguments);
}

static hone_status stop_timer(void) {
    double microseconds;
    return hip_backend.stop_timer(&device, &microseconds);
}

static hone_status synchronize(void) {
    return hip_backend.synchronize(&device);
}

static hone_status drain(void) {
    return hip_backend.drain(&device);
}

static hone_status release(void) {
    return hip_backend.release(&device, memory);
}

static hone_status release_mapped(void) {
    return hip_backend.release_mapped(&device, mapped);
}

static hone_status unload_and_close(void) {
    hip_backend.unload(&device, &kernel);
    hip_backend.close(&device);
    return HONE_SUCCESS;
}

/* A handle may be closed straight after its timer has failed to start. */
static hone_status time_and_close_at_once(void) {
    TRY(open_device());
    start_timer();
    hip_backend.close(&device);
    return HONE_SUCCESS;
}

static const char *last_error(void) {
    return device.failure.text;
}

static const struct step steps[] = {
    STEP_OF(count_devices, STEP_WORKS),
    STEP_OF(describe, STEP_WORKS),
    STEP_OF(open_device, STEP_WORKS),
    STEP_OF(ask_for_free_memory, STEP_WORKS),
    STEP_OF(allocate, STEP_WORKS),
    STEP_OF(allocate_mapped, STEP_WORKS),
    STEP_OF(load, STEP_WORKS),
    STEP_OF(find_variable, STEP_WORKS),
    STEP_OF(ask_about_pointer, STEP_WORKS),
    STEP_OF(upload, STEP_WORKS),
    STEP_OF(copy_on_device, STEP_WORKS),
    STEP_OF(download, STEP_WORKS),
    STEP_OF(fill, STEP_WORKS),
    STEP_OF(start_timer, STEP_WORKS),
    STEP_OF(launch, STEP_WORKS),
    STEP_OF(stop_timer, STEP_WORKS),
    STEP_OF(synchronize, STEP_WORKS),
    STEP_OF(drain, STEP_WORKS),
    STEP_OF(release, STEP_GIVES_BACK),
    STEP_OF(release_mapped, STEP_GIVES_BACK),
    STEP_OF(unload_and_close, STEP_CLOSES),
    STEP_OF(time_and_close_at_once, STEP_CLOSES),
    {0},
};

#define NAME(symbol, member) #symbol,

int main(void) {
    const char *const used[] = {HIP_GPU_CALLS(NAME) HIP_OWN_CALLS(NAME)(
                                    hip_double_version == 5 ? hip_old_properties : hip_new_properties)
                                    .symbol};
    if (!sweep_failures((struct scenario){steps, last_error}))
        return 1;
    /* The calls about errors cannot fail, and the sweep has checked what they did after every failure. */
    for (size_t i = 0; i < sizeof used / sizeof *used; i++)
        if (!sweep_reached(used[i]) && !strstr(used[i], "Error")) {
            printf("The scenario never calls %s\n", used[i]);
            return 1;
        }
    return 0;
}
