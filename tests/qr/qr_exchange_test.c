/* Factors pass between hone and OpenBLAS's LAPACK in both directions. LAPACK works in double complex,
 * whatever the type. */
#include "qr_calls.h"

#include <cblas.h>
#include <math.h>

void zgeqrf_(const blasint *m, const blasint *n, double complex *a, const blasint *lda, double complex *tau,
             double complex *work, const blasint *lwork, blasint *info);
void zunmqr_(const char *side, const char *trans, const blasint *m, const blasint *n, const blasint *k,
             const double complex *a, const blasint *lda, const double complex *tau, double complex *c,
             const blasint *ldc, double complex *work, const blasint *lwork, blasint *info, size_t, size_t);

enum { LONGEST = 72, ROOM = LONGEST * LONGEST };

static const struct { int64_t m, n; } shapes[] = {{1, 1}, {3, 3}, {8, 8}, {7, 4}, {4, 7}, {70, 37}, {34, 67}};

static double complex work[ROOM];
static const blasint lwork = ROOM;

/* A call's matrices: the input, its factors, and room for two more. */
struct exchange {
    struct caller caller;
    struct dense a, factors, tau;
    double complex *ours, *theirs;
    double bound;
};

static void fill_randomly(enum type type, struct dense matrix) {
    for (int64_t at = 0; at < matrix.rows * matrix.columns; at++)
        matrix.entries[at] = type_is_complex(type) ? random_entry() : creal(random_entry());
}

static struct dense copy_of(struct dense matrix, double complex *room) {
    memcpy(room, matrix.entries, (size_t)(matrix.rows * matrix.columns) * sizeof *room);
    return (struct dense){matrix.rows, matrix.columns, room};
}

/* Every type meets every shape, and the forms take turns. No column's norm is above the root of twice its
 * length. */
static void for_each_exchange(hone_handle handle, void (*check)(const struct exchange *)) {
    static double complex room[5][ROOM];
    for (enum type type = TYPE_S; type < TYPES; type++)
        for (size_t i = 0; i < COUNT(shapes); i++) {
            const int64_t m = shapes[i].m, n = shapes[i].n;
            const double longer = (double)(m > n ? m : n);
            const struct dense a = {m, n, room[0]};
            fill_randomly(type, a);
            check(&(struct exchange){{handle, type, (type + i) % FORMS},
                                     a,
                                     copy_of(a, room[1]),
                                     {m < n ? m : n, 1, room[2]},
                                     room[3],
                                     room[4],
                                     4 * fmax(longer, 4) * type_epsilon(type) * sqrt(2 * longer)});
        }
}

static void lapack_factorises(const struct exchange *exchange) {
    const blasint m = (blasint)exchange->a.rows, n = (blasint)exchange->a.columns;
    blasint info;
    zgeqrf_(&m, &n, exchange->factors.entries, &m, exchange->tau.entries, work, &lwork, &info);
    assert_int_equal(info, 0);
}

static void lapack_applies(const struct exchange *exchange, const char *side, const char *trans,
                           struct dense c) {
    const blasint m = (blasint)c.rows, n = (blasint)c.columns;
    const blasint k = (blasint)exchange->tau.rows, order = (blasint)exchange->a.rows;
    blasint info;
    zunmqr_(side, trans, &m, &n, &k, exchange->factors.entries, &order, exchange->tau.entries, c.entries, &m,
            work, &lwork, &info, 1, 1);
    assert_int_equal(info, 0);
}

static void check_our_factors(const struct exchange *exchange) {
    call_geqrf(exchange->caller, exchange->factors, exchange->tau);
    const struct dense r = copy_of(exchange->factors, exchange->theirs);
    for (int64_t at = 0; at < r.rows * r.columns; at++)
        r.entries[at] *= at % r.rows <= at / r.rows;
    lapack_applies(exchange, "L", "N", r);
    assert_close(r, exchange->a.entries, exchange->bound);
}

static void check_their_q(const struct exchange *exchange) {
    lapack_factorises(exchange);
    const int64_t m = exchange->a.rows;
    const struct dense ours = {m, m, exchange->ours}, theirs = {m, m, exchange->theirs};
    for (int64_t at = 0; at < m * m; at++) {
        ours.entries[at] = at < m * exchange->tau.rows ? exchange->factors.entries[at] : 7;
        theirs.entries[at] = at % m == at / m;
    }
    call_orgqr(exchange->caller, ours, exchange->tau);
    lapack_applies(exchange, "L", "N", theirs);
    assert_close(ours, theirs.entries, exchange->bound / sqrt(2 * (double)m));
}

static void check_their_products(const struct exchange *exchange) {
    lapack_factorises(exchange);
    const int64_t order = exchange->a.rows;
    const struct dense reflectors = {order, exchange->tau.rows, exchange->factors.entries};
    for (int kind = 0; kind < 4; kind++) {
        const bool is_right = kind / 2, is_adjoint = kind % 2;
        const struct dense ours = {is_right ? 5 : order, is_right ? order : 5, exchange->ours};
        fill_randomly(exchange->caller.type, ours);
        lapack_applies(exchange, is_right ? "R" : "L", is_adjoint ? "C" : "N",
                       copy_of(ours, exchange->theirs));
        call_ormqr(exchange->caller, is_right ? HONE_RIGHT : HONE_LEFT,
                   is_adjoint ? HONE_CONJUGATE_TRANSPOSE : HONE_NO_TRANSPOSE, reflectors, exchange->tau,
                   ours);
        assert_close(ours, exchange->theirs, exchange->bound);
    }
}

static void lapack_multiplies_out_our_factors(void **state) {
    for_each_exchange(*state, check_our_factors);
}

static void we_make_the_q_of_lapacks_factors(void **state) {
    for_each_exchange(*state, check_their_q);
}

static void we_apply_the_q_of_lapacks_factors(void **state) {
    for_each_exchange(*state, check_their_products);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(lapack_multiplies_out_our_factors),
        test_with_handle(we_make_the_q_of_lapacks_factors),
        test_with_handle(we_apply_the_q_of_lapacks_factors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
