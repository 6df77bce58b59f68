// What a call does when its stream reaches it: it gives a copy of its input, waits for the other
// ranks' gifts, and writes its output. So each rank touches only its own buffers.
#include <algorithm>

#include "simulator/libraries/nccl/meeting.hpp"

namespace warpschool::libraries::nccl {
namespace {

/// Where a rank's buffers lie, in blocks of `count` elements.
struct Blocks {
    int inputs;
    int outputs;
    int input_at = 0;   ///< In the output, if the call is in place.
    int output_at = 0;  ///< In the input.
};

Blocks blocks_of(const Exchange& call) {
    const int is_root = call.rank == call.terms.root ? 1 : 0;
    switch (call.terms.kind) {
        case Kind::Send: return {1, 0};
        case Kind::Receive: return {0, 1};
        case Kind::Reduce: return {1, is_root};
        case Kind::Broadcast: return {is_root, 1};
        case Kind::AllGather: return {1, call.meeting->size, call.rank, 0};
        case Kind::ReduceScatter: return {call.meeting->size, 1, 0, call.rank};
        case Kind::AllReduce: break;
    }
    return {1, 1};
}

std::size_t block_bytes(const Exchange& call) {
    return call.terms.count * checked(call.terms.type).bytes;
}

bool is_in_place(const Exchange& call) {
    const Blocks blocks = blocks_of(call);
    return reinterpret_cast<std::uintptr_t>(call.input) + blocks.output_at * block_bytes(call) ==
           reinterpret_cast<std::uintptr_t>(call.output) + blocks.input_at * block_bytes(call);
}

std::byte* reach_buffer(RoutineMemory& memory, Use use, const char* name, const void* address,
                        ncclDataType_t of, std::size_t count) {
    const DataType& type = checked(of);
    return static_cast<std::byte*>(memory.reach(
        {name, address, type.bytes, type.numbers, vector(static_cast<std::int64_t>(count)), use}));
}

void start_round(Exchange& call) {
    Meeting& meeting = *call.meeting;
    const auto [place, is_new] = meeting.rounds.try_emplace(meeting.parties[call.party].rounds++);
    if (is_new) place->second = std::make_shared<Round>();
    call.round = place->second;
    call.round->started.insert(call.party);
    if (std::ssize(call.round->started) == meeting.size) meeting.rounds.erase(place);
}

void give_input(RoutineMemory& memory, const Exchange& call) {
    // It is there even if the buffer is faulty, so that the others do not hang as well.
    Round::Gift& gift = call.round->gifts[call.party] = {memory.earlier_work()};
    const int blocks = blocks_of(call).inputs;
    const std::byte* const input = reach_buffer(memory, Use::Reads, "sendbuff", call.input,
                                                call.terms.type, call.terms.count * blocks);
    Bytes data(input, input + block_bytes(call) * blocks);
    if (const auto& scale = call.premultiplier) {
        multiply(scale->type, data,
                 scale->on_device == nullptr ? scale->value.data()
                                             : reach_buffer(memory, Use::Reads, "scalar",
                                                            scale->on_device, scale->type, 1));
    }
    gift.data = std::move(data);
}

/// A rank comes after those whose data it gets, and need not come after any other.
void write_output(RoutineMemory& memory, const Exchange& call, const Round& round) {
    const Blocks blocks = blocks_of(call);
    if (blocks.outputs == 0) return;
    const std::size_t bytes = block_bytes(call);
    std::vector<const std::byte*> inputs;
    bool is_sound = !call.meeting->is_broken;
    for (const auto& [party, gift] : round.gifts) {
        memory.come_after(gift.data && gift.data->empty() ? order::Clock{} : gift.earlier_work);
        is_sound = is_sound && gift.data;
        if (is_sound && !gift.data->empty())
            inputs.push_back(gift.data->data() + blocks.output_at * bytes);
    }
    const bool is_own_input = call.terms.kind == Kind::Broadcast && blocks.inputs != 0;
    if (is_own_input && is_in_place(call)) return;
    // Even a failed call counts as writing, so that one mistake is one finding.
    std::byte* const output = reach_buffer(memory, Use::Writes, "recvbuff", call.output,
                                           call.terms.type, call.terms.count * blocks.outputs);
    if (!is_in_place(call)) memory.forbid_overlap();
    if (!is_sound || inputs.empty()) return;
    if (call.terms.kind <= Kind::ReduceScatter)
        return reduce(call.terms.type, call.terms.operation, inputs, output, call.terms.count);
    for (std::size_t i = 0; i < inputs.size(); ++i)
        std::copy_n(inputs[i], bytes, output + i * bytes);
}

bool is_aborted(const Exchange& call) { return call.clique->members[call.rank].is_aborted; }

/// The party that a call still waits for, if any.
std::optional<int> awaited_by(const Exchange& call) {
    if (call.round == nullptr || is_aborted(call)) return std::nullopt;
    const int party = call.terms.kind == Kind::Send ? first_absent(call.round->started)
                                                    : first_absent(call.round->gifts);
    return party < call.meeting->size ? std::optional(party) : std::nullopt;
}

trace::Finding hang_of(const Exchange& call) {
    const int party = awaited_by(call).value_or(0);
    const int rank = call.is_collective() ? party : call.peer;
    const auto other = call.meeting->parties.find(party);
    const bool has_called = other != call.meeting->parties.end();
    trace::Finding hang{FindingKind::Hang,
                        trace::Severity::Error,
                        has_called ? phrase("nccl.stuck", call.site.name, call.rank, rank)
                                   : phrase("nccl.absent", call.site.name, call.rank, rank),
                        {call.site.location},
                        has_called ? phrase("nccl.stuck.advice") : phrase("nccl.absent.advice")};
    if (has_called) {
        hang.locations.push_back(
            trace::noted(other->second.site.location, phrase("nccl.its-call", rank)));
    }
    return hang;
}

/// The sends of a group do not hold up its other calls. Its last entry waits for them all.
const Exchange* first_waiting(const Batch& batch, std::size_t index) {
    const Exchange& own = batch[index];
    if (own.terms.kind != Kind::Send && awaited_by(own)) return &own;
    if (index + 1 < batch.size()) return nullptr;
    const auto send = std::ranges::find_if(batch, [](const Exchange& call) {
        return call.terms.kind == Kind::Send && awaited_by(call);
    });
    return send != batch.end() ? &*send : nullptr;
}

}  // namespace

runtime::Routine routine_for(const std::shared_ptr<Batch>& batch, std::size_t index) {
    const runtime::Wait wait{[=] { return first_waiting(*batch, index) == nullptr; },
                             [=] { return hang_of(*first_waiting(*batch, index)); }};
    const auto finish = [=](RoutineMemory& memory) {
        Exchange& call = (*batch)[index];
        const std::shared_ptr<Round> round = call.round;
        if (index + 1 == batch->size()) {
            for (Exchange& each : *batch) each.round.reset();
        }
        if (round != nullptr && !is_aborted(call)) write_output(memory, call, *round);
    };
    return [=](RoutineMemory& memory) {
        Exchange& call = (*batch)[index];
        if (index == 0 || call.round == nullptr) std::ranges::for_each(*batch, start_round);
        give_input(memory, call);
        memory.continue_after(wait, finish);
    };
}

}  // namespace warpschool::libraries::nccl
