/* Calls every function that hone takes over, on the stand-ins. It runs with both preloadable libraries, in
 * which every routine is tuned up to n = 64, and is given the libhone that was shipped with them. Further
 * arguments are parts of names: it then only compares those functions with libhone. */
#include "../unit/testing.h"
#include "sample_call.h"

#include <dlfcn.h>
#include <hone.h>
#include <stdio.h>
#include <stdlib.h>

#define TEXT(name) #name,
static const char *const names[] = {ROCBLAS_FUNCTIONS(TEXT) ROCSOLVER_FUNCTIONS(TEXT)
                                        HIPSOLVER_FUNCTIONS(TEXT) CUSOLVER_FUNCTIONS(TEXT)};

static void *libhone;
static hone_handle own_handle;
static struct stand_in_handle *handle;
static struct sample sample, expected;

#define assert_for(condition)                                                                                \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            fail_msg("%s: %s", sample.signature.name, #condition);                                           \
    } while (0)

static void *own_function(void) {
    const char *name = sample.signature.name;
    char own[64];
    if (sample.signature.library >= HIPSOLVER || strstr(name, "_info32"))
        snprintf(own, sizeof own, "hone_%c%s%s", sample.type, sample.signature.routine,
                 sample.signature.is_indirect ? "_batched" : "");
    else
        snprintf(own, sizeof own, "hone%.*s",
                 (int)strlen(strchr(name, '_')) - (sample.signature.is_wide ? 3 : 0), strchr(name, '_'));
    return dlsym(libhone, own);
}

static int64_t integer_at(const unsigned char *memory, int bytes, size_t i) {
    const bool is_untouched =
        memory[(i + 1) * (size_t)bytes - 1] == UNTOUCHED && memory[i * (size_t)bytes] == UNTOUCHED;
    return is_untouched ? INT64_MIN
           : bytes == 8 ? ((const int64_t *)memory)[i]
                        : ((const int32_t *)memory)[i];
}

/* A solve's info: hipSOLVER clears one for each item, and cuSOLVER only one. */
static void check_cleared_info(const unsigned char *memory) {
    const size_t cleared = sample.signature.library == HIPSOLVER && sample.signature.is_indirect ? ITEMS : 1;
    for (size_t i = 0; i <= ITEMS; i++)
        assert_for(integer_at(memory, 4, i) == (i < cleared ? 0 : INT64_MIN));
}

static void compare_memory(void) {
    const char *own = expected.signature.letters;
    for (int i = 0; sample.signature.letters[i]; i++) {
        const char letter = sample.signature.letters[i];
        const char *match = strchr("xcRPI", letter) ? strchr(own, letter) : NULL;
        if (!match && letter == 'I')
            check_cleared_info(sample.memory[i]);
        if (!match)
            continue;
        own = match + 1;
        const unsigned char *wanted = expected.memory[match - expected.signature.letters];
        const int bytes = sample_integer_bytes(&sample, letter, false);
        for (size_t k = 0; bytes && k < ITEM_BYTES / 8; k++)
            assert_for(integer_at(sample.memory[i], bytes, k) ==
                       integer_at(wanted, sample_integer_bytes(&sample, letter, true), k));
        assert_for(bytes || memcmp(sample.memory[i], wanted, sizeof sample.memory[i]) == 0);
    }
}

static void check_taken(const char *name, char type, bool upper) {
    sample_make(&sample, name, type, upper, false);
    sample_make(&expected, name, type, upper, true);
    handle->calls = 0;
    assert_for(sample_call_vendor(&sample, handle) == 0);
    assert_for(handle->calls == 0);
    assert_for(sample_call(&expected, own_function(), own_handle) == HONE_SUCCESS);
    compare_memory();
}

static void check_forwarded(int status) {
    memcpy(expected.memory, sample.memory, sizeof sample.memory);
    handle->calls = 0;
    assert_for(sample_call_vendor(&sample, handle) == status);
    assert_for(handle->calls == 1 && strcmp(handle->function, sample.signature.name) == 0);
    assert_for(memcmp(handle->words, sample.words, sizeof sample.words) == 0);
    assert_for(memcmp(expected.memory, sample.memory, sizeof sample.memory) == 0);
}

