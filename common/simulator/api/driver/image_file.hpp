/// @file
/// A file of device code that the program names.
#pragma once

#include <optional>
#include <string>

#include "simulator/api/entry.hpp"

namespace warpschool::runtime {

/// Reads the file in the program's process, which alone knows where a relative path leads.
class ImageFile {
public:
    /// What a call's body captures. It is valid while the ImageFile lives.
    struct View {
        Flag has_path;
        const char* bytes = nullptr;
        std::size_t size = 0;
        Flag is_whole;

        /// Fails the call in progress unless the file was read, and is not cut short.
        const char* checked() const;
    };

    explicit ImageFile(const char* path);
    View view() const;

private:
    bool has_path_;
    std::optional<std::string> bytes_;
};

}  // namespace warpschool::runtime
