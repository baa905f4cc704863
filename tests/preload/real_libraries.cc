// Prints the wrapped functions and the constants that disagree with ROCm's headers. The test writes wrapped.inc.
#include <hipsolver/hipsolver.h>
#include <rocblas/rocblas.h>
#include <rocsolver/rocsolver.h>

#include <cstdint>
#include <cstdio>
#include <type_traits>

namespace {

template <typename Ours, typename Theirs> constexpr bool stands_for() {
    return std::is_pointer_v<Ours> ? std::is_pointer_v<Theirs>
                                   : (std::is_integral_v<Theirs> || std::is_enum_v<Theirs>)&&sizeof(Ours) == sizeof(Theirs);
}

template <typename... Ours> struct Wrapper {
    template <typename Status, typename... Theirs> static bool agrees_with(Status (*)(Theirs...)) {
        if constexpr (sizeof...(Ours) == sizeof...(Theirs))
            return stands_for<int, Status>() && (stands_for<Ours, Theirs>() && ...);
        return false;
    }
};

void expect(bool holds, const char *subject) {
    if (!holds)
        std::puts(subject);
}

} // namespace

#define WRAPPED(name, ...) expect(Wrapper<__VA_ARGS__>::agrees_with(decltype(&(name)){}), #name);
#define CONSTANT(name, value) expect((name) == (value), #name);

int main() {
#include "wrapped.inc"

    // What runtime/preload/rocm.c and hone.h take for granted.
    WRAPPED(rocblas_get_stream, void *, void *)
    WRAPPED(rocblas_get_pointer_mode, void *, void *)
    WRAPPED(rocblas_set_pointer_mode, void *, int)
    WRAPPED(hipsolverDnGetStream, void *, void *)
    CONSTANT(rocblas_status_not_implemented, 2)
    CONSTANT(rocblas_status_internal_error, 6)
    CONSTANT(rocblas_pointer_mode_host, 0)
    CONSTANT(rocblas_pointer_mode_device, 1)
    CONSTANT(rocblas_fill_upper, 121)
    CONSTANT(rocblas_fill_lower, 122)
    CONSTANT(HIPSOLVER_FILL_MODE_UPPER, 121)
    CONSTANT(HIPSOLVER_FILL_MODE_LOWER, 122)
    CONSTANT(HIPSOLVER_STATUS_NOT_SUPPORTED, 7)
    CONSTANT(HIPSOLVER_STATUS_EXECUTION_FAILED, 5)
}
