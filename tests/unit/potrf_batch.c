#include "potrf_batch.h"

#include "solver_job.h"

#include <inttypes.h>
#include <stdlib.h>

enum { UNWRITTEN = -77 };

static struct solver_call as_solver_call(struct call call) {
    return (struct solver_call){POTRF,       call.type,           call.form,       call.uplo,
                                call.n,      .count = call.count, .lda = call.lda, .stride_a = call.stride,
                                .a = call.a, .info = call.info};
}

const char *call_function_name(struct call call) {
    return solver_function_name(as_solver_call(call));
}

hone_status call_potrf(hone_handle handle, struct call call) {
    return call_solver(handle, as_solver_call(call));
}

/* In bytes. With a negative stride the first matrix lies last. */
static size_t offset_of(const struct call *call, int64_t item, int64_t i, int64_t j) {
    const int64_t matrix = (call->stride < 0 ? item - (call->count - 1) : item) * call->stride;
    const int64_t entry = call->uplo == HONE_UPPER ? j + i * call->lda : i + j * call->lda;
    return (size_t)(matrix + entry) * type_bytes(call->type);
}

struct batch batch_create(struct call call) {
    call.count = call.form == PLAIN ? 1 : call.count;
    const int64_t last = call.n > 0 ? call.n - 1 : 0;
    const size_t bytes =
        offset_of(&call, call.stride < 0 ? 0 : call.count - 1, last, last) + type_bytes(call.type);
    const struct batch batch = {call, bytes, test_malloc(bytes),
                                test_calloc((size_t)call.count + 1, sizeof(int))};
    for (size_t at = 0; at < bytes; at += type_bytes(call.type))
        type_store(call.type, batch.elements + at, random_entry());
    return batch;
}

void batch_destroy(struct batch *batch) {
    test_free(batch->elements);
    test_free(batch->info);
}

double complex batch_get(const struct batch *batch, int64_t item, int64_t i, int64_t j) {
    const double complex value =
        type_load(batch->call.type, batch->elements + offset_of(&batch->call, item, i, j));
    return batch->call.uplo == HONE_UPPER ? conj(value) : value;
}

void batch_set(struct batch *batch, int64_t item, int64_t i, int64_t j, double complex value) {
    type_store(batch->call.type, batch->elements + offset_of(&batch->call, item, i, j),
               batch->call.uplo == HONE_UPPER ? conj(value) : value);
}

static void *pointers_to_matrices(hone_handle handle, const struct call *call, unsigned char *elements) {
    void **pointers = test_calloc((size_t)call->count, sizeof *pointers);
    for (int64_t item = 0; item < call->count; item++)
        pointers[item] = elements + offset_of(call, item, 0, 0);
    void *device = copy_to_device(handle, pointers, (size_t)call->count * sizeof *pointers);
    test_free(pointers);
    return device;
}

static void adopt_triangles(struct batch *batch, const unsigned char *result) {
    const struct call *call = &batch->call;
    for (int64_t item = 0; item < call->count; item++)
        for (int64_t j = 0; j < call->n; j++)
            for (int64_t i = j; i < call->n; i++) {
                const size_t at = offset_of(call, item, i, j);
                memcpy(batch->elements + at, result + at, type_bytes(call->type));
            }
}

void batch_factorise(hone_handle handle, struct batch *batch) {
    struct call call = batch->call;
    const size_t info_bytes = ((size_t)call.count + 1) * sizeof(int);
    for (int64_t item = 0; item <= call.count; item++)
        batch->info[item] = UNWRITTEN;
    unsigned char *elements = copy_to_device(handle, batch->elements, batch->bytes);
    void *pointers = call.form == BATCHED ? pointers_to_matrices(handle, &call, elements) : NULL;
    call.a = pointers ? pointers : elements + offset_of(&call, 0, 0, 0);
    call.info = copy_to_device(handle, batch->info, info_bytes);
    if (call_potrf(handle, call) != HONE_SUCCESS)
        fail_msg("%s", hone_last_error(handle));

    unsigned char *result = test_malloc(batch->bytes);
    move_to_host(handle, result, elements, batch->bytes);
    move_to_host(handle, batch->info, call.info, info_bytes);
    assert_int_equal(hone_free(handle, pointers), HONE_SUCCESS);
    adopt_triangles(batch, result);
    int64_t strays = 0;
    for (size_t at = 0; at < batch->bytes; at++)
        strays += result[at] != batch->elements[at];
    test_free(result);
    if (strays > 0)
        batch_fail(handle, batch, 0, "the count of bytes changed outside the triangles", (double)strays, 0);
    batch_expect_info(handle, batch, call.count, UNWRITTEN);
}

void batch_fail(hone_handle handle, const struct batch *batch, int64_t item, const char *what, double actual,
                double expected) {
    const struct call *call = &batch->call;
    print_error("%s, %s, n %" PRId64 ", lda %" PRId64 ", stride %" PRId64 ", batch_count %" PRId64
                ", by %s\n",
                call_function_name(*call), call->uplo == HONE_UPPER ? "upper" : "lower", call->n, call->lda,
                call->stride, call->count, hone_last_variant(handle));
    fail_msg("matrix %" PRId64 ": %s is %.17g, against %.17g", item, what, actual, expected);
}

void batch_expect_info(hone_handle handle, const struct batch *batch, int64_t item, int expected) {
    if (batch->info[item] != expected)
        batch_fail(handle, batch, item, "info", batch->info[item], expected);
}
