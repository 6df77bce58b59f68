/// @file
/// The sections of the English catalogue. Each is in the file of its name.
#pragma once

#include "report/wording/catalogue.hpp"

namespace warpschool::report::in_english {

Section accesses();
Section barriers_and_masks();
Section hangs();
Section kernel_stops();
Section names();
Section races();
Section statuses();
Section stream_order();
Section undefined_values();

}  // namespace warpschool::report::in_english
