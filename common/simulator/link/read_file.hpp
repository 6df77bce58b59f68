/// @file
/// Reads a whole file.
#pragma once

#include <array>
#include <cstdio>
#include <optional>
#include <string>

namespace warpschool::link {

/// The file's bytes, or none if it cannot be read.
inline std::optional<std::string> read_file(const std::string& path) {
    std::FILE* file = std::fopen(path.c_str(), "rbe");
    if (file == nullptr) return std::nullopt;
    std::string bytes;
    std::array<char, 4096> buffer{};
    while (std::feof(file) == 0 && std::ferror(file) == 0) {
        bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file));
    }
    const bool failed = std::ferror(file) != 0;
    std::fclose(file);
    if (failed) return std::nullopt;
    return bytes;
}

}  // namespace warpschool::link
