/// @file
/// What an answer is compared by: small pieces of its text, and of what the compiler made of it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpschool::classroom {

/// One such piece. The same piece has the same hash in any answer, and on any machine.
struct Feature {
    std::uint32_t hash = 0;
    std::uint32_t line = 0;  ///< Of the answer's own file, from 1; 0 for a header.
};

/// In the order of their hashes, each once.
using Features = std::vector<Feature>;

/// Every run of a few tokens, whatever the names, comments, layout and spelling of numbers.
Features token_features(std::string_view source);

/// Every PTX instruction together with those that compute its operands, whatever their order.
/// @param binary A built answer. If its PTX cannot be read, there are none.
/// @param answer The path that it was compiled at. Code from outside its folder is left out.
Features compiled_features(const std::string& binary, const std::string& answer);

/// For each line of a source, from line 1, a hash of its tokens whatever their names; 0 if it has
/// none.
std::vector<std::uint32_t> line_shapes(std::string_view source);

/// A hash that is short enough to keep thousands of.
std::uint32_t short_hash(std::string_view text);

/// Puts pieces in order. One that comes again counts again, a few times at most.
Features as_features(std::vector<Feature> pieces);

}  // namespace warpschool::classroom
