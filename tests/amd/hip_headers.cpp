// Holds the tables of the backend, the double and the stream tests to one version of HIP's own headers, and
// prints what disagrees.
#include "../../runtime/backends/hip_api.h"
#include "../unit/stream_calls.h"
#include "double/constants.h"

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

#include <cstdio>
#include <cstring>
#include <type_traits>

namespace {

template <typename Ours, typename Theirs> constexpr bool stands_for() {
    if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
        using OurTarget = std::remove_cv_t<std::remove_pointer_t<Ours>>;
        using TheirTarget = std::remove_cv_t<std::remove_pointer_t<Theirs>>;
        // hone never looks inside HIP's handles.
        return (std::is_void_v<OurTarget> && std::is_class_v<TheirTarget>) ||
               stands_for<OurTarget, TheirTarget>();
    } else if constexpr (std::is_integral_v<Ours> && std::is_enum_v<Theirs>) {
        return sizeof(Ours) == sizeof(Theirs);
    } else if constexpr (std::is_integral_v<Ours> && std::is_integral_v<Theirs>) {
        return sizeof(Ours) == sizeof(Theirs) && std::is_signed_v<Ours> == std::is_signed_v<Theirs>;
    } else {
        return std::is_same_v<Ours, Theirs>;
    }
}

template <typename Result, typename... Parameters> struct Prototype {};
template <typename Result, typename... Parameters>
Prototype<Result, Parameters...> prototype_of(Result (*)(Parameters...));

// In C++ HIP's allocators share their names with templates, which defeat deduction. These pick the C forms.
Prototype<hipError_t, void **, size_t> prototype_of(hipError_t (*)(void **, size_t));
Prototype<hipError_t, void **, size_t, unsigned> prototype_of(hipError_t (*)(void **, size_t, unsigned));
Prototype<hipError_t, void **, size_t, hipStream_t> prototype_of(hipError_t (*)(void **, size_t,
                                                                                hipStream_t));

template <typename... Ours, typename... Theirs> bool agree(Prototype<Ours...>, Prototype<Theirs...>) {
    if constexpr (sizeof...(Ours) == sizeof...(Theirs))
        return (stands_for<Ours, Theirs>() && ...);
    return false;
}

int disagreements;

void expect(bool holds, const char *subject) {
    if (!holds)
        std::printf("disagrees: %s\n", subject);
    disagreements += !holds;
}

#define EXPECT_PROTOTYPE(ours, theirs, name)                                                                 \
    expect(agree(decltype(prototype_of(ours)){}, decltype(prototype_of(theirs)){}), name);
#define GPU_CALL(symbol, member) EXPECT_PROTOTYPE(gpu_calls::member, symbol, #symbol)
#define OWN_CALL(symbol, member) EXPECT_PROTOTYPE(hip_calls::member, symbol, #symbol)
#define STREAM_CALL(member, in_cuda, in_hip) EXPECT_PROTOTYPE(stream_calls::member, in_hip, #in_hip)
#define CONSTANT(name, value, in_hip) expect((intptr_t)(name) == (intptr_t)(in_hip), #name);
#define DOUBLE_CONSTANT(in_hip, value) expect((value) == (intptr_t)(in_hip), "the double's " #in_hip);
#define TEXT(name) #name
#define EXPANDED_TEXT(name) TEXT(name)

void check_properties() {
    const bool is_new = HIP_VERSION_MAJOR >= 6;
    const hip_properties_layout layout = is_new ? hip_new_properties : hip_old_properties;
    const size_t architecture_at = offsetof(hipDeviceProp_t, gcnArchName);
    OWN_CALL(hipGetDeviceProperties, properties)
    expect(std::strcmp(layout.symbol, EXPANDED_TEXT(hipGetDeviceProperties)) == 0, "the properties' symbol");
    expect(layout.architecture_at == architecture_at, "the architecture's offset");
    expect(HIP_MOST_PROPERTIES_BYTES >= sizeof(hipDeviceProp_t), "the room for the properties");
    expect((is_new ? size_t{NEW_PROPERTIES_BYTES} : size_t{OLD_PROPERTIES_BYTES}) ==
                   sizeof(hipDeviceProp_t) &&
               (is_new ? size_t{NEW_ARCHITECTURE_AT} : size_t{OLD_ARCHITECTURE_AT}) == architecture_at &&
               ARCHITECTURE_BYTES == sizeof hipDeviceProp_t::gcnArchName,
           "the double's properties");
}

} // namespace

int main() {
    HIP_GPU_CALLS(GPU_CALL)
    HIP_OWN_CALLS(OWN_CALL)
    STREAM_CALLS(STREAM_CALL)
    GPU_CONSTANTS(CONSTANT)
    HIP_CONSTANTS(CONSTANT)
    STREAM_CONSTANTS(CONSTANT)
    DOUBLE_CONSTANTS(DOUBLE_CONSTANT)
    check_properties();
    return disagreements > 0;
}
