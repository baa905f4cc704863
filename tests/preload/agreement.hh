// WRAPPED and CONSTANT print their name if it disagrees with the vendor's headers.
#pragma once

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
