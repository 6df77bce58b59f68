#include "support/hash.hpp"

#include <fmt/core.h>

#include <fstream>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace warpschool::support {

std::string hash_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_of_file(const std::filesystem::path& file) {
    Hasher hasher;
    hasher.add_file(file);
    return hasher.digest();
}

// A precompiled header is large, and pieces that fit the processor's cache are read fastest.
bool Hasher::add_file(const std::filesystem::path& file) {
    std::ifstream input(file, std::ios::binary);
    std::string piece(65536, '\0');
    while (input.read(piece.data(), static_cast<std::streamsize>(piece.size())).gcount() > 0)
        add(hash_of(std::string_view(piece).substr(0, input.gcount())));
    return input.eof();
}

Hasher& Hasher::add(std::string_view part) {
    parts_ += hash_of(part);
    return *this;
}

}  // namespace warpschool::support
