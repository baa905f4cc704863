/* Seeded random systems in every type, form and layout, solved by hone, and by hone and LAPACK together. */
#include "solver/judge/lapack.h"
#include "solver_job.h"

#include <math.h>

enum { ROUNDS = 72, LARGEST = 170, MOST_SIDES = 11 };

static int64_t random_stride(int64_t least) {
    return (least + random_below(3)) * (random_below(4) == 0 ? -1 : 1);
}

/* Each 24 rounds take every function and triangle. Sizes favour those that the tests' library is tuned for.
 */
static struct system random_system(int round) {
    const int64_t sizes[] = {1 + random_below(8), 1 + random_below(40), 50, 73 + random_below(LARGEST - 73)};
    struct solver_call call = {.type = (enum type)(round % TYPES),
                               .form = (enum form)(round / TYPES % FORMS),
                               .uplo = round / (TYPES * FORMS) % 2 ? HONE_UPPER : HONE_LOWER,
                               .n = sizes[random_below(COUNT(sizes))],
                               .nrhs = random_below(2) ? 1 : 1 + random_below(MOST_SIDES)};
    call.count = 1 + random_below(call.n > 40 ? 2 : 9);
    call.lda = call.n + random_below(3);
    call.ldb = call.n + random_below(3);
    call.stride_a = random_stride(call.lda * call.n);
    call.stride_b = random_stride(call.ldb * call.nrhs);
    call.stride_ipiv = random_stride(call.n);
    return system_create(call);
}

static struct system copy_of(const struct system *system) {
    struct system copy = system_create(system->call);
    for (int array = 0; array < SYSTEM_ARRAYS; array++)
        memcpy(copy.arrays[array].bytes, system->arrays[array].bytes, (size_t)system->arrays[array].size);
    return copy;
}

static double complex whole_entry(const struct system *system, int64_t item, int64_t i, int64_t j,
                                  bool is_hermitian) {
    if (system->call.uplo == HONE_UPPER ? i <= j : i >= j)
        return system_get(system, MATRIX, item, i, j);
    const double complex mirrored = system_get(system, MATRIX, item, j, i);
    return is_hermitian ? conj(mirrored) : mirrored;
}

/* |b - A x| / (|A| |x| + |b|), in the infinity norm. */
static double backward_error(const struct system *given, const struct system *solved, int64_t item,
                             int64_t side, bool is_hermitian) {
    double residual = 0, a_norm = 0, x_norm = 0, b_norm = 0;
    for (int64_t i = 0; i < given->call.n; i++) {
        double complex rest = system_get(given, SIDES, item, i, side);
        double row = 0;
        b_norm = fmax(b_norm, cabs(rest));
        for (int64_t j = 0; j < given->call.n; j++) {
            const double complex entry = whole_entry(given, item, i, j, is_hermitian);
            rest -= entry * system_get(solved, SIDES, item, j, side);
            row += cabs(entry);
        }
        residual = isnan(cabs(rest)) ? INFINITY : fmax(residual, cabs(rest));
        a_norm = fmax(a_norm, row);
        x_norm = fmax(x_norm, cabs(system_get(solved, SIDES, item, i, side)));
    }
    return residual / (a_norm * x_norm + b_norm);
}

static void expect_solved(hone_handle handle, struct system *given, struct system *solved,
                          bool is_hermitian) {
    const double bound = 4 * fmax((double)given->call.n, 4) * type_epsilon(given->call.type);
    for (int64_t item = 0; item < given->call.count; item++) {
        assert_int_equal(*(int *)system_entry(solved, INFOS, item, 0, 0), 0);
        for (int64_t side = 0; side < given->call.nrhs; side++)
            system_expect_within(handle, solved, "the backward error",
                                 backward_error(given, solved, item, side, is_hermitian), bound);
    }
    system_destroy(given);
    system_destroy(solved);
}

/* In double complex, whatever the type. */
static void run_lapack(struct system *system, enum solver solver) {
    static double complex a[LARGEST * (LARGEST + 1)], b[LARGEST * (MOST_SIDES + 1)], work[LARGEST * 64];
    const blasint n = (blasint)system->call.n, nrhs = (blasint)system->call.nrhs, room = COUNT(work);
    const char *uplo = system->call.uplo == HONE_UPPER ? "U" : "L";
    for (int64_t item = 0; item < system->call.count; item++) {
        int64_t *ipiv = system_entry(system, PIVOTS, item, 0, 0);
        blasint pivots[LARGEST], info;
        for (int at = 0; at < n * n; at++)
            a[at] = system_get(system, MATRIX, item, at % n, at / n);
        for (int at = 0; at < n * nrhs; at++)
            b[at] = system_get(system, SIDES, item, at % n, at / n);
        for (int i = 0; i < n; i++)
            pivots[i] = (blasint)ipiv[i];
        if (solver == SYTRF) {
            zsytrf_(uplo, &n, a, &n, pivots, work, &room, &info, 1);
            *(int *)system_entry(system, INFOS, item, 0, 0) = info;
        } else {
            zsytrs_(uplo, &n, &nrhs, a, &n, pivots, b, &n, &info, 1);
        }
        for (int at = 0; at < n * n; at++)
            system_set(system, MATRIX, item, at % n, at / n, a[at]);
        for (int at = 0; at < n * nrhs; at++)
            system_set(system, SIDES, item, at % n, at / n, b[at]);
        for (int i = 0; i < n; i++)
            ipiv[i] = pivots[i];
    }
}

static void potrs_solves_with_the_factor_of_potrf(void **state) {
    for (int round = 0; round < ROUNDS; round++) {
        struct system given = random_system(round);
        for (int64_t item = 0; item < given.call.count; item++)
            for (int64_t i = 0; i < given.call.n; i++)
                system_set(&given, MATRIX, item, i, i, 2 * (double)given.call.n);
        struct system solved = copy_of(&given);
        system_run(*state, &solved, POTRF);
        system_run(*state, &solved, POTRS);
        expect_solved(*state, &given, &solved, true);
    }
}

static void check_indefinite(hone_handle handle, bool hone_factorises, bool hone_solves) {
    for (int round = 0; round < ROUNDS; round++) {
        struct system given = random_system(round), solved = copy_of(&given);
        hone_factorises ? system_run(handle, &solved, SYTRF) : run_lapack(&solved, SYTRF);
        hone_solves ? system_run(handle, &solved, SYTRS) : run_lapack(&solved, SYTRS);
        expect_solved(handle, &given, &solved, false);
    }
}

static void sytrs_solves_with_the_factor_of_sytrf(void **state) {
    check_indefinite(*state, true, true);
}

static void sytrs_accepts_lapacks_factor(void **state) {
    check_indefinite(*state, false, true);
}

static void lapack_accepts_the_factor_of_sytrf(void **state) {
    check_indefinite(*state, true, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(potrs_solves_with_the_factor_of_potrf),
        cmocka_unit_test(sytrs_solves_with_the_factor_of_sytrf),
        cmocka_unit_test(sytrs_accepts_lapacks_factor),
        cmocka_unit_test(lapack_accepts_the_factor_of_sytrf),
    };
    openblas_set_num_threads(1);
    return cmocka_run_group_tests(tests, create_handle, destroy_handle);
}
