/* Every public function of a declared family, with each of its arguments made bad in turn. */
#include "gate/callers.h"
#include "testing.h"

#include <stdlib.h>

enum { SIZE = 4, ITEMS = 2, OPERAND_BYTES = 4096, NO_OPTION = 9999 };

struct call {
    hone_handle handle;
    const struct public_function *function;
    struct declaration declared;
    union argument given[PACK_MAX_ARGUMENTS];
};

/* On the host, any memory is the device's. */
static _Alignas(16) unsigned char operands[PACK_MAX_ARGUMENTS][OPERAND_BYTES];
static void *pointers[PACK_MAX_ARGUMENTS][ITEMS];

static bool takes(const struct call *call, int32_t position) {
    return position != PACK_NONE && call->declared.interfaces[position].forms >> call->function->form & 1;
}

static void lay_out(struct call *call, size_t position) {
    const struct pack_argument *operand = &call->declared.arguments[position];
    const int64_t rows = rows_of(operand, call->given);
    if (operand->leading != PACK_NONE)
        call->given[operand->leading].scalar = rows;
    if (operand->stride != PACK_NONE)
        call->given[operand->stride].scalar = rows * extent_at(call->given, operand->columns, 1);
    for (size_t item = 0; item < ITEMS; item++)
        pointers[position][item] = operands[position] + item * OPERAND_BYTES / ITEMS;
    const bool is_indirect = operand->indirect != PACK_NONE && call->function->form == PACK_BATCHED;
    call->given[position].pointer = is_indirect ? (void *)pointers[position] : operands[position];
}

/* Formulas know a choice by its position. The last is taken, since a flag of 0 may leave an operand empty. */
static void choose_by_position(struct call *call) {
    FOR_EACH_BIT (i, call->declared.choices)
        call->given[i].scalar = call->declared.interfaces[i].options.count - 1;
}

static struct call sound_call(hone_handle handle, const struct public_function *function) {
    struct call call = {handle, function,
                        .declared =
                            declaration_of(&built_in_pack, &built_in_pack.families[function->family])};
    const struct declaration *declared = &call.declared;
    FOR_EACH_BIT (i, declared->sizes)
        call.given[i].scalar = (int32_t)i == declaration_batch(declared) ? ITEMS : SIZE;
    choose_by_position(&call);
    declaration_derive(declared, call.given);
    FOR_EACH_BIT (i, declared->operands)
        lay_out(&call, i);
    FOR_EACH_BIT (i, declared->choices)
        call.given[i].scalar =
            built_in_pack.options[declared->interfaces[i].options.first + call.given[i].scalar].value;
    return call;
}

/* The message must start with the function and the argument, and nothing may have been written. */
static void expect_refusal(struct call call, size_t position, union argument bad, hone_status status) {
    static unsigned char before[sizeof operands];
    char start[160];
    snprintf(start, sizeof start, "%s: %s ", call.function->name, declaration_name(&call.declared, position));
    memset(operands, 1, sizeof operands);
    memcpy(before, operands, sizeof operands);
    call.given[position] = bad;
    if (call.function->call(call.handle, call.given) != status)
        fail_msg("expected the status %d from %s", status, start);
    assert_contains(hone_last_error(call.handle), start);
    assert_true(memcmp(before, operands, sizeof operands) == 0);
}

/* As when an empty size is the most that another may be. */
static bool breaks_a_bound(struct call call) {
    choose_by_position(&call);
    return declaration_derive(&call.declared, call.given) != PACK_NONE;
}

static void try_scalars(const struct call *call) {
    const struct declaration *declared = &call->declared;
    FOR_EACH_BIT (i, declared->choices)
        if (takes(call, (int32_t)i))
            expect_refusal(*call, i, (union argument){.scalar = NO_OPTION}, HONE_INVALID_VALUE);
    FOR_EACH_BIT (i, declared->sizes) {
        struct call empty = *call;
        empty.given[i].scalar = declared->interface->convention == PACK_LEVEL1 ? -1 : 0;
        if (declared->interface->convention != PACK_STRICT)
            assert_int_equal(empty.function->call(empty.handle, empty.given),
                             breaks_a_bound(empty) ? HONE_INVALID_SIZE : HONE_SUCCESS);
        if (takes(call, (int32_t)i) && declared->interface->convention != PACK_LEVEL1)
            expect_refusal(*call, i, (union argument){.scalar = -1}, HONE_INVALID_SIZE);
    }
}

static void try_operand(const struct call *call, size_t position) {
    const struct pack_argument *operand = &call->declared.arguments[position];
    if (call->declared.optional >> position & 1) {
        struct call without = *call;
        without.given[position].pointer = NULL;
        assert_int_equal(without.function->call(without.handle, without.given), HONE_SUCCESS);
    } else {
        expect_refusal(*call, position, (union argument){.pointer = NULL}, HONE_INVALID_POINTER);
    }
    if (operand->alignment > 1)
        expect_refusal(*call, position,
                       (union argument){.pointer = (char *)call->given[position].pointer + 1},
                       HONE_INVALID_POINTER);
    if (takes(call, operand->leading) && operand->rows != PACK_NONE)
        expect_refusal(*call, (size_t)operand->leading, (union argument){.scalar = SIZE - 1},
                       HONE_INVALID_SIZE);
    if (takes(call, operand->stride) && operand->direction != PACK_IN)
        expect_refusal(*call, (size_t)operand->stride, (union argument){.scalar = 0}, HONE_INVALID_SIZE);
}

static void each_bad_argument_is_refused_by_name(void **state) {
    (void)state;
    hone_handle handle;
    assert_int_equal(setenv("HONE_DEVICE", "host", 1), 0);
    assert_int_equal(hone_create(&handle), HONE_SUCCESS);
    hone_set_pointer_mode(handle, HONE_POINTER_DEVICE);
    assert_non_null(public_functions->name);
    for (const struct public_function *function = public_functions; function->name; function++) {
        const struct call call = sound_call(handle, function);
        memset(operands, 0, sizeof operands);
        if (function->call(handle, call.given) != HONE_SUCCESS)
            fail_msg("%s", hone_last_error(handle));
        assert_int_equal(function->call(NULL, call.given), HONE_INVALID_HANDLE);
        try_scalars(&call);
        FOR_EACH_BIT (i, call.declared.operands)
            try_operand(&call, i);
    }
    hone_destroy(handle);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_bad_argument_is_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
