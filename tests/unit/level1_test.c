/* Every level-1 function on seeded random sizes and layouts, against OpenBLAS in double precision. */
#include "level1_job.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 4, LONGEST = 9000, X = 0, Y = 1 };

void zrot_(const blasint *n, double complex *x, const blasint *incx, double complex *y, const blasint *incy,
           const double *c, const double complex *s);

void zlartg_(const double complex *a, const double complex *b, double *c, double complex *s,
             double complex *r);

static struct job random_job(const struct function *function, enum form form, int round) {
    static const int64_t longest[ROUNDS] = {8, 250, 250, LONGEST};
    struct job job =
        job_describe(function, form, 1 + random_below(longest[round]), 1 + random_below(round < 3 ? 20 : 3));
    for (struct array *array = job.arrays; array < job.arrays + job.array_count; array++) {
        if (array->role == VECTOR && random_below(2))
            array->increment = (1 + random_below(3)) * (function->routine >= DOT && random_below(2) ? -1 : 1);
        if (array->role <= SCALARS)
            array->stride =
                (array->length * llabs(array->increment) + random_below(3)) * (random_below(4) ? 1 : -1);
    }
    job_allocate(&job);
    for (int64_t item = 0; item < job.count; item++) {
        if (function->routine == ROTM)
            job_set(&job, 2, item, 0, (double)random_below(4) - 2);
        for (size_t weight = 0; function->routine == ROTMG && weight < 2; weight++)
            job_set(&job, weight, item, 0, 1.5 + job_get(&job, weight, item, 0));
    }
    return job;
}

static struct job copy_of(const struct job *job) {
    struct job copy = *job;
    for (size_t i = 0; i < job->array_count; i++)
        copy.arrays[i].elements =
            memcpy(test_malloc(job->arrays[i].bytes), job->arrays[i].elements, job->arrays[i].bytes);
    return copy;
}

/* Checks an output, and puts it back as it was, so that whatever differs afterwards was written by mistake.
 */
static void expect(hone_handle handle, struct job *after, const struct job *before, size_t array,
                   int64_t item, int64_t i, double complex expected, double tolerance) {
    job_expect(handle, after, array, item, i, expected, tolerance);
    if (before->arrays[array].is_index)
        memcpy(after->arrays[array].elements + 8 * item, before->arrays[array].elements + 8 * item, 8);
    else
        job_set(after, array, item, i, job_get(before, array, item, i));
}

static blasint position_of_smallest(blasint n, const double complex *x) {
    blasint best = 0;
    for (blasint i = 1; i < n; i++)
        best = cblas_dzasum(1, &x[i], 1) < cblas_dzasum(1, &x[best], 1) ? i : best;
    return best;
}

static void check_reduction(hone_handle handle, struct job *after, const struct job *before, int64_t item,
                            const double complex *x, const double complex *y) {
    const blasint n = (blasint)before->n;
    const enum routine routine = before->function->routine;
    double complex expected = 0;
    double magnitudes = 0;
    if (routine == ASUM || routine == NRM2)
        expected = magnitudes = routine == ASUM ? cblas_dzasum(n, x, 1) : cblas_dznrm2(n, x, 1);
    if (routine == IAMAX || routine == IAMIN)
        expected = 1 + (routine == IAMAX ? (blasint)cblas_izamax(n, x, 1) : position_of_smallest(n, x));
    if (routine == DOT || routine == DOTC)
        (routine == DOT ? cblas_zdotu_sub : cblas_zdotc_sub)(n, x, 1, y, 1, &expected);
    for (blasint i = 0; routine >= DOT && i < n; i++)
        magnitudes += cabs(x[i] * y[i]);
    const double bound = 4 * (log2(n) + 4) * type_epsilon(before->function->type);
    expect(handle, after, before, before->array_count - 1, item, 0, expected, bound * magnitudes);
}

static void read_param(const struct job *job, size_t array, int64_t item, double *param) {
    for (int64_t i = 0; i < 5; i++)
        param[i] = creal(job_get(job, array, item, i));
}

static void check_rotation(hone_handle handle, struct job *after, const struct job *before, int64_t item,
                           double complex *x, double complex *y) {
    const blasint n = (blasint)before->n, one = 1;
    if (before->function->routine == ROTM) {
        double param[5];
        read_param(before, 2, item, param);
        cblas_drotm(n, (double *)x, 2, (double *)y, 2, param);
    } else {
        const double c = creal(job_get(before, 2, item, 0));
        const double complex s = job_get(before, 3, item, 0);
        zrot_(&n, x, &one, y, &one, &c, &s);
    }
    for (int64_t i = 0; i < n; i++)
        for (size_t array = X; array <= Y; array++)
            expect(handle, after, before, array, item, i, (array == X ? x : y)[i],
                   8 * type_epsilon(before->function->type));
}

