/// @file
/// How the calls of several ranks find each other.
#pragma once

#include <set>

#include "simulator/libraries/nccl/numbers.hpp"

namespace warpschool::libraries::nccl {

/// What a call does. In a group, the calls of a stream run in this order, so that none of them
/// waits for what a later one would start.
enum class Kind : std::uint8_t {
    Send,
    AllReduce,
    Reduce,
    ReduceScatter,
    Broadcast,
    AllGather,
    Receive,
};

/// What the ranks must agree on.
struct Terms {
    Kind kind = Kind::Send;
    std::size_t count = 0;
    ncclDataType_t type = ncclFloat;
    ncclRedOp_t operation = ncclSum;
    int root = 0;
};

/// One run of a meeting. A graph makes one at each launch.
struct Round {
    struct Gift {
        order::Clock earlier_work;
        std::optional<Bytes> data{};  ///< None if the rank's buffer was faulty.
    };

    std::set<int> started;      ///< The parties whose streams have reached their group.
    std::map<int, Gift> gifts;  ///< Of those that have reached the call itself.
};

/// One collective, whose parties are the ranks; or a send and its receive, which are 0 and 1.
struct Meeting {
    struct Party {
        runtime::CallSite site;
        int rank = 0;
        std::uint64_t thread = 0;
        std::uint64_t group = 0;
        std::uint64_t rounds = 0;  ///< How many it has started.
    };

    Terms terms;  ///< Of the first to call.
    int size = 0;
    int first = 0;
    std::map<int, Party> parties{};
    std::map<std::uint64_t, std::shared_ptr<Round>> rounds{};  ///< Until all have started them.
    bool is_broken = false;  ///< The ranks disagree, so nothing is computed.
};

/// One rank's call.
struct Exchange {
    Terms terms;
    const void* input = nullptr;
    void* output = nullptr;
    ncclComm_t handle = nullptr;
    cudaStream_t stream = nullptr;
    int peer = 0;
    std::optional<Premultiplier> premultiplier{};
    runtime::CallSite site{};

    /// @name Known once it has joined its meeting.
    /// @{
    std::shared_ptr<Clique> clique{};
    std::shared_ptr<Meeting> meeting{};
    int rank = 0;
    int party = 0;
    /// @}

    std::shared_ptr<Round> round{};  ///< While it runs.

    bool is_collective() const { return terms.kind != Kind::Send && terms.kind != Kind::Receive; }
};

/// Finds a call's meeting, and reports where it disagrees with the calls that are there.
/// @param group A number that only the calls of one group share.
void join_meeting(Exchange& call, std::uint64_t group);

/// The calls of one group for one stream, sorted by their kind.
using Batch = std::vector<Exchange>;

/// The entry of the stream for one of them.
runtime::Routine routine_for(const std::shared_ptr<Batch>& batch, std::size_t index);

}  // namespace warpschool::libraries::nccl
