/* Calls every function of dense_signatures.h on the stand-ins. It runs with both preloadable libraries, in
 * which hone leads up to n = 16, and is given the libhone that was shipped with them. */
#include "../unit/testing.h"
#include "dense_call.h"

#include <dlfcn.h>
#include <hone.h>
#include <stdio.h>
#include <stdlib.h>

#define TEXT(name) #name,
static const char *const names[] = {ROCBLAS_DENSE(TEXT) ROCSOLVER_DENSE(TEXT) HIPSOLVER_DENSE(TEXT)
                                        CUBLAS_DENSE(TEXT) CUSOLVER_DENSE(ONE, TEXT)};

static void *libhone;
static hone_handle own_handle;
static struct stand_in_handle *handle;
static struct dense_call call, expected;

#define FOR_EACH_NAME for (const char *const *name = names; name < names + COUNT(names); name++)

#define assert_for(condition, subject)                                                                       \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            fail_msg("%s in %c, turn %d, %s: %s", call.signature.name, call.type, call.turn, subject,        \
                     #condition);                                                                            \
    } while (0)

static bool takes(const char *parameter) {
    return parameter_position(call.list, parameter) >= 0;
}

static int call_vendor(void) {
    handle->calls = 0;
    return dense_call_run(&call, dlsym(RTLD_DEFAULT, call.signature.name), handle);
}

static unsigned char *entry_of(const char *operand, int64_t item, int64_t row, int64_t column) {
    char stride[WORD_BYTES], leading[WORD_BYTES];
    snprintf(stride, sizeof stride, "stride_%s", operand);
    snprintf(leading, sizeof leading, "ld%c%s", *operand | ' ', operand[1] ? "h" : "");
    const int64_t offset =
        item * dense_call_value(&expected, stride) + row + column * dense_call_value(&expected, leading);
    return dense_call_memory(&expected, operand) + offset * dense_call_element_bytes(&expected);
}

static void copy_expected(const char *to, const char *from, bool is_adjoint) {
    const size_t bytes = (size_t)dense_call_element_bytes(&expected);
    const int64_t n = dense_call_value(&expected, "n");
    for (int64_t item = 0; item < dense_call_value(&expected, "batch"); item++)
        for (int64_t i = 0; i < n * n; i++) {
            unsigned char *entry =
                is_adjoint ? entry_of(to, item, i / n, i % n) : entry_of(to, item, i % n, i / n);
            memcpy(entry, entry_of(from, item, i % n, i / n), bytes);
            entry[bytes - 1] ^= is_adjoint && strchr("cz", expected.type) ? 0x80 : 0;
        }
}

/* What libhone makes of the same data, laid out as the vendor promises. */
static void work_out_expected(void) {
    char name[64];
    const bool is_hermitian = strstr(call.signature.routine, "syev") && strchr("cz", call.type);
    snprintf(name, sizeof name, "hone_%c%s_strided_batched", call.type,
             is_hermitian ? "heev" : call.signature.routine);
    if (takes("F"))
        copy_expected("A", "F", false);
    assert_for(dense_call_run(&expected, dlsym(libhone, name), own_handle) == HONE_SUCCESS, name);
    if (takes("V") && call.turn != 0)
        copy_expected("V", "VH", true);
    if (takes("host_info"))
        memset(dense_call_memory(&expected, "host_info"), 0, sizeof(int));
    if (takes("info") && parameter_position(expected.list, "info") < 0)
        memset(dense_call_memory(&expected, "info"), 0, sizeof(int));
}

static int64_t integer_at(struct dense_call *holder, const char *operand, size_t i) {
    const size_t bytes = (size_t)dense_call_integer_bytes(holder, operand);
    const unsigned char *memory = dense_call_memory(holder, operand);
    return memory[(i + 1) * bytes - 1] == DENSE_UNTOUCHED && memory[i * bytes] == DENSE_UNTOUCHED ? INT64_MIN
           : bytes == 8 ? ((const int64_t *)memory)[i]
                        : ((const int32_t *)memory)[i];
}

static void check_taken(const char *name, char type, int turn) {
    dense_call_make(&call, name, type, turn, false);
    dense_call_make(&expected, name, type, turn, true);
    assert_for(call_vendor() == 0 && handle->calls == 0, "its status");
    work_out_expected();
    for (int i = 0; i < OPERANDS; i++) {
        const char *operand = operand_names[i];
        const bool has_integers = dense_call_integer_bytes(&call, operand) != 0;
        for (size_t k = 0; has_integers && k < OPERAND_BYTES / 8; k++)
            assert_for(integer_at(&call, operand, k) == integer_at(&expected, operand, k), operand);
        assert_for(has_integers || !takes(operand) ||
                       !memcmp(call.memory[i], expected.memory[i], OPERAND_BYTES),
                   operand);
    }
}

