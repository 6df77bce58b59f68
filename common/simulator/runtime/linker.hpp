/// @file
/// The driver's linker, over PTX.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "simulator/runtime/device_code.hpp"

namespace warpschool::runtime {

/// One link, from cuLinkCreate on. What is wrong fails the call in progress, and goes into the log.
class Linker {
public:
    Linker(const profiles::Profile& card, const JitOptions& options)
        : card_(card), options_(options) {}

    /// @param name What the log calls it.
    void add(CUjitInputType type, const std::string& input, const std::string& name);

    /// Makes image().
    void complete();

    /// A cubin that carries the PTX of all inputs.
    const std::string& image() const { return image_; }

    /// The source files of the inputs that GCC made.
    std::set<std::string> offloaded_files() const;

private:
    /// Until the link is complete, a name may still lack its definition.
    void check(bool is_complete) const;

    const profiles::Profile& card_;
    JitOptions options_;
    std::vector<std::string> texts_;
    std::vector<ptx::Module> modules_;  ///< One for each text, as are the names.
    std::vector<std::string> names_;
    std::set<std::string> defined_;
    std::string image_;
};

}  // namespace warpschool::runtime
