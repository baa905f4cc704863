/* The calls that potrf refuses, and those that it returns from at once, in all twelve functions. */
#include "potrf_batch.h"

#include <stdio.h>

enum { N = 4, MATRICES = 3, FILLER = 0x41 };

struct operands {
    _Alignas(16) hone_double_complex a[MATRICES * N * N];
    void *pointers[MATRICES];
    int info[MATRICES + 1];
};

/* A sound call, with its operands as they must be afterwards. */
struct scene {
    hone_handle handle;
    struct call sound;
    struct operands expected, *device;
};

static void expect_operands_and_settings(const struct scene *scene) {
    struct operands actual;
    hone_pointer_mode mode;
    void *stream;
    assert_int_equal(hone_download(scene->handle, &actual, scene->device, sizeof actual), HONE_SUCCESS);
    assert_memory_equal(&actual, &scene->expected, sizeof actual);
    assert_int_equal(hone_get_pointer_mode(scene->handle, &mode), HONE_SUCCESS);
    assert_int_equal(mode, scene->sound.type % 2 ? HONE_POINTER_DEVICE : HONE_POINTER_HOST);
    assert_int_equal(hone_get_stream(scene->handle, &stream), HONE_SUCCESS);
    assert_ptr_equal(stream, is_on_host(scene->handle) ? scene : NULL);
    assert_string_equal(hone_last_variant(scene->handle), "");
}

static void check_function(hone_handle handle, enum type type, enum form form,
                           void (*check)(struct scene *)) {
    struct scene scene = {.handle = handle};
    assert_int_equal(hone_set_pointer_mode(handle, type % 2 ? HONE_POINTER_DEVICE : HONE_POINTER_HOST),
                     HONE_SUCCESS);
    /* Only the host takes any address as a stream. */
    assert_int_equal(hone_set_stream(handle, is_on_host(handle) ? &scene : NULL), HONE_SUCCESS);
    assert_int_equal(hone_malloc(handle, (void **)&scene.device, sizeof *scene.device), HONE_SUCCESS);
    memset(&scene.expected, FILLER, sizeof scene.expected);
    for (size_t i = 0; i < MATRICES; i++)
        scene.expected.pointers[i] = &scene.device->a[i * N * N];
    assert_int_equal(hone_upload(handle, scene.device, &scene.expected, sizeof scene.expected), HONE_SUCCESS);
    scene.sound = (struct call){type,
                                form,
                                HONE_LOWER,
                                N,
                                N,
                                (int64_t)N * N,
                                form == PLAIN ? 1 : MATRICES,
                                form == BATCHED ? (void *)scene.device->pointers : scene.device->a,
                                scene.device->info};
    check(&scene);
    expect_operands_and_settings(&scene);
    assert_int_equal(hone_free(handle, scene.device), HONE_SUCCESS);
}

/* Each form has the arguments of those before it. */
static void for_each_function_from(enum form first, hone_handle handle, void (*check)(struct scene *)) {
    for (enum type type = 0; type < TYPES; type++)
        for (enum form form = first; form < FORMS; form++)
            check_function(handle, type, form, check);
}

static void expect_refusal(hone_handle handle, struct call call, hone_status status, const char *cause) {
    char message[128];
    snprintf(message, sizeof message, "%s: %s", call_function_name(call), cause);
    const hone_status actual = call_potrf(handle, call);
    assert_contains(hone_last_error(handle), message);
    assert_int_equal(actual, status);
}

/* Starts with every argument wrong, and mends them one by one. */
static void check_order(struct scene *scene) {
    const struct call sound = scene->sound;
    struct call call = {sound.type, sound.form, (hone_fill)123, .n = -1, .lda = -2, .stride = 0, .count = -1};
    expect_refusal(NULL, call, HONE_INVALID_HANDLE, "handle is NULL");
    expect_refusal(scene->handle, call, HONE_INVALID_VALUE, "uplo is 123");
    call.uplo = sound.uplo;
    expect_refusal(scene->handle, call, HONE_INVALID_SIZE, "n is -1");
    call.n = sound.n;
    call.lda = sound.n - 1;
    expect_refusal(scene->handle, call, HONE_INVALID_SIZE, "lda is 3; it must be at least n = 4");
    call.lda = sound.lda;
    if (call.form != PLAIN)
        expect_refusal(scene->handle, call, HONE_INVALID_SIZE, "batch_count is -1");
    call.count = sound.count;
    if (call.form == STRIDED)
        expect_refusal(scene->handle, call, HONE_INVALID_SIZE, "stride is 0");
    call.stride = sound.stride;
    expect_refusal(scene->handle, call, HONE_INVALID_POINTER, "A is NULL");
    call.a = sound.a;
    expect_refusal(scene->handle, call, HONE_INVALID_POINTER, "info is NULL");
}

