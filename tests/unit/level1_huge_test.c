/* Vectors of billions of elements, for real. They are skipped on the host, and where memory is short. */
#include "on_device.h"

/* Skips the test where the vector cannot be had, or would take the host executor minutes. */
static float *long_vector(hone_handle handle, int64_t n, float value) {
    enum { PIECE = 1 << 20 };
    static float piece[PIECE];
    float *x = NULL;
    if (is_on_host(handle) || hone_malloc(handle, (void **)&x, (size_t)n * sizeof *x) != HONE_SUCCESS)
        skip_because("This needs a GPU with %d GiB free.\n", (int)(n >> 28) + 1);
    for (int i = 0; i < PIECE; i++)
        piece[i] = value;
    for (int64_t done = 0; done < n; done += PIECE)
        assert_int_equal(hone_upload(handle, x + done, piece, sizeof piece), HONE_SUCCESS);
    return x;
}

static void a_float_sum_never_stops_growing(void **state) {
    const int64_t n = (1 << 30) + (1 << 20);
    float *x = long_vector(*state, n, 1), sum = 0, product = 0;
    assert_int_equal(hone_sasum(*state, n, x, 1, &sum), HONE_SUCCESS);
    assert_int_equal(hone_sdot(*state, n, x, 1, x, 1, &product), HONE_SUCCESS);
    hone_free(*state, x);
    assert_int_equal((int64_t)sum, 1074790400);
    assert_int_equal((int64_t)product, 1074790400);
}

static void a_length_of_2_to_the_32_is_not_cut(void **state) {
    const int64_t n = INT64_C(1) << 32;
    const float three = 3, four = 4;
    float *x = long_vector(*state, n, 0), norm = 0, sum = 0;
    int64_t position = 0;
    hone_upload(*state, x, &three, sizeof three);
    hone_upload(*state, x + n - 1, &four, sizeof four);
    assert_int_equal(hone_snrm2(*state, n, x, 1, &norm), HONE_SUCCESS);
    assert_int_equal(hone_sasum(*state, n, x, 1, &sum), HONE_SUCCESS);
    assert_int_equal(hone_isamax(*state, n, x, 1, &position), HONE_SUCCESS);
    hone_free(*state, x);
    assert_true(norm == 5 && sum == 7);
    assert_int_equal(position, n);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_float_sum_never_stops_growing),
        test_with_handle(a_length_of_2_to_the_32_is_not_cut),
    };
    return exit_code_after(cmocka_run_group_tests(tests, NULL, NULL));
}
