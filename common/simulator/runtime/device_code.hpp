/// @file
/// Picks a card's code out of what the compiler embedded.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulator/profiles/profile.hpp"
#include "simulator/ptx/fatbin.hpp"

namespace warpschool::runtime {

/// The PTX of a module, and what ptxas made of it.
struct DeviceCode {
    std::vector<ptx::Module> modules;
    std::map<std::string, ptx::KernelResources> resources{};  ///< By mangled name.
};

/// Whether the first four bytes of an image are those of nvcc's wrapper round a fatbin.
bool is_wrapper(const std::string& word);

/// Reads a fatbin, or the wrapper that nvcc puts round one, from the program's memory. Fails the
/// call in progress if all its code is for newer cards.
/// @throws ptx::Error if it is malformed, and Refusal if it holds no PTX.
/// @param known If it is given, a fatbin that is not in it is link::Nonsense.
DeviceCode read_fatbin(const void* image, const profiles::Profile& card,
                       const std::optional<std::string>& known = std::nullopt);

/// The same for whatever the driver API loads: a fatbin, or PTX text that ends in a null.
DeviceCode read_image(const void* image, const profiles::Profile& card);

}  // namespace warpschool::runtime
