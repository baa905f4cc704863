#include "throwing.h"

#include <type_traits>

static_assert(!std::is_copy_constructible<hone::pointer_mode_guard>::value, "a copy would restore twice");

void throw_under_guard(hone_handle handle, hone_pointer_mode mode) {
    HONE_POINTER_MODE_GUARD(guard, handle, mode);
    hone_pointer_mode seen;
    if (guard.status == HONE_SUCCESS && hone_get_pointer_mode(handle, &seen) == HONE_SUCCESS)
        throw static_cast<int>(seen);
}

int catch_from(void (*body)(hone_handle handle, hone_pointer_mode mode), hone_handle handle,
               hone_pointer_mode mode) {
    try {
        body(handle, mode);
    } catch (int thrown) {
        return thrown;
    }
    return -1;
}
