#include "level1_job.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ARRAY(i) job->arrays[i].argument
#define VECTOR_PLAIN(i) ARRAY(i), job->arrays[i].increment
#define VECTOR_STRIDED(i) VECTOR_PLAIN(i), job->arrays[i].stride
#define SCALARS_PLAIN(i) ARRAY(i)
#define SCALARS_STRIDED(i) ARRAY(i), job->arrays[i].stride
#define COUNT_PLAIN
#define COUNT_BATCH , job->count

#define OF_ONE(layout, count) job->n, VECTOR_##layout(0) COUNT_##count, ARRAY(1)
#define OF_DOT(layout, count) job->n, VECTOR_##layout(0), VECTOR_##layout(1) COUNT_##count, ARRAY(2)
#define OF_ROT(layout, count) job->n, VECTOR_##layout(0), VECTOR_##layout(1), ARRAY(2), ARRAY(3) COUNT_##count
#define OF_ROTM(layout, count)                                                                               \
    job->n, VECTOR_##layout(0), VECTOR_##layout(1), SCALARS_##layout(2) COUNT_##count
#define FOUR_SCALARS(layout)                                                                                 \
    SCALARS_##layout(0), SCALARS_##layout(1), SCALARS_##layout(2), SCALARS_##layout(3)
#define OF_ROTG(layout, count) FOUR_SCALARS(layout) COUNT_##count
#define OF_ROTMG(layout, count) FOUR_SCALARS(layout), SCALARS_##layout(4) COUNT_##count

// clang-format off
#define EVERY_FUNCTION(X)                                                                                    \
    X(sasum, ASUM, S, ONE) X(dasum, ASUM, D, ONE) X(scasum, ASUM, C, ONE) X(dzasum, ASUM, Z, ONE)            \
    X(snrm2, NRM2, S, ONE) X(dnrm2, NRM2, D, ONE) X(scnrm2, NRM2, C, ONE) X(dznrm2, NRM2, Z, ONE)            \
    X(isamax, IAMAX, S, ONE) X(idamax, IAMAX, D, ONE) X(icamax, IAMAX, C, ONE) X(izamax, IAMAX, Z, ONE)      \
    X(isamin, IAMIN, S, ONE) X(idamin, IAMIN, D, ONE) X(icamin, IAMIN, C, ONE) X(izamin, IAMIN, Z, ONE)      \
    X(sdot, DOT, S, DOT) X(ddot, DOT, D, DOT) X(cdotu, DOT, C, DOT) X(zdotu, DOT, Z, DOT)                    \
    X(cdotc, DOTC, C, DOT) X(zdotc, DOTC, Z, DOT)                                                            \
    X(srot, ROT, S, ROT) X(drot, ROT, D, ROT) X(crot, ROT, C, ROT) X(zrot, ROT, Z, ROT)                      \
    X(csrot, ROT_REAL_SINE, C, ROT) X(zdrot, ROT_REAL_SINE, Z, ROT)                                          \
    X(srotm, ROTM, S, ROTM) X(drotm, ROTM, D, ROTM)                                                          \
    X(srotg, ROTG, S, ROTG) X(drotg, ROTG, D, ROTG) X(crotg, ROTG, C, ROTG) X(zrotg, ROTG, Z, ROTG)          \
    X(srotmg, ROTMG, S, ROTMG) X(drotmg, ROTMG, D, ROTMG)
// clang-format on

#define DEFINE_CALL(name, routine, type, arguments)                                                          \
    static hone_status call_##name(hone_handle handle, const struct job *job) {                              \
        return job->form == PLAIN ? hone_##name(handle, OF_##arguments(PLAIN, PLAIN))                        \
               : job->form == BATCHED                                                                        \
                   ? hone_##name##_batched(handle, OF_##arguments(PLAIN, BATCH))                             \
                   : hone_##name##_strided_batched(handle, OF_##arguments(STRIDED, BATCH));                  \
    }
EVERY_FUNCTION(DEFINE_CALL)

#define LIST(name, routine, type, arguments) {#name, routine, TYPE_##type, call_##name},
const struct function level1_functions[] = {EVERY_FUNCTION(LIST){0}};

const struct function *function_named(const char *name) {
    const struct function *function = level1_functions;
    while (function->name && strcmp(function->name, name) != 0)
        function++;
    assert_non_null(function->name);
    return function;
}

static void add(struct job *job, const char *name, enum role role, enum type type, int64_t length) {
    job->arrays[job->array_count++] = (struct array){
        name, role, type, .length = length, .increment = 1, .stride = role == SHARED ? 0 : length};
}

struct job job_describe(const struct function *function, enum form form, int64_t n, int64_t count) {
    struct job job = {function, form, n, form == PLAIN ? 1 : count, .array_count = 0};
    const enum routine routine = function->routine;
    const enum type type = function->type, real = type_of_parts(type);
    if (routine <= ROTM)
        add(&job, "x", VECTOR, type, n);
    if (routine >= DOT && routine <= ROTM)
        add(&job, "y", VECTOR, type, n);
    if (routine <= DOTC)
        add(&job, "result", RESULTS, routine >= DOT ? type : routine >= IAMAX ? TYPE_D : real, 1);
    job.arrays[1].is_index = routine == IAMAX || routine == IAMIN;
    if (routine == ROTG) {
        add(&job, "a", SCALARS, type, 1);
        add(&job, "b", SCALARS, type, 1);
    }
    if (routine == ROT || routine == ROT_REAL_SINE || routine == ROTG) {
        add(&job, "c", routine == ROTG ? SCALARS : SHARED, real, 1);
        add(&job, "s", routine == ROTG ? SCALARS : SHARED, routine == ROT_REAL_SINE ? real : type, 1);
    }
    const char *const inputs_of_rotmg[] = {"d1", "d2", "x1", "y1"};
    for (size_t i = 0; routine == ROTMG && i < COUNT(inputs_of_rotmg); i++)
        add(&job, inputs_of_rotmg[i], SCALARS, type, 1);
    if (routine == ROTM || routine == ROTMG)
        add(&job, "param", SCALARS, type, 5);
    return job;
}

