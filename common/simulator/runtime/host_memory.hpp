/// @file
/// How a call reaches what its arguments point to, which lies in the program's process. A bad
/// pointer crashes the program there, as it would inside NVIDIA's library.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {

/// @name A null pointer fails the call in progress.
/// @{

/// Fills `to` by the next Caller::flush().
void read_host_later(const void* from, void* to, std::uint64_t bytes);
void read_host(const void* from, void* to, std::uint64_t bytes);
void write_host(void* to, const void* from, std::uint64_t bytes);

/// Memory grows only as the bytes arrive, so a wrong size costs no more than the program has.
std::string take_bytes(const void* from, std::uint64_t bytes);
/// Up to its null character, or its first `most` characters.
std::string take_text(const char* from, std::uint64_t most = ~std::uint64_t{0});

template <class T>
std::remove_const_t<T> take(T* from) {
    std::remove_const_t<T> value{};
    read_host(from, &value, sizeof value);  // NOLINT(bugprone-sizeof-expression): any type.
    return value;
}

template <class T>
void give(T* to, const std::type_identity_t<T>& value) {
    write_host(to, &value, sizeof value);  // NOLINT(bugprone-sizeof-expression): any type.
}

/// As snprintf does. @return The characters that it wrote, without the null.
std::size_t give_text(char* to, std::size_t room, std::string_view text);
/// @}

/// For a result that the caller may leave out.
template <class T>
void give_if_asked(T* to, const std::type_identity_t<T>& value) {
    if (to != nullptr) give(to, value);
}

}  // namespace warpschool::runtime
