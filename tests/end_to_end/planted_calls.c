/* Calls each of the wrong kernels that planted_test.lua has shipped. */
#include "../unit/conversion_job.h"
#include "../unit/level1_job.h"
#include "../unit/solver_job.h"

#include <stdlib.h>

enum { N = 20, COUNT_OF_ITEMS = 3 };

struct outcome {
    unsigned char bytes[1 << 15];
    size_t size;
};

struct planted {
    void (*call)(hone_handle handle, const struct planted *planted, struct outcome *outcome);
    enum solver solver;
    enum type type;
    const char *function;
};

static void keep(struct outcome *outcome, const void *bytes, size_t size) {
    assert_true(outcome->size + size <= sizeof outcome->bytes);
    memcpy(outcome->bytes + outcome->size, bytes, size);
    outcome->size += size;
}

/* The same in every call, which the helpers' random values are not. */
static double complex value_at(int64_t position) {
    return 1 / (1 + (double)(position % 7)) + I * (double)(position % 3) / 8;
}

static void call_solver_on_sample(hone_handle handle, const struct planted *planted,
                                  struct outcome *outcome) {
    struct system system =
        system_create((struct solver_call){planted->solver, planted->type, STRIDED, HONE_LOWER, N, 1,
                                           COUNT_OF_ITEMS, N, N, (int64_t)N * N, N, .stride_ipiv = N});
    for (int64_t item = 0; item < COUNT_OF_ITEMS; item++)
        for (int64_t i = 0; i < N; i++) {
            for (int64_t j = 0; j < N; j++)
                system_set(&system, MATRIX, item, i, j, i == j ? N : value_at(item + i + 2 * j) / 4);
            system_set(&system, SIDES, item, i, 0, value_at(i));
            *(int64_t *)system_entry(&system, PIVOTS, item, i, 0) = i + 1;
        }
    system_run(handle, &system, planted->solver);
    for (int array = 0; array < SYSTEM_ARRAYS; array++)
        keep(outcome, system.arrays[array].bytes, (size_t)system.arrays[array].size);
    system_destroy(&system);
}

static void call_level1(hone_handle handle, const struct planted *planted, struct outcome *outcome) {
    struct job job = job_describe(function_named(planted->function), STRIDED, N, COUNT_OF_ITEMS);
    job_allocate(&job);
    for (struct array *array = job.arrays; array < job.arrays + job.array_count; array++)
        for (size_t at = 0; at < array->bytes; at += type_bytes(array->type))
            type_store(array->type, array->elements + at, value_at((int64_t)at + (array - job.arrays)));
    assert_done(handle, hone_set_pointer_mode(handle, job.function->routine == NRM2 ? HONE_POINTER_HOST
                                                                                    : HONE_POINTER_DEVICE));
    job_run(handle, &job);
    for (size_t i = 0; i < job.array_count; i++)
        keep(outcome, job.arrays[i].elements, job.arrays[i].bytes);
    job_destroy(&job);
}

static void call_dense2sparse(hone_handle handle, const struct planted *planted, struct outcome *outcome) {
    (void)planted;
    const hone_dense_matrix dense = {HONE_F32, HONE_ROW_MAJOR, 2, 2, 2, (float[]){1, 0, 2, 3}};
    hone_sparse_matrix sparse =
        to_sparse(handle, &dense, NULL, (hone_sparse_matrix){HONE_CSR, HONE_F32, .rows = 2, .columns = 2});
    keep(outcome, sparse.values.data, 3 * sizeof(float));
    free_arrays(&sparse);
}

static void call_sparse2dense(hone_handle handle, const struct planted *planted, struct outcome *outcome) {
    const hone_value_type type = planted->type == TYPE_S ? HONE_F32 : HONE_F64;
    double values[4] = {0}, doubles[] = {5, 6};
    float floats[] = {5, 6};
    const hone_sparse_matrix sparse = {HONE_CSR,
                                       type,
                                       .rows = 2,
                                       .columns = 2,
                                       .nnz = 2,
                                       .offsets = {(int32_t[]){0, 1, 2}, 3},
                                       .indices = {(int32_t[]){0, 1}, 2},
                                       .values = {type == HONE_F32 ? (void *)floats : doubles, 2}};
    to_dense(handle, &sparse, &(hone_dense_matrix){type, HONE_ROW_MAJOR, 2, 2, 2, values});
    keep(outcome, values, sizeof values);
}

static struct outcome outcome_with(const struct planted *planted, const char *variant, int checks,
                                   const char *provenance, const char *warning) {
    struct outcome outcome = {0};
    hone_handle handle;
    setenv("HONE_VARIANT", variant, 1);
    assert_done(NULL, hone_create(&handle));
    assert_done(handle, hone_set_check_numerics(handle, checks));
    planted->call(handle, planted, &outcome);
    assert_string_equal(hone_last_provenance(handle), provenance);
    assert_contains(hone_last_warning(handle), warning);
    hone_destroy(handle);
    return outcome;
}

static void the_baselines_result_replaces_a_wrong_one_and_no_handle_uses_the_variant_again(void **state) {
    const struct planted *planted = *state;
    const struct outcome right = outcome_with(planted, "baseline", HONE_CHECK_NONE, "baseline", ""),
                         wrong = outcome_with(planted, "", HONE_CHECK_NONE, "carried", ""),
                         verified = outcome_with(planted, "", HONE_CHECK_VERIFY | HONE_CHECK_FAIL, "baseline",
                                                 "the variant is no longer used"),
                         later = outcome_with(planted, "", HONE_CHECK_NONE, "baseline", "");
    assert_memory_not_equal(wrong.bytes, right.bytes, right.size);
    assert_memory_equal(verified.bytes, right.bytes, right.size);
    assert_memory_equal(later.bytes, right.bytes, right.size);
}

int main(void) {
    static struct planted all[] = {
        {call_solver_on_sample, POTRF, TYPE_S, "spotrf"},
        {call_solver_on_sample, POTRF, TYPE_D, "dpotrf"},
        {call_solver_on_sample, POTRS, TYPE_C, "cpotrs"},
        {call_solver_on_sample, SYTRF, TYPE_Z, "zsytrf"},
        {call_solver_on_sample, SYTRF, TYPE_S, "ssytrf"},
        {call_solver_on_sample, SYTRS, TYPE_D, "dsytrs"},
        {call_level1, .function = "scasum"},
        {call_level1, .function = "snrm2"},
        {call_level1, .function = "zdotc"},
        {call_level1, .function = "idamax"},
        {call_level1, .function = "srot"},
        {call_level1, .function = "drotg"},
        {call_dense2sparse, .function = "dense2sparse"},
        {call_sparse2dense, .type = TYPE_S, .function = "sparse2dense, an entry"},
        {call_sparse2dense, .type = TYPE_D, .function = "sparse2dense, a zero"},
    };
    struct CMUnitTest tests[COUNT(all)];
    for (size_t i = 0; i < COUNT(all); i++)
        tests[i] = (struct CMUnitTest){
            all[i].function, the_baselines_result_replaces_a_wrong_one_and_no_handle_uses_the_variant_again,
            .initial_state = &all[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
