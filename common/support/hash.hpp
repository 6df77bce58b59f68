/// @file
/// Content hashes, for cache keys.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpschool::support {

/// 32 hexadecimal digits (XXH3-128), the same on every machine. Not cryptographic.
std::string hash_of(std::string_view bytes);

/// A hash of a file, which is read piece by piece. It differs from hash_of() its bytes.
std::string hash_of_file(const std::filesystem::path& file);

/// Hashes a sequence of strings, such that ("ab", "c") differs from ("a", "bc").
class Hasher {
public:
    Hasher& add(std::string_view part);
    /// Adds a file, piece by piece. @return Whether it could be read to its end.
    bool add_file(const std::filesystem::path& file);
    std::string digest() const { return hash_of(parts_); }

private:
    std::string parts_;
};

}  // namespace warpschool::support
