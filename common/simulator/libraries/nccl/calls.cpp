// The arguments of the collectives, and of sends and receives.
#include "simulator/libraries/nccl/groups.hpp"

namespace warpschool::libraries::nccl {
namespace {

/// No device has so much, and its bytes for all ranks still fit in 63 bits.
constexpr std::size_t kMostElements = std::size_t{1} << 48U;

void require_rank(const char* name, int rank, const Communicator& own) {
    if (rank >= 0 && rank < own.clique->size) return;
    reject(phrase("nccl.no-rank", call_name(), name, rank, own.clique->size - 1));
}

std::map<int, Premultiplier>::iterator find_premultiplier(Communicator& own, int operation) {
    const auto found = own.premultipliers.find(operation);
    if (found != own.premultipliers.end()) return found;
    reject(phrase("library.no-choice", call_name(), operation, phrase("library.thing", "op")));
}

void post(Exchange call) {
    const GroupGuard guard;
    Communicator& own = communicator_of(call.handle);
    Terms& terms = call.terms;
    require_rank("root", terms.root, own);
    require_rank("peer", call.peer, own);
    checked(terms.type);
    if (terms.count > kMostElements) port().refuse(phrase("feature.huge-size"));
    if (call.is_collective() && terms.kind <= Kind::ReduceScatter) require_arithmetic(terms.type);
    if (static_cast<unsigned>(terms.operation) >= ncclNumOps) {
        call.premultiplier = find_premultiplier(own, terms.operation)->second;
        if (call.premultiplier->type != terms.type)
            reject(phrase("library.mixed-types", call_name()));
        terms.operation = ncclNumOps;
    }
    if (own.is_finalised) reject(phrase("nccl.finalised", call_name()));
    // NCCL drops an empty collective, but matches empty sends and receives.
    if (terms.count == 0 && call.is_collective()) return;
    call.site = port().call_site();
    add_to_group(std::move(call));
}

template <Kind Which>
void reduce_for_all(const void* input, void* output, std::size_t count, ncclDataType_t type,
                    ncclRedOp_t operation, ncclComm_t handle, cudaStream_t stream) {
    post({{Which, count, type, operation}, input, output, handle, stream});
}

void reduce_for_root(const void* input, void* output, std::size_t count, ncclDataType_t type,
                     ncclRedOp_t operation, int root, ncclComm_t handle, cudaStream_t stream) {
    post({{Kind::Reduce, count, type, operation, root}, input, output, handle, stream});
}

void broadcast(const void* input, void* output, std::size_t count, ncclDataType_t type, int root,
               ncclComm_t handle, cudaStream_t stream) {
    post({{Kind::Broadcast, count, type, ncclSum, root}, input, output, handle, stream});
}

void broadcast_in_place(void* buffer, std::size_t count, ncclDataType_t type, int root,
                        ncclComm_t handle, cudaStream_t stream) {
    broadcast(buffer, buffer, count, type, root, handle, stream);
}

void all_gather(const void* input, void* output, std::size_t count, ncclDataType_t type,
                ncclComm_t handle, cudaStream_t stream) {
    post({{Kind::AllGather, count, type}, input, output, handle, stream});
}

void send_to(const void* input, std::size_t count, ncclDataType_t type, int peer, ncclComm_t handle,
             cudaStream_t stream) {
    post({{Kind::Send, count, type}, input, nullptr, handle, stream, peer});
}

void receive_from(void* output, std::size_t count, ncclDataType_t type, int peer, ncclComm_t handle,
                  cudaStream_t stream) {
    post({{Kind::Receive, count, type}, nullptr, output, handle, stream, peer});
}

void create_premultiplier(ncclRedOp_t* operation, void* scalar, ncclDataType_t type,
                          ncclScalarResidence_t residence, ncclComm_t handle) {
    Communicator& own = communicator_of(handle);
    Premultiplier made{type, scalar, Bytes(checked(type).bytes)};
    require_among("residence", residence, {ncclScalarDevice, ncclScalarHostImmediate});
    require_pointer("scalar", scalar);
    if (residence == ncclScalarHostImmediate) {
        require_on_host("scalar", scalar);
        port().read(std::exchange(made.on_device, nullptr), made.value.data(), made.value.size());
    }
    give("op", operation, ++own.last_operation);
    own.premultipliers[own.last_operation] = std::move(made);
}

void destroy_premultiplier(ncclRedOp_t operation, ncclComm_t handle) {
    Communicator& own = communicator_of(handle);
    own.premultipliers.erase(find_premultiplier(own, operation));
}

}  // namespace
}  // namespace warpschool::libraries::nccl

using namespace warpschool::libraries;

WARPSCHOOL_ROUTINE(ncclAllReduce, nccl::reduce_for_all<nccl::Kind::AllReduce>);
WARPSCHOOL_ROUTINE(ncclReduceScatter, nccl::reduce_for_all<nccl::Kind::ReduceScatter>);
WARPSCHOOL_ROUTINE(ncclReduce, nccl::reduce_for_root);
WARPSCHOOL_ROUTINE(ncclBroadcast, nccl::broadcast);
WARPSCHOOL_ROUTINE(ncclBcast, nccl::broadcast_in_place);
WARPSCHOOL_ROUTINE(ncclAllGather, nccl::all_gather);
WARPSCHOOL_ROUTINE(ncclSend, nccl::send_to);
WARPSCHOOL_ROUTINE(ncclRecv, nccl::receive_from);
WARPSCHOOL_ROUTINE(ncclRedOpCreatePreMulSum, nccl::create_premultiplier);
WARPSCHOOL_ROUTINE(ncclRedOpDestroy, nccl::destroy_premultiplier);
