/// @file
/// Names and headings, as they are compared.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool::classroom {

/// The words of a name in any script, in small letters and without accents.
std::vector<std::string> folded_words(std::string_view text);

/// The same words, joined: "vectoradd", for "vector-add" and "Vector_Add".
std::string comparable(std::string_view text);

/// Whether a word is in a list that has a space before and after each of its own.
bool is_listed(std::string_view word, std::string_view list);

}  // namespace warpschool::classroom