/* Makes the sample, and changes its first parameter with that letter, if it has one. */
static bool make_with(const char *name, char letter, int64_t value) {
    sample_make(&sample, name, 'd', false, false);
    const int position = sample_position(&sample, letter);
    if (position >= 0)
        sample.words[position] = value;
    return position >= 0;
}

#define FOR_EACH_NAME for (const char *const *name = names; name < names + COUNT(names); name++)

static char **wanted_parts;

static bool is_wanted(const char *name) {
    char **part = wanted_parts;
    while (*part && !strstr(name, *part))
        part++;
    return *part || !*wanted_parts;
}

static void a_tuned_call_gives_what_libhone_does_in_the_vendors_widths(void **state) {
    (void)state;
    FOR_EACH_NAME {
        for (const char *type = strstr(*name, "DnX") ? "sdcz" : "d"; *type && is_wanted(*name); type++) {
            check_taken(*name, *type, false);
            if (sample_position(&sample, 'u') >= 0)
                check_taken(*name, *type, true);
        }
    }
}

static void the_samples_have_negative_pivots_and_a_matrix_that_is_not_definite(void **state) {
    (void)state;
    check_taken("rocsolver_dsytrf", 'd', false);
    bool has_pair = false;
    for (size_t k = 0; k < ORDER; k++)
        has_pair |= integer_at(sample.memory[sample_position(&sample, 'P')], 4, k) < 0;
    assert_true(has_pair);
    check_taken("rocsolver_dpotrf_batched_64", 'd', false);
    assert_memory_equal(sample.memory[sample_position(&sample, 'I')], ((int64_t[]){0, 0, 3}),
                        3 * sizeof(int64_t));
}

static void host_pointer_mode_leaves_rocblas_its_cpu_loops_and_its_refusal_of_batched_rotm(void **state) {
    (void)state;
    handle->pointer_mode = HONE_POINTER_HOST;
    FOR_EACH_NAME {
        const bool is_batched_rotm = strstr(*name, "rotm_") && strstr(*name, "batched");
        sample_make(&sample, *name, 'd', false, false);
        if (is_batched_rotm || strstr(*name, "rotg") || strstr(*name, "rotmg"))
            check_forwarded(is_batched_rotm ? 2 : 0);
        else if (sample.signature.library == ROCBLAS)
            check_taken(*name, 'd', false);
    }
}

static void an_untuned_or_empty_call_reaches_the_vendor_as_it_was_made(void **state) {
    (void)state;
    FOR_EACH_NAME {
        if (make_with(*name, 'n', 200)) {
            for (int i = 0; sample.signature.letters[i]; i++)
                sample.words[i] += sample.signature.letters[i] == 'l' ? 200 : 0;
            check_forwarded(0);
        }
        for (const char *letter = "nrbi"; *letter; letter++)
            if (make_with(*name, *letter, 0))
                check_forwarded(0);
    }
}

static void a_null_handle_gets_the_vendors_status(void **state) {
    (void)state;
    FOR_EACH_NAME {
        make_with(*name, 'u', 0x7777);
        assert_for(sample_call_vendor(&sample, NULL) == 1);
    }
}

static void each_null_pointer_gets_the_vendors_status_and_nothing_is_written(void **state) {
    (void)state;
    FOR_EACH_NAME {
        const struct signature signature = signature_of(*name);
        for (int i = 0; signature.letters[i]; i++) {
            if (!strchr(signature.library == CUSOLVER ? "xcRPIw" : "xcRPI", signature.letters[i]))
                continue;
            sample_make(&sample, *name, 'd', false, false);
            sample.words[i] = 0;
            check_forwarded(3);
        }
    }
}

static void a_bad_triangle_comes_before_a_bad_size_and_that_before_a_null_pointer(void **state) {
    static const int for_triangle[] = {[ROCSOLVER] = 11, [HIPSOLVER] = 10, [CUSOLVER] = 3};
    static const int for_size[] = {[ROCSOLVER] = 4, [HIPSOLVER] = 3, [CUSOLVER] = 3};
    (void)state;
    FOR_EACH_NAME {
        /* hone's own number for a triangle is none of cuSOLVER's. */
        if (!make_with(*name, 'u', **name == 'c' ? HONE_LOWER : 123))
            continue;
        const enum library library = sample.signature.library;
        check_forwarded(for_triangle[library]);
        sample.words[sample_position(&sample, 'l')] = ORDER - 1;
        check_forwarded(for_triangle[library]);
        for (const char *letter = "nrlb"; *letter; letter++)
            if (make_with(*name, *letter, *letter == 'l' ? ORDER - 1 : -1)) {
                check_forwarded(for_size[library]);
                sample.words[sample_position(&sample, 'x')] = 0;
                check_forwarded(for_size[library]);
            }
    }
}

