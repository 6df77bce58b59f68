/// @file
/// The order that CUDA promises between operations, whatever order they really ran in.
#pragma once

#include <array>
#include <cstdint>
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
/// synchronisation cannot be seen.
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
    Edges host_waits(const Clock& awaited, std::uint32_t operation);

    /// What an operation of the host that waits for nothing comes after.
    Edges after_host() const;

    /// All that the timeline's next operation would wait for.
    Clock frontier(const Timeline& timeline) const;

    /// The last operation of every stream.
    /// @param device None for every device.
    Clock everything(std::optional<std::uint32_t> device = std::nullopt) const;

    /// True if the host has waited for it.
    bool is_finished(Point point) const;

    /// All that the host has waited for.
    const Clock& finished() const { return finished_; }

    /// True if the host has waited for anything at all since that operation.
    bool has_waited_since(std::uint32_t operation) const { return last_wait_ > operation; }

private:
    Clock everything_;
    Clock finished_;
    std::array<Clock, trace::kMostDevices> by_device_;
    std::array<Clock, trace::kMostDevices> legacy_;
    /// What the blocking streams have been given since the legacy stream's last operation.
    std::array<Clock, trace::kMostDevices> blocking_;
    std::optional<std::uint32_t> last_wait_;
};

}  // namespace warpschool::order
