/* The hooks that only the twin of a source calls. */
#include "hooks.h"

#include "state.h"

static struct observed_index index_of(const uint32_t *axes) {
    return (struct observed_index){axes[0], axes[1], axes[2]};
}

struct observed_index hone_observed_thread_index(void) {
    const uint32_t thread = (uint32_t)observer.block->thread, *size = observer.block->size;
    return (struct observed_index){thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]};
}

struct observed_index hone_observed_block_index(void) {
    return index_of(observer.block->position);
}

struct observed_index hone_observed_block_size(void) {
    return index_of(observer.block->size);
}

struct observed_index hone_observed_grid_size(void) {
    return index_of(observer.block->grid);
}

int hone_observed_counting_barrier(int vote, const char *file, int site) {
    const uintptr_t stack_top = observer.stack_top;
    observe_pause();
    const int votes = observer.block->counting_barrier(observer.block, vote, file, site);
    observer_resume(stack_top);
    return votes;
}

uint64_t hone_observed_meet(int kind, uint64_t mask, uint64_t value, int lane, const char *file, int site) {
    const uintptr_t stack_top = observer.stack_top;
    observe_pause();
    observer.has_finer_order = true;
    value = observer.block->meet(observer.block, (enum meeting_kind)kind, mask, value, lane, file, site);
    observer_resume(stack_top);
    return value;
}

void observe_step(const void *code) {
    const uintptr_t stack_top = observer.stack_top;
    observe_pause();
    executor_step(observer.executor, (int)((uintptr_t)code - observer.code));
    observer_resume(stack_top);
}

static void resume_block(const void *saved) {
    observer_note_block();
    shared_variables_restore(saved);
}

void hone_observed_grid_barrier(const char *file, int site) {
    static const struct shared_keeper keeper = {shared_variables_save, resume_block};
    const uintptr_t stack_top = observer.stack_top;
    observe_pause();
    executor_grid_barrier(observer.executor, &keeper, file, site);
    observer_resume(stack_top);
}

void hone_observed_return(void) {
    observer.block->announce_return(observer.block);
}

void hone_observed_failed_assertion(const char *condition) {
    stop_at_assertion(condition, access_from(CALLER, ACCESS_READ));
}

/* As -fsanitize=alignment lays it out. */
struct type_mismatch {
    const char *file;
    uint32_t line, column;
    const void *type;
    unsigned char alignment_shift;
};

/* The compiler calls this for a null pointer too, which the access itself then shows. */
void __ubsan_handle_type_mismatch_v1(void *description, void *address) {
    const size_t alignment = (size_t)1 << ((const struct type_mismatch *)description)->alignment_shift;
    if ((uintptr_t)address % alignment != 0 && !is_on_own_stack((uintptr_t)address))
        stop_at_misaligned((uintptr_t)address, "a value", alignment, access_from(CALLER, ACCESS_READ));
}
