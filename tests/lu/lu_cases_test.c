/* Inputs that have broken other libraries' LU routines. */
#include "../unit/on_device.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

struct factored {
    float a[4];
    int64_t ipiv[2];
    int info;
};

/* The matrix is given row by row. */
static struct factored factorise(hone_handle handle, float a11, float a12, float a21, float a22) {
    struct factored result = {{a11, a21, a12, a22}, {0, 0}, -1};
    struct factored *device = copy_to_device(handle, &result, sizeof result);
    assert_int_equal(hone_sgetrf(handle, 2, 2, device->a, 2, device->ipiv, &device->info), HONE_SUCCESS);
    move_to_host(handle, &result, device, sizeof result);
    return result;
}

static void a_tie_goes_to_the_first_row(void **state) {
    const struct factored result = factorise(*state, 1, 2, -1, 3);
    assert_true(result.ipiv[0] == 1 && result.ipiv[1] == 2 && result.info == 0);
    assert_true(result.a[0] == 1 && result.a[1] == -1 && result.a[2] == 2 && result.a[3] == 5);
}

static void a_zero_pivot_does_not_stop_the_work(void **state) {
    const struct factored result = factorise(*state, 0, 1, 0, 2);
    assert_true(result.ipiv[0] == 1 && result.ipiv[1] == 2 && result.info == 1);
    assert_true(result.a[0] == 0 && result.a[1] == 0 && result.a[2] == 1 && result.a[3] == 2);
}

static void a_pivot_whose_reciprocal_overflows_gives_its_multiplier(void **state) {
    const float unit = 0x1p-140F;
    const struct factored result = factorise(*state, 2 * unit, unit, unit, 3 * unit);
    assert_true(result.a[1] == 0.5F && result.a[3] == 2.5F * unit && result.info == 0);
}

enum { N = 6 };

/* Items lie a whole struct apart. */
struct system {
    int64_t ipiv[N];
    float a[N * N], b[N], inverse[N * N];
};

struct batch {
    int64_t count;
    struct system *systems;
    int *infos; /* of inverse, and then of gesv */
};

static struct batch batch_of(int64_t count) {
    const struct batch batch = {count, calloc((size_t)count, sizeof(struct system)),
                                calloc(2 * (size_t)count, sizeof(int))};
    if (!batch.systems || !batch.infos)
        abort();
    return batch;
}

static struct batch random_batch(int64_t count) {
    const struct batch batch = batch_of(count);
    for (struct system *system = batch.systems; system < batch.systems + count; system++) {
        for (int at = 0; at < N * N; at++)
            system->a[at] = (float)creal(random_entry());
        for (int i = 0; i < N; i++)
            system->b[i] = (float)creal(random_entry());
    }
    return batch;
}

static void release(struct batch batch) {
    free(batch.systems);
    free(batch.infos);
}

static struct batch invert_and_solve(hone_handle handle, struct batch input) {
    const struct batch result = batch_of(input.count);
    const size_t bytes = (size_t)input.count * sizeof(struct system);
    const size_t info_bytes = 2 * (size_t)input.count * sizeof(int);
    const int64_t stride = sizeof(struct system) / sizeof(float);
    struct system *device = copy_to_device(handle, input.systems, bytes);
    int *infos = copy_to_device(handle, input.infos, info_bytes);
    assert_int_equal(hone_sinverse_strided_batched(handle, N, device->a, N, stride, device->inverse, N,
                                                   stride, infos, input.count),
                     HONE_SUCCESS);
    assert_int_equal(hone_sgesv_strided_batched(handle, N, 1, device->a, N, stride, device->ipiv, stride / 2,
                                                device->b, N, stride, infos + input.count, input.count),
                     HONE_SUCCESS);
    move_to_host(handle, result.systems, device, bytes);
    move_to_host(handle, result.infos, infos, info_bytes);
    return result;
}

/* Whether u . v is `wanted`, within 4 n eps of the sum of u's entries times the largest of v's. */
static bool is_product(const float *u, int u_step, const float *v, int v_step, double wanted) {
    double rest = wanted, sum = 0, largest = 0;
    for (int k = 0; k < N; k++, u += u_step, v += v_step) {
        rest -= (double)*u * *v;
        sum += fabsf(*u);
        largest = fmax(largest, fabsf(*v));
    }
    return fabs(rest) <= 4 * N * FLT_EPSILON * sum * largest;
}

static void every_item_of_a_batch_beyond_a_grid_limit_is_right_each_time(void **state) {
    const struct batch input = random_batch(is_on_host(*state) ? 300 : 1000000);
    const struct batch result = invert_and_solve(*state, input), again = invert_and_solve(*state, input);
    assert_memory_equal(result.systems, again.systems, (size_t)input.count * sizeof(struct system));
    for (int64_t item = 0; item < input.count; item++) {
        const struct system *given = &input.systems[item], *found = &result.systems[item];
        assert_true(result.infos[item] == 0 && result.infos[input.count + item] == 0);
        for (ptrdiff_t i = 0; i < N; i++) {
            assert_true(is_product(given->a + i, N, found->b, 1, given->b[i]));
            for (ptrdiff_t j = 0; j < N; j++)
                assert_true(is_product(found->inverse + i, N, given->a + j * N, 1, i == j));
        }
    }
    release(input);
    release(result);
    release(again);
}

static void a_singular_or_nan_item_changes_no_bit_of_another(void **state) {
    enum { ITEMS = 20, SINGULAR = 3, WITH_NAN = 4, WITH_INFINITY = 9 };
    const struct batch input = random_batch(ITEMS), clean = invert_and_solve(*state, input);
    for (int i = 0; i < N; i++)
        input.systems[SINGULAR].a[i + 2 * N] = 0;
    input.systems[WITH_NAN].a[1] = NAN;
    input.systems[WITH_INFINITY].a[N] = INFINITY;
    const struct batch spoiled = invert_and_solve(*state, input);
    assert_true(spoiled.infos[SINGULAR] == 3 && spoiled.infos[ITEMS + SINGULAR] == 3);
    assert_true(isnan(spoiled.systems[WITH_NAN].b[0]) && isnan(spoiled.systems[WITH_NAN].inverse[0]));
    for (int item = 0; item < ITEMS; item++) {
        if (item == SINGULAR || item == WITH_NAN || item == WITH_INFINITY)
            continue;
        assert_memory_equal(&spoiled.systems[item], &clean.systems[item], sizeof(struct system));
        assert_true(spoiled.infos[item] == 0 && spoiled.infos[ITEMS + item] == 0);
    }
    release(input);
    release(clean);
    release(spoiled);
}

static void gesv_without_right_hand_sides_still_factorises(void **state) {
    struct factored result = {{1, 2, 4, 2}, {0, 0}, -1};
    struct factored *device = copy_to_device(*state, &result, sizeof result);
    assert_int_equal(hone_sgesv(*state, 2, 0, device->a, 2, device->ipiv, NULL, 2, &device->info),
                     HONE_SUCCESS);
    move_to_host(*state, &result, device, sizeof result);
    assert_true(result.ipiv[0] == 2 && result.a[3] == 3 && result.info == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_tie_goes_to_the_first_row),
        test_with_handle(a_zero_pivot_does_not_stop_the_work),
        test_with_handle(a_pivot_whose_reciprocal_overflows_gives_its_multiplier),
        test_with_handle(every_item_of_a_batch_beyond_a_grid_limit_is_right_each_time),
        test_with_handle(a_singular_or_nan_item_changes_no_bit_of_another),
        test_with_handle(gesv_without_right_hand_sides_still_factorises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