static void bad_arguments_are_named_in_rocsolvers_order(void **state) {
    for_each_function_from(PLAIN, *state, check_order);
}

static void check_misalignment(struct scene *scene) {
    struct call call = scene->sound;
    call.a = (char *)call.a + 2;
    expect_refusal(scene->handle, call, HONE_INVALID_POINTER, "A is not aligned");
    call = scene->sound;
    call.info = (void *)((char *)call.info + 2);
    expect_refusal(scene->handle, call, HONE_INVALID_POINTER, "info is not aligned");
}

static void misaligned_pointers_are_refused(void **state) {
    for_each_function_from(PLAIN, *state, check_misalignment);
}

static void check_overflow(struct scene *scene) {
    struct call call = scene->sound;
    call.n = call.lda = INT64_C(1) << 32;
    expect_refusal(scene->handle, call, HONE_INVALID_SIZE, "n = 4294967296 columns");
    /* The elements can be counted, but not their bytes. */
    call.n = call.lda = INT64_C(1) << 31;
    expect_refusal(scene->handle, call, HONE_INVALID_SIZE, "n = 2147483648 columns");
    call = scene->sound;
    call.count = INT64_MAX;
    if (call.form != PLAIN)
        expect_refusal(scene->handle, call, HONE_INVALID_SIZE, "batch_count is 9223372036854775807");
}

static void sizes_that_no_memory_could_hold_are_refused(void **state) {
    for_each_function_from(PLAIN, *state, check_overflow);
}

static void check_strides(struct scene *scene) {
    const struct {
        int64_t stride;
        const char *cause;
    } cases[] = {
        {N - 1, "stride is 3, so matrices of n = 4 overlap"},
        {1 - N, "stride is -3, so matrices of n = 4 overlap"},
        {INT64_MAX, "batch_count = 3 steps of stride = 9223372036854775807"},
        {INT64_MIN, "batch_count = 3 steps of stride = -9223372036854775808"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct call call = scene->sound;
        call.stride = cases[i].stride;
        expect_refusal(scene->handle, call, HONE_INVALID_SIZE, cases[i].cause);
    }
}

static void strides_that_overlap_or_overflow_are_refused(void **state) {
    for_each_function_from(STRIDED, *state, check_strides);
}

static void check_empty_batch(struct scene *scene) {
    struct call call = scene->sound;
    call.count = 0;
    assert_int_equal(call_potrf(scene->handle, call), HONE_SUCCESS);
    call.a = call.info = NULL;
    assert_int_equal(call_potrf(scene->handle, call), HONE_SUCCESS);
    call.lda = N - 1;
    expect_refusal(scene->handle, call, HONE_INVALID_SIZE, "lda is 3");
}

static void an_empty_batch_needs_sound_sizes_but_no_arrays(void **state) {
    for_each_function_from(BATCHED, *state, check_empty_batch);
}

static void check_empty_matrices(struct scene *scene) {
    struct call call = scene->sound;
    call.n = call.lda = call.stride = 0;
    call.a = NULL;
    assert_int_equal(call_potrf(scene->handle, call), HONE_SUCCESS);
    memset(scene->expected.info, 0, (size_t)call.count * sizeof(int));
    call.info = NULL;
    expect_refusal(scene->handle, call, HONE_INVALID_POINTER, "info is NULL");
}

static void empty_matrices_need_only_info_which_is_zeroed(void **state) {
    for_each_function_from(PLAIN, *state, check_empty_matrices);
}

static void a_single_matrix_may_have_any_stride(void **state) {
    struct batch batch =
        batch_create((struct call){TYPE_D, STRIDED, HONE_LOWER, 1, 1, .stride = 0, .count = 1});
    batch_set(&batch, 0, 0, 0, -1);
    batch_factorise(*state, &batch);
    batch_expect_info(*state, &batch, 0, 1);
    batch_destroy(&batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(bad_arguments_are_named_in_rocsolvers_order),
        test_with_handle(misaligned_pointers_are_refused),
        test_with_handle(sizes_that_no_memory_could_hold_are_refused),
        test_with_handle(strides_that_overlap_or_overflow_are_refused),
        test_with_handle(an_empty_batch_needs_sound_sizes_but_no_arrays),
        test_with_handle(empty_matrices_need_only_info_which_is_zeroed),
        test_with_handle(a_single_matrix_may_have_any_stride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
