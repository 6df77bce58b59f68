/// @file
/// Turns what is given to streams into graphs.
#pragma once

#include <memory>
#include <vector>

#include "simulator/runtime/graphs.hpp"
#include "simulator/runtime/streams.hpp"

namespace warpschool::runtime {

/// A capture in progress.
struct Capture {
    std::uint64_t id = 0;
    const Stream* origin = nullptr;
    std::uint64_t thread = 0;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    bool holds_blocking_stream = false;
    cudaGraph_t graph = nullptr;
    bool has_made_graph = true;  ///< Otherwise it adds to one of the program's.
    bool is_invalidated = false;
    Nodes added{};
    Nodes set_aside{};  ///< The program took them out of a stream's dependencies.
    std::map<const Stream*, LentMemory::Loan> shown{};  ///< By cudaStreamGetCaptureInfo.
};

/// The captures in progress, and CUDA's rules for them. A call that breaks one fails, and mostly
/// invalidates the capture too.
class Captures {
public:
    explicit Captures(Graphs& graphs) : graphs_(graphs) {}

    /// @param graph What the capture adds to, after those nodes. Null for a new graph.
    void begin(Stream& stream, cudaStreamCaptureMode mode, Graph* graph = nullptr,
               const Nodes& after = {});
    /// @param is_wanted If not, a graph that the capture has made is destroyed.
    cudaGraph_t end(Stream& stream, bool is_wanted);

    /// @name Each fails unless the stream is being captured.
    /// @{
    void add_node(Stream& stream, NodeContent content);
    /// Adds to what the stream's next node depends on, or replaces that.
    void update_dependencies(Stream& stream, const Nodes& nodes, bool replaces);
    /// @}

    /// The capture that a stream is in, or null. The legacy stream is in none, and may not be used
    /// while it would have to wait for one.
    std::shared_ptr<Capture> of(const Stream& stream);

    /// The same for a call that is to add to the capture, which fails if that is invalidated.
    std::shared_ptr<Capture> valid_capture(const Stream& stream);

    /// @name Each returns false if no capture is involved, and the stream is to do it itself.
    /// @{
    bool add(Stream& stream, const Work& work);
    bool record(Event& event, const Stream& stream);
    bool wait(Stream& stream, const Event& event);
    /// @}

    /// @name The host is about to wait for something, which must not be part of a capture.
    /// @{
    void forbid_waiting(const Stream& stream);
    void forbid_waiting(const Event& event);
    void forbid_waiting();
    /// @}

    /// The event must stand for work, and not for a place in a graph.
    static void require_uncaptured(const Event& event);

    /// The call, such as cudaMalloc, takes effect at once, where a graph would not repeat it.
    void forbid_unsafe_call();

    /// A graph is about to be launched or uploaded, which cannot be captured.
    void forbid_graph(const Stream& stream);

    /// Whether a capture adds to that graph.
    bool is_building(cudaGraph_t graph) const;

    void clear() { active_.clear(); }

private:
    Graphs& graphs_;
    std::vector<std::shared_ptr<Capture>> active_;
    std::uint64_t last_id_ = 0;
};

}  // namespace warpschool::runtime
