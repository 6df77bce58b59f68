// Mistakes with NCCL. The first value of a message is the routine.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kNcclEntries[] = {
    {"nccl.no-rank", "{0} is given {1} = {2}, where the ranks are 0 to {3}"},
    {"nccl.no-id", "{0} is given an id that ncclGetUniqueId did not make"},
    {"nccl.no-id.advice", "Call ncclGetUniqueId once, and give that id to every rank."},
    {"nccl.configuration",
     "{0} is given a configuration that did not start as NCCL_CONFIG_INITIALIZER"},
    {"nccl.finalised", "{0} is given a communicator after its ncclCommFinalize"},
    {"nccl.flaw", "{0} cannot make the communicator: {1}"},
    {"nccl.flaw.advice",
     "Each rank joins once, from a device of its own, with the same number of ranks. Call "
     "cudaSetDevice before ncclCommInitRank, and take a new id for each communicator."},
    {"nccl.two-sizes", "one rank says that there are {0} ranks, and another {1}"},
    {"nccl.same-device", "ranks {0} and {1} are both on device {2}"},
    {"nccl.same-rank", "rank {0} joins twice"},

    {"nccl.other-argument", "{0} on rank {1} has {2} = {3}, where rank {4} has {5}"},
    {"nccl.other-collective", "rank {1} calls {0} where rank {2} calls {3}"},
    {"nccl.disagree.advice",
     "Calls are matched by their order, and must have the same count, type, operation and root. A "
     "GPU would hang, or give wrong numbers."},
    {"nccl.its-call", "rank {0} calls it here"},
    {"nccl.absent", "{0} on rank {1} waits for ever for rank {2}, which does not call its part"},
    {"nccl.absent.advice",
     "Every rank makes the call, and each send has a receive. A thread with several ranks puts "
     "their calls between ncclGroupStart and ncclGroupEnd before it waits. On the simulator, all "
     "ranks must be in one process."},
    {"nccl.stuck",
     "{0} on rank {1} waits for ever for rank {2}, whose stream does not reach its part"},
    {"nccl.stuck.advice",
     "Each call holds up its stream until the other ranks get there. Make the calls in the same "
     "order on all ranks, and put sends and receives that must run together into one group."},

    {"nccl.no-group", "one thread calls {0} for several ranks, and not in one group"},
    {"nccl.no-group.advice",
     "A call may wait for the other ranks before it returns, so a GPU can hang here. Put the calls "
     "between ncclGroupStart and ncclGroupEnd."},
    {"nccl.no-start", "{0} is called with no ncclGroupStart before it in this thread"},
    {"nccl.failed-group", "{0} starts nothing, because a call of its group has failed"},
    {"nccl.open-group", "this group was never ended, so none of its calls ran"},
    {"nccl.open-group.advice", "Call ncclGroupEnd, in the same thread."},
    {"nccl.to-itself", "{0} finds that the sends of rank {1} to itself do not match its receives"},
    {"nccl.to-itself.advice", "Put the send and its receive into one group."},

    {"feature.nccl-fp8", "NCCL's reductions of 8-bit floats"},
    {"feature.nccl-processes", "NCCL between processes"},
    {"feature.nccl-non-blocking", "NCCL's non-blocking communicators"},
};

}  // namespace

Section nccl() { return kNcclEntries; }

}  // namespace warpschool::report::in_english
