/// @file
/// Works on the stream log of a call.
#pragma once

#include <cstddef>

#include "simulator/trace/trace.hpp"

namespace warpschool::judge::runner {

/// False if the child ended before it had begun to load the answer.
bool has_loaded_answer(const trace::Trace& trace);

/// Drops what the child did before and after the answer's function, and renumbers the rest.
void keep_answers_operations(trace::Trace& trace);

/// Whether a chain of dependencies leads from one operation to another.
bool is_ordered(const trace::Trace& trace, std::size_t earlier, std::size_t later);

/// What each launch and each library routine did to each allocation.
std::vector<trace::Traffic> device_traffic(const trace::Trace& trace);

/// Whether a kernel or a library routine ran.
bool has_device_work(const trace::Trace& trace);

}  // namespace warpschool::judge::runner
