// The ways to make communicators.
#include <unistd.h>

#include <algorithm>
#include <array>

#include "simulator/libraries/nccl/groups.hpp"

namespace warpschool::libraries::nccl {

/// The ranks' calls of one ncclCommSplit.
struct Split {
    struct Wish {
        int colour;
        int key;
    };

    std::map<int, Wish> wishes;                      ///< By rank.
    std::map<int, std::shared_ptr<Clique>> cliques;  ///< By colour.
};

namespace {

/// What an ncclUniqueId holds.
struct UniqueId {
    static constexpr std::uint64_t kMark = 0x5741'5250'4E43'434C;

    std::uint64_t mark = kMark;
    std::int64_t device_process = getpid();
    std::uint64_t number = 0;
    std::array<char, NCCL_UNIQUE_ID_BYTES - 24> rest{};
};

/// The clique of each id, by its number.
std::vector<std::shared_ptr<Clique>>& cliques_by_id() {
    static auto* const cliques = new std::vector<std::shared_ptr<Clique>>;
    return *cliques;
}

void get_unique_id(ncclUniqueId* id) {
    give("uniqueId", id, std::bit_cast<ncclUniqueId>(UniqueId{.number = cliques_by_id().size()}));
    cliques_by_id().push_back(std::make_shared<Clique>());
}

std::shared_ptr<Clique> clique_of(const ncclUniqueId& given) {
    const auto id = std::bit_cast<UniqueId>(given);
    if (id.mark == UniqueId::kMark && id.device_process != getpid())
        port().refuse(phrase("feature.nccl-processes"));
    if (id.mark == UniqueId::kMark && id.number < cliques_by_id().size())
        return cliques_by_id()[id.number];
    reject(phrase("nccl.no-id", call_name()), phrase("nccl.no-id.advice"));
}

void add_member(Clique& clique, int size, int rank, std::uint32_t device) {
    if (clique.members.empty()) clique.size = size;
    if (size != clique.size) clique.flaw = phrase("nccl.two-sizes", clique.size, size);
    for (const auto& [other, member] : clique.members) {
        if (member.device == device) clique.flaw = phrase("nccl.same-device", other, rank, device);
    }
    if (!clique.members.emplace(rank, Clique::Member{device}).second)
        clique.flaw = phrase("nccl.same-rank", rank);
}

void require_sound(const Clique& clique) {
    if (!clique.flaw) return;
    reject(ncclInvalidUsage, phrase("nccl.flaw", call_name(), *clique.flaw),
           phrase("nccl.flaw.advice"));
}

void hand_out(ncclComm_t* handle, const std::shared_ptr<Clique>& clique, int rank) {
    require_sound(*clique);
    Objects<Communicator>::create(handle, {clique, rank, clique->members[rank].device});
}

trace::Finding absence(const runtime::CallSite& site, int rank, int absent) {
    return {FindingKind::Hang,
            trace::Severity::Error,
            phrase("nccl.absent", site.name, rank, absent),
            {site.location},
            phrase("nccl.absent.advice")};
}

void init_all(ncclComm_t* handles, int count, const int* devices) {
    require_on_host("comm", handles);
    require_size("ndev", count);
    const auto clique = std::make_shared<Clique>();
    for (int rank = 0; rank < count; ++rank) {
        const int device = devices != nullptr ? take("devlist", devices + rank) : rank;
        if (static_cast<std::uint32_t>(device) >= port().device_count()) {
            reject(devices != nullptr ? ncclInvalidArgument : ncclUnhandledCudaError,
                   phrase("library.no-device", call_name(), device, port().device_count()),
                   phrase("library.no-device.advice"));
        }
        add_member(*clique, count, rank, device);
        require_sound(*clique);
    }
    for (int rank = 0; rank < count; ++rank) hand_out(handles + rank, clique, rank);
}

void init_rank(ncclComm_t* handle, int size, const ncclUniqueId& id, int rank) {
    const GroupGuard guard;
    give("comm", handle, nullptr);
    require_positive("nranks", size);
    if (rank < 0 || rank >= size)
        reject(phrase("nccl.no-rank", call_name(), "rank", rank, size - 1));
    const std::shared_ptr<Clique> clique = clique_of(id);
    add_member(*clique, size, rank, port().device());
    port().wake();
    add_to_group(Founding{{[=] { return clique->flaw || std::ssize(clique->members) == size; },
                           [=, site = port().call_site()] {
                               return absence(site, rank, first_absent(clique->members));
                           }},
                          [=] { hand_out(handle, clique, rank); }});
}

/// Its other settings only tune NCCL's speed.
void check_configuration(const ncclConfig_t* configuration) {
    if (configuration == nullptr) return;
    constexpr unsigned kInitialised = 0xCAFEBEEF;
    if (take("config", &configuration->magic) != kInitialised)
        reject(phrase("nccl.configuration", call_name()));
    if (take("config", &configuration->blocking) == 0)
        port().refuse(phrase("feature.nccl-non-blocking"));
}

void init_configured(ncclComm_t* handle, int size, const ncclUniqueId& id, int rank,
                     const ncclConfig_t* configuration) {
    check_configuration(configuration);
    init_rank(handle, size, id, rank);
}

void finish_split(Split& split, int old_rank, std::uint32_t device, ncclComm_t* handle) {
    const Split::Wish own = split.wishes.at(old_rank);
    if (own.colour == NCCL_SPLIT_NOCOLOR) return;
    int size = 0;
    int rank = 0;
    for (const auto& [other, wish] : split.wishes) {
        if (wish.colour != own.colour) continue;
        ++size;
        if (std::pair(wish.key, other) < std::pair(own.key, old_rank)) ++rank;
    }
    std::shared_ptr<Clique>& clique = split.cliques[own.colour];
    if (clique == nullptr) clique = std::make_shared<Clique>();
    add_member(*clique, size, rank, device);
    hand_out(handle, clique, rank);
}

void split_communicator(ncclComm_t parent, int colour, int key, ncclComm_t* handle,
                        const ncclConfig_t* configuration) {
    const GroupGuard guard;
    Communicator& own = communicator_of(parent);
    give("newcomm", handle, nullptr);
    check_configuration(configuration);
    const auto [place, is_new] = own.clique->splits.try_emplace(own.splits++);
    if (is_new) place->second = std::make_shared<Split>();
    const std::shared_ptr<Split> split = place->second;
    const int rank = own.rank;
    const int size = own.clique->size;
    split->wishes[rank] = {colour, key};
    if (std::ssize(split->wishes) == size) own.clique->splits.erase(place);
    port().wake();
    add_to_group(
        Founding{{[=] { return std::ssize(split->wishes) == size; },
                  [=, site = port().call_site()] {
                      return absence(site, rank, first_absent(split->wishes));
                  }},
                 [=, device = own.device] { finish_split(*split, rank, device, handle); }});
}

}  // namespace
}  // namespace warpschool::libraries::nccl

using namespace warpschool::libraries;

WARPSCHOOL_ROUTINE(ncclGetUniqueId, nccl::get_unique_id);
WARPSCHOOL_ROUTINE(ncclCommInitAll, nccl::init_all);
WARPSCHOOL_ROUTINE(ncclCommInitRank, nccl::init_rank);
WARPSCHOOL_ROUTINE(ncclCommInitRankConfig, nccl::init_configured);
WARPSCHOOL_ROUTINE(ncclCommSplit, nccl::split_communicator);
