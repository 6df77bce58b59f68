// The names of threads and memory, and the notes that many findings share.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kNamesEntries[] = {
    {"index.1d", "{0}"},
    {"index.2d", "({0}, {1})"},
    {"index.3d", "({0}, {1}, {2})"},
    {"block", "block {0}"},
    {"thread", "thread {0} of {1}"},
    // How many, and their numbers.
    {"lanes", "{0|1=lane|lanes} {1}"},

    {"memory.variable", "`{0}`"},
    {"memory.allocation", "an allocation of {0} bytes"},
    {"memory.allocation-at", "the {0} bytes allocated at {1}:{2}"},
    {"memory.shared-array", "shared array `{0}`"},
    {"memory.local-array", "a local array"},
    {"memory.parameters", "the kernel's parameters"},

    {"line.allocated", "allocated here"},
    {"line.freed", "freed here"},
    {"line.launched", "launched here"},
};

}  // namespace

Section names() { return kNamesEntries; }

}  // namespace warpschool::report::in_english
