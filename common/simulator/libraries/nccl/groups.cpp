#include "simulator/libraries/nccl/groups.hpp"

#include <algorithm>
#include <exception>

namespace warpschool::libraries::nccl {
namespace {

struct Group {
    int depth = 0;
    bool has_failed = false;
    std::vector<Exchange> calls{};
    std::vector<Founding> foundings{};
};

/// By thread. The device's process ends without destructors.
std::map<std::uint64_t, Group>& open_groups() {
    static auto* const groups = new std::map<std::uint64_t, Group>;
    return *groups;
}

Group* own_group() {
    const auto found = open_groups().find(port().thread());
    return found != open_groups().end() ? &found->second : nullptr;
}

void require_own_sends_received(const std::vector<Exchange>& calls) {
    std::map<ncclComm_t, int> surplus;
    for (const Exchange& call : calls) {
        if (call.peer == communicator_of(call.handle).rank && !call.is_collective())
            surplus[call.handle] += call.terms.kind == Kind::Send ? 1 : -1;
    }
    for (const auto& [handle, sends] : surplus) {
        if (sends == 0) continue;
        reject(ncclInvalidUsage,
               phrase("nccl.to-itself", call_name(), communicator_of(handle).rank),
               phrase("nccl.to-itself.advice"));
    }
}

void carry_out(Group group) {
    static std::uint64_t last_group = 0;
    for (const Founding& founding : group.foundings) port().wait_for(founding.wait);
    for (const Founding& founding : group.foundings) founding.finish();
    require_own_sends_received(group.calls);

    ++last_group;
    std::vector<std::shared_ptr<Batch>> batches;
    for (Exchange& call : group.calls) {
        join_meeting(call, last_group);
        auto own = std::ranges::find_if(batches, [&](const auto& batch) {
            return batch->front().stream == call.stream &&
                   communicator_of(batch->front().handle).device ==
                       communicator_of(call.handle).device;
        });
        if (own == batches.end()) own = batches.insert(own, std::make_shared<Batch>());
        (*own)->push_back(std::move(call));
    }
    for (const std::shared_ptr<Batch>& batch : batches) {
        std::ranges::stable_sort(*batch, {}, [](const Exchange& call) {
            return call.is_collective() ? Kind::AllReduce : call.terms.kind;
        });
        for (std::size_t i = 0; i < batch->size(); ++i) {
            const Exchange& call = (*batch)[i];
            const order::Clock work = port().submit_joint(
                communicator_of(call.handle).device, call.stream, call.site, routine_for(batch, i));
            communicator_of(call.handle).work.join(work);
        }
    }
}

void start_group() {
    Group& group = open_groups()[port().thread()];
    if (group.depth++ == 0)
        port().open(&group, phrase("nccl.open-group"), phrase("nccl.open-group.advice"));
}

void end_group() {
    Group* const own = own_group();
    if (own == nullptr) reject(ncclInvalidUsage, phrase("nccl.no-start", call_name()));
    if (--own->depth > 0) return;
    port().close(own);
    Group group = std::move(open_groups().extract(port().thread()).mapped());
    if (group.has_failed) reject(phrase("nccl.failed-group", call_name()));
    carry_out(std::move(group));
}

}  // namespace

void add_to_group(Exchange call) {
    if (Group* group = own_group()) return group->calls.push_back(std::move(call));
    carry_out({.calls = {std::move(call)}});
}

void add_to_group(Founding founding) {
    if (Group* group = own_group()) return group->foundings.push_back(std::move(founding));
    carry_out({.foundings = {std::move(founding)}});
}

GroupGuard::~GroupGuard() {
    if (Group* group = own_group(); group != nullptr && std::uncaught_exceptions() > 0)
        group->has_failed = true;
}

}  // namespace warpschool::libraries::nccl

WARPSCHOOL_ROUTINE(ncclGroupStart, warpschool::libraries::nccl::start_group);
WARPSCHOOL_ROUTINE(ncclGroupEnd, warpschool::libraries::nccl::end_group);
