/// @file
/// The order that CUDA promises between operations, whatever order they really ran in.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "simulator/order/clock.hpp"
#include "simulator/trace/control.hpp"

namespace warpschool::order {

/// How a stream stands to the legacy default stream.
enum class Role : std::uint8_t {
    Legacy,    ///< It waits for the blocking streams, and they wait for it.
    Blocking,  ///< From cudaStreamCreate, or a thread's own default stream.
    NonBlocking,
};

/// A sequence of operations: a stream, or one branch of a graph.
struct Timeline {
    std::uint32_t stream = 0;
    Role role = Role::Legacy;
    Clock clock{};  ///< Its last operation, and all that comes before that.
    std::uint32_t device = 0;
};

/// Happens-before over streams and the host. All host threads count as one, as their own
/// synchronisation cannot be seen. What the host has waited for is forgotten.
class Schedule {
public:
    /// The operations that one waits for directly.
    using Edges = std::vector<std::uint32_t>;

    /// Appends an operation to a timeline. Operations must come in ascending order.
    /// @param awaited What else it waits for, such as an event.
    Edges enqueue(Timeline& timeline, std::uint32_t operation, const Clock& awaited = {});

    /// Makes a device's legacy stream, and those that wait for it, come after `earlier` from now
    /// on.
    void follow(std::uint32_t device, const Clock& earlier);

    /// The host waits, in that operation, until all of `awaited` has finished.
    Edges host_waits(Clock awaited, std::uint32_t operation);

    /// What an operation of the host that waits for nothing comes after.
    Edges after_host() const;

    /// All that the timeline's next operation would wait for.
    Clock frontier(const Timeline& timeline) const;

    /// The last operation of every stream that has unfinished ones.
    /// @param device None for every device.
    Clock everything(std::optional<std::uint32_t> device = std::nullopt) const;

    /// True if the host has waited for it.
    bool is_finished(Point point) const;

    /// True if the host has waited for anything at all since that operation.
    bool has_waited_since(std::uint32_t operation) const { return last_wait_ > operation; }

private:
    void drop_finished(Clock& clock) const;

    Clock everything_;
    std::array<Clock, trace::kMostDevices> legacy_;
    std::array<Clock, trace::kMostDevices> blocking_;
    /// For each stream of `everything_`, the operation below which all of its own are finished.
    std::map<std::uint32_t, std::uint32_t> first_unfinished_;
    std::optional<std::uint32_t> last_wait_;
};

}  // namespace warpschool::order
