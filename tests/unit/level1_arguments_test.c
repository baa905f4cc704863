/* The checks and quick returns of every level-1 function, in rocBLAS's order. */
#include "level1_job.h"

#include <stdio.h>

static struct job placed_job(hone_handle handle, const struct function *function, enum form form) {
    struct job job = job_describe(function, form, 3, 2);
    job_allocate(&job);
    for (size_t array = 0; array < job.array_count; array++)
        job_set(&job, array, 0, 0, 7);
    job_place(handle, &job);
    return job;
}

/* Every array must still start with its 7. */
static void expect_untouched(hone_handle handle, struct job *job) {
    job_collect(handle, job);
    for (size_t array = 0; array < job->array_count; array++) {
        job->arrays[array].is_index = false;
        job_expect(handle, job, array, 0, 0, 7, 0);
    }
    job_destroy(job);
}

static void expect_status(hone_handle handle, const struct job *job, hone_status status, const char *name,
                          const char *cause) {
    char message[128];
    const hone_status actual = job->function->call(handle, job);
    if (actual != status)
        fail_msg("%s gave %s, not %s", job_function_name(job), hone_status_name(actual),
                 hone_status_name(status));
    snprintf(message, sizeof message, "%s: %s%s", job_function_name(job), name, cause);
    if (status != HONE_SUCCESS)
        assert_contains(hone_last_error(handle), message);
}

static struct job with_null_pointers(struct job job) {
    for (size_t array = 0; array < job.array_count; array++)
        job.arrays[array].argument = NULL;
    return job;
}

static bool has_one_vector(const struct function *function) {
    return function->routine < DOT;
}

static void check_null_handle(hone_handle handle, const struct function *function, enum form form) {
    (void)handle;
    const struct job job = job_describe(function, form, -1, -1);
    expect_status(NULL, &job, HONE_INVALID_HANDLE, "handle", " is NULL");
}

static void a_null_handle_comes_first(void **state) {
    for_every_function(*state, check_null_handle);
}

static void check_bad_pointers(hone_handle handle, const struct function *function, enum form form) {
    struct job job = placed_job(handle, function, form);
    for (size_t array = 0; array < job.array_count; array++) {
        struct job bad = job;
        bad.arrays[array].argument = NULL;
        expect_status(handle, &bad, HONE_INVALID_POINTER, job.arrays[array].name, " is NULL");
        bad.arrays[array].argument = (char *)job.arrays[array].argument + 2;
        expect_status(handle, &bad, HONE_INVALID_POINTER, job.arrays[array].name, " is not aligned");
        /* A GPU's driver does not know which of the CPU's addresses are mapped. */
        bad.arrays[array].argument = (void *)0x100;
        if (is_on_host(handle) || job.arrays[array].placed != job.arrays[array].elements)
            expect_status(handle, &bad, HONE_INVALID_POINTER, job.arrays[array].name,
                          " (0x100) is not in memory that");
    }
    expect_untouched(handle, &job);
}

static void each_null_misaligned_or_unreachable_pointer_is_refused_by_name(void **state) {
    for_every_function(*state, check_bad_pointers);
}

static void check_null_item(hone_handle handle, const struct function *function, enum form form) {
    if (form != BATCHED || function->routine < ROTM || pointer_mode_of(handle) != HONE_POINTER_HOST)
        return;
    struct job job = placed_job(handle, function, form);
    const struct array *last = &job.arrays[job.array_count - 1];
    ((void **)last->pointers)[1] = NULL;
    expect_status(handle, &job, HONE_INVALID_POINTER, last->name, "[1] is NULL");
    expect_untouched(handle, &job);
}

static void a_null_item_on_the_host_is_refused_before_any_item_is_written(void **state) {
    for_every_function(*state, check_null_item);
}

static void check_empty_batch(hone_handle handle, const struct function *function, enum form form) {
    struct job job = placed_job(handle, function, form);
    for (int64_t count = -1; form != PLAIN && count <= 0; count++) {
        struct job empty = with_null_pointers(job);
        empty.count = count;
        if (has_one_vector(function)) {
            expect_status(handle, &empty, HONE_INVALID_POINTER, "result", " is NULL");
            empty.arrays[1].argument = job.arrays[1].argument;
        }
        expect_status(handle, &empty, HONE_SUCCESS, "", "");
    }
    expect_untouched(handle, &job);
}

