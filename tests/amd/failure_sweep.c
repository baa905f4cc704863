#include "failure_sweep.h"

#include "double/hip.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_CALLS = 2000 };

static const struct hip_double_thread caller = {.device = 0, .capture_mode = hipStreamCaptureModeThreadLocal};

/* Each run is a process of its own, since HIP starts only once in each. They report through this. */
static struct findings {
    int calls;
    char functions[MOST_CALLS + 1][48]; /* by the number of the call */
} * findings;

static struct hip_double_fault planned;
static const char *step_name;

static void expect(bool holds, const char *otherwise) {
    if (holds)
        return;
    printf("With call %d (%s) failing with %d%s, in %s: %s\n", planned.at_call,
           findings->functions[planned.at_call], planned.code, planned.lasts ? " from then on" : "",
           step_name, otherwise);
    fflush(stdout);
    _exit(1);
}

static bool is_among(const char *function, const char *names) {
    char word[64];
    snprintf(word, sizeof word, " %s ", function);
    return strstr(names, word) != NULL;
}

static bool starts_hip(const char *function) {
    return is_among(function, " hipInit hipGetDeviceCount ");
}

static bool switches_thread(const char *function) {
    return is_among(function, " hipSetDevice hipThreadExchangeStreamCaptureMode ");
}

static bool takes_back(const char *function) {
    return is_among(function, " hipFree hipHostFree hipModuleUnload hipEventDestroy ");
}

static int count_held(void) {
    return hip_double.allocations - hip_double.frees + hip_double.modules + hip_double.events;
}

static bool caller_is_as_it_was(void) {
    return hip_double_thread.device == caller.device && hip_double_thread.capture_mode == caller.capture_mode;
}

/* A step may succeed only where it has lost nothing by the failure. */
static bool may_succeed(const struct step *step, struct hip_double_fault fault) {
    if (step->kind == STEP_CLOSES)
        return true;
    if (step->kind != STEP_WORKS && is_among(fault.function, " hipGetDevice hipSetDevice "))
        return caller_is_as_it_was();
    return switches_thread(fault.function) && !fault.lasts;
}

static void expect_report(struct scenario scenario, hone_status status, struct hip_double_fault fault) {
    const hone_status expected = starts_hip(fault.function)          ? HONE_DEVICE_UNAVAILABLE
                                 : fault.code == hipErrorOutOfMemory ? HONE_MEMORY_ERROR
                                                                     : HONE_DEVICE_ERROR;
    expect(status == expected, "the status is not the one for this error");
    expect(strstr(scenario.last_error(), fault.function), "the message lacks HIP's own");
}

/* Returns how many things HIP has refused to take back for good. */
static int recover(struct scenario scenario, const struct step *step, hone_status status, int held_before) {
    const struct hip_double_fault fault = hip_double.fault;
    hip_double.fault = (struct hip_double_fault){0};
    snprintf(findings->functions[fault.at_call], sizeof *findings->functions, "%s", fault.function);
    if (status == HONE_SUCCESS)
        expect(may_succeed(step, fault), "the failure was not reported");
    else
        expect_report(scenario, status, fault);
    if (fault.lasts && switches_thread(fault.function))
        hip_double_thread = caller;
    expect(caller_is_as_it_was(), "the caller's device or capture mode was not restored");
    if (starts_hip(fault.function)) {
        expect_report(scenario, step->run(), fault);
        _exit(0);
    }
    const bool has_given_back = step->kind == STEP_GIVES_BACK && count_held() < held_before;
    if (status != HONE_SUCCESS && !has_given_back)
        expect(step->run() == HONE_SUCCESS, "a second try failed too");
    return (step->kind == STEP_CLOSES || step->kind == STEP_BORROWS) && takes_back(fault.function)
               ? fault.strikes
               : 0;
}

static void run_steps(struct scenario scenario) {
    int stranded = 0;
    hip_double = (struct hip_double){.fault = planned, .refuses_unknown_addresses = true, .answer = 1};
    hip_double_thread = caller;
    for (const struct step *step = scenario.steps; step->name; step++) {
        step_name = step->name;
        const int held = count_held();
        const hone_status status = step->run();
        if (hip_double.fault.strikes > 0)
            stranded = recover(scenario, step, status, held);
        else
            expect(status == HONE_SUCCESS, scenario.last_error());
        expect(caller_is_as_it_was(), "the caller's device or capture mode changed");
        expect(hipGetLastError() == hipSuccess, "an error is left for the caller's next check");
        expect(hip_double.refusals == 0, "HIP was misused");
    }
    expect(hip_double.fault.at_call == 0, "the call was never made");
    expect(count_held() == stranded, "memory, a module or an event has leaked");
    if (planned.at_call == 0)
        findings->calls = hip_double.calls;
}

static bool passes(struct scenario scenario, struct hip_double_fault fault) {
    int ending = -1;
    planned = fault;
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        run_steps(scenario);
        _exit(0);
    }
    if (child > 0 && waitpid(child, &ending, 0) == child && WIFSIGNALED(ending))
        printf("With call %d failing: %s\n", fault.at_call, strsignal(WTERMSIG(ending)));
    return ending == 0;
}

bool sweep_failures(struct scenario scenario) {
    findings = mmap(NULL, sizeof *findings, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (findings == MAP_FAILED || !passes(scenario, (struct hip_double_fault){0}) || findings->calls == 0 ||
        findings->calls > MOST_CALLS)
        return false;
    int faults = 0;
    for (int call = 1; call <= findings->calls; call++) {
        faults += !passes(scenario, (struct hip_double_fault){call, .code = hipErrorOutOfMemory});
        faults += !passes(scenario, (struct hip_double_fault){call, hipErrorUnknown, .lasts = true});
    }
    printf("HIP %d: failed each of %d calls, once and for good; %d were handled badly\n", hip_double_version,
           findings->calls, faults);
    return faults == 0;
}

bool sweep_reached(const char *function) {
    for (int call = 1; call <= findings->calls; call++)
        if (strcmp(findings->functions[call], function) == 0)
            return true;
    return false;
}
