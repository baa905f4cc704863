#include "answers.h"

#include "problems/element.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST_ANSWERS = 64, MOST_KEPT_BYTES = 1 << 30, COARSE_STEPS = 4 };

/* The last used first. */
static struct answer *answers;

size_t own_operand_bytes(const struct own_operand *operand) {
    return (size_t)(((operand->columns - 1) * operand->leading + operand->rows) * operand->word_bytes);
}

static void set(const struct own_operand *operand, void *words, int64_t index, double value) {
    if (operand->is_floating && operand->word_bytes == 4)
        ((float *)words)[index] = (float)value;
    else if (operand->is_floating)
        ((double *)words)[index] = value;
    else
        memcpy((char *)words + index * operand->word_bytes, &(int64_t){(int64_t)floor(value)},
               (size_t)operand->word_bytes);
}

/* The input "coarse" has few values, so that there are ties, and both ends of the range. */
static void draw(const struct own_operand *operand, const struct item *item, void *words) {
    const uint64_t seed = item->seed ^ operand->position << 32 ^ (operand->is_batched ? item->kind << 40 : 0);
    const bool is_coarse = strcmp(item->input, "coarse") == 0;
    const double width = operand->high - operand->low + (operand->is_floating || is_coarse ? 0 : 1);
    for (int64_t column = 0; column < operand->columns; column++)
        for (int64_t row = 0; row < operand->rows; row++) {
            const double unit = (element_random(seed, (uint64_t)(column * operand->rows + row)) + 1) / 2;
            const double share = is_coarse ? floor(unit * (COARSE_STEPS + 1)) / COARSE_STEPS : unit;
            set(operand, words, column * operand->leading + row, operand->low + share * width);
        }
}

static void release(struct answer *answer) {
    for (size_t i = 0; i < PACK_MAX_ARGUMENTS; i++)
        if (answer->operands[i].mapping)
            munmap(answer->operands[i].mapping, answer->operands[i].mapped_bytes);
    free(answer);
}

/* What the reference works on ends against an inaccessible page, so that running off it is its own crash. */
static bool allocate(struct answer *answer, size_t i, const struct own_operand *operand) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = own_operand_bytes(operand);
    const size_t copies = operand->is_read && operand->is_written ? 2 : 1;
    const size_t usable = (copies * bytes + page - 1) / page * page;
    unsigned char *mapping =
        mmap(NULL, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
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

static bool work_out(struct answer *answer, const struct own_call *call, const struct item *item,
                     const union argument *poisoned) {
    union argument arguments[PACK_MAX_ARGUMENTS];
    const size_t count = call->operand_count;
    memcpy(arguments, poisoned, sizeof arguments);
    if (call->count != PACK_NONE)
        arguments[call->count].scalar = 1;
    for (size_t i = 0; i < count; i++) {
        const struct own_operand *operand = &call->operands[i];
        if (!allocate(answer, i, operand))
            return false;
        arguments[operand->position].pointer = memcpy(
            answer->operands[i].after, poisoned[operand->position].pointer, own_operand_bytes(operand));
        if (operand->is_read)
            draw(operand, item, answer->operands[i].after);
    }
    if (call->make_inputs)
        call->make_inputs(arguments);
    for (size_t i = 0; i < count; i++) {
        const struct own_operand *operand = &call->operands[i];
        if (!operand->is_written)
            mprotect(answer->operands[i].mapping,
                     answer->operands[i].mapped_bytes - (size_t)sysconf(_SC_PAGESIZE), PROT_READ);
        else if (answer->operands[i].before)
            memcpy(answer->operands[i].before, answer->operands[i].after, own_operand_bytes(operand));
        else
            memcpy(answer->operands[i].after, poisoned[operand->position].pointer,
                   own_operand_bytes(operand));
    }
    call->reference(arguments);
    return true;
}

static uint64_t key_of(const struct own_call *call, const struct item *item,
                       const union argument *arguments) {
    int64_t facts[PACK_MAX_ARGUMENTS + 4] = {[PACK_MAX_ARGUMENTS] = (int64_t)item->seed,
                                             (int64_t)item->kind,
                                             (int64_t)(uintptr_t)call->reference,
                                             call->poison};
    memcpy(facts, arguments, PACK_MAX_ARGUMENTS * sizeof *arguments);
    for (size_t i = 0; i < call->operand_count; i++)
        facts[call->operands[i].position] = 0;
    return XXH3_64bits_withSeed(facts, sizeof facts, XXH3_64bits(item->input, strlen(item->input)));
}

struct answer *answers_find(const struct own_call *call, const struct item *item,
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
