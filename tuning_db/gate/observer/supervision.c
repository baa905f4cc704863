/* While there is a log: ends a thread that crashes, and a launch that would never end. */
#include "state.h"

#include <setjmp.h>
#include <signal.h>
#include <time.h>
#include <ucontext.h>

enum { STEPS_BETWEEN_LOOKS = 1 << 18, MOST_IDLE_POLLS = 1 << 18, SIGNAL_STACK_BYTES = 64 << 10 };

/* The executor's clock must not wrap around between two looks. */
#define LAST_TIME (UINT32_MAX - (UINT32_C(1) << 24))

#ifdef __x86_64__
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.gregs[REG_RIP])
#else
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.pc)
#endif

static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static struct sigaction earlier_actions[SIGNAL_COUNT];
static stack_t earlier_stack;
static sigjmp_buf exits[MOST_THREADS];

static struct crash {
    int signal; /* 0 for none */
    uintptr_t code, address;
} crash;

static struct {
    double launch, block; /* when they began; a block at the first look that saw it */
    uint32_t block_time;
} clocks;

static struct polling {
    const volatile void *word;
    uint64_t value;
    uint32_t block_time, thread, count;
} polling;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void leave_kernel(int signal, siginfo_t *information, void *context) {
    crash = (struct crash){signal, (uintptr_t)PROGRAM_COUNTER((ucontext_t *)context),
                           (uintptr_t)information->si_addr};
    supervision_end_thread();
}

/* The signals stay unblocked, since the handler never returns. */
void supervision_begin(void) {
    static _Alignas(16) char stack[SIGNAL_STACK_BYTES];
    const struct sigaction action = {.sa_sigaction = leave_kernel,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &earlier_stack);
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &action, &earlier_actions[i]);
    clocks.launch = cpu_seconds();
    clocks.block_time = TIME_NEVER;
    polling.word = NULL;
    observer.steps_left = STEPS_BETWEEN_LOOKS;
}

void supervision_end(void) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &earlier_actions[i], NULL);
    sigaltstack(&earlier_stack, NULL);
}

static const char *deed_of(struct crash cause) {
    enum { STACK_AND_GUARD_BYTES = 1 << 20 };
    if (cause.signal == SIGFPE)
        return "divides a whole number by zero, or the least one by -1";
    if (cause.signal == SIGILL || cause.signal == SIGTRAP)
        return "traps";
    if (cause.signal == SIGABRT)
        return "aborts, or has written past one of its own arrays";
    if (cause.address == cause.code)
        return "calls what is no function";
    return observer.stack_top - cause.address < STACK_AND_GUARD_BYTES
               ? "overflows the 184 KiB of stack that it has here"
               : "uses an address at which there is no memory";
}

/* Outside the twin's own code, the last basic block that was entered gives the line. */
static void report_crash(void) {
    const bool is_in_twin = crash.code - observer.code < MOST_CODE_BYTES && crash.address != crash.code;
    const uintptr_t code = is_in_twin || crash.signal == SIGFPE ? crash.code + 2 : observer.last_step;
    observer.rewrite.address = NULL;
    note_crash(deed_of(crash), access_at(code, ACCESS_READ));
    crash.signal = 0;
}

void supervision_run_thread(host_kernel *twin, struct host_block *block, const union argument *arguments) {
    if (sigsetjmp(exits[block->thread], 0) == 0) {
        twin(block, arguments);
        return;
    }
    if (crash.signal)
        report_crash();
    observer.observation->log->has_ended_threads = true;
    observer.block->announce_return(observer.block);
}

void supervision_end_thread(void) {
    siglongjmp(exits[observer.block->thread], 1);
}

void supervision_look(void) {
    const double now = cpu_seconds(), seconds = observer.observation->log->seconds;
    observer.steps_left = STEPS_BETWEEN_LOOKS;
    if (clocks.block_time != observer.clock->block) {
        clocks.block_time = observer.clock->block;
        clocks.block = now;
    }
    if (now - clocks.launch > seconds || observer.clock->now > LAST_TIME)
        stop_for_time(now - clocks.launch, now - clocks.block > (now - clocks.launch) / 2,
                      access_at(observer.last_step, ACCESS_READ));
}

void supervision_poll(const volatile void *word, size_t bytes, const void *code) {
    struct polling now = {word, 0, observer.clock->block, observer.thread_origin, 0};
    for (size_t i = 0; i < bytes && i < sizeof now.value; i++)
        now.value = now.value << 8 | ((const volatile unsigned char *)word)[i];
    if (now.word != polling.word || now.value != polling.value || now.block_time != polling.block_time ||
        now.thread != polling.thread)
        polling = now;
    else if (++polling.count == MOST_IDLE_POLLS)
        stop_at_waiting((uintptr_t)word, access_from(code, ACCESS_READ));
}
