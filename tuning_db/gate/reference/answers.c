#include "answers.h"

#include "inputs.h"
#include "npy.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST_ANSWERS = 64, MOST_KEPT_BYTES = 1 << 30 };

/* An exit code that no reference is likely to end its process with. */
enum { SOLVED = 87 };

/* The last used first. */
static struct answer *answers;

bool reference_operand_is_poison(const struct reference_call *call, const struct reference_operand *operand,
                                 const void *words, int64_t index) {
    return bytes_are_all(call->poison, (const unsigned char *)words + index * operand->word_bytes,
                         (size_t)operand->word_bytes);
}

static void release(struct answer *answer) {
    for (size_t i = 0; i < PACK_MAX_ARGUMENTS; i++)
        if (answer->operands[i].mapping)
            munmap(answer->operands[i].mapping, answer->operands[i].mapped_bytes);
    free(answer);
}

/* What the reference works on ends against an inaccessible page, so that running off it is its own crash. */
static bool allocate(struct answer *answer, size_t i, const struct reference_operand *operand,
                     bool is_shared) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = reference_operand_bytes(operand);
    const size_t copies = operand->is_read && operand->is_written ? 2 : 1;
    const size_t usable = (copies * bytes + page - 1) / page * page;
    unsigned char *mapping = mmap(NULL, usable + page, PROT_READ | PROT_WRITE,
                                  (is_shared ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    mprotect(mapping + usable, page, PROT_NONE);
    answer->operands[i].mapping = mapping;
    answer->operands[i].mapped_bytes = usable + page;
    answer->operands[i].after = mapping + usable - bytes;
    answer->operands[i].before = operand->is_read ? mapping + usable - copies * bytes : NULL;
    answer->bytes += usable;
    return true;
}

struct working {
    struct answer *answer;
    const struct reference_call *call;
    const union argument *poisoned;
    union argument arguments[PACK_MAX_ARGUMENTS];
};

static void run_reference(const struct working *working) {
    for (size_t i = 0; i < working->call->operand_count; i++) {
        const struct reference_operand *operand = &working->call->operands[i];
        const unsigned char *before = working->answer->operands[i].before;
        if (operand->is_written)
            memcpy(working->answer->operands[i].after,
                   before ? before : working->poisoned[operand->position].pointer,
                   reference_operand_bytes(operand));
    }
    if (working->call->reference)
        working->call->reference(working->arguments);
}

static bool stays_finite(void *context) {
    const struct working *working = context;
    run_reference(working);
    for (size_t i = 0; i < working->call->operand_count; i++) {
        const struct reference_operand *operand = &working->call->operands[i];
        const unsigned char *results = working->answer->operands[i].after;
        if (operand->is_written && operand->is_floating)
            FOR_EACH_WORD (operand, word)
                if (!isfinite(reference_operand_get(operand, results, word)) &&
                    (operand->is_read || !reference_operand_is_poison(working->call, operand, results, word)))
                    return false;
    }
    return true;
}

/* What all items of a batch share must be the same for each, so it is planted only if there is one item. */
static bool plant(struct working *working, const struct item *item) {
    const struct reference_call *call = working->call;
    const bool is_alone = call->count == PACK_NONE || working->poisoned[call->count].scalar == 1;
    bool has_planted = false;
    for (size_t i = 0; i < call->operand_count; i++) {
        const struct reference_operand *operand = &call->operands[i];
        if (operand->is_read && operand->is_floating && (operand->is_batched || is_alone))
            has_planted |= inputs_plant(operand, item, working->answer->operands[i].before, call->most_tries,
                                        stays_finite, working);
    }
    return has_planted;
}

/* An example's inputs, or its outputs. */
static bool load_files(struct answer *answer, const struct reference_call *call, bool of_outputs) {
    for (size_t i = 0; i < call->operand_count; i++) {
        const struct reference_operand *operand = &call->operands[i];
        const struct npy_array *file = of_outputs ? &operand->output : &operand->input;
        if (file->path &&
            npy_load(file, operand, answer->operands[i].after, &answer->refusal) != HONE_SUCCESS)
            return false;
    }
    return true;
}

/* False if the input has nothing planted in it, or a file cannot be loaded. */
static bool fill_and_solve(struct working *working, const struct item *item) {
    const struct reference_call *call = working->call;
    struct answer *answer = working->answer;
    // NOLINTBEGIN(clang-analyzer-core.NonNullParamChecker): it supposes that mmap may change the operands
    for (size_t i = 0; i < call->operand_count; i++) {
        const struct reference_operand *operand = &call->operands[i];
        working->arguments[operand->position].pointer =
            memcpy(answer->operands[i].after, working->poisoned[operand->position].pointer,
                   reference_operand_bytes(operand));
        if (operand->is_read)
            inputs_draw(operand, item, answer->operands[i].after);
    }
    if (call->make_inputs)
        call->make_inputs(working->arguments);
    if (!load_files(answer, call, false))
        return false;
    for (size_t i = 0; i < call->operand_count; i++)
        if (call->operands[i].is_read && call->operands[i].is_written)
            memcpy(answer->operands[i].before, answer->operands[i].after,
                   reference_operand_bytes(&call->operands[i]));
    // NOLINTEND(clang-analyzer-core.NonNullParamChecker)
    if (inputs_are_planted(item) && !plant(working, item))
        return false;
    for (size_t i = 0; i < call->operand_count; i++)
        if (!call->operands[i].is_written)
            mprotect(answer->operands[i].mapping,
                     answer->operands[i].mapped_bytes - (size_t)sysconf(_SC_PAGESIZE), PROT_READ);
    run_reference(working);
    return load_files(answer, call, true);
}

/* In a process of its own, where a reference that was not written for such a case may crash or hang. */
static bool speculate(struct working *working, const struct item *item) {
    const pid_t child = fork();
    if (child == 0) {
        const rlim_t seconds = (rlim_t)working->call->speculation_seconds;
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
        prctl(PR_SET_DUMPABLE, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        _exit(fill_and_solve(working, item) ? SOLVED : EXIT_FAILURE);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) && WEXITSTATUS(status) == SOLVED;
}

static bool work_out(struct answer *answer, const struct reference_call *call, const struct item *item,
                     const union argument *poisoned) {
    struct working working = {answer, call, poisoned, {{0}}};
    memcpy(working.arguments, poisoned, sizeof working.arguments);
    if (call->count != PACK_NONE)
        working.arguments[call->count].scalar = 1;
    const bool forks = call->is_speculative && call->reference;
    for (size_t i = 0; i < call->operand_count; i++) {
        if (!allocate(answer, i, &call->operands[i], forks))
            return false;
        answer->operands[i].is_known = call->reference || call->operands[i].output.path;
    }
    if (!(forks ? speculate(&working, item) : fill_and_solve(&working, item)) && !*answer->refusal.text)
        failure_describe(&answer->refusal, "the reference does not take it");
    return true;
}

static uint64_t key_of(const struct reference_call *call, const struct item *item,
                       const union argument *arguments) {
    int64_t facts[PACK_MAX_ARGUMENTS + 5] = {[PACK_MAX_ARGUMENTS] = (int64_t)item->seed,
                                             (int64_t)item->kind,
                                             (int64_t)(uintptr_t)call->reference,
                                             call->poison,
                                             (int64_t)call->source};
    memcpy(facts, arguments, PACK_MAX_ARGUMENTS * sizeof *arguments);
    for (size_t i = 0; i < call->operand_count; i++)
        facts[call->operands[i].position] = 0;
    return XXH3_64bits_withSeed(facts, sizeof facts, XXH3_64bits(item->input, strlen(item->input)));
}

struct answer *answers_find(const struct reference_call *call, const struct item *item,
                            const union argument *arguments) {
    const uint64_t key = key_of(call, item, arguments);
    struct answer **link = &answers;
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    struct answer *answer = *link;
    if (answer) {
        *link = answer->next;
    } else if ((answer = calloc(1, sizeof *answer))) {
        answer->key = key;
        if (!work_out(answer, call, item, arguments)) {
            release(answer);
            return NULL;
        }
    } else {
        return NULL;
    }
    answer->next = answers;
    return answers = answer;
}

void answers_trim(void) {
    struct answer **link = &answers;
    for (size_t count = 0, bytes = 0; *link && count < MOST_ANSWERS && bytes < MOST_KEPT_BYTES; count++) {
        bytes += (*link)->bytes;
        link = &(*link)->next;
    }
    while (*link) {
        struct answer *old = *link;
        *link = old->next;
        release(old);
    }
}