static void
an_empty_batch_writes_nothing_and_needs_no_pointer_but_the_result_of_asum_and_its_kin(void **state) {
    for_every_function(*state, check_empty_batch);
}

static void check_quick_return(hone_handle handle, const struct function *function, enum form form, int64_t n,
                               int64_t increment) {
    struct job job = placed_job(handle, function, form), empty = with_null_pointers(job);
    const size_t result = job.array_count - 1;
    empty.n = n;
    empty.arrays[0].increment = increment;
    if (function->routine <= DOTC) {
        expect_status(handle, &empty, HONE_INVALID_POINTER, "result", " is NULL");
        empty.arrays[result].argument = job.arrays[result].argument;
    }
    expect_status(handle, &empty, HONE_SUCCESS, "", "");
    job_collect(handle, &job);
    for (int64_t item = 0; function->routine <= DOTC && item < job.count; item++)
        job_expect(handle, &job, result, item, 0, 0, 0);
    job_destroy(&job);
}

static void check_empty_vectors(hone_handle handle, const struct function *function, enum form form) {
    for (int64_t size = -1; function->routine <= ROTM && size <= 0; size++) {
        check_quick_return(handle, function, form, size, 1);
        if (has_one_vector(function))
            check_quick_return(handle, function, form, 3, size);
    }
}

static void empty_vectors_need_no_memory_and_reduce_to_zeros(void **state) {
    for_every_function(*state, check_empty_vectors);
}

static void check_sizes(hone_handle handle, const struct function *function, enum form form) {
    struct job job = placed_job(handle, function, form), bad = job;
    bad.arrays[0].increment = INT64_MAX / 4;
    if (function->routine <= ROTM)
        expect_status(handle, &bad, HONE_INVALID_SIZE, "n = 3", " steps of incx");
    if (form == STRIDED) {
        bad = job;
        bad.arrays[0].stride = INT64_MIN;
        expect_status(handle, &bad, HONE_INVALID_SIZE, "batch_count = 2 items of ", job.arrays[0].name);
        bad.arrays[0].stride = 0;
        if (function->routine >= ROT)
            expect_status(handle, &bad, HONE_INVALID_SIZE, "stride_", job.arrays[0].name);
    }
    expect_untouched(handle, &job);
}

static void sizes_beyond_the_address_space_and_outputs_that_must_overlap_are_refused(void **state) {
    for_every_function(*state, check_sizes);
}

static void the_identity_on_the_host_needs_no_vectors_if_all_items_share_it(void **state) {
    const double identities[10] = {-2, 0, 0, 0, 0, -2};
    assert_int_equal(hone_drotm(*state, 3, NULL, 1, NULL, 1, identities), HONE_SUCCESS);
    assert_int_equal(hone_drotm_strided_batched(*state, 3, NULL, 1, 3, NULL, 1, 3, identities, 0, 2),
                     HONE_SUCCESS);
    assert_int_equal(hone_drotm_strided_batched(*state, 3, NULL, 1, 3, NULL, 1, 3, identities, 5, 2),
                     HONE_INVALID_POINTER);
    assert_int_equal(hone_drotm(*state, 3, NULL, 1, NULL, 1, NULL), HONE_INVALID_POINTER);
    assert_contains(hone_last_error(*state), "param is NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_null_handle_comes_first),
        test_with_handle(each_null_misaligned_or_unreachable_pointer_is_refused_by_name),
        test_with_handle(a_null_item_on_the_host_is_refused_before_any_item_is_written),
        test_with_handle(
            an_empty_batch_writes_nothing_and_needs_no_pointer_but_the_result_of_asum_and_its_kin),
        test_with_handle(empty_vectors_need_no_memory_and_reduce_to_zeros),
        test_with_handle(sizes_beyond_the_address_space_and_outputs_that_must_overlap_are_refused),
        test_with_handle(the_identity_on_the_host_needs_no_vectors_if_all_items_share_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
