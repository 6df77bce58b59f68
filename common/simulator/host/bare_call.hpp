/// @file
/// Sees from source text that a call's value is thrown away.
#pragma once

#include <string_view>

namespace warpschool::host {

/// True if a line of the source begins a statement that only makes the call. Anything else, such as
/// a macro, an assignment or a line that carries on the one before, may use the status.
bool is_bare_call(std::string_view source, int line, std::string_view call);

}  // namespace warpschool::host