static void check_forwarded(const char *subject) {
    memcpy(expected.memory, call.memory, sizeof call.memory);
    assert_for(call_vendor() == 0, subject);
    assert_for(handle->calls == 1 && strcmp(handle->function, call.signature.name) == 0, subject);
    assert_for(memcmp(handle->words, call.words, sizeof call.words) == 0, subject);
    assert_for(memcmp(expected.memory, call.memory, sizeof call.memory) == 0, subject);
}

/* Changes one parameter of that name at a time. Returns how many there are. */
static int check_forwarded_with(const char *name, const char *parameter, int64_t value) {
    const struct parameter_list list = dense_signature_of(name).theirs;
    int count = 0;
    for (int i = 0; i < list.count; i++)
        if (strcmp(list.at[i].name, parameter) == 0) {
            dense_call_make(&call, name, 's', 3, false);
            call.words[i] = value;
            check_forwarded(parameter);
            count++;
        }
    return count;
}

static void a_call_that_is_taken_gives_what_libhone_does_in_the_vendors_layout(void **state) {
    (void)state;
    FOR_EACH_NAME {
        const bool is_product = strstr(*name, "Ex") || strstr(*name, "_ex");
        for (const char *type = is_product ? "sdczhb" : strstr(*name, "DnX") ? "sdcz" : "s"; *type; type++)
            for (int turn = 0; turn < (strstr(*name, "trsm") ? 5 : 4); turn++)
                check_taken(*name, *type, turn);
    }
}

static void scalars_may_lie_on_the_host(void **state) {
    (void)state;
    handle->pointer_mode = HONE_POINTER_HOST;
    FOR_EACH_NAME
    if (strstr(*name, "emm") || strstr(*name, "trsm"))
        check_taken(*name, 'h', 1);
}

static void a_call_that_is_empty_too_large_or_invalid_reaches_the_vendor_as_it_was_made(void **state) {
    (void)state;
    FOR_EACH_NAME {
        for (const char *const *size = (const char *[]){"m", "n", "k", "nrhs", "batch", NULL}; *size;
             size++) {
            check_forwarded_with(*name, *size, -1);
            check_forwarded_with(*name, *size, 0);
        }
        for (const char *const *other =
                 (const char *[]){"trans", "trans_b", "side", "uplo", "diag", "jobz", "job", "evect", "svect",
                                  "workmode", "type", "real_type", "compute", "algo", NULL};
             *other; other++)
            check_forwarded_with(*name, *other, 3);
        for (const char *const *leading =
                 (const char *[]){"lda", "ldb", "ldc", "ldf", "ldu", "ldvh", "ldv", NULL};
             *leading; leading++)
            check_forwarded_with(*name, *leading, 3);
        dense_call_make(&call, *name, 's', 3, false);
        for (int i = 0; i < call.list->count; i++)
            call.words[i] += strchr("mn", *call.list->at[i].name) || *call.list->at[i].name == 'l' ? 20 : 0;
        check_forwarded("a large one");
    }
}

/* Without pivots, cuBLAS and cuSOLVER do not pivot. */
static void a_null_pointer_is_left_to_the_vendor_and_nothing_is_written(void **state) {
    (void)state;
    FOR_EACH_NAME {
        for (int i = 0; i < OPERANDS; i++)
            if (**name != 'h' || strcmp(operand_names[i], "work") != 0)
                check_forwarded_with(*name, operand_names[i], 0);
        check_forwarded_with(*name, "params", 0);
    }
}

static void too_little_workspace_is_left_to_cusolver(void **state) {
    int count = 0;
    (void)state;
    FOR_EACH_NAME
    if (**name == 'c')
        count += check_forwarded_with(*name, "elements", STAND_IN_WORKSPACE - 1) +
                 check_forwarded_with(*name, "bytes", STAND_IN_WORKSPACE - 1);
    assert_int_equal(count, 7 * 4 + 5 * 2);
}

