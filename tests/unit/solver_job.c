#include "solver_job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *solver_function_name(struct solver_call call) {
    static const char *const solvers[] = {"potrf", "potrs", "sytrf", "sytrs"};
    static char name[32];
    snprintf(name, sizeof name, "hone_%c%s%s", "sdcz"[call.type], solvers[call.solver],
             form_suffix(call.form));
    return name;
}

#define FIRST handle, c.uplo, c.n
#define DEFINE_CALL(t)                                                                                       \
    static hone_status call_##t(hone_handle handle, struct solver_call c) {                                  \
        switch (c.solver * FORMS + c.form) {                                                                 \
        case POTRF *FORMS + PLAIN:                                                                           \
            return hone_##t##potrf(FIRST, c.a, c.lda, c.info);                                               \
        case POTRF *FORMS + BATCHED:                                                                         \
            return hone_##t##potrf_batched(FIRST, c.a, c.lda, c.info, c.count);                              \
        case POTRF *FORMS + STRIDED:                                                                         \
            return hone_##t##potrf_strided_batched(FIRST, c.a, c.lda, c.stride_a, c.info, c.count);          \
        case POTRS *FORMS + PLAIN:                                                                           \
            return hone_##t##potrs(FIRST, c.nrhs, c.a, c.lda, c.b, c.ldb);                                   \
        case POTRS *FORMS + BATCHED:                                                                         \
            return hone_##t##potrs_batched(FIRST, c.nrhs, c.a, c.lda, c.b, c.ldb, c.count);                  \
        case POTRS *FORMS + STRIDED:                                                                         \
            return hone_##t##potrs_strided_batched(FIRST, c.nrhs, c.a, c.lda, c.stride_a, c.b, c.ldb,        \
                                                   c.stride_b, c.count);                                     \
        case SYTRF *FORMS + PLAIN:                                                                           \
            return hone_##t##sytrf(FIRST, c.a, c.lda, c.ipiv, c.info);                                       \
        case SYTRF *FORMS + BATCHED:                                                                         \
            return hone_##t##sytrf_batched(FIRST, c.a, c.lda, c.ipiv, c.stride_ipiv, c.info, c.count);       \
        case SYTRF *FORMS + STRIDED:                                                                         \
            return hone_##t##sytrf_strided_batched(FIRST, c.a, c.lda, c.stride_a, c.ipiv, c.stride_ipiv,     \
                                                   c.info, c.count);                                         \
        case SYTRS *FORMS + PLAIN:                                                                           \
            return hone_##t##sytrs(FIRST, c.nrhs, c.a, c.lda, c.ipiv, c.b, c.ldb);                           \
        case SYTRS *FORMS + BATCHED:                                                                         \
            return hone_##t##sytrs_batched(FIRST, c.nrhs, c.a, c.lda, c.ipiv, c.stride_ipiv, c.b, c.ldb,     \
                                           c.count);                                                         \
        default:                                                                                             \
            return hone_##t##sytrs_strided_batched(FIRST, c.nrhs, c.a, c.lda, c.stride_a, c.ipiv,            \
                                                   c.stride_ipiv, c.b, c.ldb, c.stride_b, c.count);          \
        }                                                                                                    \
    }

DEFINE_CALL(s)
DEFINE_CALL(d)
DEFINE_CALL(c)
DEFINE_CALL(z)

hone_status call_solver(hone_handle handle, struct solver_call call) {
    static hone_status (*const calls[])(hone_handle, struct solver_call) = {call_s, call_d, call_c, call_z};
    return calls[call.type](handle, call);
}

static struct system_array array_of(int64_t count, size_t element, int64_t elements, int64_t stride) {
    const int64_t bytes = (int64_t)element, apart = (count - 1) * llabs(stride) * bytes,
                  size = apart + elements * bytes;
    return (struct system_array){test_calloc((size_t)size, 1), size, bytes, stride * bytes,
                                 stride < 0 ? apart : 0};
}

struct system system_create(struct solver_call call) {
    call.count = call.form == PLAIN ? 1 : call.count;
    const size_t element = type_bytes(call.type);
    const struct system system = {
        call,
        {array_of(call.count, element, (call.n - 1) * call.lda + call.n, call.stride_a),
         array_of(call.count, element, (call.nrhs - 1) * call.ldb + call.n, call.stride_b),
         array_of(call.count, sizeof(int64_t), call.n, call.stride_ipiv),
         array_of(call.count, sizeof(int), 1, 1)}};
    for (int array = MATRIX; array <= SIDES; array++)
        for (int64_t at = 0; at < system.arrays[array].size; at += system.arrays[array].element)
            type_store(call.type, system.arrays[array].bytes + at, random_entry());
    memset(system.arrays[INFOS].bytes, 0x7f, (size_t)system.arrays[INFOS].size);
    return system;
}

