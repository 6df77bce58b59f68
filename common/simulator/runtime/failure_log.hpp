/// @file
/// Decides which failed calls are findings.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/runtime/recorder.hpp"

namespace warpschool::runtime {

/// A failure is handled if the caller looks at its status, or asks for the last error later.
///
/// |                        | ignored | handled, and the program fails | handled, and it succeeds |
/// |------------------------|---------|--------------------------------|--------------------------|
/// | a mistake in itself    | error   | error                          | warning                  |
/// | another launch or copy | error   | warning                        | warning                  |
/// | any other failure      | error   | nothing                        | nothing                  |
class FailureLog {
public:
    explicit FailureLog(Recorder& recorder);

    /// Notes that a call has failed.
    void add(Failure failure, Call& call, bool is_handled);

    /// This thread has asked for its last error.
    void acknowledge(Call& call);

    /// This thread allocates into the same pointer again, so it saw that the last try failed.
    void retry(const void* result_slot);

    /// Reports all that is still undecided, as the program is ending.
    void conclude(bool has_succeeded);

private:
    struct Entry {
        trace::Finding finding;
        std::string identity;
        std::uint64_t thread = 0;
        const void* result_slot = nullptr;
        bool is_mistake = false;
        bool is_handled = false;
        bool is_poll = false;     ///< Asking until work is ready is a fair way to wait for it.
        bool loses_work = false;  ///< It is a launch or a copy.
    };

    void insert(Entry entry);
    template <class Predicate>
    void mark_handled(Predicate predicate);
    void report_ignored();

    Recorder& recorder_;
    std::vector<Entry> entries_;
};

}  // namespace warpschool::runtime
