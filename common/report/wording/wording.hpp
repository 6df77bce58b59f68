/// @file
/// Puts what a finding says into words.
#pragma once

#include <string>

#include "report/wording/catalogue.hpp"
#include "simulator/trace/phrase.hpp"

namespace warpschool::report {

/// A phrase as people read it; empty for an empty one. Any phrase will do, even one from a damaged
/// trace: an id that the catalogue lacks is shown as it is, with its values.
std::string in_words(const trace::Phrase& phrase, const Catalogue& catalogue = english());

/// A phrase that reads as this text in any language, for a finding that was stored in words.
trace::Phrase already_worded(std::string_view text);

}  // namespace warpschool::report
