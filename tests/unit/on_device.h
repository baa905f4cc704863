/* What the tests of the public interface share: a handle, types, forms, and seeded values. */
#ifndef HONE_ON_DEVICE_H
#define HONE_ON_DEVICE_H

#include "testing.h"

#include <complex.h>
#include <hone.h>

enum type { TYPE_S, TYPE_D, TYPE_C, TYPE_Z, TYPES };
enum form { PLAIN, BATCHED, STRIDED, FORMS };

/* cmocka's set-up and teardown for a handle on the default device, which becomes the tests' state. */
int create_handle(void **state);
int destroy_handle(void **state);
#define test_with_handle(test) cmocka_unit_test_setup_teardown(test, create_handle, destroy_handle)

bool is_on_host(hone_handle handle);

/* The same sequence in every run. */
int64_t random_below(int64_t bound);
double complex random_entry(void);

bool type_is_complex(enum type type);
size_t type_bytes(enum type type);
double type_epsilon(enum type type);
enum type type_of_parts(enum type type);
void type_store(enum type type, void *element, double complex value);
double complex type_load(enum type type, const void *element);

const char *form_suffix(enum form form);

void *copy_to_device(hone_handle handle, const void *host, size_t bytes);
void move_to_host(hone_handle handle, void *host, void *device, size_t bytes);

#endif
