/// @file
/// What an ncclComm_t stands for.
#pragma once

#include <nccl.h>

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "simulator/libraries/core/objects.hpp"
#include "simulator/libraries/core/operands.hpp"

namespace warpschool::libraries::nccl {

struct Meeting;
struct Split;

using Bytes = std::vector<std::byte>;

/// What the ranks of one communicator share.
struct Clique {
    struct Member {
        std::uint32_t device = 0;
        bool is_aborted = false;
    };

    /// From a sender to a receiver, or else kCollectives.
    using Channel = std::pair<int, int>;
    static constexpr Channel kCollectives{-1, -1};

    int size = 0;
    std::map<int, Member> members{};  ///< By rank.
    /// Those that some rank has yet to call, by their place in their channel.
    std::map<std::pair<Channel, std::uint64_t>, std::shared_ptr<Meeting>> meetings{};
    std::map<std::uint64_t, std::shared_ptr<Split>> splits{};
    /// Why it can never be whole.
    std::optional<trace::Phrase> flaw{};
};

/// An operation from ncclRedOpCreatePreMulSum.
struct Premultiplier {
    ncclDataType_t type = ncclFloat;
    const void* on_device = nullptr;
    Bytes value{};
};

/// One rank's end of a clique.
struct Communicator {
    static constexpr const char* kWhat = "nccl-communicator";
    static constexpr const char* kDestroyer = "ncclCommDestroy";
    static constexpr int kBadStatus = ncclInvalidArgument;

    /// How many calls it has made in a channel, as the sender or not.
    using Counts = std::map<std::pair<Clique::Channel, bool>, std::uint64_t>;

    std::shared_ptr<Clique> clique{};
    int rank = 0;
    std::uint32_t device = 0;
    Counts calls{};
    std::uint64_t splits = 0;
    order::Clock work{};  ///< All that it has put into streams.
    std::map<int, Premultiplier> premultipliers{};
    int last_operation = ncclNumOps;
    bool is_finalised = false;
};

inline Communicator& communicator_of(ncclComm_t handle) {
    return Objects<Communicator>::at(handle);
}

/// The lowest number from 0 on that is no key of the map.
template <class Map>
int first_absent(const Map& present) {
    int number = 0;
    while (present.contains(number)) ++number;
    return number;
}

}  // namespace warpschool::libraries::nccl
