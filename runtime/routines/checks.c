#include "checks.h"

hone_status check_pointer(const char *function, const char *name, const void *pointer, size_t alignment,
                          struct failure *failure) {
    if (!pointer)
        return FAIL(failure, HONE_INVALID_POINTER, "%s: %s is NULL", function, name);
    if ((uintptr_t)pointer % alignment != 0)
        return FAIL(failure, HONE_INVALID_POINTER, "%s: %s is not aligned to %zu bytes", function, name,
                    alignment);
    return HONE_SUCCESS;
}

bool is_addressable(int64_t element_bytes, int64_t count, int64_t step) {
    int64_t product;
    return !__builtin_mul_overflow(count, step, &product) &&
           !__builtin_mul_overflow(product, element_bytes, &product);
}