/* In bytes. With a negative stride the first item lies last. */
static size_t item_offset(const struct job *job, const struct array *array, int64_t item) {
    return (size_t)((array->stride < 0 ? item + 1 - job->count : item) * array->stride) *
           type_bytes(array->type);
}

static unsigned char *element(const struct job *job, size_t position, int64_t item, int64_t i) {
    const struct array *array = &job->arrays[position];
    const int64_t place = (array->increment < 0 ? i + 1 - array->length : i) * array->increment;
    return array->elements + item_offset(job, array, item) + (size_t)place * type_bytes(array->type);
}

void job_allocate(struct job *job) {
    for (struct array *array = job->arrays; array < job->arrays + job->array_count; array++) {
        const int64_t elements =
            (job->count - 1) * llabs(array->stride) + (array->length - 1) * llabs(array->increment) + 1;
        array->bytes = (size_t)elements * type_bytes(array->type);
        array->elements = test_malloc(array->bytes);
        for (size_t at = 0; at < array->bytes; at += type_bytes(array->type))
            type_store(array->type, array->elements + at, random_entry());
    }
}

void job_destroy(struct job *job) {
    for (size_t i = 0; i < job->array_count; i++)
        test_free(job->arrays[i].elements);
}

double complex job_get(const struct job *job, size_t array, int64_t item, int64_t i) {
    int64_t index;
    if (!job->arrays[array].is_index)
        return type_load(job->arrays[array].type, element(job, array, item, i));
    memcpy(&index, element(job, array, item, i), sizeof index);
    return (double)index;
}

void job_set(struct job *job, size_t array, int64_t item, int64_t i, double complex value) {
    type_store(job->arrays[array].type, element(job, array, item, i), value);
}

hone_pointer_mode pointer_mode_of(hone_handle handle) {
    hone_pointer_mode mode;
    assert_int_equal(hone_get_pointer_mode(handle, &mode), HONE_SUCCESS);
    return mode;
}

static bool is_on_device(hone_handle handle, const struct array *array) {
    return array->role == VECTOR || pointer_mode_of(handle) == HONE_POINTER_DEVICE;
}

void job_place(hone_handle handle, struct job *job) {
    for (struct array *array = job->arrays; array < job->arrays + job->array_count; array++) {
        const bool on_device = is_on_device(handle, array);
        array->placed = on_device ? copy_to_device(handle, array->elements, array->bytes) : array->elements;
        array->argument = (char *)array->placed + item_offset(job, array, 0);
        array->pointers = NULL;
        if (job->form != BATCHED || array->role > SCALARS)
            continue;
        const size_t bytes = (size_t)job->count * sizeof(void *);
        void **pointers = test_malloc(bytes);
        for (int64_t item = 0; item < job->count; item++)
            pointers[item] = (char *)array->placed + item_offset(job, array, item);
        array->argument = array->pointers = on_device ? copy_to_device(handle, pointers, bytes) : pointers;
        if (on_device)
            test_free(pointers);
    }
}

void job_collect(hone_handle handle, struct job *job) {
    for (struct array *array = job->arrays; array < job->arrays + job->array_count; array++) {
        if (array->placed != array->elements) {
            move_to_host(handle, array->elements, array->placed, array->bytes);
            hone_free(handle, array->pointers);
        } else if (array->pointers) {
            test_free(array->pointers);
        }
    }
}

void job_run(hone_handle handle, struct job *job) {
    const hone_pointer_mode mode = pointer_mode_of(handle);
    job_place(handle, job);
    if (job->function->call(handle, job) != HONE_SUCCESS)
        fail_msg("%s", hone_last_error(handle));
    assert_int_equal(pointer_mode_of(handle), mode);
    job_collect(handle, job);
}

const char *job_function_name(const struct job *job) {
    static char name[48];
    snprintf(name, sizeof name, "hone_%s%s", job->function->name, form_suffix(job->form));
    return name;
}

void job_expect(hone_handle handle, const struct job *job, size_t array, int64_t item, int64_t i,
                double complex expected, double tolerance) {
    const double complex actual = job_get(job, array, item, i);
    if (actual == expected || (isfinite(tolerance) && cabs(actual - expected) <= tolerance) ||
        (isnan(creal(actual)) && isnan(creal(expected))))
        return;
    fail_msg("%s in %s mode, by %s, with n = %" PRId64 " and increments %" PRId64 " and %" PRId64
             ": %s[%" PRId64 "] of item %" PRId64 " is %.17g%+.17gi, not %.17g%+.17gi",
             job_function_name(job), pointer_mode_of(handle) == HONE_POINTER_HOST ? "host" : "device",
             hone_last_variant(handle), job->n, job->arrays[0].increment, job->arrays[1].increment,
             job->arrays[array].name, i, item, creal(actual), cimag(actual), creal(expected),
             cimag(expected));
}

void for_every_function(hone_handle handle,
                        void (*check)(hone_handle handle, const struct function *function, enum form form)) {
    for (const struct function *function = level1_functions; function->name; function++)
        for (enum form form = 0; form < FORMS; form++)
            for (hone_pointer_mode mode = HONE_POINTER_HOST; mode <= HONE_POINTER_DEVICE; mode++) {
                assert_int_equal(hone_set_pointer_mode(handle, mode), HONE_SUCCESS);
                check(handle, function, form);
                assert_int_equal(pointer_mode_of(handle), mode);
            }
}