void system_destroy(struct system *system) {
    for (int array = 0; array < SYSTEM_ARRAYS; array++)
        test_free(system->arrays[array].bytes);
}

static int64_t offset_of(const struct system *system, int array, int64_t item, int64_t i, int64_t j) {
    const struct system_array *in = &system->arrays[array];
    return in->first + item * in->step +
           (i + j * (array == MATRIX ? system->call.lda : system->call.ldb)) * in->element;
}

void *system_entry(const struct system *system, int array, int64_t item, int64_t i, int64_t j) {
    return system->arrays[array].bytes + offset_of(system, array, item, i, j);
}

double complex system_get(const struct system *system, int array, int64_t item, int64_t i, int64_t j) {
    return type_load(system->call.type, system_entry(system, array, item, i, j));
}

void system_set(struct system *system, int array, int64_t item, int64_t i, int64_t j, double complex value) {
    type_store(system->call.type, system_entry(system, array, item, i, j), value);
}

static void *pointers_to_items(hone_handle handle, const struct system *system, int array,
                               unsigned char *device) {
    const size_t count = (size_t)system->call.count;
    void **pointers = test_calloc(count, sizeof *pointers);
    for (size_t item = 0; item < count; item++)
        pointers[item] = device + offset_of(system, array, (int64_t)item, 0, 0);
    void *on_device = copy_to_device(handle, pointers, count * sizeof *pointers);
    test_free(pointers);
    return on_device;
}

static void adopt_outputs(struct system *system, int array, const unsigned char *result) {
    const struct solver_call *call = &system->call;
    const bool solves = call->solver == POTRS || call->solver == SYTRS;
    if (solves != (array == SIDES) || (array == PIVOTS && call->solver == POTRF))
        return;
    const int64_t columns[] = {call->n, call->nrhs, 1, 1};
    for (int64_t item = 0; item < call->count; item++)
        for (int64_t j = 0; j < columns[array]; j++)
            for (int64_t i = 0; i < (array == INFOS ? 1 : call->n); i++)
                if (array != MATRIX || (call->uplo == HONE_UPPER ? i <= j : i >= j))
                    memcpy(system_entry(system, array, item, i, j),
                           result + offset_of(system, array, item, i, j),
                           (size_t)system->arrays[array].element);
}

hone_status system_try(hone_handle handle, struct system *system, enum solver solver) {
    unsigned char *device[SYSTEM_ARRAYS];
    void *arguments[SYSTEM_ARRAYS];
    system->call.solver = solver;
    struct solver_call call = system->call;
    for (int array = 0; array < SYSTEM_ARRAYS; array++) {
        device[array] =
            copy_to_device(handle, system->arrays[array].bytes, (size_t)system->arrays[array].size);
        arguments[array] = call.form == BATCHED && array <= SIDES
                               ? pointers_to_items(handle, system, array, device[array])
                               : device[array] + system->arrays[array].first;
    }
    call.a = arguments[MATRIX], call.b = arguments[SIDES], call.ipiv = arguments[PIVOTS],
    call.info = arguments[INFOS];
    const hone_status status = call_solver(handle, call);
    for (int array = 0; array < SYSTEM_ARRAYS; array++) {
        const size_t size = (size_t)system->arrays[array].size;
        unsigned char *result = test_malloc(size);
        move_to_host(handle, result, device[array], size);
        if (call.form == BATCHED && array <= SIDES)
            assert_int_equal(hone_free(handle, arguments[array]), HONE_SUCCESS);
        if (status == HONE_SUCCESS)
            adopt_outputs(system, array, result);
        const bool has_strays = memcmp(result, system->arrays[array].bytes, size) != 0;
        test_free(result);
        system_expect_within(handle, system, "a change outside the outputs", has_strays, 0);
    }
    return status;
}

void system_run(hone_handle handle, struct system *system, enum solver solver) {
    if (system_try(handle, system, solver) != HONE_SUCCESS)
        fail_msg("%s", hone_last_error(handle));
}

void system_expect_within(hone_handle handle, const struct system *system, const char *what, double error,
                          double bound) {
    const struct solver_call *call = &system->call;
    if (!(error <= bound))
        fail_msg("%s, %s, n %" PRId64 ", nrhs %" PRId64 ", batch_count %" PRId64
                 ", by %s: %s is %.3g, against %.3g",
                 solver_function_name(*call), call->uplo == HONE_UPPER ? "upper" : "lower", call->n,
                 call->nrhs, call->count, hone_last_variant(handle), what, error, bound);
}
