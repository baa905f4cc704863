/* A program that was built for ROCm. It does what its arguments say, in order:
 *
 *   N         a Cholesky factorisation of that order, and prints who did it
 *   layered   one through hipSOLVER        threads   many calls at once        fork   goes on in a child
 *   nan       a sum with a NaN in it       kill      ends by SIGKILL           cd     moves to / */
#include "by_name.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST = 128, THREADS = 4, CALLS_IN_THREAD = 25 };

static struct stand_in_handle *shared;

static void factor(int n) {
    static float a[LARGEST * LARGEST];
    int info = -1;
    for (int i = 0; i < n * n; i++)
        a[i] = i % (n + 1) == 0 ? 9 : 0;
    shared->calls = 0;
    const int status = rocsolver_spotrf(shared, 122, n, a, n, &info);
    const bool is_done = n > 0 && a[n * n - 1] == 3 && info == 0;
    printf("%d: status %d by %s\n", n, status,
           shared->calls == 1 && !is_done  ? "the vendor"
           : shared->calls == 0 && is_done ? "hone"
                                           : "neither");
}

/* Turns between the shared handle and new ones, which often get the address of one that has gone. */
static void *sum_often(void *length) {
    const int n = *(const int *)length;
    float ones[THREADS + 1], sum;
    for (int call = 0; call < CALLS_IN_THREAD; call++) {
        struct stand_in_handle *own;
        for (int i = 0; i < n; i++)
            ones[i] = (float)call;
        if (rocblas_create_handle(&own) || rocblas_sasum(call % 2 ? own : shared, n, ones, 1, &sum) ||
            sum != (float)(n * call))
            exit(1);
        free(own);
    }
    return NULL;
}

static void sum_in_threads(void) {
    pthread_t threads[THREADS];
    int lengths[THREADS];
    for (int i = 0; i < THREADS; i++) {
        lengths[i] = i + 1;
        pthread_create(&threads[i], NULL, sum_often, &lengths[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void go_on_in_child(void) {
    int status;
    if (fork() > 0)
        exit(wait(&status) < 0 || status != 0);
}

int main(int argc, char **argv) {
    float sum;
    setvbuf(stdout, NULL, _IONBF, 0);
    if (rocblas_create_handle(&shared) != 0)
        return 1;
    for (char **word = argv + 1; word < argv + argc; word++) {
        if (strcmp(*word, "threads") == 0)
            sum_in_threads();
        else if (strcmp(*word, "fork") == 0)
            go_on_in_child();
        else if (strcmp(*word, "kill") == 0)
            raise(SIGKILL);
        else if (strcmp(*word, "cd") == 0)
            printf("moved: %d\n", chdir("/"));
        else if (strcmp(*word, "nan") == 0)
            printf("sum: status %d\n", rocblas_sasum(shared, 1, &(float){NAN}, 1, &sum));
        else if (strcmp(*word, "layered") == 0)
            printf("layered: status %d\n",
                   hipsolverDnSpotrfBatched(shared, 122, LARGEST, (float *[]){&sum}, LARGEST, &(int){0}, 1));
        else
            factor((int)strtol(*word, NULL, 10));
    }
    return 0;
}