static void what_only_the_vendor_refuses_is_still_refused(void **state) {
    (void)state;
    make_with("cusolverDnDpotrsBatched", 'r', 2);
    check_forwarded(3);
    make_with("cusolverDnDsytrf", 'e', STAND_IN_WORKSPACE - 1);
    check_forwarded(3);
    make_with("cusolverDnXpotrf", 'z', STAND_IN_WORKSPACE - 1);
    check_forwarded(3);
    make_with("hipsolverDnXsytrs", 'y', 0);
    check_forwarded(10);
}

static void what_only_hone_refuses_is_forwarded(void **state) {
    (void)state;
    make_with("rocblas_drot_strided_batched", 't', 0);
    check_forwarded(0);
    make_with("rocsolver_dsytrf_batched", 'T', 1);
    check_forwarded(0);
    make_with("rocsolver_dpotrf", 'x', (intptr_t)sample.memory[0] + 4);
    check_forwarded(0);
}

static void a_size_query_gets_the_vendors_answer(void **state) {
    (void)state;
    for (const char *const *name =
             (const char *[]){"hipsolverDnXsytrs_bufferSize", "cusolverDnXsytrs_bufferSize", NULL};
         *name; name++) {
        sample_make(&sample, *name, 'd', false, false);
        assert_for(sample_call_vendor(&sample, handle) == 0);
        assert_for(integer_at(sample.memory[sample_position(&sample, 'Z')], 8, 0) == STAND_IN_WORKSPACE);
    }
    handle->is_size_query = true;
    FOR_EACH_NAME {
        sample_make(&sample, *name, 'd', false, false);
        if (sample.signature.library <= ROCSOLVER)
            check_forwarded(ROCBLAS_SIZE_UNCHANGED);
    }
}

static int open_handles(void **state) {
    hone_status (*create)(hone_handle * handle, const char *device);
    hone_status (*set_mode)(hone_handle handle, hone_pointer_mode mode);
    (void)state;
    *(void **)&create = dlsym(libhone, "hone_create_on");
    *(void **)&set_mode = dlsym(libhone, "hone_set_pointer_mode");
    if (!own_handle && (create(&own_handle, "host") || set_mode(own_handle, HONE_POINTER_DEVICE)))
        return 1;
    free(handle);
    const int status = rocblas_create_handle(&handle);
    handle->pointer_mode = HONE_POINTER_DEVICE;
    return status;
}

#define TEST(name) cmocka_unit_test_setup(name, open_handles)

int main(int argc, char **argv) {
    libhone = argc >= 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    wanted_parts = argv + 2;
    if (argc > 2)
        cmocka_set_test_filter("a_tuned_call_*");
    const struct CMUnitTest tests[] = {
        TEST(a_tuned_call_gives_what_libhone_does_in_the_vendors_widths),
        TEST(the_samples_have_negative_pivots_and_a_matrix_that_is_not_definite),
        TEST(host_pointer_mode_leaves_rocblas_its_cpu_loops_and_its_refusal_of_batched_rotm),
        TEST(an_untuned_or_empty_call_reaches_the_vendor_as_it_was_made),
        TEST(a_null_handle_gets_the_vendors_status),
        TEST(each_null_pointer_gets_the_vendors_status_and_nothing_is_written),
        TEST(a_bad_triangle_comes_before_a_bad_size_and_that_before_a_null_pointer),
        TEST(what_only_the_vendor_refuses_is_still_refused),
        TEST(what_only_hone_refuses_is_forwarded),
        TEST(a_size_query_gets_the_vendors_answer),
    };
    return libhone ? cmocka_run_group_tests(tests, NULL, NULL) : 2;
}
