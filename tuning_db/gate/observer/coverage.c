/* Notes which basic blocks have run. Their reports would take a quarter of a twin's time, so each is
 * overwritten with a no-op once it has been made, unless the call has a budget of steps to count. */
#include "hooks.h"
#include "lines.h"
#include "state.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined __x86_64__
static const unsigned char no_op[] = {0x0f, 0x1f, 0x44, 0x00, 0x00};
#define IS_DIRECT_CALL(code) ((code)[0] == 0xe8)
#else
static const unsigned char no_op[] = {0x1f, 0x20, 0x03, 0xd5};
#define IS_DIRECT_CALL(code) ((code)[3] >> 2 == 0x25)
#endif

/* By the place that a report returns to. */
static unsigned char reached[MOST_CODE_BYTES];

/* Neither holds between launches, when a twin that is being loaded reports too. */
static bool silences, counts_steps;

static void overwrite(unsigned char *code, const void *instructions, size_t bytes) {
    memcpy(code, instructions, bytes);
    __builtin___clear_cache((char *)code, (char *)code + bytes);
}

void coverage_prepare(unsigned char *code, const void *original, size_t bytes) {
    const size_t into_page = (uintptr_t)code % (size_t)sysconf(_SC_PAGESIZE);
    silences = mprotect(code - into_page, into_page + bytes, PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
    counts_steps = observer.observation->most_steps > 0 || observer.observation->log;
    if (silences && counts_steps)
        overwrite(code, original, bytes);
}

void coverage_end(void) {
    silences = counts_steps = false;
}

void __sanitizer_cov_trace_pc(void) {
    unsigned char *after = CALLER, *call = after - sizeof no_op;
    reached[((uintptr_t)after - observer.code) % MOST_CODE_BYTES] |= !observer.is_in_callee;
    if (counts_steps) {
        if (observer.observation->is_in_lockstep)
            observe_step(after);
        observer.last_step = (uintptr_t)after;
        if (--observer.steps_left == 0)
            (observer.observation->log ? supervision_look : observer_give_up)();
    } else if (silences && IS_DIRECT_CALL(call)) {
        overwrite(call, no_op, sizeof no_op);
    }
}

bool observer_visit_unreached(line_visitor *visit, void *context) {
    return observer.covered &&
           lines_visit_unreached(observer.covered->descriptor, reached, sizeof reached, visit, context);
}

void observer_forget_coverage(void) {
    observer.kernel = observer.covered = NULL;
    memset(reached, 0, sizeof reached);
}
