/* Workers are processes on a make-believe GPU, which counts those that have work on it. */
#include "testing.h"

#include "tuner/sharing.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 4, ROUNDS = 40, PATIENCE_SECONDS = 60 };

static struct { atomic_int busy, arrived, disturbed; } * gpu;

static char directory[] = "/tmp/hone-sharing-XXXXXX";
static int channel[2];

static hone_status fill(struct device *device, void *to, unsigned char value, size_t bytes) {
    (void)device, (void)to, (void)value, (void)bytes;
    gpu->busy++;
    return HONE_SUCCESS;
}

static hone_status release(struct device *device, void *pointer) {
    (void)device, (void)pointer;
    return HONE_SUCCESS;
}

static hone_status synchronize(struct device *device) {
    (void)device;
    usleep(300);
    gpu->busy--;
    return HONE_SUCCESS;
}

static pid_t start_worker(void (*work)(struct device *device)) {
    const pid_t worker = fork();
    if (worker != 0)
        return worker;
    static const struct backend backend = {.fill = fill, .release = release, .synchronize = synchronize};
    struct device device = {.backend = &backend};
    alarm(PATIENCE_SECONDS);
    if (!sharing_join(directory, channel[1]))
        _exit(1);
    sharing_watch(&device);
    work(&device);
    _exit(0);
}

static int ending_of(pid_t worker) {
    int ending;
    return waitpid(worker, &ending, 0) == worker ? ending : -1;
}

static void run_workers(void (*work)(struct device *device)) {
    pid_t workers[WORKERS];
    gpu->busy = gpu->arrived = gpu->disturbed = 0;
    for (int i = 0; i < WORKERS; i++)
        workers[i] = start_worker(work);
    for (int i = 0; i < WORKERS; i++)
        assert_int_equal(ending_of(workers[i]), 0);
}

static void check_and_time(struct device *device) {
    for (int round = 0; round < ROUNDS; round++) {
        device->backend->fill(device, NULL, 0, 0);
        device->backend->release(device, NULL);
        device->backend->synchronize(device);
        sharing_claim();
        for (int sample = 0; sample < 2; sample++) {
            device->backend->fill(device, NULL, 0, 0);
            gpu->disturbed += gpu->busy != 1;
            device->backend->synchronize(device);
            gpu->disturbed += gpu->busy != 0;
        }
        sharing_leave();
    }
}

static void nobody_has_work_on_the_gpu_while_another_times(void **state) {
    (void)state;
    run_workers(check_and_time);
    assert_int_equal(gpu->disturbed, 0);
}

static void wait_for_the_others(struct device *device) {
    device->backend->fill(device, NULL, 0, 0);
    for (gpu->arrived++; gpu->arrived < WORKERS;)
        usleep(1000);
    device->backend->synchronize(device);
}

static void checks_overlap(void **state) {
    (void)state;
    run_workers(wait_for_the_others);
}

static void hang(struct device *device) {
    (void)device;
    sharing_claim();
    gpu->arrived++;
    pause();
}

static void a_worker_behind_a_hung_one_shows_life_and_goes_on_when_that_is_killed(void **state) {
    (void)state;
    char message[4] = "";
    gpu->busy = gpu->arrived = 0;
    while (recv(channel[0], message, 3, MSG_DONTWAIT) > 0)
        message[0] = '\0';
    const pid_t hung = start_worker(hang);
    while (gpu->arrived == 0)
        usleep(1000);
    const pid_t waiting = start_worker(check_and_time);
    assert_int_equal(recv(channel[0], message, 3, 0), 3);
    assert_string_equal(message, "{}\n");
    kill(hung, SIGKILL);
    ending_of(hung);
    assert_int_equal(ending_of(waiting), 0);
}

static int set_up(void **state) {
    (void)state;
    alarm(4 * PATIENCE_SECONDS);
    gpu = mmap(NULL, sizeof *gpu, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return gpu == MAP_FAILED || !mkdtemp(directory) || socketpair(AF_UNIX, SOCK_STREAM, 0, channel) != 0;
}

static int tear_down(void **state) {
    (void)state;
    const int folder = open(directory, O_RDONLY);
    unlinkat(folder, "gpu", 0);
    unlinkat(folder, "turnstile", 0);
    close(folder);
    return rmdir(directory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_has_work_on_the_gpu_while_another_times),
        cmocka_unit_test(checks_overlap),
        cmocka_unit_test(a_worker_behind_a_hung_one_shows_life_and_goes_on_when_that_is_killed),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
