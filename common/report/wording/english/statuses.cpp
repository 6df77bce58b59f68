// Calls that failed, and what became of their status.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kStatusesEntries[] = {
    {"status.unchecked", "{0}; nothing checks the status"},
};

}  // namespace

Section statuses() { return kStatusesEntries; }

}  // namespace warpschool::report::in_english