static void check_construction(hone_handle handle, struct job *after, const struct job *before,
                               int64_t item) {
    double complex values[4];
    double reals[4], param[5];
    for (size_t i = 0; i < 4; i++)
        reals[i] = creal(values[i] = job_get(before, i, item, 0));
    if (before->function->routine == ROTMG) {
        read_param(before, 4, item, param);
        cblas_drotmg(&reals[0], &reals[1], &reals[2], reals[3], param);
    } else if (type_is_complex(before->function->type)) {
        /* The same rotation as zrotg's, which OpenBLAS 0.3.26 gets wrong. */
        const double complex a = values[0];
        zlartg_(&a, &values[1], &reals[2], &values[3], &values[0]);
        values[2] = reals[2];
    } else {
        cblas_drotg(&reals[0], &reals[1], &reals[2], &reals[3]);
    }
    const double tolerance = 100 * type_epsilon(before->function->type);
    for (size_t i = 0; i < 4; i++) {
        const double complex expected = type_is_complex(before->function->type) ? values[i] : reals[i];
        expect(handle, after, before, i, item, 0, expected, tolerance * cabs(expected));
    }
    for (int64_t i = 0; before->function->routine == ROTMG && i < 5; i++)
        expect(handle, after, before, 4, item, i, param[i], tolerance * fabs(param[i]));
}

static void check_against_openblas(hone_handle handle, const struct function *function, enum form form) {
    static double complex x[LONGEST], y[LONGEST];
    for (int round = 0; round < ROUNDS; round++) {
        struct job before = random_job(function, form, round), after = copy_of(&before);
        job_run(handle, &after);
        for (int64_t item = 0; item < before.count; item++) {
            if (function->routine >= ROTG) {
                check_construction(handle, &after, &before, item);
                continue;
            }
            for (int64_t i = 0; i < before.n; i++) {
                x[i] = job_get(&before, X, item, i);
                y[i] = function->routine >= DOT ? job_get(&before, Y, item, i) : 0;
            }
            if (function->routine <= DOTC)
                check_reduction(handle, &after, &before, item, x, y);
            else
                check_rotation(handle, &after, &before, item, x, y);
        }
        for (size_t i = 0; i < before.array_count; i++)
            assert_memory_equal(after.arrays[i].elements, before.arrays[i].elements, before.arrays[i].bytes);
        job_destroy(&before);
        job_destroy(&after);
    }
}

static void every_function_agrees_with_openblas_and_writes_nothing_else(void **state) {
    for_every_function(*state, check_against_openblas);
}

/* On a GPU, one of the two modes of rotg and rotmg runs on the CPU. */
static void check_other_mode(hone_handle handle, const struct function *function, enum form form) {
    struct job first = random_job(function, form, 1), second = copy_of(&first);
    job_run(handle, &first);
    {
        HONE_POINTER_MODE_GUARD(guard, handle, !pointer_mode_of(handle));
        job_run(handle, &second);
    }
    for (size_t i = 0; i < first.array_count; i++)
        assert_memory_equal(first.arrays[i].elements, second.arrays[i].elements, first.arrays[i].bytes);
    job_destroy(&first);
    job_destroy(&second);
}

static void both_pointer_modes_give_the_same_bits(void **state) {
    for_every_function(*state, check_other_mode);
}

static void a_sum_has_the_same_bits_at_any_increment_and_alignment(void **state) {
    struct job packed = job_describe(function_named("sasum"), STRIDED, LONGEST, 2), spread = packed;
    spread.arrays[X].increment = 3;
    spread.arrays[X].stride = 3 * LONGEST + 1;
    job_allocate(&packed);
    job_allocate(&spread);
    for (int64_t i = 0; i < LONGEST; i++)
        job_set(&spread, X, 1, i, job_get(&packed, X, 0, i));
    job_run(*state, &packed);
    job_run(*state, &spread);
    job_expect(*state, &spread, 1, 1, 0, job_get(&packed, 1, 0, 0), 0);
    job_destroy(&packed);
    job_destroy(&spread);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(every_function_agrees_with_openblas_and_writes_nothing_else),
        test_with_handle(both_pointer_modes_give_the_same_bits),
        test_with_handle(a_sum_has_the_same_bits_at_any_increment_and_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