static void what_hone_cannot_match_is_forwarded(void **state) {
    static const struct {
        const char *name, *parameter;
        int64_t value;
    } cases[] = {
        {"cublasGemmEx", "compute", 77},    /* CUBLAS_COMPUTE_32F_FAST_TF32 */
        {"cublasGemmEx", "algo", 99},       /* CUBLAS_GEMM_DEFAULT_TENSOR_OP */
        {"cublasGemmEx", "type", 2},        /* one of three in f16 */
        {"rocblas_gemm_ex", "ldc", 12},     /* D is not C */
        {"cublasSgelsBatched", "trans", 1}, /* which cuBLAS refuses */
        {"cublasSgelsBatched", "m", 4},     /* likewise */
        {"cusolverDnSormqr", "trans", 2},   /* the other type's transpose */
        {"cusolverDnCunmqr", "trans", 1},
        {"rocsolver_sormqr", "trans", 113},
        {"rocsolver_zgels_batched", "trans", 112},
        {"rocsolver_ssyev", "evect", 212},    /* of the tridiagonal matrix */
        {"cusolverDnSgesvd", "job", 'N'},     /* one factor alone */
        {"cusolverDnSgesvd", "job", 'O'},     /* in A's place */
        {"cusolverDnSgesvd", "m", 4},         /* which cuSOLVER refuses */
        {"rocsolver_sgesvd", "svect", 193},   /* in A's place */
        {"cusolverDnSgesvdjBatched", "m", 6}, /* a full U that is not thin */
        {"hipsolverDnSgesvdjBatched", "n", 4},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_true(check_forwarded_with(cases[i].name, cases[i].parameter, cases[i].value) > 0);
}

static void a_full_factor_is_taken_only_where_it_is_thin(void **state) {
    (void)state;
    for (int in_cuda = 0; in_cuda <= 1; in_cuda++) {
        dense_call_make(&call, in_cuda ? "cusolverDnDgesvd" : "rocsolver_dgesvd", 'd', 1, false);
        call.words[1] = in_cuda ? 'A' : 191;
        assert_for(call_vendor() == 0 && handle->calls == 0, "a full VH of a tall matrix");
        call.words[0] = call.words[1];
        check_forwarded("its full U");
    }
}

static void a_product_in_tf32_stays_with_cublas(void **state) {
    (void)state;
    handle->math_mode = 3;
    dense_call_make(&call, "cublasSgemm_v2", 's', 0, false);
    check_forwarded("CUBLAS_TF32_TENSOR_OP_MATH");
    check_taken("cublasStrsm_v2", 's', 0);
    handle->math_mode = 16;
    check_taken("cublasGemmEx", 'h', 0);
}

static void cusolvers_own_calls_of_cublas_are_left_alone(void **state) {
    float x = 8;
    (void)state;
    assert_int_equal(cusolverDnHalve(handle, &x), 0);
    assert_true(x == 8 && handle->calls == 1);
}

/* It comes last, since that lasts as long as the process. */
static void once_unsorted_values_are_asked_for_the_jacobi_solvers_are_forwarded(void **state) {
    (void)state;
    for (int sorts = 1; sorts >= 0; sorts--) {
        handle->calls = 0;
        assert_true(cusolverDnXsyevjSetSortEig(handle, sorts) == 0 &&
                    hipsolverDnXgesvdjSetSortEig(handle, sorts) == 0);
        assert_int_equal(handle->calls, 2);
        FOR_EACH_NAME {
            dense_call_make(&call, *name, 's', 1, false);
            if (!sorts && takes("params"))
                check_forwarded("unsorted");
            else if (strstr(*name, "jBatched") || strstr(*name, "Xsyev"))
                check_taken(*name, 's', 1);
        }
    }
}

static int open_handles(void **state) {
    hone_status (*create)(hone_handle * handle, const char *device);
    (void)state;
    *(void **)&create = dlsym(libhone, "hone_create_on");
    if (!own_handle && create(&own_handle, "host"))
        return 1;
    free(handle);
    const int status = rocblas_create_handle(&handle);
    handle->pointer_mode = HONE_POINTER_DEVICE;
    return status;
}

#define TEST(name) cmocka_unit_test_setup(name, open_handles)

int main(int argc, char **argv) {
    libhone = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    const struct CMUnitTest tests[] = {
        TEST(a_call_that_is_taken_gives_what_libhone_does_in_the_vendors_layout),
        TEST(scalars_may_lie_on_the_host),
        TEST(a_call_that_is_empty_too_large_or_invalid_reaches_the_vendor_as_it_was_made),
        TEST(a_null_pointer_is_left_to_the_vendor_and_nothing_is_written),
        TEST(too_little_workspace_is_left_to_cusolver),
        TEST(what_hone_cannot_match_is_forwarded),
        TEST(a_full_factor_is_taken_only_where_it_is_thin),
        TEST(a_product_in_tf32_stays_with_cublas),
        TEST(cusolvers_own_calls_of_cublas_are_left_alone),
        TEST(once_unsorted_values_are_asked_for_the_jacobi_solvers_are_forwarded),
    };
    return libhone ? cmocka_run_group_tests(tests, NULL, NULL) : 2;
}
