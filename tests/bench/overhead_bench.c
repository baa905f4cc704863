/* What libhone adds to the driver, in CPU time: for each call, and from a new handle to its first result. */
#include "bench.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { N = 8, BURST = 32, SAMPLES = 1001, PROCESSES = 5 };

struct operands {
    float a[N * N], x[N], y[N], scalars[12];
    int64_t pivots[N];
    int info;
};

static struct operands *device;
static cudaStream_t stream;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

static hone_status potrf(void) {
    return hone_spotrf(bench_hone, HONE_LOWER, N, device->a, N, &device->info);
}

static hone_status potrs(void) {
    return hone_spotrs(bench_hone, HONE_LOWER, N, 1, device->a, N, device->x, N);
}

static hone_status sytrf(void) {
    return hone_ssytrf(bench_hone, HONE_LOWER, N, device->a, N, device->pivots, &device->info);
}

static hone_status asum(void) {
    return hone_sasum(bench_hone, N, device->x, 1, device->scalars);
}

static hone_status dot(void) {
    return hone_sdot(bench_hone, N, device->x, 1, device->y, 1, device->scalars);
}

/* It has parts, and so needs scratch memory. */
static hone_status long_dot(void) {
    return hone_sdot(bench_hone, 1 << 16, device->x, 0, device->y, 0, device->scalars);
}

static hone_status rot(void) {
    return hone_srot(bench_hone, N, device->x, 1, device->y, 1, device->scalars, device->scalars + 1);
}

/* It has the most pointers to check. */
static hone_status rotmg(void) {
    float *scalars = device->scalars;
    return hone_srotmg(bench_hone, scalars, scalars + 1, scalars + 2, scalars + 3, scalars + 4);
}

static const struct routine {
    const char *name;
    hone_status (*call)(void);
} routines[] = {{"spotrf", potrf}, {"spotrs", potrs},          {"ssytrf", sytrf}, {"sasum", asum},
                {"sdot", dot},     {"sdot, 65,536", long_dot}, {"srot", rot},     {"srotmg", rotmg}};

/* A context that has allocated, and has run a kernel of the driver's. */
static void make_context_live(void) {
    struct operands identity = {0};
    for (int i = 0; i < N; i++)
        identity.a[i * N + i] = 1;
    REQUIRE(cudaMalloc((void **)&device, sizeof *device));
    REQUIRE(cudaStreamCreate(&stream));
    REQUIRE(cudaMemsetAsync(device, 0, sizeof *device, stream));
    REQUIRE(cudaMemcpy(device, &identity, sizeof identity, cudaMemcpyHostToDevice));
    REQUIRE(cudaDeviceSynchronize());
}

static void create_handle(void) {
    REQUIRE(hone_create(&bench_hone));
    REQUIRE(hone_set_stream(bench_hone, stream));
    REQUIRE(hone_set_pointer_mode(bench_hone, HONE_POINTER_DEVICE));
}

/* In a process of its own, so that nothing of hone has been touched. */
static double time_first_result(const struct routine *routine) {
    int channel[2], status;
    double microseconds = 0;
    REQUIRE(pipe(channel));
    if (fork() == 0) {
        make_context_live();
        const double start = now();
        create_handle();
        REQUIRE(routine->call());
        REQUIRE(hone_synchronize(bench_hone));
        microseconds = now() - start;
        _exit(write(channel[1], &microseconds, sizeof microseconds) < 0);
    }
    close(channel[1]);
    require(read(channel[0], &microseconds, sizeof microseconds) > 0 && wait(&status) > 0, "a first call");
    close(channel[0]);
    return microseconds;
}

/* The very launch that a call makes, read back from a graph. */
static CUDA_KERNEL_NODE_PARAMS launch_of(const struct routine *routine) {
    CUgraph graph;
    CUgraphNode nodes[2];
    size_t count = 2;
    CUDA_KERNEL_NODE_PARAMS launch;
    CUgraphNodeType type;
    REQUIRE(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    REQUIRE(routine->call());
    REQUIRE(cuStreamEndCapture(stream, &graph));
    REQUIRE(cuGraphGetNodes(graph, nodes, &count));
    REQUIRE(cuGraphNodeGetType(nodes[0], &type));
    REQUIRE(cuGraphKernelNodeGetParams(nodes[type != CU_GRAPH_NODE_TYPE_KERNEL], &launch));
    /* Scratch memory is cleared by the graph's first node. */
    CUgraphExec executable;
    REQUIRE(cuGraphInstantiateWithFlags(&executable, graph, 0));
    REQUIRE(cuGraphLaunch(executable, stream));
    return launch;
}

static double time_burst(const struct routine *routine, const CUDA_KERNEL_NODE_PARAMS *launch) {
    REQUIRE(cudaStreamSynchronize(stream));
    const double start = now();
    for (int i = 0; i < BURST; i++)
        REQUIRE(routine ? (int)routine->call()
                        : (int)cuLaunchKernel(launch->func, launch->gridDimX, 1, 1, launch->blockDimX, 1, 1,
                                              0, stream, launch->kernelParams, NULL));
    return (now() - start) / BURST;
}

int main(void) {
    double first[COUNT(routines)][PROCESSES];
    for (size_t r = 0; r < COUNT(routines); r++)
        for (int i = 0; i < PROCESSES; i++)
            first[r][i] = time_first_result(&routines[r]);

    struct cudaDeviceProp card;
    make_context_live();
    create_handle();
    hone_handle checking = bench_hone;
    setenv("HONE_CHECK_POINTERS", "0", 1);
    create_handle();
    hone_handle trusting = bench_hone;
    REQUIRE(cudaGetDeviceProperties(&card, 0));
    printf("%s, libhone %s\n\n", card.name, hone_version());
    printf("| Call | cuLaunchKernel, us | hone, us | Overhead, us | Of it, the pointer check "
           "| First result, ms (worst) |\n|---|---|---|---|---|---|\n");
    for (size_t r = 0; r < COUNT(routines); r++) {
        static double driver[SAMPLES], hone[SAMPLES], unchecked[SAMPLES];
        REQUIRE(routines[r].call());
        const CUDA_KERNEL_NODE_PARAMS launch = launch_of(&routines[r]);
        for (int i = 0; i < SAMPLES; i++) {
            driver[i] = time_burst(NULL, &launch);
            bench_hone = checking;
            hone[i] = time_burst(&routines[r], NULL);
            bench_hone = trusting;
            unchecked[i] = time_burst(&routines[r], NULL);
        }
        const double bare = bench_median(driver, SAMPLES), whole = bench_median(hone, SAMPLES),
                     start = bench_median(first[r], PROCESSES);
        printf("| %s | %.2f | %.2f | %.2f | %.2f | %.2f (%.2f) |\n", routines[r].name, bare, whole,
               whole - bare, whole - bench_median(unchecked, SAMPLES), start / 1000,
               first[r][PROCESSES - 1] / 1000);
    }
    return 0;
}
