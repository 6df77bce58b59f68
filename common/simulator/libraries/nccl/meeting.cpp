#include "simulator/libraries/nccl/meeting.hpp"

namespace warpschool::libraries::nccl {
namespace {

const char* name_of(ncclRedOp_t operation) {
    constexpr const char* kNames[] = {"ncclSum", "ncclProd", "ncclMax",
                                      "ncclMin", "ncclAvg",  "PreMulSum"};
    return kNames[operation];
}

std::optional<trace::Phrase> disagreement(const Exchange& call, const Meeting& meeting) {
    const Terms& own = call.terms;
    const Terms& other = meeting.terms;
    const Meeting::Party& first = meeting.parties.at(meeting.first);
    const auto differs = [&](const char* name, auto here, auto there) {
        return phrase("nccl.other-argument", call.site.name, call.rank, name, here, first.rank,
                      there);
    };
    if (call.is_collective() && own.kind != other.kind) {
        return phrase("nccl.other-collective", call.site.name, call.rank, first.rank,
                      first.site.name);
    }
    if (own.count != other.count) return differs("count", own.count, other.count);
    if (own.type != other.type)
        return differs("datatype", checked(own.type).name, checked(other.type).name);
    if (own.operation != other.operation)
        return differs("op", name_of(own.operation), name_of(other.operation));
    if (own.root != other.root) return differs("root", own.root, other.root);
    return std::nullopt;
}

void report_against(const Exchange& call, const Meeting::Party& other, const trace::Phrase& message,
                    const trace::Phrase& advice) {
    port().report({FindingKind::Api,
                   trace::Severity::Error,
                   message,
                   {call.site.location,
                    trace::noted(other.site.location, phrase("nccl.its-call", other.rank))},
                   advice});
}

}  // namespace

void join_meeting(Exchange& call, std::uint64_t group) {
    Communicator& own = communicator_of(call.handle);
    const bool sends = call.terms.kind == Kind::Send;
    const Clique::Channel channel = call.is_collective() ? Clique::kCollectives
                                    : sends              ? Clique::Channel{own.rank, call.peer}
                                                         : Clique::Channel{call.peer, own.rank};
    call.clique = own.clique;
    call.rank = own.rank;
    call.party = call.is_collective() ? own.rank : sends ? 0 : 1;
    const auto [place, is_first] =
        own.clique->meetings.try_emplace({channel, own.calls[{channel, sends}]++});
    if (is_first) {
        const int size = call.is_collective() ? own.clique->size : 2;
        place->second = std::make_shared<Meeting>(Meeting{call.terms, size, call.party});
    }
    call.meeting = place->second;
    Meeting& meeting = *call.meeting;
    for (const auto& [party, other] : meeting.parties) {
        if (other.thread != port().thread() || other.group == group) continue;
        report_against(call, other, phrase("nccl.no-group", call.site.name),
                       phrase("nccl.no-group.advice"));
        break;
    }
    meeting.parties[call.party] = {call.site, own.rank, port().thread(), group};
    if (const auto message = disagreement(call, meeting); message && !meeting.is_broken) {
        meeting.is_broken = true;
        report_against(call, meeting.parties.at(meeting.first), *message,
                       phrase("nccl.disagree.advice"));
    }
    if (std::ssize(meeting.parties) == meeting.size) own.clique->meetings.erase(place);
}

}  // namespace warpschool::libraries::nccl
