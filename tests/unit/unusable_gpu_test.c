/* A GPU that is present but unusable is an error, never the host. The linker routes the runtime's access()
 * and dlopen() here, so the machine's real devices and drivers play no part. */
#include "handle.h"
#include "testing.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct machine {
    const char *node; /* the one file under /dev */
    bool is_forbidden, has_hip;
    const char *variable, *value;
    char version;     /* of HIP, if not 7 */
    bool is_outdated; /* its HIP lacks what hone needs */
};

struct outcome {
    hone_status status;
    char text[sizeof(struct failure)]; /* the device's name, or the error */
};

static struct machine pretended;

int __wrap_access(const char *path, int mode) {
    const bool exists = pretended.node && strcmp(path, pretended.node) == 0;
    if (exists && (mode == F_OK || !pretended.is_forbidden))
        return 0;
    errno = exists ? EACCES : ENOENT;
    return -1;
}

void *__real_dlopen(const char *path, int flags);

void *__wrap_dlopen(const char *path, int flags) {
    /* The versions of the double differ in the last character of their paths. */
    char library[] = HIP_DOUBLE, *version = &library[sizeof library - 2];
    if (pretended.version)
        *version = pretended.version;
    if (!pretended.has_hip || !strstr(path, strrchr(library, '/') + 1))
        return __real_dlopen(HIP_DOUBLE ".absent", flags);
    return __real_dlopen(pretended.is_outdated ? "libc.so.6" : library, flags);
}

static struct outcome open_default_device(struct machine machine) {
    pretended = machine;
    clearenv();
    if (machine.variable)
        setenv(machine.variable, machine.value, 1);
    hone_handle handle;
    struct outcome outcome = {.status = handle_open(&handle, NULL)};
    snprintf(outcome.text, sizeof outcome.text, "%s",
             outcome.status == HONE_SUCCESS ? hone_device_name(handle) : hone_last_error(NULL));
    return outcome;
}

/* In a child, because a process looks for drivers only once. */
static void expect_outcome(struct machine machine, hone_status status, const char *text) {
    int ends[2];
    struct outcome outcome = {0};
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        outcome = open_default_device(machine);
        _exit(write(ends[1], &outcome, sizeof outcome) < 0);
    }
    close(ends[1]);
    assert_int_equal(read(ends[0], &outcome, sizeof outcome), sizeof outcome);
    close(ends[0]);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_contains(outcome.text, text);
    assert_int_equal(outcome.status, status);
}

static void a_machine_without_a_gpu_gets_the_host_even_with_hip_installed(void **state) {
    (void)state;
    expect_outcome((struct machine){0}, HONE_SUCCESS, "host");
    expect_outcome((struct machine){.has_hip = true}, HONE_SUCCESS, "host");
}

static void a_usable_gpu_is_preferred_to_the_host_with_any_version_of_hip(void **state) {
    (void)state;
    struct machine machine = {"/dev/kfd", .has_hip = true, "HIP_DOUBLE_ARCHITECTURE", "gfx90a"};
    for (machine.version = '5'; machine.version <= '7'; machine.version++)
        expect_outcome(machine, HONE_SUCCESS, "hip:0");
}

static void an_outdated_hip_is_an_error_only_beside_a_gpu(void **state) {
    (void)state;
    expect_outcome((struct machine){.has_hip = true, .is_outdated = true}, HONE_SUCCESS, "host");
    expect_outcome((struct machine){"/dev/kfd", .has_hip = true, .is_outdated = true},
                   HONE_DEVICE_UNAVAILABLE, "the GPU driver is too old");
}

static void an_amd_gpu_that_the_user_may_not_open_names_the_groups_to_join(void **state) {
    (void)state;
    const struct machine machine = {"/dev/kfd", .is_forbidden = true, .has_hip = true};
    expect_outcome(machine, HONE_DEVICE_UNAVAILABLE, "usermod -aG render,video");
}

static void an_amd_gpu_without_hip_says_what_to_install(void **state) {
    (void)state;
    expect_outcome((struct machine){.node = "/dev/kfd"}, HONE_DEVICE_UNAVAILABLE,
                   "install ROCm's HIP runtime");
}

static void an_amd_gpu_that_hip_does_not_find_is_an_error(void **state) {
    (void)state;
    expect_outcome((struct machine){"/dev/kfd", .has_hip = true}, HONE_DEVICE_UNAVAILABLE, "HIP finds none");
}

static void an_amd_gpu_that_the_user_hid_is_no_error(void **state) {
    (void)state;
    expect_outcome((struct machine){"/dev/kfd", .has_hip = true, "HIP_VISIBLE_DEVICES", "-1"}, HONE_SUCCESS,
                   "host");
}

static void an_nvidia_gpu_without_its_driver_says_what_to_install(void **state) {
    (void)state;
    expect_outcome((struct machine){.node = "/dev/nvidiactl"}, HONE_DEVICE_UNAVAILABLE,
                   "install the driver's libcuda");
}

static void the_host_can_be_asked_for_beside_an_unusable_gpu(void **state) {
    (void)state;
    const struct machine machine = {"/dev/kfd", .is_forbidden = true, .variable = "HONE_DEVICE", "host"};
    expect_outcome(machine, HONE_SUCCESS, "host");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_machine_without_a_gpu_gets_the_host_even_with_hip_installed),
        cmocka_unit_test(a_usable_gpu_is_preferred_to_the_host_with_any_version_of_hip),
        cmocka_unit_test(an_outdated_hip_is_an_error_only_beside_a_gpu),
        cmocka_unit_test(an_amd_gpu_that_the_user_may_not_open_names_the_groups_to_join),
        cmocka_unit_test(an_amd_gpu_without_hip_says_what_to_install),
        cmocka_unit_test(an_amd_gpu_that_hip_does_not_find_is_an_error),
        cmocka_unit_test(an_amd_gpu_that_the_user_hid_is_no_error),
        cmocka_unit_test(an_nvidia_gpu_without_its_driver_says_what_to_install),
        cmocka_unit_test(the_host_can_be_asked_for_beside_an_unusable_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
