/// @file
/// The findings for undefined values. Some uses come after their launch, as a copy to the host
/// does.
#pragma once

#include "simulator/machine/memory/origins.hpp"

namespace warpschool::observers {

/// What happened at an origin's line.
trace::Phrase describe_origin(const machine::Origin& origin);

/// The finding for a use of an undefined value.
/// @param used_at The line of the use, with its note.
trace::Finding describe_undefined_use(const machine::Origin& origin, machine::ValueUse use,
                                      trace::Location used_at);

}  // namespace warpschool::observers
