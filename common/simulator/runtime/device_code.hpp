/// @file
/// Picks a card's code out of what the compiler embedded.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulator/profiles/profile.hpp"
#include "simulator/ptx/fatbin.hpp"
#include "simulator/ptx/link_problems.hpp"
#include "simulator/runtime/jit_options.hpp"

namespace warpschool::runtime {

/// The PTX of a module, and what ptxas made of it.
struct DeviceCode {
    std::vector<ptx::Module> modules;
    std::map<std::string, ptx::KernelResources> resources{};  ///< By mangled name.
};

/// 80 for a card of compute capability 8.0.
int capability_of(const profiles::Profile& card);

/// The driver's status for an input that it cannot read.
cudaError_t status_of_unreadable(std::string_view input);

/// @throws ptx::Error if the text is malformed, or is for a newer card.
ptx::Module parse_for(const std::string& text, const profiles::Profile& card);

/// What keeps modules from being linked with each other and with the driver's functions.
std::vector<ptx::LinkProblem> link_problems_of(std::span<const ptx::Module> modules);

/// Whether the first four bytes of an image are those of nvcc's wrapper round a fatbin.
bool is_wrapper(const std::string& word);

/// Reads a fatbin, or the wrapper that nvcc puts round one, from the program's memory. Fails the
/// call in progress if all its code is for newer cards.
/// @throws ptx::Error if it is malformed, and Refusal if it holds no PTX.
/// @param known If it is given, a fatbin that is not in it is link::Nonsense.
DeviceCode read_fatbin(const void* image, const profiles::Profile& card,
                       const std::optional<std::string>& known = std::nullopt);

/// Reads whatever the driver API loads: a fatbin, a cubin that carries its PTX, or PTX text that
/// ends in a null. If it is malformed, that goes into the log and fails the call in progress.
DeviceCode read_image(const void* image, const profiles::Profile& card, const JitOptions& options);

}  // namespace warpschool::runtime
