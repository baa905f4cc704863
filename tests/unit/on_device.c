#include "on_device.h"

#include <float.h>
#include <stdlib.h>

int create_handle(void **state) {
    hone_handle handle;
    const hone_status status = hone_create(&handle);
    if (status != HONE_SUCCESS)
        print_error("%s\n", hone_last_error(NULL));
    *state = handle;
    return (int)status;
}

int destroy_handle(void **state) {
    return (int)hone_destroy(*state);
}

bool is_on_host(hone_handle handle) {
    return strcmp(hone_device_name(handle), "host") == 0;
}

int64_t random_below(int64_t bound) {
    static unsigned short seed[3] = {1, 2, 3};
    return nrand48(seed) % bound;
}

/* Parts lie within [-1, 1), and are exact in float. */
double complex random_entry(void) {
    const double re = (double)random_below(1 << 20) / (1 << 19) - 1;
    return re + I * ((double)random_below(1 << 20) / (1 << 19) - 1);
}

static bool is_single(enum type type) {
    return type == TYPE_S || type == TYPE_C;
}

bool type_is_complex(enum type type) {
    return type == TYPE_C || type == TYPE_Z;
}

size_t type_bytes(enum type type) {
    return (is_single(type) ? sizeof(float) : sizeof(double)) * (type_is_complex(type) ? 2 : 1);
}

double type_epsilon(enum type type) {
    return is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

enum type type_of_parts(enum type type) {
    return is_single(type) ? TYPE_S : TYPE_D;
}

const char *form_suffix(enum form form) {
    static const char *const suffixes[] = {"", "_batched", "_strided_batched"};
    return suffixes[form];
}

void *copy_to_device(hone_handle handle, const void *host, size_t bytes) {
    void *device;
    assert_int_equal(hone_malloc(handle, &device, bytes), HONE_SUCCESS);
    assert_int_equal(hone_upload(handle, device, host, bytes), HONE_SUCCESS);
    return device;
}

void move_to_host(hone_handle handle, void *host, void *device, size_t bytes) {
    assert_int_equal(hone_download(handle, host, device, bytes), HONE_SUCCESS);
    assert_int_equal(hone_free(handle, device), HONE_SUCCESS);
}

void type_store(enum type type, void *element, double complex value) {
    const float complex narrow = (float complex)value;
    memcpy(element, is_single(type) ? (const void *)&narrow : (const void *)&value, type_bytes(type));
}

double complex type_load(enum type type, const void *element) {
    float complex narrow = 0;
    double complex wide = 0;
    memcpy(is_single(type) ? (void *)&narrow : (void *)&wide, element, type_bytes(type));
    return is_single(type) ? narrow : wide;
}
